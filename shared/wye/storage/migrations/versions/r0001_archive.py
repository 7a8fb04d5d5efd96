"""Make the tables for logs, lists, ledgers and analyses."""

from typing import Any

import sqlalchemy as sa
from alembic import op

from wye.storage.sql import Id

revision, down_revision = "0001", None


def upgrade() -> None:
    op.create_table("identity", _key("store", Id), _value("writes", sa.BigInteger))
    op.create_table(
        "logs",
        _key("match", Id),
        _value("version", sa.Integer),
        _value("tip", sa.LargeBinary),
        _value("size", sa.Integer),
        sa.Column("position", Id),
        sa.Column("importer", Id),
        sa.Column("view", sa.LargeBinary),
        _value("entries", sa.LargeBinary),
    )
    if op.get_bind().dialect.name == "postgresql":
        # Hashes and a zipped view hardly compress, so trying only slows each write.
        op.execute("ALTER TABLE logs ALTER entries SET STORAGE EXTERNAL, ALTER view SET STORAGE EXTERNAL")
    imported = sa.text("importer IS NOT NULL")
    op.create_index(
        "imports", "logs", ["importer", "position", "size"], sqlite_where=imported, postgresql_where=imported
    )
    op.create_table("listings", _key("list", sa.BigInteger), _key("position", Id), sqlite_with_rowid=False)
    op.create_index("listings_by_match", "listings", ["position"])
    op.create_table(
        "lists",
        *(_key(name, Id) for name in ("player", "opponent", "game", "result")),
        *(_key(name, sa.Boolean) for name in ("rated", "private")),
        _value("id", sa.BigInteger),
        _value("matches", sa.Integer),
        sqlite_with_rowid=False,
    )
    for name, key in (("ledger_events", _key("id", sa.BigInteger)), ("ledger_facts", _key("key", Id))):
        op.create_table(
            name, _key("ledger", Id), key, _value("value", sa.LargeBinary), sqlite_with_rowid=False
        )
    op.create_table("analyses", _key("match", Id), _value("answer", sa.LargeBinary))


def _key(name: str, kind: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, primary_key=True, autoincrement=False)


def _value(name: str, kind: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False)
