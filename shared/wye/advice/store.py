"""The hints and analyses that have been asked for, and the answers that the workers found."""

import zlib
from collections.abc import Iterator, Mapping, Sequence

import sqlalchemy as sa

from wye.advice.model import Job, Kind
from wye.matches.store.archived_logs import ArchivedLogs
from wye.storage import sql
from wye.storage.archive import Archive
from wye.storage.store import Store

_HINT_SECONDS = 600


analyses = sa.Table(
    "analyses",
    sql.metadata,
    sa.Column("match", sql.Id, primary_key=True),
    sa.Column("answer", sa.LargeBinary, nullable=False),
)


class AdviceStore:
    """An analysis lies where its match does."""

    def __init__(self, store: Store, archive: Archive) -> None:
        self._store, self._archive, self._logs = store, archive, ArchivedLogs(store, archive)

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
            if job.kind == "analysis":
                self.follow_to_archive([job.match])
        self._store.client.zrem(_asked_key(job.kind), _member(job))

    def answer(self, job: Job) -> bytes | None:
        stored = self._store.client.get(self._key(job))
        if not stored and job.kind == "analysis" and self._logs.moved([job.match]):
            with self._archive.reading() as connection:
                stored = connection.scalar(sa.select(analyses.c.answer).where(analyses.c.match == job.match))
        return zlib.decompress(stored) if stored else None

    def follow_to_archive(self, match_ids: Sequence[str]) -> None:
        """Move the analyses of those of these matches that have moved."""
        stored = self._store.fast.send([("GET", self._analysis_key(one)) for one in match_ids])
        found = {one: answer for one, answer in zip(match_ids, stored, strict=True) if answer}
        if moved := self._logs.moved(list(found)):
            self.put_in_archive({one: found[one] for one in moved})
            self._store.fast.send([("DEL", self._analysis_key(one)) for one in moved])

    def put_in_archive(self, answers: Mapping[str, bytes]) -> None:
        with self._archive.writing() as connection:
            sql.upsert(
                connection, analyses, [{"match": one, "answer": data} for one, data in answers.items()]
            )

    def in_archive(self) -> Iterator[tuple[str, bytes]]:
        """Yield each archived analysis, with the key that it had in the store."""
        for rows in self._archive.scan(sa.select(analyses), analyses.c.match):
            yield from ((self._analysis_key(match_id), answer) for match_id, answer in rows)

    def delete(self, connection: sa.Connection, match_ids: Sequence[str]) -> None:
        self._store.fast.send([("DEL", self._analysis_key(one)) for one in match_ids])
        connection.execute(analyses.delete().where(analyses.c.match.in_(match_ids)))

    def _analysis_key(self, match_id: str) -> str:
        return self._key(Job("analysis", match_id))

    def _key(self, job: Job) -> str:
        key = self._store.match_key(job.match, job.kind)
        return f"{key}:{job.ply}" if job.kind == "hint" else key


def _member(job: Job) -> str:
    return f"{job.match}:{job.ply}"


def _asked_key(kind: Kind) -> str:
    return f"wye:{{asked}}:{kind}"
