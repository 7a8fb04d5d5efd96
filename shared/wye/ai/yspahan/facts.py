"""The shape of the network, and what it is told about a position as one seat sees it."""

from typing import NamedTuple

from wye.ai.yspahan import codes
from wye.games.yspahan import board

WIDTH, NARROW = 128, 16
"""The sizes of the two hidden layers."""
FIRST_SCALE, SECOND_SCALE = 512, 1024
"""The first two layers are whole numbers, so that sums kept up to date never drift."""
CEILING = 8 * FIRST_SCALE


class Fact(NamedTuple):
    name: str
    size: int
    """Its values run from 0 to one less than this; a higher one counts as the highest."""
    is_amount: bool = True
    """Whether neighbouring values mean much the same."""


FACTS = (
    Fact("week", 3),
    Fact("turns left this week", 29),
    Fact("turns left in the game", 16),
    Fact("turns left in this round", 3),
    Fact("place in the round, and whose turn it is", 16, is_amount=False),
    Fact("yellow dice about to be rolled", 5),
    Fact("three players", 2),
    Fact("gold", 17),
    Fact("camels", 13),
    Fact("pairs of gold and camels", 9),
    Fact("buildings", 7),
    *(Fact(building, 2) for building in board.BUILDINGS),
    *(Fact(f"card {card}", 3) for card in codes.CARDS),
    Fact("rivals' gold", 13),
    Fact("rivals' camels", 15),
    Fact("rivals' cards", 12),
    Fact("rivals' buildings", 19),
    Fact("rivals with a Caravanserai", 4),
    Fact("rivals with a camel", 4),
    # Empty, begun by a rival, completed by a rival, or the seat's own with 0, 1, ... shops to fill.
    *(Fact(souk.name, 3 + len(souk.shops), is_amount=False) for souk in codes.SOUKS),
    *(Fact(f"cubes wanted in {area}", 6) for area in board.NEIGHBOURHOODS),
    Fact("points in souks", 12),
    Fact("cubes a roll away from the supervisor", 7),
    Fact("cubes on the road", 9),
    Fact("points that no camel guards", 10),
    Fact("rivals' cubes a roll away from the supervisor", 9),
    Fact("rivals' points that no camel guards", 8),
    Fact("supervisor", len(codes.SPACES), is_amount=False),
    Fact("cubes on the caravan", 12),
    Fact("own cubes on the caravan", 9),
    Fact("own highest row of the caravan", 4),
    Fact("rivals' points on the caravan", 14),
    Fact("day", 21, is_amount=False),
    Fact("cards", 9),
    Fact("cards in the deck", 5),
    Fact("buildings that can be paid for", 4),
    # The next rival is the first other seat to act.
    Fact("next rival's gold", 13),
    Fact("next rival's camels", 9),
    Fact("next rival's own cubes on the caravan", 6),
    *(Fact(f"next rival's {building}", 2) for building in board.BUILDINGS),
    *(Fact(f"next rival's cubes wanted in {area}", 6) for area in board.NEIGHBOURHOODS),
    *(
        Fact(f"{whose} {name}", size)
        for whose in ("own", "next rival's")
        for name, size in (
            *((f"dice to take in the {row} row", 6) for row in board.ROWS),
            ("best souk that those dice finish", 7),
            ("gold to walk to an own cube with those dice", 7),
            ("faces that walk to an own cube", 7),
            ("faces that walk to another seat's full souk", 7),
        )
    ),
    *(Fact(f"own and rivals' cubes at {space}", 9, is_amount=False) for space in codes.CORNERS),
)
