"""Stored projections. They are disposable, since any of them can be made again by replay."""

import zlib
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import msgspec

from wye.matches.model.match import Match
from wye.matches.model.view import Projection
from wye.matches.store import snapshots
from wye.matches.store.archived_logs import ArchivedLogs
from wye.matches.store.codec import is_tip, tip
from wye.matches.store.keys import STALE, log_key
from wye.matches.store.stored_log import read_tip
from wye.storage.archive import Archive
from wye.storage.connection import Script
from wye.storage.fast_connection import Command
from wye.storage.store import Store

_SECONDS_IN_PLAY = 3600
_SECONDS_WHEN_OVER = 600
_PUT = Script(__file__, "put_views")
_DECODER = msgspec.msgpack.Decoder(Projection)


class StoredView(NamedTuple):
    exists: bool
    projection: Projection | None
    """None if it is missing, damaged, or was written by another release."""
    is_current: bool
    is_damaged: bool

    @property
    def usable(self) -> Projection | None:
        """The projection, unless a replay would give a newer one."""
        return (
            self.projection
            if self.is_current and self.projection and not self.projection.awaits_rating
            else None
        )


class ViewStore:
    def __init__(self, store: Store, archive: Archive) -> None:
        self._store, self._archived = store, ArchivedLogs(store, archive)

    def read(self, match_ids: Sequence[str], *, copies: bool = False) -> list[StoredView]:
        """Read projections, and compare each with the end of its log.

        With `copies`, the archive is asked also for those that have expired while their log is in the store.
        """
        commands: list[Command] = []
        for match_id in match_ids:
            commands += [("GET", self._key(match_id)), read_tip(self._store, match_id)]
        replies = self._store.fast.send(commands)
        found = list(zip(match_ids, replies[::2], replies[1::2], strict=True))
        wanted = list(self._archived.moved([one for one, _, last in found if not last]))
        wanted += [one for one, stored, last in found if copies and last and not stored]
        kept = self._archived.summaries(wanted)
        return [
            _checked(_unzipped(kept[one].view), last or [kept[one].last_entry])
            if one in kept
            else _checked(stored, last)
            for one, stored, last in found
        ]

    def add(self, projection: Projection) -> None:
        """Store a projection, unless the match has one already."""
        key = self._key(projection.public.id)
        self._store.client.set(key, _pack(projection), ex=_lifetime(projection), nx=True)

    def put(self, changes: Sequence[tuple[Match, Projection]]) -> None:
        """Store the projections and the snapshots of matches that share a node."""
        keys: list[str] = []
        args: list[Any] = []
        for match, projection in changes:
            keys += [log_key(self._store, match.id), *self._derived_keys(match.id)]
            args += [*tip(match), _pack(projection), _lifetime(projection)]
            args += [snapshots.pack(match), snapshots.lifetime(match)]
        if keys:
            _PUT.run(self._store.fast, keys, args)

    def take_stale(self, partitions: Sequence[int], count: int) -> list[str]:
        """Take up to `count` matches of each partition whose views are behind moves that were announced."""
        taken = self._store.fast.send([("ZPOPMIN", self._store.key(one, STALE), count) for one in partitions])
        return [match_id.decode() for reply in taken for match_id, _ in reply]

    def delete(self, match_id: str) -> None:
        """Delete a match's projection and its snapshot."""
        self._store.client.delete(*self._derived_keys(match_id))

    def entries(self) -> Iterator[tuple[str, str]]:
        """Yield the key and the match id of every projection, by a scan of the store."""
        for key in map(bytes.decode, self._store.client.scan_iter("wye:{p*}:view:*", count=1000)):
            yield key, key.rpartition(":")[2]

    def _derived_keys(self, match_id: str) -> list[str]:
        return [self._key(match_id), self._store.match_key(match_id, "snapshot")]

    def _key(self, match_id: str) -> str:
        return self._store.match_key(match_id, "view")


def pack_for_archive(projection: Projection) -> bytes:
    return zlib.compress(_pack(projection), 1)


def _unzipped(view: bytes | None) -> bytes:
    try:
        return zlib.decompress(view or b"")
    except zlib.error:
        return b""


def _checked(stored: bytes | None, last: Any) -> StoredView:
    is_intact = stored is not None and len(stored) > 4 and zlib.crc32(stored[4:]).to_bytes(4) == stored[:4]
    found = _unpack(stored) if stored and is_intact else None
    is_current = bool(found and last and is_tip(last[0], found.public.version, found.public.head))
    return StoredView(stored is not None, found, is_current, stored is not None and not is_intact)


def _lifetime(projection: Projection) -> int:
    return _SECONDS_WHEN_OVER if projection.public.over else _SECONDS_IN_PLAY


def _pack(projection: Projection) -> bytes:
    body = msgspec.msgpack.encode(projection)
    return zlib.crc32(body).to_bytes(4) + body


def _unpack(stored: bytes) -> Projection | None:
    try:
        return _DECODER.decode(stored[4:])
    except msgspec.DecodeError:
        return None  # Written by another release.
