"""Projections. They are disposable: one that is missing, behind or damaged is made again by replay."""

import contextlib
import zlib
from collections.abc import Sequence
from typing import Any

import msgspec

from wye.domain.history import show
from wye.domain.match import Match, Step
from wye.domain.refusals import NotFound
from wye.domain.view import Projection, project
from wye.store import news
from wye.store.connection import STORE_FAULTS, Script
from wye.store.log import Log, is_tip, tip
from wye.store.ratings import Ratings
from wye.store.shortcut import Command
from wye.store.store import Store

_SECONDS_IN_PLAY = 3600
_SECONDS_WHEN_OVER = 600
_EVENTS_IN_UPDATE = 64
_PUBLISH = Script("publish")
_DECODER = msgspec.msgpack.Decoder(Projection)


class Views:
    def __init__(self, store: Store, log: Log, ratings: Ratings) -> None:
        self._store, self._log, self._ratings = store, log, ratings

    def of(self, match: Match, only: str | None = None) -> Projection:
        return project(match, self._ratings.counted(match), only)

    def get(self, match_id: str) -> Projection:
        """Always as new as the log."""
        return self._check(match_id, *self._fetch([match_id])[0])

    def get_all(self, match_ids: Sequence[str]) -> list[Projection]:
        """Those that exist, in order."""
        projections = []
        for match_id, (stored, last) in zip(match_ids, self._fetch(match_ids), strict=True):
            with contextlib.suppress(NotFound):
                projections.append(self._check(match_id, stored, last))
        return projections

    def stored(self, match_id: str) -> Projection | None:
        """The projection as it lies in the store, if it is there and whole."""
        return _unpack(self._store.client.get(self._key(match_id)))

    def publish(self, changes: Sequence[tuple[Match, list[Step]]]) -> None:
        """Store the projections of matches in one group of partitions, and tell whoever watches."""
        keys: list[str] = []
        args: list[Any] = []
        for match, steps in changes:
            projection = self.of(match)
            update = news.MatchNews(projection, [show(step) for step in steps[-_EVENTS_IN_UPDATE:]])
            channels = [
                news.match_channel(match.id),
                *map(news.player_channel, {*match.players, *match.departed}),
            ]
            keys += [self._log.key(match.id), self._key(match.id)]
            args += [*tip(match), _pack(projection), _lifetime(projection)]
            args += [msgspec.msgpack.encode(update), " ".join(channels)]
        if keys:
            _PUBLISH.run(self._store.shortcut, keys, args)

    def _fetch(self, match_ids: Sequence[str]) -> list[tuple[bytes | None, Any]]:
        commands: list[Command] = []
        for match_id in match_ids:
            commands += [("GET", self._key(match_id)), self._log.read_tip(match_id)]
        replies = self._store.shortcut.send(commands)
        return list(zip(replies[::2], replies[1::2], strict=True))

    def _check(self, match_id: str, stored: bytes | None, last: Any) -> Projection:
        projection = _unpack(stored)
        if projection and last and is_tip(last[0], projection.public.version, projection.public.head):
            return projection
        projection = self.of(self._log.load(match_id))
        if stored is None:
            # A full store must still answer reads.
            with contextlib.suppress(*STORE_FAULTS):
                self._store.client.set(
                    self._key(match_id), _pack(projection), ex=_lifetime(projection), nx=True
                )
        return projection

    def _key(self, match_id: str) -> str:
        return self._store.match_key(match_id, "view")


def _lifetime(projection: Projection) -> int:
    return _SECONDS_WHEN_OVER if projection.public.over else _SECONDS_IN_PLAY


def _pack(projection: Projection) -> bytes:
    body = msgspec.msgpack.encode(projection)
    return zlib.crc32(body).to_bytes(4) + body


def _unpack(stored: bytes | None) -> Projection | None:
    if not stored or zlib.crc32(stored[4:]).to_bytes(4) != stored[:4]:
        return None
    try:
        return _DECODER.decode(stored[4:])
    except msgspec.DecodeError:
        return None  # Written by another release.
