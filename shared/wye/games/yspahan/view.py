"""The table as a viewer sees it, and a table made from such a view."""

from typing import Any

from wye.games.contract import Board, Dice
from wye.games.yspahan import board, invariants
from wye.games.yspahan.hidden import lend, waivers_that_build
from wye.games.yspahan.table import Group, Table, without

# The fields of `Table` that matter at each step.
PENDING = {
    "roll": ("yellow",),
    "place": ("left", "area", "resume"),
    "walk": ("face",),
    "order": ("visits",),
    "ransom": ("visits",),
    "card": ("drawer", "visits", "resume"),
    "pay": ("paying", "resume"),
}


def view(table: Table, seat: int | None) -> Board:
    if seat is not None and not 0 <= seat < table.players:
        raise ValueError(f"there is no seat {seat} among {table.players} players")
    pending: dict[str, Any] = {name: getattr(table, name) for name in PENDING.get(table.step, ())}
    if "visits" in pending:
        pending["visits"] = list(table.visits)
    return {
        "step": table.step,
        "day": table.day,
        "week": (table.day - 1) // board.DAYS_PER_WEEK + 1,
        "round": table.round % table.rounds_per_day + 1,
        "order": list(table.order),
        "turn": table.turn,
        "pending": pending,
        "tower": {
            row: {"face": face, "white": white, "yellow": yellow}
            for row, (face, white, yellow) in table.tower.items()
        },
        "city": dict(sorted(table.city.items())),
        "supervisor": table.supervisor,
        "caravan": list(table.caravan),
        "seats": [
            {"gold": gold, "camels": camels, "points": points, "buildings": list(built), "cards": len(hand)}
            for gold, camels, points, built, hand in zip(
                table.gold, table.camels, table.points, table.buildings, table.hands, strict=True
            )
        ],
        "seat": seat,
        "hand": None if seat is None else list(table.hands[seat]),
        "discard": list(table.discard),
        "deck": len(table.deck),
    }


def restore(table: Table, seen: Board, rng: Dice) -> None:
    """Make a newly set-up table look like `seen`. Raises `BadView`."""
    seats = seen["seats"]
    table.gold = [seat["gold"] for seat in seats]
    table.camels = [seat["camels"] for seat in seats]
    table.points = [seat["points"] for seat in seats]
    table.buildings = [tuple(seat["buildings"]) for seat in seats]
    table.tower = {row: Group(**seen["tower"][row]) for row in board.ROWS if row in seen["tower"]}
    table.yellow = sum(group.yellow for group in table.tower.values())
    table.city = dict(seen["city"])
    table.supervisor = seen["supervisor"]
    table.caravan = tuple(seen["caravan"])
    table.discard = tuple(seen["discard"])
    table.round = (seen["day"] - 1) * table.rounds_per_day + seen["round"] - 1
    table.order, table.turn, table.step = tuple(seen["order"]), seen["turn"], seen["step"]
    for name in PENDING.get(table.step, ()):
        value = seen["pending"][name]
        setattr(table, name, tuple(value) if name == "visits" else value)
    invariants.check_open_parts(table, seen)
    _deal_unseen(table, seen, rng)
    invariants.check_dealt(table)


def _deal_unseen(table: Table, seen: Board, rng: Dice) -> None:
    unseen = board.DECK
    for card in (*table.discard, *(seen["hand"] or ())):
        unseen = without(unseen, card)
    pool = list(unseen)

    # A player who picked a group to build with has shown that their hand allows a building.
    shown: tuple[str, ...] = ()
    if table.step == "work" and seen["seat"] != table.player:
        choices = waivers_that_build(table, seen["seats"][table.player]["cards"])
        shown = next((cards for cards in choices if all(card in pool for card in cards)), ())

    for seat, goods in enumerate(seen["seats"]):
        hand = seen["hand"]
        if seat != seen["seat"]:
            hand = [pool.pop(rng.randrange(len(pool))) for _ in range(goods["cards"])]
        table.hands[seat] = tuple(sorted(hand))
    table.deck = tuple(pool)
    if shown and not table.can_build():
        lend(table, table.player, shown, spare=seen["seat"])
