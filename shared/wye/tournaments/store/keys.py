"""The keys of tournaments. All lie in one slot, so one script can change a log with its lists."""

import re

from wye.core import ids

PREFIX = "wye:{tournaments}:"
DUE, SUMMARIES = f"{PREFIX}due", f"{PREFIX}summaries"
LOGS = f"{re.escape(PREFIX)}({ids.PATTERN}):events"
"""A regular expression for the logs."""
DERIVED = f"{re.escape(PREFIX)}(?!.*:(?:events|aside)$).*"
"""A regular expression for the keys that can be rebuilt."""
PUBLIC_LISTS = ("all", "waiting", "playing", "finished")


def log_key(tournament_id: str) -> str:
    return f"{PREFIX}{tournament_id}:events"


def aside_key(tournament_id: str) -> str:
    return f"{PREFIX}{tournament_id}:aside"


def inbox_key(tournament_id: str) -> str:
    return f"{PREFIX}{tournament_id}:inbox"


def public_list(name: str) -> str:
    return f"{PREFIX}list:{name}"


def player_list(player_id: str) -> str:
    return f"{PREFIX}list:of:{player_id}"
