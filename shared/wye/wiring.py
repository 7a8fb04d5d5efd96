"""The one place that lists the features and connects them."""

import logging
import time

from wye.advice.service import AdviceService
from wye.chat.service import ChatService
from wye.core.clock import WallClock
from wye.core.offload import Offload
from wye.core.services import Services
from wye.core.settings import Settings
from wye.history.keeper import ListKeeper
from wye.history.service import HistoryService
from wye.lessons.service import LessonService
from wye.lobby.hall import Hall
from wye.lobby.hosting import Hosting
from wye.lobby.service import LobbyService
from wye.lobby.stream import PlayerStreams
from wye.lobby.withdrawals import Withdrawals
from wye.matches.service.ai_seats import AiSeats
from wye.matches.service.archive_upkeep import ArchiveUpkeep
from wye.matches.service.archiver import Archiver
from wye.matches.service.commands import MatchCommands
from wye.matches.service.deadlines import Deadlines
from wye.matches.service.executor import Executor
from wye.matches.service.feed import FeedService
from wye.matches.service.projector import Projector
from wye.matches.service.queries import MatchQueries
from wye.matches.service.stream import MatchStreams
from wye.matches.service.upkeep import MatchUpkeep
from wye.matches.service.walkouts import Walkouts
from wye.matches.store.outbox import Outbox
from wye.matches.store.stored_log import StoredMatchLog
from wye.matches.store.views import ViewStore
from wye.moderation.arbiter import Arbiter
from wye.moderation.evidence import EvidenceService
from wye.moderation.log import ModerationLog
from wye.moderation.members import MemberAdmin
from wye.moderation.reports import Reports
from wye.notifications.courier import Courier
from wye.notifications.mail import Mailer
from wye.notifications.push import Pusher
from wye.notifications.service import AlertService
from wye.notifications.store import ReachStore
from wye.operations.backup import BackupService
from wye.operations.backup_keeper import BackupKeeper
from wye.operations.health import HealthService
from wye.operations.metrics import MetricsService
from wye.operations.repair import RepairService
from wye.operations.service import UpkeepService
from wye.operations.status import StatusService
from wye.players.completion import NameCompletion
from wye.players.contacts import Contacts
from wye.players.directory import PlayerDirectory
from wye.players.invitations import Invitations
from wye.players.online import Online
from wye.players.service import AccountService
from wye.puzzles.service import PuzzleService
from wye.ratings.service import RatingService
from wye.records.imports import ImportService
from wye.records.keyring import KeyRing
from wye.records.service import RecordService
from wye.storage.archive import Archive
from wye.storage.broker import Broker
from wye.storage.connection import STORE_FAULTS, Client
from wye.storage.fair_queue import FairQueues
from wye.storage.idempotency import IdempotencyKeys
from wye.storage.opening import open_clients
from wye.storage.pubsub import PubSub
from wye.storage.rate_limits import RateLimiter
from wye.storage.store import Store
from wye.storage.timings import Timings
from wye.study.service import StudyService
from wye.tournaments.service.commands import TournamentCommands
from wye.tournaments.service.director import Director
from wye.tournaments.service.queries import TournamentQueries
from wye.tournaments.service.upkeep import TournamentUpkeep
from wye.tournaments.store.log import TournamentLog

logger = logging.getLogger(__name__)


