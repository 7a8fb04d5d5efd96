"""The command API: every POST and DELETE."""
