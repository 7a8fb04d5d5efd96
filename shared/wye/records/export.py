"""A match's record: its events, under a signed summary. docs/records.md defines the format."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal, get_args

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from wye.matches.model import chain
from wye.matches.model.masking import show
from wye.matches.model.match import Match, Step
from wye.players.model import Player
from wye.records.keys import Hex32, Key

Format = Literal["wye-record-1", "wye-record-2", "wye-record-3", "wye-record-4"]
FORMATS: dict[int, Format] = dict(enumerate(get_args(Format), 1))
_OF_AWARDS_AND_WALKOUTS = 4


class Record(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """A match's history, which `wye verify` checks offline. During play, hidden cards are masked."""

    format: Format
    match: str
    game: str
    imported: bool
    names: Annotated[list[str | None], Meta(description="Each seat's name at the time of the export.")]
    count: Annotated[int, Meta(ge=1, description="The number of events.")]
    head: Annotated[str, Meta(description="The hash of the last event.")]
    exported_at: int | None = None
    public_key: Hex32 | None = None
    signature: Annotated[str, Meta(pattern="^[0-9a-f]{128}$", max_length=128)] | None = None
    events: list[dict[str, Any]]

    def signed_bytes(self) -> bytes:
        summary = msgspec.to_builtins(replace(self, signature=None, events=[]))
        del summary["events"]
        return chain.canonical(summary)


def export(steps: Sequence[Step], players: Mapping[str, Player]) -> Record:
    """Make an unsigned record. Everybody gets the same one, so it holds no seat's secrets before the end."""
    match = steps[-1].after
    return Record(
        format=format_of(match),
        match=match.id,
        game=match.setup.game,
        imported=match.setup.imported,
        names=seat_names(match, players),
        count=match.version,
        head=match.head,
        events=[show(step, words=False).to(None, match.ending is not None) for step in steps],
    )


def format_of(match: Match) -> Format:
    """Return the oldest format that holds a match's terms and its events."""
    is_later = match.awarded or any(one.reason == "walkout" for one in match.forfeits)
    return FORMATS[max(match.setup.format, _OF_AWARDS_AND_WALKOUTS if is_later else 1)]


def sign(record: Record, key: Key, now: int) -> Record:
    record = replace(record, exported_at=max(now, record.events[-1]["at"]), public_key=key.public_key)
    return replace(record, signature=key.sign(record.signed_bytes()))


def seat_names(match: Match, players: Mapping[str, Player]) -> list[str | None]:
    return [known.name if (known := players.get(seat.player or "")) else seat.name for seat in match.seats]


def pretty(record: Record) -> bytes:
    """Write a record as JSON with one event on each line, for people and for diff."""
    summary = msgspec.json.encode(replace(record, events=[])).removesuffix(b"]}")
    return summary + b"\n" + b",\n".join(map(msgspec.json.encode, record.events)) + b"\n]}\n"
