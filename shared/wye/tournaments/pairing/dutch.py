"""FIDE's Dutch system, by py4swiss. That has no wheel for some platforms, so it may not be installed."""

import importlib.util
from functools import cache

from wye.tournaments.model.standings import POINT, points_at
from wye.tournaments.model.tournament import Board, Tournament
from wye.tournaments.pairing.history import Round

_Entry = tuple[int, str, str]
"""One player's round as a tournament report file gives it: the opponent's number, a colour and a result."""
_PLAYED = {POINT: "1", POINT // 2: "=", 0: "0"}
_TENTHS = {"1": 10, "+": 10, "U": 10, "=": 5}
_BYE, _ABSENT = (0, "-", "U"), (0, "-", "Z")


@cache
def is_installed() -> bool:
    return importlib.util.find_spec("py4swiss") is not None


def pair(tournament: Tournament) -> Round | None:
    """Pair the next round, or return None if the rules allow no pairing."""
    from py4swiss.engines import DutchEngine
    from py4swiss.engines.common import PairingError
    from py4swiss.trf import ParsedTrf

    seeds = tournament.seeds
    numbers = {player: number for number, player in enumerate(seeds, 1)}
    entries = _entries(tournament, numbers)
    sections = [
        {
            "code": "001",
            "starting_number": number,
            "rank": number,
            "points_times_ten": sum(_TENTHS.get(result, 0) for _, _, result in entries[player]),
            "results": [dict(zip(("id", "color", "result"), one, strict=True)) for one in entries[player]],
        }
        for player, number in numbers.items()
    ]
    settings = {
        "number_of_rounds": tournament.total_rounds,
        "zeroed_ids": {number for player, number in numbers.items() if not tournament.is_active(player)},
        # The rules draw the top seed's first colour by lot, and the id is random.
        "configuration": {"first_round_color": ord(tournament.id[0]) % 2 == 0, "by_rank": True},
    }
    try:
        pairings = DutchEngine.generate_pairings(
            ParsedTrf.model_validate({"player_sections": sections, "x_section": settings})
        )
    except PairingError:
        return None
    tables = [[seeds[one.white - 1], seeds[one.black - 1]] for one in pairings if one.black]
    return tables, [seeds[one.white - 1] for one in pairings if not one.black]


def _entries(tournament: Tournament, numbers: dict[str, int]) -> dict[str, list[_Entry]]:
    entries = {player: [_ABSENT] * len(tournament.rounds) for player in numbers}
    for paired in tournament.rounds:
        for player in paired.byes:
            entries[player][paired.round - 1] = _BYE
    for board in tournament.boards.values():
        for seat, player in enumerate(board.players):
            entries[player][board.round - 1] = (
                numbers[board.players[1 - seat]],
                "wb"[seat],
                _result(board, seat),
            )
    return entries


def _result(board: Board, seat: int) -> str:
    """Return a seat's result. A no-show or a void match was not played, so its players can still meet."""
    points = points_at(board)[seat] if board.places else 0
    return _PLAYED[points] if len(board.present) == 2 else "+" if points else "-"
