"""Reading games that were played elsewhere. docs/importing.md describes each format."""

import re
from collections.abc import Mapping

from wye.records import reading
from wye.records.importers import boardspace, documents, listing
from wye.records.importers.transcript import Imported, choose_rules

__all__ = ["Imported", "read"]

_SGF = re.compile(r"\s*\(")
_JSON = re.compile(r"\s*[\[{]")


def read(data: bytes, game: str | None = None, options: Mapping[str, object] | None = None) -> Imported:
    """Read the legal game in a file. `game` and `options` supply what the file leaves out."""
    text = reading.decode(data)
    reader = boardspace if _SGF.match(text) else documents if _JSON.match(text) else listing
    return choose_rules(reader.read(text), game, options or {})
