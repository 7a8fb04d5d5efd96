"""A tournament's record: its events, under a signed summary with the standings."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Final, Literal

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from wye.matches.model import chain
from wye.players.model import Player
from wye.records.keys import Hex32, Key
from wye.tournaments.model.standings import POINT, TIE_BREAK, decimal, standings
from wye.tournaments.model.tournament import Status, Timed, Tournament, spell_out

FORMAT: Final = "wye-tournament-1"


class RecordedStanding(Struct, frozen=True, forbid_unknown_fields=True):
    """Scores are decimal text, since what is signed holds no fractions."""

    rank: int
    player: str
    name: str | None
    points: str
    buchholz: str
    sonneborn_berger: str


class TournamentRecord(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A tournament's history, with the head of each match that is over. `wye verify` checks it offline."""

    format: Literal["wye-tournament-1"]
    tournament: str
    status: Status
    count: Annotated[int, Meta(ge=1, description="The number of events.")]
    head: Annotated[str, Meta(description="The hash of the last event.")]
    exported_at: int
    public_key: Hex32
    signature: Annotated[str, Meta(pattern="^[0-9a-f]{128}$", max_length=128)]
    standings: list[RecordedStanding]
    events: list[dict[str, Any]]

    def signed_bytes(self) -> bytes:
        summary = msgspec.to_builtins(replace(self, events=[]))
        del summary["events"], summary["signature"]
        return chain.canonical(summary)


def recorded_standings(tournament: Tournament, names: Mapping[str, str | None]) -> list[RecordedStanding]:
    return [
        RecordedStanding(
            row.rank,
            row.player,
            names.get(row.player),
            decimal(row.points, POINT),
            decimal(row.buchholz, TIE_BREAK),
            decimal(row.sonneborn_berger, TIE_BREAK),
        )
        for row in standings(tournament)
    ]


def export(
    tournament: Tournament, log: Sequence[Timed], players: Mapping[str, Player], key: Key, now: int
) -> TournamentRecord:
    events, head = [], chain.GENESIS
    for version, (at, event) in enumerate(log, 1):
        head = chain.link(head, fields := spell_out(event, version, at))
        events.append(fields | {"hash": head})
    record = TournamentRecord(
        format=FORMAT,
        tournament=tournament.id,
        status=tournament.status,
        count=tournament.version,
        head=tournament.head,
        exported_at=max(now, tournament.at),
        public_key=key.public_key,
        signature="",
        standings=recorded_standings(tournament, {one.id: one.name for one in players.values()}),
        events=events,
    )
    return replace(record, signature=key.sign(record.signed_bytes()))


def pretty(record: TournamentRecord) -> bytes:
    """Write a record as JSON with a line for each standing and each event, for people and for diff."""
    summary = msgspec.json.encode(replace(record, standings=[], events=[])).removesuffix(b'],"events":[]}')
    standings, events = (
        b",\n".join(map(msgspec.json.encode, one)) for one in (record.standings, record.events)
    )
    return b'%b\n%b\n],"events":[\n%b\n]}\n' % (summary, standings, events)
