"""The JSON Schema of a view."""

from collections.abc import Iterable
from typing import Any

from wye.games.yspahan import board
from wye.games.yspahan.table import CARD_STEPS

Schema = dict[str, Any]

STEPS = (*CARD_STEPS, "roll", "boosted", "place", "walk", "order", "ransom", "card", "pay", "work", "over")


def _whole(description: str, least: int = 0, most: int | None = None) -> Schema:
    limits = {"minimum": least} if most is None else {"minimum": least, "maximum": most}
    return {"type": "integer", **limits, "description": description}


def _one_of(description: str, names: Iterable[str | None]) -> Schema:
    return {"enum": list(names), "description": description}


def _list(description: str, items: Schema) -> Schema:
    return {"type": "array", "items": items, "description": description}


def _record(description: str, required: bool = True, **properties: Schema) -> Schema:
    schema = {"type": "object", "description": description, "properties": properties}
    return schema | {"required": list(properties) if required else [], "additionalProperties": False}


def _keyed(description: str, keys: Iterable[str], values: Schema) -> Schema:
    return {
        "type": "object",
        "description": description,
        "propertyNames": {"enum": list(keys)},
        "additionalProperties": values,
    }


_SEAT = _whole("A seat.", most=3)
_CARD = _one_of("A card.", board.CARDS)

BOARD_SCHEMA = _record(
    "A Yspahan table as one viewer sees it.",
    step=_one_of("What is to be decided.", STEPS),
    day=_whole("The day of the game.", 1, board.DAYS),
    week=_whole("The week of the game.", 1, 3),
    round=_whole("The roll within the day: always 1 without long_days.", 1, 4),
    order=_list("The seats that take this round's turns, the roller first.", _SEAT),
    turn=_whole("The index in order of the turn being played.", most=3),
    pending=_record(
        "What the step is about. Each field appears only at the steps named.",
        required=False,
        yellow=_whole("roll: the yellow dice bought.", most=board.YELLOW_DICE),
        left=_whole("place: the cubes left to place.", 1),
        area=_one_of("place: their neighbourhood, or null for any.", (*board.NEIGHBOURHOODS, None)),
        face=_whole("walk: the distance that costs nothing.", 1, 6),
        visits=_list(
            "order, ransom, card: the shops that the supervisor has yet to visit. The first is at ransom.",
            _one_of("A shop.", board.SOUK_OF),
        ),
        drawer=_whole("card: the seat that draws.", most=3),
        paying=_one_of("pay: the card being played.", (*board.SALES, "swap")),
        resume=_one_of("place, card, pay: the step that play goes on with.", CARD_STEPS),
    ),
    tower=_keyed(
        "The rows that hold dice.",
        board.ROWS,
        _record(
            "A group of dice.",
            face=_whole("The number that they show.", 1, 6),
            white=_whole("How many are white.", most=9),
            yellow=_whole("How many are yellow.", most=board.YELLOW_DICE),
        ),
    ),
    city=_keyed("The owner of the cube in each shop that has one.", board.SOUK_OF, _SEAT),
    supervisor=_one_of("The supervisor's space.", board.ROAD),
    caravan=_list("The owners of its cubes, in loading order. A row has a place for each player.", _SEAT),
    seats=_list(
        "What each seat has.",
        _record(
            "One seat's goods.",
            gold=_whole("Gold."),
            camels=_whole("Camels."),
            points=_whole("Points scored so far."),
            buildings=_list("In the order built.", _one_of("A building.", board.BUILDINGS)),
            cards=_whole("The size of the hand.", most=len(board.DECK)),
        ),
    ),
    seat=_whole("The viewer's seat, or null for a spectator.", most=3) | {"type": ["integer", "null"]},
    hand=_list("The viewer's cards, sorted, or null for a spectator.", _CARD) | {"type": ["array", "null"]},
    discard=_list("The discard pile, oldest first.", _CARD),
    deck=_whole("The number of cards in the deck.", most=len(board.DECK)),
)
