"""How each player can be reached, what they have been told, and the alerts that are due."""

import itertools
import secrets
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import msgspec
from msgspec import Struct

from wye.core.clock import DAY
from wye.core.ids import is_id
from wye.notifications.model import KINDS, Alert, Kind
from wye.storage.connection import Script
from wye.storage.store import Store, player_key

_DUE, _PUSH_KEY = "wye:{alerts}:due", "wye:{alerts}:key"
_TOLD_MS = 31 * DAY
_RESCHEDULE = Script(__file__, "reschedule")


class Subscription(Struct, frozen=True):
    endpoint: str
    p256dh: str
    auth: str
    token: str
    """The field of the token that made it, with which it ends."""
    at: int


class Address(Struct, frozen=True):
    email: str
    code: str
    """It confirms an address that is pending, and unsubscribes one that is confirmed."""
    at: int


class Reach(Struct, frozen=True):
    """One player's choices. Each is a field of their hash, and so is each subscription."""

    kinds: list[Kind] = msgspec.field(default_factory=lambda: list(KINDS))
    address: Address | None = None
    pending: Address | None = None
    by_email: bool = True
    reset_asked: int = 0
    push: dict[str, Subscription] = {}

    @property
    def is_reachable(self) -> bool:
        return bool(self.push or (self.address and self.by_email))


class Job(NamedTuple):
    player: str
    subject: str
    """A match's id, `confirm` or `reset`."""


class ReachStore:
    def __init__(self, store: Store) -> None:
        self._store = store

    def get(self, player_id: str) -> Reach:
        return self.of([player_id])[0]

    def of(self, player_ids: Sequence[str]) -> list[Reach]:
        return list(map(_reach, self._store.fast.send([("HGETALL", _key(one)) for one in player_ids])))

    def set(self, player_id: str, **fields: object) -> None:
        """Store fields, and remove those that are None. A subscription's begins with `push:`."""
        key = _key(player_id)
        self._store.all_durably(
            [
                ("HDEL", key, name) if value is None else ("HSET", key, name, msgspec.json.encode(value))
                for name, value in fields.items()
            ]
        )

    def erase(self, player_id: str) -> None:
        self._store.durably(_key(player_id), "DEL", _key(player_id))

    def was_told(self, job: Job, channel: str, alert: Alert) -> bool:
        return bool(self._store.client.hget(_told(job), f"{channel} {alert.kind}") == alert.mark.encode())

    def note_told(self, job: Job, channel: str, alert: Alert, *, undo: bool = False) -> None:
        write = ("HSET", _told(job), f"{channel} {alert.kind}", "" if undo else alert.mark)
        self._store.all_durably([write, ("PEXPIRE", _told(job), _TOLD_MS)])

    def push_seed(self) -> bytes:
        """Return the secret from which the server's key for Web Push comes, making it on first use."""
        if not (seed := self._store.client.get(_PUSH_KEY)):
            self._store.durably(_PUSH_KEY, "SET", _PUSH_KEY, secrets.token_hex(31), "NX")
            seed = self._store.client.get(_PUSH_KEY)
        return bytes.fromhex(seed.decode())


class Agenda:
    def __init__(self, store: Store) -> None:
        self._store = store

    def add(self, jobs: Iterable[Job], at: int) -> None:
        """Have jobs done at a time, and follow the turns of their matches from now on."""
        if jobs := list(jobs):
            marks = [
                ("SET", self._mark(job.subject), 1, "PX", _TOLD_MS) for job in jobs if is_id(job.subject)
            ]
            self._store.all_durably(marks)
            self._store.durably(_DUE, "ZADD", _DUE, *(part for job in jobs for part in (at, " ".join(job))))

    def followed(self, match_ids: Sequence[str]) -> set[str]:
        """Return the matches that have had a job."""
        marked = self._store.fast.send([("EXISTS", self._mark(one)) for one in match_ids])
        return set(itertools.compress(match_ids, marked))

    def holds(self, job: Job) -> bool:
        return self._store.client.zscore(_DUE, " ".join(job)) is not None

    def due(self, now: int, limit: int) -> list[tuple[Job, int]]:
        found = self._store.client.zrangebyscore(_DUE, 0, now, 0, limit, withscores=True)
        return [(Job(*job.decode().split()), int(at)) for job, at in found]

    def move(self, job: Job, old: int, new: int | None) -> bool:
        """Give a job another time, or remove it, unless somebody else has moved it meanwhile."""
        return bool(self._store.run(_RESCHEDULE, [_DUE], [" ".join(job), old, new or ""]))

    def _mark(self, match_id: str) -> str:
        return self._store.match_key(match_id, "alerted")


def _key(player_id: str) -> str:
    return player_key(player_id, "alerts")


def _told(job: Job) -> str:
    return player_key(job.player, f"told:{job.subject}")


def _reach(stored: dict[bytes, bytes]) -> Reach:
    fields = {name.decode(): msgspec.json.decode(value) for name, value in stored.items()}
    push = {name: value for name, value in fields.items() if name.startswith("push:")}
    return msgspec.convert(fields | {"push": push}, Reach)
