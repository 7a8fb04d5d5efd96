"""Hints and analyses: what has been asked for, and what the workers found."""

import zlib
from typing import Literal, NamedTuple

from wye.store.store import Store

Kind = Literal["hint", "analysis"]
_HINT_SECONDS = 600


class Job(NamedTuple):
    kind: Kind
    match: str
    ply: int = 0

    @property
    def member(self) -> str:
        return f"{self.match}:{self.ply}"


class Advice:
    def __init__(self, store: Store) -> None:
        self._store = store

    def ask(self, job: Job) -> None:
        key = _asked_key(job.kind)
        self._store.durably(key, "ZADD", key, "NX", self._store.now(), job.member)

    def asked(self, kind: Kind, limit: int) -> list[Job]:
        """Oldest first."""
        members = [
            one.decode().split(":") for one in self._store.client.zrange(_asked_key(kind), 0, limit - 1)
        ]
        return [Job(kind, match_id, int(ply)) for match_id, ply in members]

    def is_asked(self, job: Job) -> bool:
        return self._store.client.zscore(_asked_key(job.kind), job.member) is not None

    def answer(self, job: Job, found: bytes | None) -> None:
        """The first answer stands. None drops the question."""
        if found is not None:
            lifetime = _HINT_SECONDS if job.kind == "hint" else None
            self._store.client.set(self._key(job), zlib.compress(found), ex=lifetime, nx=True)
        self._store.client.zrem(_asked_key(job.kind), job.member)

    def found(self, job: Job) -> bytes | None:
        stored = self._store.client.get(self._key(job))
        return zlib.decompress(stored) if stored else None

    def _key(self, job: Job) -> str:
        key = self._store.match_key(job.match, job.kind)
        return f"{key}:{job.ply}" if job.kind == "hint" else key


def _asked_key(kind: Kind) -> str:
    return f"wye:{{asked}}:{kind}"
