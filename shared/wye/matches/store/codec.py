"""The stored form of events: one MessagePack array for each command.

    [at, [code, field, field, ...], [code, ...], ...]

Codes and the order of fields are fixed for ever. A new field goes last and has a default. Fields at the end
that have their defaults are left out, so an older Wye can read every event that uses nothing new.
"""

from collections.abc import Sequence

import msgspec

from wye.matches.model import events as ev
from wye.matches.model.match import Match, Step

Entry = tuple[bytes, dict[bytes, bytes]]
"""One command in a log's stream: its id, and its fields `h` (the check) and `e` (the events)."""
UNREADABLE = (ValueError, LookupError, TypeError)
"""What unpacking a damaged entry raises."""

_TYPES: tuple[type[ev.Event], ...] = (
    ev.Created,
    ev.Joined,
    ev.Left,
    ev.Started,
    ev.Acted,
    ev.Rolled,
    ev.Dealt,
    ev.DrawOffered,
    ev.DrawDeclined,
    ev.Forfeited,
    ev.Credited,
    ev.Ruled,
    ev.Ended,
    ev.TakebackAsked,
    ev.TakebackAgreed,
    ev.TakebackDeclined,
    ev.TakenBack,
)
_CODES = {kind: code for code, kind in enumerate(_TYPES)}


def pack(at: int, events: Sequence[ev.Event]) -> bytes:
    return msgspec.msgpack.encode([at, *map(_row, events)])


def unpack(data: bytes) -> tuple[int, list[ev.Event]]:
    at, *rows = msgspec.msgpack.decode(data)
    events = []
    for code, *values in rows:
        kind = _TYPES[code]
        if len(values) > len(kind.__struct_fields__):
            raise ValueError("an event has fields that only a newer Wye knows")
        events.append(msgspec.convert(dict(zip(kind.__struct_fields__, values, strict=False)), kind))
    return at, events


def tip(match: Match | None) -> tuple[str, bytes]:
    """Return the id and the check of the entry that ends with this version of the match."""
    return (f"{match.version}-0", check_of(match.head)) if match else ("0-0", b"")


def entry(steps: Sequence[Step]) -> Entry:
    """Return one command as a log's stream holds it."""
    (entry_id, check), match = tip(steps[-1].after), steps[-1].after
    return entry_id.encode(), {b"h": check, b"e": pack(match.at, [step.event for step in steps])}


def is_tip(entry: Entry, version: int, head: str) -> bool:
    return entry[0] == b"%d-0" % version and entry[1].get(b"h") == check_of(head)


def _row(event: ev.Event) -> list[object]:
    row = [_CODES[type(event)], *msgspec.structs.astuple(event)]
    for default in reversed(event.__struct_defaults__):
        if row[-1] != default:
            break
        row.pop()
    return row


def check_of(head: str) -> bytes:
    """Return the part of a head that is stored with each command, to notice damage and failovers."""
    return bytes.fromhex(head[:16])
