"""The stored form of events: one MessagePack array for each command.

    [at, [code, field, field, ...], [code, ...], ...]

Codes and the order of fields are fixed for ever. A new field goes last and has a default.
"""

from collections.abc import Sequence

import msgspec

from wye.domain import events as ev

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
)
_CODES = {kind: code for code, kind in enumerate(_TYPES)}


def pack(at: int, events: Sequence[ev.Event]) -> bytes:
    rows = [[_CODES[type(event)], *msgspec.structs.astuple(event)] for event in events]
    return msgspec.msgpack.encode([at, *rows])


def unpack(data: bytes) -> tuple[int, list[ev.Event]]:
    at, *rows = msgspec.msgpack.decode(data)
    events = []
    for code, *values in rows:
        kind = _TYPES[code]
        if len(values) > len(kind.__struct_fields__):
            raise ValueError("an event has fields that only a newer Wye knows")
        events.append(msgspec.convert(dict(zip(kind.__struct_fields__, values, strict=False)), kind))
    return at, events


def check_of(head: str) -> bytes:
    """The part of a head that is stored with each command, to notice damage and failovers."""
    return bytes.fromhex(head[:16])
