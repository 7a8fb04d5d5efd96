"""The list of legal actions at each step."""

from collections.abc import Iterator

from wye.games.yspahan import board
from wye.games.yspahan.table import CARD_STEPS, Table


def legal_actions(table: Table) -> Iterator[str]:
    """In no fixed order."""
    hand = table.hands[table.player]
    if table.step in CARD_STEPS:
        yield from (f"play:{card}" for card in set(hand) if not table.why_unplayable(card))
    match table.step:
        case "dawn":
            yield from (f"yellow:{n}" for n in range(min(board.YELLOW_DICE, table.gold[table.player]) + 1))
        case "choose":
            yield from _picks(table)
        case "boosted":
            yield from (f"take:{row}" for row in table.takeable_rows())
        case "place":
            yield from _placements(table)
        case "walk":
            gold = table.gold[table.player]
            yield from (f"to:{space}" for space in board.ROAD if table.walk_price(space) <= gold)
        case "order":
            yield from (f"first:{shop}" for shop in table.visits)
        case "ransom":
            yield from ("keep", "send")
        case "pay":
            for goods in "camels", "gold":
                yield from (f"pay:{goods}:{n + 1}" for n in range(table.most_payable(goods)))
        case "close":
            yield "end"
            if table.players > 2:
                yield from (f"build:{name}" for name in table.builds(hand))
        case "work":
            yield from (f"build:{name}" for name in table.builds(hand))


def _picks(table: Table) -> Iterator[str]:
    verbs = ("draw", "walk", "work") if table.players == 2 and table.can_build() else ("draw", "walk")
    yield from (f"{verb}:{row}" for row in table.rows() for verb in verbs)
    if takeable := table.takeable_rows():
        yield from (f"take:{row}" for row in takeable)
        yield from (f"boost:{card}" for card in set(table.hands[table.player]))


def _placements(table: Table) -> Iterator[str]:
    for souk in table.open_souks(table.area):
        shops = table.empty_shops(souk)
        if len(shops) <= table.left:
            yield f"fill:{souk.name}"
        else:
            yield from (f"put:{shop}" for shop in shops)
    if table.may_stop():
        yield "stop"
