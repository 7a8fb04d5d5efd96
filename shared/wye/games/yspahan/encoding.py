"""Yspahan as numbers, for programs that learn. Trained models depend on every position in these lists."""

from collections.abc import Iterator, Sequence

from wye.games.contract import Board
from wye.games.features import many_hot, one_hot, share
from wye.games.options import Options
from wye.games.yspahan import board as printed
from wye.games.yspahan.schema import STEPS
from wye.games.yspahan.table import CARD_STEPS

MAX_GOODS = 100
"""The rules bound neither a purse nor a swap. Larger swaps are left out, and larger purses look the same."""
MAX_POINTS = 250
MAX_CUBES = 16
_CARAVAN_ROWS = len(printed.LOADING_POINTS)
_COPIES = len(printed.DECK) // len(printed.CARDS)

_OBJECTS = {
    "yellow": range(printed.YELLOW_DICE + 1),
    **dict.fromkeys(("take", "draw", "walk", "work"), printed.ROWS),
    **dict.fromkeys(("play", "boost"), printed.CARDS),
    **dict.fromkeys(("put", "first"), printed.SOUK_OF),
    **dict.fromkeys(("pay:camels", "pay:gold"), range(1, MAX_GOODS + 1)),
    "fill": printed.SOUKS,
    "to": printed.ROAD,
    "build": printed.BUILDS,
}
ACTIONS = tuple(
    sorted(
        ["end", "keep", "send", "stop", *(f"{verb}:{it}" for verb, all_ in _OBJECTS.items() for it in all_)]
    )
)


def observe(options: Options, board: Board, seat: int) -> list[float]:
    """Wherever seats are listed, the viewer's comes first and the others follow in playing order."""
    count = len(board["seats"])
    seats = [(seat + later) % count for later in range(count)]
    parts = (_city(board, seats), _tower(board), _goods(board, seats), _turn(board, seats), _pending(board))
    return [number for part in parts for number in part]


def _city(board: Board, seats: Sequence[int]) -> Iterator[float]:
    owners = [board["city"].get(shop) for shop in printed.SOUK_OF]
    caravan = _padded(board["caravan"], _CARAVAN_ROWS * len(seats))
    for seat in seats:
        yield from one_hot(seat, [*owners, *caravan])
    yield from one_hot(board["supervisor"], printed.ROAD)


def _tower(board: Board) -> Iterator[float]:
    for row in printed.ROWS:
        group = board["tower"].get(row, {})
        yield share(group.get("face", 0), 6)
        yield share(group.get("white", 0), max(printed.WHITE_DICE.values()))
        yield share(group.get("yellow", 0), printed.YELLOW_DICE)


def _goods(board: Board, seats: Sequence[int]) -> Iterator[float]:
    for goods in (board["seats"][seat] for seat in seats):
        yield from (share(goods["gold"], MAX_GOODS), share(goods["camels"], MAX_GOODS))
        yield from (share(goods["points"], MAX_POINTS), share(goods["cards"], len(printed.DECK)))
        yield from many_hot(goods["buildings"], printed.BUILDINGS)
    for pile in ("hand", "discard"):
        yield from (share(board[pile].count(card), _COPIES) for card in printed.CARDS)
    yield share(board["deck"], len(printed.DECK))


def _turn(board: Board, seats: Sequence[int]) -> Iterator[float]:
    yield from one_hot(board["step"], STEPS)
    yield from one_hot(board["week"], (1, 2, 3))
    yield from one_hot((board["day"] - 1) % printed.DAYS_PER_WEEK, range(printed.DAYS_PER_WEEK))
    yield from one_hot(board["round"], range(1, 5))
    yield from one_hot(board["turn"], range(4))
    for seat in _padded(board["order"], 4):
        yield from one_hot(seat, seats)


def _pending(board: Board) -> Iterator[float]:
    pending = board["pending"]
    visits = pending.get("visits", [])
    yield from (share(pending.get("left", 0), MAX_CUBES), share(pending.get("face", 0), 6))
    yield from one_hot(pending.get("area"), printed.NEIGHBOURHOODS)
    yield from one_hot(pending.get("paying"), (*printed.SALES, "swap"))
    yield from one_hot(pending.get("resume"), CARD_STEPS)
    for shop in _padded(visits, 2):
        yield from one_hot(shop, printed.SOUK_OF)


def _padded(items: Sequence[object], length: int) -> list[object]:
    return [*items, *[None] * (length - len(items))]
