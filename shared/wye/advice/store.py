"""The hints and analyses that have been asked for, and the answers that the workers found."""

import zlib

from wye.advice.model import Job, Kind
from wye.storage.store import Store

_HINT_SECONDS = 600


class AdviceStore:
    def __init__(self, store: Store) -> None:
        self._store = store

    def ask(self, job: Job) -> None:
        key = _asked_key(job.kind)
        self._store.durably(key, "ZADD", key, "NX", self._store.now(), _member(job))

    def asked(self, kind: Kind, limit: int) -> list[Job]:
        """Return the jobs that wait for an answer, oldest first."""
        members = [
            one.decode().split(":") for one in self._store.client.zrange(_asked_key(kind), 0, limit - 1)
        ]
        return [Job(kind, match_id, int(ply)) for match_id, ply in members]

    def is_asked(self, job: Job) -> bool:
        return self._store.client.zscore(_asked_key(job.kind), _member(job)) is not None

    def finish(self, job: Job, answer: bytes | None) -> None:
        """Store a job's answer, unless it has one, and drop the job. With None it stays unanswered."""
        if answer is not None:
            lifetime = _HINT_SECONDS if job.kind == "hint" else None
            self._store.client.set(self._key(job), zlib.compress(answer), ex=lifetime, nx=True)
        self._store.client.zrem(_asked_key(job.kind), _member(job))

    def answer(self, job: Job) -> bytes | None:
        stored = self._store.client.get(self._key(job))
        return zlib.decompress(stored) if stored else None

    def _key(self, job: Job) -> str:
        key = self._store.match_key(job.match, job.kind)
        return f"{key}:{job.ply}" if job.kind == "hint" else key


def _member(job: Job) -> str:
    return f"{job.match}:{job.ply}"


def _asked_key(kind: Kind) -> str:
    return f"wye:{{asked}}:{kind}"
