"""Logs in the archive, each with its last view, and the store's index of the matches that have moved."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import msgspec
import sqlalchemy as sa

from wye.matches.log import BrokenLog
from wye.matches.model.view import View, position
from wye.matches.store.codec import Entry
from wye.matches.store.keys import ARCHIVED, partition_keys
from wye.storage import sql
from wye.storage.archive import Archive
from wye.storage.store import Store

_BATCH = 500
_DECODER = msgspec.msgpack.Decoder(list[tuple[int, bytes, bytes]])

logs = sa.Table(
    "logs",
    sql.metadata,
    sa.Column("match", sql.Id, primary_key=True),
    sa.Column("version", sa.Integer, nullable=False),
    sa.Column("tip", sa.LargeBinary, nullable=False),
    sa.Column("size", sa.Integer, nullable=False),
    # These three are derived by replay, so they are empty from a restore until its rebuild.
    sa.Column("position", sql.Id),
    sa.Column("importer", sql.Id),
    sa.Column("view", sa.LargeBinary),
    # Last, so that SQLite can read the others without it.
    sa.Column("entries", sa.LargeBinary, nullable=False),
)
_IMPORTED = logs.c.importer.is_not(None)
sa.Index(
    "imports",
    logs.c.importer,
    logs.c.position,
    logs.c.size,
    sqlite_where=_IMPORTED,
    postgresql_where=_IMPORTED,
)
_WANTED = logs.c.match.in_(sa.bindparam("ids", expanding=True))
_ENTRIES = sa.select(logs.c.match, logs.c.entries).where(_WANTED)
_SUMMARIES = sa.select(*logs.c["match", "version", "tip", "position", "importer", "view"]).where(_WANTED)


class Summary(NamedTuple):
    """All that is kept with a log."""

    match: str
    version: int
    tip: bytes
    position: str | None
    importer: str | None
    view: bytes | None

    @property
    def last_entry(self) -> Entry:
        """The log's last entry, without its events."""
        return b"%d-0" % self.version, {b"h": self.tip}


class Copy(NamedTuple):
    """A log on its way into the archive."""

    match: str
    entries: Sequence[Entry]
    view: View | None = None
    packed_view: bytes | None = None


class ArchivedLogs:
    """The index lets the store refuse to create a match again, and call one unknown, without the archive."""

    def __init__(self, store: Store, archive: Archive) -> None:
        self._store, self._archive, self.exists = store, archive, archive.exists

    def moved(self, match_ids: Sequence[str]) -> dict[str, int]:
        """Return the version at which each match last left the store, skipping those that never have."""
        if not match_ids:
            return {}
        versions = self._store.fast.send([("HGET", self.index_key(one), one) for one in match_ids])
        return {one: int(version) for one, version in zip(match_ids, versions, strict=True) if version}

    def entries(self, match_id: str) -> list[Entry]:
        """Return the log of a match that has moved, and nothing for any other."""
        if not self.moved([match_id]):
            return []
        with self._archive.reading() as connection:
            if not (found := self.read(connection, [match_id])):
                raise BrokenLog(match_id, 1, "it was archived, but the archive does not hold it")
        return found[match_id]

    def summaries(self, match_ids: Sequence[str]) -> dict[str, Summary]:
        """Return what is kept with each of these logs, skipping those that the archive does not hold."""
        if not match_ids:
            return {}
        with self._archive.reading() as connection:
            return {row[0]: Summary(*row) for row in connection.execute(_SUMMARIES, {"ids": match_ids})}

    def read(self, connection: sa.Connection, match_ids: Sequence[str]) -> dict[str, list[Entry]]:
        return {one: _unpack(data) for one, data in connection.execute(_ENTRIES, {"ids": match_ids})}

    def write(self, connection: sa.Connection, copies: Sequence[Copy]) -> None:
        sql.upsert(connection, logs, list(map(_row, copies)))

    def delete(self, connection: sa.Connection, match_ids: Sequence[str]) -> None:
        connection.execute(logs.delete().where(_WANTED), {"ids": match_ids})

    def match_ids(self) -> Iterator[list[str]]:
        """Yield every id in the archive, a batch at a time."""
        return (
            [row[0] for row in rows] for rows in self._archive.scan(sa.select(logs.c.match), logs.c.match)
        )

    def imports_of(self, player_id: str, before: str | None, limit: int) -> list[str]:
        """Return the positions of a player's imports, newest first."""
        query = sa.select(logs.c.position).where(
            logs.c.importer == player_id, logs.c.position < (before or "z")
        )
        with self._archive.reading() as connection:
            return list(connection.scalars(query.order_by(logs.c.position.desc()).limit(limit)))

    def size_of_imports(self, player_id: str) -> tuple[int, int]:
        """Return how many imports a player has, and their size in bytes."""
        query = sa.select(sa.func.count(), sa.func.sum(logs.c.size)).where(logs.c.importer == player_id)
        with self._archive.reading() as connection:
            count, size = connection.execute(query).one()
        return count, size or 0

    def index_key(self, match_id: str) -> str:
        return partition_keys(self._store, match_id, ARCHIVED)[0]

    def note_moved(self, versions: dict[str, int]) -> None:
        self._store.all_durably([("HSET", self.index_key(one), one, at) for one, at in versions.items()])

    def moved_ids(self) -> Iterator[str]:
        """Yield every id in the index."""
        for partition in range(self._store.partitions):
            scan = self._store.client.hscan_iter(self._store.key(partition, ARCHIVED), count=_BATCH)
            yield from (match_id.decode() for match_id, _ in scan)


def version_of(entry: Entry) -> int:
    return int(entry[0].partition(b"-")[0])


def _row(copy: Copy) -> dict[str, Any]:
    view = copy.view
    parts = [
        (int(entry[:-2]), fields.get(b"h", b""), fields.get(b"e", b"")) for entry, fields in copy.entries
    ]
    return {
        "match": copy.match,
        "version": parts[-1][0],
        "tip": parts[-1][1],
        "entries": (data := msgspec.msgpack.encode(parts)),
        "size": len(data),
        "position": view and position(view.created_at, view.id),
        "importer": view.creator if view and view.imported else None,
        "view": copy.packed_view,
    }


def _unpack(data: bytes) -> list[Entry]:
    try:
        parts = _DECODER.decode(data)
    except msgspec.DecodeError:
        parts = []
    versions = [0, *(part[0] for part in parts)]
    if not parts or versions != sorted(set(versions)):
        parts = [
            (1, b"", data)
        ]  # Damaged data becomes one entry, which replay calls broken and a backup keeps.
    return [(b"%d-0" % version, {b"h": check, b"e": events}) for version, check, events in parts]
