"""The archive's lists: a row for each with its length, and a row for each match in it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import sqlalchemy as sa

from wye.history.model.search import ArchiveList, Search, lists_of
from wye.matches.model.view import TIME_DIGITS, View, position
from wye.matches.store.archived_logs import logs
from wye.storage import sql
from wye.storage.archive import Archive

lists = sa.Table(
    "lists",
    sql.metadata,
    *(sa.Column(name, sql.Id, primary_key=True) for name in ("player", "opponent", "game", "result")),
    *(sa.Column(name, sa.Boolean, primary_key=True) for name in ("rated", "private")),
    sa.Column("id", sa.BigInteger, nullable=False),
    sa.Column("matches", sa.Integer, nullable=False),
    sqlite_with_rowid=False,
)
listings = sa.Table(
    "listings",
    sql.metadata,
    sa.Column("list", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("position", sql.Id, primary_key=True),
    sa.Index("listings_by_match", "position"),
    sqlite_with_rowid=False,
)
_KEY = list(lists.primary_key)
_LENGTHS = sa.select(*_KEY, lists.c.matches).where(
    lists.c.player == sa.bindparam("player"), lists.c.opponent.in_(sa.bindparam("opponents", expanding=True))
)
_AT = listings.c.position.in_(sa.bindparam("positions", expanding=True))
_LISTS_AT = sa.select(listings.c.list).where(_AT)
_ID_OF = sa.select(lists.c.id).where(*(column == sa.bindparam(column.name) for column in _KEY))
_COUNTED = sa.select(sa.func.count()).where(listings.c.list == lists.c.id).scalar_subquery()


class ArchivedLists:
    def __init__(self, archive: Archive) -> None:
        self._archive = archive

    def lengths(self, search: Search) -> list[tuple[ArchiveList, int]]:
        """Return the lists that fit a search, each with its length."""
        scopes = search.scopes()
        with self._archive.reading() as connection:
            rows = connection.execute(
                _LENGTHS, {"player": scopes[0][0], "opponents": [one[1] for one in scopes]}
            )
            found = [(ArchiveList(*key), length) for *key, length in rows]
        return [(which, length) for which, length in found if length and search.fits(which)]

    def positions(self, search: Search, cursor: str | None, limit: int) -> list[str]:
        """Return the newest positions that fit a search, after a cursor."""
        if not (ids := {f"list{index}": which.id for index, (which, _) in enumerate(self.lengths(search))}):
            return []
        bounds = {"lowest": search.lowest, "below": search.below(cursor) or "z", "limit": limit}
        with self._archive.reading() as connection:
            return list(connection.scalars(_tops(len(ids)), {**ids, **bounds}))

    def add(self, connection: sa.Connection, views: Sequence[View]) -> None:
        """Put matches into their lists, and take them out of the others."""
        self.remove(connection, [position(view.created_at, view.id) for view in views], views)
        members: dict[ArchiveList, list[str]] = {}
        for view in views:
            for which in lists_of(view):
                members.setdefault(which, []).append(position(view.created_at, view.id))
        rows = [{**which._asdict(), "id": which.id, "matches": len(own)} for which, own in members.items()]
        sql.upsert(connection, lists, rows, add="matches")
        listed = [
            {"list": row["id"], "position": at}
            for row, own in zip(rows, members.values(), strict=True)
            for at in own
        ]
        sql.upsert(connection, listings, listed)

    def remove(self, connection: sa.Connection, positions: Sequence[str], views: Sequence[View] = ()) -> None:
        """Take matches out of every list. Without their `views`, that takes a scan of all lists."""
        deleted = connection.scalars(
            listings.delete().where(_AT).returning(listings.c.list), {"positions": positions}
        )
        players = {which.player for view in views for which in lists_of(view)}
        among = lists.c.player.in_({*players, ""}) if views else sa.true()
        for list_id, count in Counter(deleted).items():
            connection.execute(
                lists.update().where(among, lists.c.id == list_id).values(matches=lists.c.matches - count)
            )

    def agree_with(self, view: View) -> bool:
        """Return whether a match is in its own lists and no others."""
        own = lists_of(view)
        with self._archive.reading() as connection:
            listed = _lists_at(connection, view)
            counted = [connection.scalar(_ID_OF, which._asdict()) for which in own]
        return listed == set(counted) == {which.id for which in own}

    def repair(self, view: View) -> None:
        with self._archive.writing() as connection:
            was_listed = _lists_at(connection, view)
            self.add(connection, [view])
        for which in lists_of(view) if was_listed else ():
            self.recount(which)

    def strays(self) -> Iterator[str]:
        """Yield the positions that are listed, though no log has them."""
        at = listings.c.position
        has_log = sa.exists().where(
            logs.c.match == sa.func.substr(at, TIME_DIGITS + 1), logs.c.position == at
        )
        for rows in self._archive.scan(sa.select(at, has_log).group_by(at), at):
            yield from (one for one, is_sound in rows if not is_sound)

    def remove_strays(self) -> None:
        for at in self.strays():
            with self._archive.writing() as connection:
                self.remove(connection, [at])

    def miscounted(self) -> Iterator[ArchiveList]:
        """Yield the lists whose stored length is wrong."""
        for rows in self._archive.scan(sa.select(*_KEY, lists.c.matches == _COUNTED), *_KEY):
            yield from (ArchiveList(*key) for *key, is_right in rows if not is_right)

    def recount(self, which: ArchiveList) -> None:
        with self._archive.writing() as connection:
            connection.execute(
                lists.update().where(sa.tuple_(*_KEY) == tuple(which)).values(id=which.id, matches=_COUNTED)
            )


def _lists_at(connection: sa.Connection, view: View) -> set[int]:
    return set(connection.scalars(_LISTS_AT, {"positions": [position(view.created_at, view.id)]}))


@cache
def _tops(count: int) -> sa.Select[Any]:
    """Make the query that merges the tops of that many lists."""
    at, limit = listings.c.position, sa.bindparam("limit", type_=sa.Integer)
    top = (
        sa.select(at)
        .where(at >= sa.bindparam("lowest"), at < sa.bindparam("below"))
        .order_by(at.desc())
        .limit(limit)
    )
    tops = (top.where(listings.c.list == sa.bindparam(f"list{index}")).subquery() for index in range(count))
    merged = sa.union_all(*(one.select() for one in tops)).subquery()
    return merged.select().order_by(merged.c.position.desc()).limit(limit)
