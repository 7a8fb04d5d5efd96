"""Alembic's migrations of the archive. A released one is never edited."""
