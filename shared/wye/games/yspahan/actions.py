"""Each action: the rules that may forbid it, then its effect."""

import re
from collections.abc import Callable

from wye.games.contract import IllegalAction
from wye.games.yspahan import board, flow
from wye.games.yspahan.table import CARD_STEPS, Table, without

_YELLOW = {str(n): n for n in range(board.YELLOW_DICE + 1)}
_ASCENDING = re.compile("1*2*3*4*5*6*")
_PAYMENT = re.compile("(gold|camels):([1-9][0-9]{0,5})")


def carry_out(table: Table, action: str) -> None:
    """Raises `IllegalAction`, after which the table is of no use."""
    if table.step == "over":
        raise IllegalAction("the game is over")
    verb, colon, what = action.partition(":")
    steps, rule = _VERBS.get(verb + colon, ((), None))
    if rule is None:
        raise IllegalAction(f"{action!r:.40} is not a Yspahan action; {_WANTED[table.step]}")
    if table.step not in steps:
        raise IllegalAction(_out_of_step(table, verb))
    rule(table, what)


_WANTED = {
    "dawn": "first choose how many yellow dice to add, and roll",
    "roll": "the dice are to be rolled",
    "choose": "pick a row of the tower",
    "boosted": "a card discarded for one more die must be followed by taking a row",
    "place": "place your cubes",
    "walk": "say where the supervisor stops",
    "order": "say which shop the supervisor visits first",
    "ransom": "tell the supervisor whether you keep your cube or send it",
    "card": "a card is to be drawn",
    "pay": "say what you pay",
    "close": "finish your turn",
    "work": "choose a building",
}
_WHEN = {
    **dict.fromkeys(("take", "draw", "walk", "work"), "a turn uses one row of dice, after the roll"),
    **dict.fromkeys(("fill", "put"), "cubes are placed by taking their neighbourhood's dice"),
    "to": "the supervisor moves when a row of dice is used for a walk",
    "play": "cards are played before rolling, before picking a row, or at the close of your turn",
    "build": "building comes at the close of a turn",
    "yellow": "yellow dice are bought by the roller, before the roll",
    "end": "a turn ends after its row of dice is used",
}


def _out_of_step(table: Table, verb: str) -> str:
    if verb in ("roll", "card"):
        reason = "only chance rolls dice and deals cards" if table.step not in ("roll", "card") else "not yet"
    elif verb == "build" and table.players == 2:
        reason = "with 2 players, building uses up a group of dice"
    else:
        reason = _WHEN.get(verb, f"{verb!r} is not possible now")
    return f"{reason}; {_WANTED[table.step]}"


def _buy_yellow(table: Table, number: str) -> None:
    if number not in _YELLOW:
        raise IllegalAction(f"the roller buys 0 to {board.YELLOW_DICE} yellow dice, not {number!r:.40}")
    dice, gold = _YELLOW[number], table.gold[table.player]
    if dice > gold:
        raise IllegalAction(f"yellow dice cost 1 gold each, and you have {gold} gold")
    table.gold[table.player] -= dice
    table.yellow, table.step = dice, "roll"


def _roll(table: Table, faces: str) -> None:
    white, colon, yellow = faces.partition(":")
    wanted = board.WHITE_DICE[table.players]
    if len(white) != wanted or len(yellow) != table.yellow or (colon and not yellow):
        raise IllegalAction(f"this roll is of {wanted} white dice and {table.yellow} yellow")
    if not (_ASCENDING.fullmatch(white) and _ASCENDING.fullmatch(yellow)):
        raise IllegalAction("each colour's faces are written as digits from 1 to 6, in ascending order")
    flow.stack_tower(table, white, yellow)


def _check_row(table: Table, row: str) -> None:
    if table.count(row):
        return
    if row not in board.ROWS:
        raise IllegalAction(f"the tower has no row {row!r:.40}; its rows are {', '.join(board.ROWS)}")
    if row in table.tower:
        raise IllegalAction(f"the {row} row holds only yellow dice, which count for the roller alone")
    raise IllegalAction(f"only a row with dice can be picked, and the {row} row holds no dice")


def _take(table: Table, row: str) -> None:
    _check_row(table, row)
    haul = table.haul(row)
    flow.lift_group(table, row)
    if row not in board.SOUKS_IN:
        table.purse(row)[table.player] += haul
        flow.carry_on(table)
    elif table.open_souks(row):
        table.left, table.area, table.step = haul, row, "place"
    else:
        raise IllegalAction(
            f"cubes need an empty or unfinished souk, and no souk in the {row} neighbourhood is open to you"
        )


