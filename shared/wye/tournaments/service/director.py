"""Runs tournaments: counts results, keeps time, pairs rounds and creates their matches.

Every step is decided from the logs and appended at the version that was read, so any number of workers may
take the same step, and one that dies halfway leaves its work in the agenda for the next.
"""

import contextlib
import logging
from collections.abc import Sequence
from functools import partial

from wye.core.batches import batches
from wye.core.clock import MINUTE, SECOND
from wye.matches.hooks import FeedConsumer
from wye.matches.log import UNAVAILABLE, MatchLog, UnknownMatch
from wye.matches.model.match import Match
from wye.matches.service.executor import Executor
from wye.matches.service.upkeep import MatchUpkeep
from wye.matches.store.heartbeat import GAP_MS, Heartbeat
from wye.players.directory import PlayerDirectory
from wye.storage.archive import Archive
from wye.storage.broker import Broker
from wye.storage.connection import ArchiveUnavailable
from wye.storage.store import Store
from wye.tournaments import pairing
from wye.tournaments.model import entries, progress
from wye.tournaments.model import events as ev
from wye.tournaments.model.tournament import Tournament
from wye.tournaments.service.executor import execute
from wye.tournaments.store.agenda import Agenda, match_in
from wye.tournaments.store.log import BrokenTournament, Decision, TournamentLog, UnknownTournament

CLAIM_MS = 10 * SECOND
"""A tournament whose task has not ended by then is sent to another worker."""
_AT_ONCE = 50
_BATCH = 100
_TRIES_OF_DUTCH = 3
"""A pairing that has failed to come back this often is made by the simpler method."""

logger = logging.getLogger(__name__)


