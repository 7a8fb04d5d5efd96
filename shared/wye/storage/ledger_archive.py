"""The part of a ledger that lies in the archive: its older events, and the values that they wrote once."""

from collections.abc import Mapping, Sequence

import sqlalchemy as sa

from wye.storage import sql
from wye.storage.archive import Archive

Stored = tuple[str, bytes]
"""An event's id in its stream, and its encoded form."""

_NUMBER_BITS = 20

events = sa.Table(
    "ledger_events",
    sql.metadata,
    sa.Column("ledger", sql.Id, primary_key=True),
    sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("value", sa.LargeBinary, nullable=False),
    sqlite_with_rowid=False,
)
facts = sa.Table(
    "ledger_facts",
    sql.metadata,
    sa.Column("ledger", sql.Id, primary_key=True),
    sa.Column("key", sql.Id, primary_key=True),
    sa.Column("value", sa.LargeBinary, nullable=False),
    sqlite_with_rowid=False,
)
_FACTS = sa.select(facts.c.key, facts.c.value).where(
    facts.c.ledger == sa.bindparam("ledger"), facts.c.key.in_(sa.bindparam("keys", expanding=True))
)


class LedgerArchive:
    def __init__(self, archive: Archive, ledger: str) -> None:
        self._archive, self._ledger = archive, ledger

    def add(self, stored: Sequence[Stored], values: Mapping[str, bytes | None]) -> None:
        """Store events and values together. It can be repeated."""
        own = {"ledger": self._ledger}
        with self._archive.writing() as connection:
            sql.upsert(connection, events, [{**own, "id": _number(id), "value": one} for id, one in stored])
            sql.upsert(connection, facts, [{**own, "key": key, "value": one} for key, one in values.items()])

    def events_after(self, after: str, limit: int) -> list[Stored]:
        return self._events(events.c.id > _number(after), events.c.id, limit)

    def last_event(self) -> Stored | None:
        return next(iter(self._events(sa.true(), events.c.id.desc(), 1)), None)

    def values(self, keys: Sequence[str]) -> dict[str, bytes]:
        """Return the values of these keys, skipping those that have none."""
        with self._archive.reading() as connection:
            return dict(connection.execute(_FACTS, {"ledger": self._ledger, "keys": keys}).all())

    def _events(
        self, which: sa.ColumnElement[bool], order: sa.ColumnElement[int], limit: int
    ) -> list[Stored]:
        query = sa.select(events.c.id, events.c.value).where(events.c.ledger == self._ledger, which)
        with self._archive.reading() as connection:
            rows = connection.execute(query.order_by(order).limit(limit)).all()
        return [("{}-{}".format(*divmod(number, 1 << _NUMBER_BITS)), value) for number, value in rows]


def _number(event_id: str) -> int:
    """Join the two parts of a stream's id into one number that sorts as they do."""
    time, count = map(int, event_id.split("-"))
    return (time << _NUMBER_BITS) + count
