"""What is printed on the board and the cards."""

from typing import NamedTuple

DAYS_PER_WEEK = 7
DAYS = 21
START_GOLD = 2
WHITE_DICE = {2: 8, 3: 9, 4: 9}
YELLOW_DICE = 3

NEIGHBOURHOODS = ("sack", "barrel", "chest", "vase")
ROWS = ("camel", *NEIGHBOURHOODS, "gold")


class Souk(NamedTuple):
    name: str
    neighbourhood: str
    shops: tuple[str, ...]
    points: int


_SHOPS_AND_POINTS = {
    "sack": ((3, 3), (4, 4), (5, 6), (6, 8)),
    "barrel": ((2, 3), (3, 4), (4, 6), (5, 8)),
    "chest": ((2, 4), (3, 6), (4, 8)),
    "vase": ((1, 4), (2, 6), (3, 12)),
}
SOUKS_IN = {
    area: tuple(
        Souk(f"{area}-{letter}", area, tuple(f"{area}-{letter}{n + 1}" for n in range(size)), points)
        for letter, (size, points) in zip("abcd", souks, strict=False)
    )
    for area, souks in _SHOPS_AND_POINTS.items()
}
SOUKS = {souk.name: souk for souks in SOUKS_IN.values() for souk in souks}
SOUK_OF = {shop: souk for souk in SOUKS.values() for shop in souk.shops}

CROSSROADS = "c0"
_ARMS = {
    "n": "vase-a1 chest-c1 vase-b1 chest-c2",
    "e": "barrel-a1+vase-a1 barrel-a2 vase-c1 barrel-c1 vase-c2 barrel-c2 vase-c3",
    "s": "barrel-a1+sack-a1 sack-a2 barrel-b1 sack-b1 barrel-d1 sack-b2 barrel-d2",
    "w": "sack-a1 chest-a1 sack-a3 chest-a2 sack-c1 chest-b1 sack-c2 chest-b2 sack-d1 chest-b3",
}
ROAD: dict[str, tuple[str, ...]] = {CROSSROADS: ()} | {
    f"{arm}{number}": tuple(shops.split("+"))
    for arm, spaces in _ARMS.items()
    for number, shops in enumerate(spaces.split(), 1)
}
"""Each space, with the shops that it touches."""


def distance(start: str, stop: str) -> int:
    here, there = int(start[1:]), int(stop[1:])
    return abs(here - there) if start[0] == stop[0] else here + there


class Cost(NamedTuple):
    camels: int
    gold: int


BUILDINGS = {
    "paddock": Cost(2, 0),
    "shop": Cost(2, 2),
    "hammam": Cost(2, 2),
    "caravanserai": Cost(3, 3),
    "bazaar": Cost(4, 4),
    "hoist": Cost(4, 4),
}
BUILDING_POINTS = (0, 0, 5, 5, 5, 10)
PADDOCK_CAMELS = 1
SHOP_GOLD = 2
HAMMAM_SLACK = 3
BAZAAR_POINTS = 2
HOIST_CUBES = 1

LOADING_POINTS = (2, 1, 0)
"""For a cube that joins each row of the caravan."""

CARDS = ("camels", "caravan", "gold", "nocamels", "nogold", "sellcamels", "sellgold", "stall", "swap")
DECK = tuple(sorted(CARDS * 2))
MASKED_DRAW = "card:?"
CARD_GIFT = 3
"""What the `camels` and `gold` cards give."""

WAIVERS: dict[str, tuple[str, ...]] = {
    "": (),
    ":nocamels": ("nocamels",),
    ":nogold": ("nogold",),
    ":free": ("nocamels", "nogold"),
}
"""The endings of a `build:` action, with the cards that each spends."""


class Build(NamedTuple):
    building: str
    cards: tuple[str, ...]
    cost: Cost


BUILDS = {
    building + ending: Build(
        building,
        cards,
        Cost(0 if "nocamels" in cards else cost.camels, 0 if "nogold" in cards else cost.gold),
    )
    for building, cost in BUILDINGS.items()
    for ending, cards in WAIVERS.items()
    if cost.gold or "nogold" not in cards
}
"""Everything that may follow `build:`."""


class Sale(NamedTuple):
    goods: str
    most: int
    points_each: int


SALES = {"sellcamels": Sale("camels", 4, 2), "sellgold": Sale("gold", 10, 1)}