def _draw(table: Table, row: str) -> None:
    _check_row(table, row)
    flow.lift_group(table, row)
    flow.draw_card(table, table.player)


def _walk(table: Table, row: str) -> None:
    _check_row(table, row)
    table.face, table.step = table.tower[row].face, "walk"
    flow.lift_group(table, row)


def _work(table: Table, row: str) -> None:
    if table.players > 2:
        raise IllegalAction("work: is for 2 players; here you build at the close of your turn")
    _check_row(table, row)
    if not table.can_build():
        raise IllegalAction("you cannot pay for any building that you lack")
    flow.lift_group(table, row)
    table.step = "work"


def _check_card(card: str) -> None:
    if card not in board.CARDS:
        raise IllegalAction(f"there is no card {card!r:.40}; the cards are {', '.join(board.CARDS)}")


def _spend(table: Table, card: str) -> None:
    _check_card(card)
    seat = table.player
    if card not in table.hands[seat]:
        raise IllegalAction(f"you hold no {card} card")
    table.hands[seat] = without(table.hands[seat], card)
    table.discard += (card,)


def _boost(table: Table, card: str) -> None:
    _spend(table, card)
    if not table.takeable_rows():
        raise IllegalAction("a boost adds a die to a take:, and there is no row that you can take")
    table.step = "boosted"


def _check_open(table: Table, souk: board.Souk) -> None:
    if table.area not in (None, souk.neighbourhood):
        raise IllegalAction(f"these cubes go in the {table.area} neighbourhood")
    open_souks = table.open_souks(souk.neighbourhood)
    if souk in open_souks:
        return
    owner = next((table.city[shop] for shop in souk.shops if shop in table.city), None)
    if owner is None:
        unfinished = " and ".join(other.name for other in open_souks)
        raise IllegalAction(f"you must finish {unfinished} before you start another souk there")
    if owner != table.player:
        raise IllegalAction(f"a souk is never shared, and {souk.name} holds another player's cubes")
    raise IllegalAction(f"a shop holds one cube, and {souk.name} is already full")


def _place(table: Table, shops: list[str]) -> None:
    table.city.update(dict.fromkeys(shops, table.player))
    table.left -= len(shops)
    flow.go_on_placing(table)


def _fill(table: Table, name: str) -> None:
    if name not in board.SOUKS:
        raise IllegalAction(f"there is no souk {name!r:.40}; a souk's name looks like barrel-b")
    _check_open(table, board.SOUKS[name])
    shops = table.empty_shops(board.SOUKS[name])
    if len(shops) > table.left:
        raise IllegalAction(f"filling {name} takes {len(shops)} cubes and you have {table.left}; use put:")
    _place(table, shops)


def _put(table: Table, shop: str) -> None:
    if shop not in board.SOUK_OF:
        raise IllegalAction(f"there is no shop {shop!r:.40}; a shop's name looks like barrel-b2")
    souk = board.SOUK_OF[shop]
    _check_open(table, souk)
    if shop in table.city:
        raise IllegalAction(f"a cube goes in an empty shop, and {shop} already holds a cube")
    if len(table.empty_shops(souk)) <= table.left:
        raise IllegalAction(f"you have cubes enough to complete {souk.name}; use fill:{souk.name}")
    _place(table, [shop])


def _stop(table: Table, _: str) -> None:
    if not table.may_stop():
        raise IllegalAction("only the Hoist's extra cube, the last of a take:, may be declined")
    flow.carry_on(table)


def _move_supervisor(table: Table, space: str) -> None:
    if space not in board.ROAD:
        raise IllegalAction(f"there is no space {space!r:.40}; the road has c0, n1-n4, e1-e7, s1-s7, w1-w10")
    price, gold = table.walk_price(space), table.gold[table.player]
    if price > gold:
        raise IllegalAction(
            f"each space more or fewer than the dice's {table.face} is paid for, so {space}, "
            f"{board.distance(table.supervisor, space)} away, costs {price} gold; you have {gold}"
        )
    table.gold[table.player] -= price
    table.supervisor = space
    table.visits = tuple(shop for shop in board.ROAD[space] if shop in table.city)
    if len(table.visits) > 1:
        table.step = "order"
    else:
        flow.carry_on(table)


def _visit_first(table: Table, shop: str) -> None:
    if shop not in table.visits:
        raise IllegalAction(f"the supervisor visits {' and '.join(table.visits)}, not {shop!r:.40}")
    table.visits = (shop, *without(table.visits, shop))
    flow.carry_on(table)


