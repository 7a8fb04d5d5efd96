"""Connections to SQLite and PostgreSQL, and the few things that the two spell differently."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

TIMEOUT_SECONDS = 3
_LOCK = int.from_bytes(b"wye")
_SQLITE_SETTINGS = (
    "journal_mode = WAL",
    "synchronous = FULL",
    "cache_size = -8000",
    "wal_autocheckpoint = 20000",
    "journal_size_limit = 0",
)

metadata = sa.MetaData()
"""Each feature declares its tables here. A change to one needs a file in `migrations/versions`."""
Id = sa.String().with_variant(sa.String(collation="C"), "postgresql")
"""Text that sorts by its bytes, whatever the database's language."""


def open_engine(address: str) -> sa.Engine:
    """Make an engine, which connects on first use. Raises `ValueError` for an address that cannot work."""
    try:
        url = sa.make_url(address)
    except sa.exc.ArgumentError:
        raise ValueError("write it as postgresql://USER:PASSWORD@HOST/DATABASE or sqlite:///FILE") from None
    if url.get_backend_name() in ("postgres", "postgresql"):
        return _postgresql(url.set(drivername="postgresql+psycopg"))
    if url.drivername != "sqlite" or url.database in (None, "", ":memory:"):
        raise ValueError("it must name a PostgreSQL database or a SQLite file")
    engine = sa.create_engine(url, connect_args={"timeout": TIMEOUT_SECONDS}, max_overflow=-1)

    @sa.event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        for setting in _SQLITE_SETTINGS:
            connection.execute(f"PRAGMA {setting}")

    return engine


def sqlite_url(path: object) -> str:
    return sa.URL.create("sqlite", database=str(path)).render_as_string()


def lock(connection: sa.Connection) -> None:
    """Begin a transaction, once no other is writing. Outside one, each statement stands alone."""
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("PRAGMA cache_size = -64000")  # In KB. A batch touches many pages.
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    else:
        connection.exec_driver_sql(f"BEGIN; SELECT pg_advisory_xact_lock({_LOCK})")


def upsert(connection: sa.Connection, table: sa.Table, rows: Sequence[dict[str, Any]], add: str = "") -> None:
    """Insert rows. One whose key is taken replaces the old row, or with `add` is added to that column."""
    if not rows:
        return
    # PostgreSQL takes small rows twice as fast in one statement, with an array for each column.
    has_blobs = any(isinstance(column.type, sa.LargeBinary) for column in table.c)
    if as_arrays := connection.dialect.name == "postgresql" and not has_blobs:
        rows = [{f"{column.name}_array": [row[column.name] for row in rows] for column in table.c}]
    connection.execute(_upsert(connection.dialect.name, table, add, as_arrays), rows)


@cache
def _upsert(dialect: str, table: sa.Table, add: str, as_arrays: bool) -> sa.Insert:
    insert = sqlite.insert(table) if dialect == "sqlite" else postgresql.insert(table)
    if as_arrays:
        arrays = (sa.bindparam(f"{one.name}_array", type_=postgresql.ARRAY(one.type)) for one in table.c)
        insert = insert.from_select(list(table.c), sa.select(*map(sa.func.unnest, arrays)))
    replaced = {one.name: insert.excluded[one.name] for one in table.c if not one.primary_key}
    if not (changes := {add: table.c[add] + insert.excluded[add]} if add else replaced):
        return insert.on_conflict_do_nothing()
    return insert.on_conflict_do_update(index_elements=list(table.primary_key), set_=changes)


def _postgresql(url: sa.URL) -> sa.Engine:
    try:
        import psycopg
    except ImportError:
        raise ValueError("PostgreSQL needs Wye's `postgresql` extra, which installs psycopg") from None

    class Impatient(psycopg.Connection[Any]):
        """Gives up on a server that has stopped answering, which libpq would wait for without end."""

        def wait(self, gen: Any, interval: float = 0.1, timeout: float | None = None) -> Any:
            try:
                return super().wait(gen, interval, timeout or TIMEOUT_SECONDS)
            except psycopg.OperationalError:
                self.pgconn.finish()  # A reply may be left unread.
                raise

    engine = sa.create_engine(url, pool_pre_ping=True, pool_timeout=TIMEOUT_SECONDS)

    @sa.event.listens_for(engine, "do_connect")
    def connect(_: object, __: object, ___: object, parameters: dict[str, Any]) -> Any:
        connection = Impatient.connect(**{"connect_timeout": TIMEOUT_SECONDS, **parameters}, autocommit=True)
        # A match leaves the store once it is committed here, and a writer that hangs must let others on.
        if connection.execute("SHOW synchronous_commit").fetchone() == ("off",):
            connection.execute("SET synchronous_commit = on")
        connection.execute("SET idle_in_transaction_session_timeout = '30s'")
        return connection

    return engine