class Director(FeedConsumer):
    consumer_name = "tournaments"
    milestones = frozenset({"ended", "ruled"})

    def __init__(
        self,
        store: Store,
        archive: Archive,
        broker: Broker,
        log: TournamentLog,
        matches: MatchLog,
        executor: Executor,
        upkeep: MatchUpkeep,
        players: PlayerDirectory,
        after_seconds: int,
    ) -> None:
        self.agenda, self._heartbeat = Agenda(store, broker), Heartbeat(store)
        self._archive, self._broker, self._log, self._after_ms = archive, broker, log, after_seconds * SECOND
        self._matches, self._executor, self._upkeep, self._players = matches, executor, upkeep, players

    def consume(self, match: Match) -> None:
        """Pass a result on to the tournaments' own worker, since the feed's worker also seats pairings."""
        if match.tournament and match.ending:
            self.agenda.add_note(match.tournament, match.id, match.version)

    def is_behind(self, match: Match) -> bool:
        return False  # A rebuild goes through the tournaments, and queues what each one lacks.

    def claim_due(self) -> list[str]:
        """Return the tournaments that need `advance`, except those that a worker has in hand."""
        if not (due := self.agenda.due(_AT_ONCE)) or self._broker.queue_length("organise") >= _AT_ONCE:
            return []
        return [tournament_id for tournament_id in due if self.agenda.claim(tournament_id, CLAIM_MS)]

    def advance(self, tournament_id: str) -> None:
        """Do all that a tournament waits for, and note when it next needs a look."""
        try:
            tournament, again_at = self._advance(tournament_id)
            self.agenda.reschedule(tournament_id, tournament.version, again_at)
        except UnknownTournament:
            self.agenda.drop_notes(tournament_id, self.agenda.notes(tournament_id))
            self.agenda.reschedule(tournament_id, 0, None)
        except BrokenTournament as error:
            logger.error("a tournament cannot go on, since its log is broken at event %d", error.version)
            self.agenda.postpone(tournament_id, self._log.now() + 10 * MINUTE)
        self.agenda.release(tournament_id)

    def _advance(self, tournament_id: str) -> tuple[Tournament, int | None]:
        tournament = self._read_notes(tournament_id)
        if not tournament.over and self._is_down():
            return tournament, self._log.now() + SECOND
        now = self._log.now()  # Read first, so that whatever falls due meanwhile is looked at again.
        tournament = self._keep_time(tournament)
        if tournament.over:
            return tournament, self._archive_if_due(tournament)
        if progress.wants_pairing(tournament, later := self._log.now()):
            self._pair(self._drop_lost_accounts(tournament, later), later)
            self._read_notes(tournament_id)
        # If that appended anything, the time is not set, and the tournament stays due.
        return tournament, progress.wake_at(tournament, now)

    def _read_notes(self, tournament_id: str) -> Tournament:
        """Create the matches that have been paired, and count those that are over."""
        # The notes first, so that the tournament is new enough to know each of their matches.
        notes, tournament = self.agenda.notes(tournament_id), self._log.load(tournament_id)
        for some in batches(notes, _BATCH):
            results: dict[str, ev.Scored | None] = {}
            for note in some:
                # A match that cannot be read for now stays in the inbox, and holds up no other.
                with contextlib.suppress(ArchiveUnavailable):
                    results[note] = self._result(tournament, match_in(note))
            latest = {one.match: one for one in results.values() if one}
            tournament = execute(self._log, tournament_id, partial(_score_all, list(latest.values())))
            self.agenda.drop_notes(tournament_id, list(results))
        return tournament

    def _result(self, tournament: Tournament, match_id: str) -> ev.Scored | None:
        """Return a match's result. If it is still to be created, create it."""
        try:
            return progress.result_of(self._matches.load(match_id))
        except UNAVAILABLE as error:
            is_wanted = match_id in tournament.open_boards
            if isinstance(error, UnknownMatch) and is_wanted and not self._upkeep.is_set_aside(match_id):
                create = partial(progress.create_match, tournament, tournament.boards[match_id])
                self._executor.create(match_id, create)
            return None

    def _is_down(self) -> bool:
        """Return whether players are cut off just now, in which case a tournament's time stands still."""
        last = self._heartbeat.last_beat(0).now
        return bool(last) and self._heartbeat.fresh_now(0).now - last > GAP_MS

    def _keep_time(self, tournament: Tournament) -> Tournament:
        outages = self._heartbeat.last_beat(0).outages

        def decide(tournament: Tournament, now: int) -> Decision:
            return progress.credit(tournament, outages) or progress.due_events(tournament, now)

        while decide(tournament, self._log.now()):
            tournament = execute(self._log, tournament.id, decide)
        return tournament

    def _drop_lost_accounts(self, tournament: Tournament, now: int) -> Tournament:
        """Withdraw whoever was erased or banned at the very moment that they joined."""
        waiting = progress.free_players(tournament, now) if tournament.is_arena else tournament.active
        known = self._players.find(waiting)
        lost = [player for player in waiting if player not in known or known[player].banned]

        def decide(tournament: Tournament, _: int) -> Decision:
            return [event for player in lost for event in entries.withdraw(tournament, player, "account")]

        return execute(self._log, tournament.id, decide) if lost else tournament

    def _pair(self, tournament: Tournament, now: int) -> None:
        if not progress.wants_pairing(tournament, now):
            return
        with self._broker.attempt(f"pair:{tournament.id}:{len(tournament.rounds)}") as number:
            proposal = pairing.propose(tournament, now, try_dutch=number <= _TRIES_OF_DUTCH)
        # If a player has left meanwhile, the log has moved on, and so the tournament is due again.
        with contextlib.suppress(progress.StalePairing):
            execute(self._log, tournament.id, lambda latest, now: progress.pair(latest, proposal, now))

    def _archive_if_due(self, tournament: Tournament) -> int | None:
        """Move a log that is over to the archive, or return when that is due."""
        if not self._archive.exists:
            return None
        if self._log.now() < tournament.at + self._after_ms:
            return tournament.at + self._after_ms
        if not self._log.has_moved(tournament.id):
            self._log.move_to_archive(tournament.id)
        return None


def _score_all(results: Sequence[ev.Scored], tournament: Tournament, _: int) -> Decision:
    return [event for scored in results for event in progress.score(tournament, scored)]
