"""The hash chain that links a match's events."""

import hashlib
from collections.abc import Mapping
from typing import Any

import msgspec

from wye.matches.model.events import Event

GENESIS = "0" * 64
"""What the first event is chained to."""

_UNHASHED = {"created": ("secret",), "dealt": ("action", "salt")}

# With ASCII keys and no floats, compact JSON with sorted keys is exactly RFC 8785.
canonical = msgspec.json.Encoder(order="sorted").encode


def spell_out(event: Event, version: int, at: int) -> dict[str, Any]:
    """Return an event as a JSON object, hidden fields included."""
    return {"version": version, "at": at, **msgspec.to_builtins(event)}


def link(previous: str, event: Mapping[str, Any]) -> str:
    """Hash an event, given as a JSON object, onto the hash `previous`."""
    hashed = {**event, "prev": previous}
    for field in ("hash", "text", "notes", *_UNHASHED.get(event["type"], ())):
        hashed.pop(field, None)
    return hashlib.sha256(canonical(hashed)).hexdigest()
