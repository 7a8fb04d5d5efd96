"""Runs the migrations in the transaction that `Archive` has begun."""

from alembic import context

context.configure(connection=context.config.attributes["connection"])
context.run_migrations()
