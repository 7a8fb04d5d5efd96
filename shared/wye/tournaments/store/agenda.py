"""The work that tournaments wait for: when each is next looked at, and which of its matches have news."""

from collections.abc import Sequence

from wye.storage.broker import Broker
from wye.storage.connection import Script
from wye.storage.store import Store
from wye.tournaments.store import keys

_RESCHEDULE = Script(__file__, "reschedule")


def match_in(note: str) -> str:
    """Return the match that a note in an inbox is about."""
    return note.partition(":")[0]


class Agenda:
    def __init__(self, store: Store, broker: Broker) -> None:
        self._store, self._broker = store, broker

    def add_note(self, tournament_id: str, match_id: str, version: int) -> None:
        """Have a match looked at. The version keeps a later ruling from being dropped with its end."""
        note = ("SADD", keys.inbox_key(tournament_id), f"{match_id}:{version}")
        self._store.all_durably([note, ("ZADD", keys.DUE, "LT", self._store.estimate_now(), tournament_id)])

    def notes(self, tournament_id: str) -> list[str]:
        return sorted(note.decode() for note in self._store.client.smembers(keys.inbox_key(tournament_id)))

    def drop_notes(self, tournament_id: str, notes: Sequence[str]) -> None:
        if notes:
            self._store.client.srem(keys.inbox_key(tournament_id), *notes)

    def due(self, limit: int) -> list[str]:
        found = self._store.client.zrangebyscore(keys.DUE, "-inf", self._store.estimate_now(), 0, limit)
        return [tournament_id.decode() for tournament_id in found]

    def is_scheduled(self, tournament_id: str) -> bool:
        return self._store.client.zscore(keys.DUE, tournament_id) is not None

    def reschedule(self, tournament_id: str, version: int, time: int | None) -> None:
        """Set when a tournament is next due, unless it has moved on from `version` or has notes."""
        own = [keys.log_key(tournament_id), keys.DUE, keys.inbox_key(tournament_id)]
        _RESCHEDULE.run(
            self._store.client, own, [tournament_id, f"{version}-0", "" if time is None else time]
        )

    def postpone(self, tournament_id: str, time: int) -> None:
        self._store.client.zadd(keys.DUE, {tournament_id: time})

    def claim(self, tournament_id: str, lifetime_ms: int) -> bool:
        """Return True for one caller, until `release` or for a while. It only saves repeated work."""
        return bool(self._broker.client.set(f"wye:organising:{tournament_id}", 1, px=lifetime_ms, nx=True))

    def release(self, tournament_id: str) -> None:
        self._broker.client.delete(f"wye:organising:{tournament_id}")
