"""The one place that wires the store's parts together."""

import logging
import time

import redis

from wye.settings import Settings
from wye.store.accounts import Accounts
from wye.store.advice import Advice
from wye.store.allowances import Allowances
from wye.store.broker import Broker
from wye.store.connection import STORE_FAULTS, Client, connect, connect_store
from wye.store.lists import Lists
from wye.store.live import Subscription
from wye.store.lobby import Lobby
from wye.store.log import Log
from wye.store.matches import Matches
from wye.store.outbox import Outbox
from wye.store.players import Players
from wye.store.pulse import Pulse
from wye.store.ratings import Ratings
from wye.store.schedule import Schedule
from wye.store.store import Store, UnfitStore, check_fitness
from wye.store.timings import Timings
from wye.store.views import Views

logger = logging.getLogger(__name__)


class Backend:
    def __init__(self, settings: Settings, store: Client, broker: Client) -> None:
        self.settings = settings
        self.store = Store(store, settings.partitions, settings.replica_wait)
        self.broker = Broker(broker)
        self.timings = Timings(broker)
        self.log = Log(self.store)
        self.pulse = Pulse(self.store)
        self.matches = Matches(self.store, self.log, self.pulse)
        self.outbox = Outbox(self.store)
        self.schedule = Schedule(self.store)
        self.ratings = Ratings(self.store)
        self.views = Views(self.store, self.log, self.ratings)
        self.subscription = Subscription(self.store)
        self.lists = Lists(self.store)
        self.players = Players(self.store)
        self.accounts = Accounts(self.store, self.players)
        self.lobby = Lobby(self.store, self.matches)
        self.advice = Advice(self.store)
        self.allowances = Allowances(broker, settings.rate_limits)

    @classmethod
    def open(cls, settings: Settings) -> "Backend":
        """Connect, and raise `UnfitStore` rather than keep matches where they could be lost."""
        if not settings.store_url:
            raise UnfitStore("Set WYE_STORE_URL to the address of a Redis or Valkey server.")
        try:
            store = connect_store(settings.store_url)
            broker = connect(settings.broker_url or settings.store_url)
        except (ValueError, TypeError) as error:  # A TypeError for an unknown parameter after `?`.
            raise UnfitStore(f"WYE_STORE_URL or WYE_BROKER_URL is not a usable address: {error}") from None
        except redis.AuthenticationError:
            raise UnfitStore("The store refuses the password in WYE_STORE_URL.") from None
        if isinstance(store, redis.RedisCluster) and not settings.broker_url:
            raise UnfitStore("Celery cannot use a cluster. Set WYE_BROKER_URL to a server of its own.")
        if not settings.unsafe_store:
            check_fitness(store)
        return cls(settings, store, broker)

    @classmethod
    def wait_for(cls, settings: Settings) -> "Backend":
        """As `open`, but a service that starts while the store is down waits for it."""
        while True:
            try:
                return cls.open(settings)
            except STORE_FAULTS as fault:
                logger.warning("waiting for the store: %s", fault)
                time.sleep(0.5)
