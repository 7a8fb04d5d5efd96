"""The archive: the SQL database that holds what grows, and its tie to the one store that it belongs to."""

import contextlib
import logging
import threading
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from wye.core.ids import new_id
from wye.core.refusals import Conflict
from wye.storage import sql
from wye.storage.connection import ArchiveUnavailable, Script
from wye.storage.store import META, Store, UnfitStore

REVISION = "0001"
"""The newest migration. Knowing it here saves every process from importing Alembic."""
_ID, _WRITES = "archive", "archive_writes"
"""Fields of `META`: the id that the store shares with its archive, and how many writes that has taken."""
_NOTE_WRITES = Script(__file__, "note_writes")
_FAULTS = (sa.exc.DBAPIError, sa.exc.TimeoutError)
_OWN_MISTAKES = (sa.exc.IntegrityError, sa.exc.DataError)
_PROBE_SECONDS = 0.25
_BATCH = 500

identity = sa.Table(
    "identity",
    sql.metadata,
    sa.Column("store", sql.Id, primary_key=True),
    sa.Column("writes", sa.BigInteger, nullable=False),
)

logger = logging.getLogger(__name__)


class Archive:
    """Anything that reads or writes raises `ArchiveUnavailable` while the database cannot be used."""

    def __init__(self, store: Store, url: str) -> None:
        """Open the store's archive, or with no `url` note that it has none. Raises `UnfitStore`."""
        self._store, self._engine = store, _engine(url)
        self._outage: str | None = None
        self._lock = threading.Lock()
        if not url and store.client.hexists(META, _ID):
            raise UnfitStore("This store keeps matches in an archive. Set WYE_ARCHIVE_URL to its address.")
        if url:
            try:
                self._attach()
            except _FAULTS as fault:
                self._note_outage(fault)

    @property
    def exists(self) -> bool:
        return self._engine is not None

    def answers(self) -> bool:
        with contextlib.suppress(ArchiveUnavailable), self.reading() as connection:
            return bool(connection.scalar(sa.select(identity.c.store)))
        return False

    def disconnect(self) -> None:
        """Close the idle connections. The last one to close folds SQLite's write-ahead log into its file."""
        if self._engine:
            self._engine.dispose()

    def require(self, what: str) -> None:
        """Refuse something that only a server with an archive can do."""
        if not self.exists:
            raise Conflict(
                "no_archive", f"{what} needs an archive, and this server's operator has set none up."
            )

    @contextlib.contextmanager
    def reading(self) -> Iterator[sa.Connection]:
        if self._engine is None or self._outage:
            raise ArchiveUnavailable(self._outage or "WYE_ARCHIVE_URL is not set")
        try:
            with self._engine.connect() as connection:
                yield connection
        except _OWN_MISTAKES:
            raise
        except (*_FAULTS, UnfitStore) as fault:
            raise ArchiveUnavailable(self._note_outage(fault)) from fault

    @contextlib.contextmanager
    def writing(self) -> Iterator[sa.Connection]:
        """Give a transaction, which is on disk once the block ends. Writers take turns, so keep it short."""
        with self.reading() as connection:
            sql.lock(connection)
            writes = self._checked_writes(connection) + 1
            yield connection
            connection.execute(identity.update().values(writes=writes))
            connection.commit()
        self._store.run(_NOTE_WRITES, [META], [_WRITES, writes])

    def scan(
        self, query: sa.Select[*tuple[Any, ...]], *key: sa.ColumnElement[Any]
    ) -> Iterator[Sequence[Any]]:
        """Yield a query's rows in batches, by a unique key that it selects first. No read stays open."""
        rest = query
        while self.exists:
            with self.reading() as connection:
                rows = connection.execute(rest.order_by(*key).limit(_BATCH)).all()
            if not rows:
                return
            yield rows
            rest = query.where(sa.tuple_(*key) > tuple(rows[-1])[: len(key)])

    def _attach(self) -> None:
        """Bring the tables up to date, and tie an unused archive to a store that has none."""
        assert self._engine
        with self._engine.connect() as connection:
            if _revision(connection) != REVISION:
                connection.rollback()
                sql.lock(connection)
                _migrate(connection)
                connection.commit()
            if not self._store.client.hexists(META, _ID):
                self._store.durably(META, "HSETNX", META, "id", new_id())
                connection.rollback()
                sql.lock(connection)
                own = self._store.client.hget(META, "id").decode()
                if not connection.scalar(sa.select(identity.c.store)):
                    connection.execute(identity.insert().values(store=own, writes=0))
                    connection.commit()
                if connection.scalar(sa.select(identity.c.store)) == own:
                    self._store.durably(META, "HSETNX", META, _ID, own)
            self._checked_writes(connection)
        self.disconnect()  # A worker forks after this, and no connection may be carried across a fork.

    def _checked_writes(self, connection: sa.Connection) -> int:
        """Return the number of writes that the archive has taken, if it is this store's and lacks none."""
        own, expected = self._store.client.hmget(META, _ID, _WRITES)
        store, writes = connection.execute(sa.select(identity)).first() or ("", 0)
        if store.encode() != own:
            whose = "belongs to another store" if store else "is empty, though the store has used one"
            raise UnfitStore(f"The archive {whose}. Set WYE_ARCHIVE_URL to this store's own.")
        if writes < int(expected or 0):
            raise UnfitStore("The archive is an older copy, and lacks matches. Put the newest one back.")
        return int(writes)

    def _note_outage(self, fault: Exception) -> str:
        """Have requests fail at once until the archive works again, since each would wait for it in vain."""
        cause = " ".join(str(getattr(fault, "orig", fault)).split())
        with self._lock:
            if not self._outage:
                logger.warning("the archive cannot be used: %s", cause)
                self._outage = cause
                threading.Thread(target=self._probe, name="archive probe", daemon=True).start()
        return cause

    def _probe(self) -> None:
        while self._outage:
            time.sleep(_PROBE_SECONDS)
            try:
                self._attach()
            except UnfitStore as unfit:
                if self._outage != str(unfit):
                    logger.error("%s", unfit)
                self._outage = str(unfit)
            except Exception as fault:
                logger.debug("the archive still cannot be used: %s", fault)
            else:
                self._outage = None


def _engine(url: str) -> sa.Engine | None:
    try:
        return sql.open_engine(url) if url else None
    except ValueError as error:
        raise UnfitStore(f"WYE_ARCHIVE_URL is not a usable address: {error}.") from None


def _revision(connection: sa.Connection) -> str | None:
    has_tables = sa.inspect(connection).has_table("alembic_version")
    return (
        connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar() if has_tables else None
    )


def _migrate(connection: sa.Connection) -> None:
    from alembic import command, config

    if (_revision(connection) or "") > REVISION:
        raise UnfitStore("The archive was written by a newer Wye. Upgrade this one.")
    settings = config.Config(attributes={"connection": connection})
    settings.set_main_option(
        "script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%")
    )
    command.upgrade(settings, "head")