def _deal(table: Table, card: str) -> None:
    _check_card(card)
    if card not in table.deck:
        raise IllegalAction(f"the deck holds no {card} card")
    table.deck = without(table.deck, card)
    table.hands[table.drawer] = tuple(sorted((*table.hands[table.drawer], card)))
    if table.undealt:
        flow.deal_next(table, table.undealt[1:])
    else:
        flow.carry_on(table)


def _play(table: Table, card: str) -> None:
    _spend(table, card)
    if reason := table.why_unplayable(card):
        raise IllegalAction(reason)
    table.resume = table.step
    if card in ("camels", "gold"):
        table.purse(card)[table.player] += board.CARD_GIFT
        flow.carry_on(table)
    elif card == "caravan":
        # Remaking the deck here, as version 1 does, lets the played card come back without end.
        may_draw = bool(table.deck) or table.rules_version == 1
        flow.load_caravan(table, table.player, earns_card=table.caravanserai_always and may_draw)
    elif card == "stall":
        table.left, table.area, table.step = 1, None, "place"
    else:
        table.paying, table.step = card, "pay"


def _pay(table: Table, payment: str) -> None:
    if not (match := _PAYMENT.fullmatch(payment)):
        raise IllegalAction("a payment looks like pay:gold:3 or pay:camels:1, and is at least 1")
    seat, goods, amount = table.player, match[1], int(match[2])
    sale = board.SALES.get(table.paying)
    if sale and goods != sale.goods:
        raise IllegalAction(f"the {table.paying} card is paid in {sale.goods}")
    if sale and amount > sale.most:
        raise IllegalAction(f"the {table.paying} card sells at most {sale.most} {goods}")
    if amount > (held := table.purse(goods)[seat]):
        raise IllegalAction(f"you cannot pay {amount} in {goods}, since you have {held}")
    table.purse(goods)[seat] -= amount
    if sale:
        sold = "camel" if (goods, amount) == ("camels", 1) else goods
        table.score(seat, amount * sale.points_each, f"selling {amount} {sold}")
    else:
        table.purse("camels" if goods == "gold" else "gold")[seat] += amount
    flow.carry_on(table)


def _build(table: Table, name: str) -> None:
    if table.players == 2 and table.step != "work":
        raise IllegalAction(_out_of_step(table, "build"))
    if name in ("paddock:nogold", "paddock:free"):
        raise IllegalAction("the Paddock costs no gold, so a nogold card cannot be spent on it")
    if name not in board.BUILDS:
        raise IllegalAction(
            f"there is no building {name!r:.40}; choose from {', '.join(board.BUILDINGS)}, "
            "and add :nocamels, :nogold or :free to spend cards"
        )
    seat, (building, cards, cost) = table.player, board.BUILDS[name]
    if table.owns(building):
        raise IllegalAction(f"each building is built once, and you already have the {building.title()}")
    for card in cards:
        _spend(table, card)
    for goods, price in ("camels", cost.camels), ("gold", cost.gold):
        if price > (held := table.purse(goods)[seat]):
            raise IllegalAction(f"the {building.title()} costs {price} {goods}, and you have {held}")
        table.purse(goods)[seat] -= price
    table.score(seat, board.BUILDING_POINTS[len(table.buildings[seat])], f"building the {building.title()}")
    table.buildings[seat] += (building,)
    flow.end_turn(table)


_VERBS: dict[str, tuple[tuple[str, ...], Callable[[Table, str], None]]] = {
    "yellow:": (("dawn",), _buy_yellow),
    "roll:": (("roll",), _roll),
    "take:": (("choose", "boosted"), _take),
    "draw:": (("choose",), _draw),
    "walk:": (("choose",), _walk),
    "work:": (("choose",), _work),
    "boost:": (("choose",), _boost),
    "fill:": (("place",), _fill),
    "put:": (("place",), _put),
    "stop": (("place",), _stop),
    "to:": (("walk",), _move_supervisor),
    "first:": (("order",), _visit_first),
    "keep": (("ransom",), lambda table, _: flow.settle_visit(table, keep=True)),
    "send": (("ransom",), lambda table, _: flow.settle_visit(table, keep=False)),
    "card:": (("card",), _deal),
    "play:": (CARD_STEPS, _play),
    "pay:": (("pay",), _pay),
    "build:": (("close", "work"), _build),
    "end": (("close",), lambda table, _: flow.end_turn(table)),
}
