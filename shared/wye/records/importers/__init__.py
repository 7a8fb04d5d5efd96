"""Reading games that were played elsewhere. docs/importing.md describes each format."""

import re
from collections.abc import Mapping

from wye.records import reading
from wye.records.importers import boardspace, documents, listing
from wye.records.importers.choosing import choose_rules, require_known_game
from wye.records.importers.replay import Imported

__all__ = ["Imported", "read"]

_JSON = re.compile(r'\s*+(?!\[\w+ ")[\[{]')
"""A tag such as [White "Ann"] begins a text, and not an array."""


def read(data: bytes, game: str | None = None, options: Mapping[str, object] | None = None) -> Imported:
    """Read the legal game in a file. `game` and `options` supply what the file leaves out."""
    require_known_game(game)
    text = reading.decode(data)
    reader = boardspace if boardspace.START.search(text) else documents if _JSON.match(text) else listing
    return choose_rules(reader.read(text), game, options or {})