def build(
    settings: Settings,
    store_client: Client,
    broker_client: Client,
    clock: WallClock | None = None,
    offload: Offload | None = None,
) -> Services:
    """Make every service of one process. Each is handed only what it uses."""
    services = Services()
    add, clock = services.add, clock or WallClock()

    add(settings)
    offload = add(offload or Offload())
    store = add(Store(store_client, clock, settings.partitions, settings.replica_wait))
    broker, timings = Broker(broker_client), add(Timings(broker_client))
    limiter = add(RateLimiter(broker_client, clock, settings.rate_limits, settings.rate_limit_scale))
    pubsub, queues = add(PubSub(store)), add(FairQueues(broker, clock))
    add(IdempotencyKeys(store))

    players = add(PlayerDirectory(store))
    add(NameCompletion(store))
    contacts = add(Contacts(store, players, services))
    online = add(Online(store, broker))
    invitations = add(Invitations(store))
    accounts = add(AccountService(store, invitations, limiter, services, settings))

    archive = add(Archive(store, settings.archive_url))
    log, views = add(StoredMatchLog(store, archive, offload, services)), add(ViewStore(store, archive))
    queries = add(MatchQueries(store, views, log, pubsub, players, offload, services))
    executor = add(Executor(store, log, queries))
    commands = add(MatchCommands(store, log, executor, queries, players, contacts, limiter, services))
    ai_seats = add(AiSeats(log, executor, broker, queues))
    projector = add(Projector(store, Outbox(store), views, pubsub, log, queries, ai_seats, timings, services))
    feed = add(FeedService(store, broker, log, services))
    archiver = add(Archiver(store, archive, broker, log, queries, services, settings.archive_after))
    add(ArchiveUpkeep(store, archive, log, queries, archiver))
    match_upkeep = add(MatchUpkeep(store, views, log, queries, projector))
    streams = add(MatchStreams(log, queries, pubsub, players, offload))
    add(Walkouts(store, log, executor, queries, players, online))
    add(Deadlines(store, log, executor, ai_seats, broker, queues))

    ratings = add(RatingService(store, archive, broker, log, players, settings.archive_after))
    history = add(HistoryService(store, archive, log, queries, players, contacts))
    add(ListKeeper(history, log, queries, commands, players))
    lobby = add(LobbyService(store, broker, pubsub, timings, players, contacts, executor, commands, ratings))
    add(Hall(store, players, contacts, online))
    add(Hosting(store, players, commands))
    add(Withdrawals(history, queries, commands, players))
    add(PlayerStreams(clock, pubsub, offload, streams, queries, history, lobby))
    keys = add(KeyRing(store, settings.key_file))
    advice = add(AdviceService(store, archive, broker, queues, limiter, log, queries))
    records = add(RecordService(store, limiter, log, players, history, keys))
    add(ImportService(archive, log.archived, limiter, executor, queries, archiver))
    add(LessonService())
    add(StudyService(broker, queues, limiter, queries))
    add(PuzzleService(store, limiter, players))
    chat = add(ChatService(store, pubsub, limiter, players, contacts, queries, settings.chat))

    pusher, mailer = (
        add(Pusher(settings, ReachStore(store).push_seed, store.estimate_now)),
        add(Mailer(settings)),
    )
    alerts = add(AlertService(store, limiter, players, accounts, history, pusher, mailer))
    add(Courier(store, broker, limiter, log, players, accounts, online, pusher, mailer))

    events = add(TournamentLog(store, archive))
    tournaments = add(TournamentQueries(store, events, players, records, limiter, keys))
    add(TournamentCommands(store, events, tournaments, players, ratings, limiter))
    after = settings.archive_after
    director = add(Director(store, archive, broker, events, log, executor, match_upkeep, players, after))
    add(TournamentUpkeep(store, archive, events, director, log, match_upkeep, feed, players))

    acts = add(ModerationLog(store))
    add(MemberAdmin(acts, players, accounts, invitations, chat, alerts))
    add(Arbiter(acts, log, commands, queries, history))
    add(Reports(store, acts, limiter, players, queries, chat))
    add(EvidenceService(log, history, advice))

    upkeep = add(UpkeepService(log, match_upkeep, feed, services))
    health = add(HealthService(store, broker, queues))
    backups = add(BackupService(store, archive, log, upkeep, services))
    keeper = add(BackupKeeper(store, backups, keys, settings))
    status = add(StatusService(store, archive, archiver, health, keeper, keys, settings))
    add(RepairService(store, log, archiver, upkeep))
    add(MetricsService(store, broker, timings, health, archive, archiver, status))
    return services


def connect(settings: Settings, offload: Offload | None = None) -> Services:
    """Connect to the store and the broker, and build the services. Raises `UnfitStore`."""
    services = build(settings, *open_clients(settings), offload=offload)
    services[Store].checks_fitness = not settings.unsafe_store
    return services


def connect_when_up(settings: Settings, offload: Offload | None = None) -> Services:
    """Connect as `connect` does, but wait for a store that is down."""
    while True:
        try:
            return connect(settings, offload)
        except STORE_FAULTS as fault:
            logger.warning("waiting for the store: %s", fault)
            time.sleep(0.5)
