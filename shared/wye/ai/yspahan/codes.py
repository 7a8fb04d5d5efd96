"""The board and the actions as numbers, for the kernels."""

from wye.games.yspahan import board

# fmt: off
STEPS = (
    "dawn", "roll", "choose", "boosted", "place", "walk", "order", "ransom", "card", "pay", "close", "work",
    "over",
)
(
    AT_DAWN, AT_ROLL, AT_CHOOSE, AT_BOOSTED, AT_PLACE, AT_WALK, AT_ORDER, AT_RANSOM, AT_CARD, AT_PAY,
    AT_CLOSE, AT_WORK, OVER,
) = range(len(STEPS))

VERB = 1024
"""An action is a multiple of this, which says what is done, plus a number that says to what."""
(
    YELLOW, TAKE, DRAW, WALK, WORK, BOOST, FILL, PUT, STOP, TO, FIRST, KEEP, SEND, PLAY, PAY_CAMELS, PAY_GOLD,
    BUILD, END, DEAL,
) = range(0, 19 * VERB, VERB)
# fmt: on

NOBODY = -1
CAMEL_ROW, GOLD_ROW = board.ROWS.index("camel"), board.ROWS.index("gold")
ANYWHERE = 0
"""In place of a neighbourhood's row: the cube of a stall card."""

CAMELS, CARAVAN, GOLD, NOCAMELS, NOGOLD, SELLCAMELS, SELLGOLD, STALL, SWAP, UNSEEN = range(10)
CARDS = (*board.CARDS, "?")
"""A pile of cards is one number, with three bits for the count of each kind. Unseen ones take the rest."""

PADDOCK, SHOP, HAMMAM, CARAVANSERAI, BAZAAR, HOIST = (1 << n for n in range(len(board.BUILDINGS)))
CAMEL_COSTS = [cost.camels for cost in board.BUILDINGS.values()]
GOLD_COSTS = [cost.gold for cost in board.BUILDINGS.values()]

SOUKS = list(board.SOUKS.values())
SOUK_SIZES = [len(souk.shops) for souk in SOUKS]
SOUK_POINTS = [souk.points for souk in SOUKS]
SOUK_ROWS = [board.ROWS.index(souk.neighbourhood) for souk in SOUKS]
SOUKS_BEFORE = [sum(other < row for other in SOUK_ROWS) for row in range(len(board.ROWS))]
SHOPS = {shop: 8 * n + place for n, souk in enumerate(SOUKS) for place, shop in enumerate(souk.shops)}
BIT_COUNTS = [bits.bit_count() for bits in range(64)]

SPACES = list(board.ROAD)
DISTANCES = [board.distance(start, stop) for start in SPACES for stop in SPACES]
TOUCHES = [SHOPS[shops[n]] if n < len(shops) else NOBODY for shops in board.ROAD.values() for n in (0, 1)]
"""Two shops for each space."""
CORNERS = [space for space, shops in board.ROAD.items() if len(shops) == 2]
"""The spaces from which the supervisor sends two cubes at once."""

MAX_SWAPPED = 40
"""The kernels consider no larger swap, which bounds their lists of actions."""

NAMES = {
    STOP: "stop",
    KEEP: "keep",
    SEND: "send",
    END: "end",
    **{FILL + n: f"fill:{souk.name}" for n, souk in enumerate(SOUKS)},
    **{TO + n: f"to:{space}" for n, space in enumerate(SPACES)},
    **{YELLOW + n: f"yellow:{n}" for n in range(board.YELLOW_DICE + 1)},
    **{
        verb + n: f"{word}:{row}"
        for verb, word in ((TAKE, "take"), (DRAW, "draw"), (WALK, "walk"), (WORK, "work"))
        for n, row in enumerate(board.ROWS)
    },
    **{
        verb + n: f"{word}:{card}"
        for verb, word in ((BOOST, "boost"), (PLAY, "play"), (DEAL, "card"))
        for n, card in enumerate(CARDS)
    },
    **{
        verb + n: f"{word}:{shop}"
        for verb, word in ((PUT, "put"), (FIRST, "first"))
        for shop, n in SHOPS.items()
    },
    **{
        verb + n: f"pay:{goods}:{n}"
        for verb, goods in ((PAY_CAMELS, "camels"), (PAY_GOLD, "gold"))
        for n in range(1, MAX_SWAPPED + 1)
    },
    **{
        BUILD + 4 * n + waived: f"build:{building}{ending}"
        for n, building in enumerate(board.BUILDINGS)
        for waived, ending in enumerate(board.WAIVERS)
    },
}
_NUMBERS = {name: number for number, name in NAMES.items()}


def number(action: str) -> int:
    """Return the kernels' number for an action, even for a swap that is too large for their lists."""
    if action in _NUMBERS:
        return _NUMBERS[action]
    verb, _, amount = action.rpartition(":")
    return _NUMBERS[f"{verb}:1"] + min(int(amount), VERB - 1) - 1


def shops_within(start: str, steps: range) -> list[int]:
    """For each souk, one bit for each shop that the supervisor touches after a walk of such a length."""
    near = {
        shop for stop, shops in board.ROAD.items() if board.distance(start, stop) in steps for shop in shops
    }
    return [sum(1 << place for place, shop in enumerate(souk.shops) if shop in near) for souk in SOUKS]


def walks() -> list[int]:
    """For each space, souk and set of its shops, return a bit for each length of walk to one of them."""
    table = []
    for start in SPACES:
        lengths = dict.fromkeys(range(8 * len(SOUKS)), 0)
        for stop, shops in board.ROAD.items():
            for shop in shops:
                lengths[SHOPS[shop]] |= 1 << board.distance(start, stop)
        for souk in range(len(SOUKS)):
            sets = [0]
            for place in range(6):
                sets += [others | lengths[8 * souk + place] for others in sets]
            table += sets
    return table
