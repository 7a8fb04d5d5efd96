"""Actions in words. Nothing here looks at a hand or the deck's contents."""

from wye.games.contract import IllegalAction
from wye.games.yspahan import board, flow
from wye.games.yspahan.table import Table

CARD_TITLES = {
    "camels": "Three Camels",
    "caravan": "Caravan",
    "gold": "Three Gold",
    "nocamels": "Build Without Camels",
    "nogold": "Build Without Gold",
    "sellcamels": "Sell Camels",
    "sellgold": "Sell Gold",
    "stall": "Stall",
    "swap": "Swap",
}


def describe(table: Table, action: str) -> str:
    match action.split(":"):
        case ["yellow", "0"]:
            return "buys no yellow dice"
        case ["yellow", "1" | "2" | "3" as dice]:
            return f"buys {dice} yellow {'die' if dice == '1' else 'dice'} for {dice} gold"
        case ["roll", white]:
            return f"rolls {' '.join(white)}"
        case ["roll", white, yellow]:
            return f"rolls {' '.join(white)} and yellow {' '.join(yellow)}"
        case ["take", "camel" | "gold" as row]:
            return f"takes {_many(table.haul(row), row)}"
        case ["take", row] if row in board.SOUKS_IN:
            return f"takes {_many(table.haul(row), 'cube')} for the {row} neighbourhood"
        case ["draw", row] if row in table.tower:
            prize = "a card" if table.deck or table.discard else "nothing, as no card is left"
            return f"gives up the {row} dice for {prize}"
        case ["walk", row] if row in table.tower:
            return f"uses the {row} dice to move the supervisor {_many(table.tower[row].face, 'space')}"
        case ["work", row] if row in table.tower:
            return f"gives up the {row} dice to build"
        case ["boost", card] if card in CARD_TITLES:
            return f"discards {CARD_TITLES[card]} to count one more die"
        case ["fill", name] if name in board.SOUKS:
            souk = board.SOUKS[name]
            worth = souk.points + board.BAZAAR_POINTS * table.owns("bazaar")
            return (
                f"completes {name}, worth {worth} points, with {_many(len(table.empty_shops(souk)), 'cube')}"
            )
        case ["put", shop] if shop in board.SOUK_OF:
            return f"puts a cube in {shop}"
        case ["stop"]:
            return "declines the Hoist's extra cube"
        case ["to", space] if space in board.ROAD:
            return _walk(table, space)
        case ["first", shop] if shop in table.visits:
            return f"has the supervisor visit {shop} first"
        case ["keep"] if table.visits:
            return f"pays 1 camel to keep {table.visits[0]}, and loads a new cube {_loading(table)}"
        case ["send"] if table.visits:
            return f"loads the cube from {table.visits[0]} {_loading(table)}"
        case ["card", "?"]:
            return "draws a card"
        case ["card", card] if card in CARD_TITLES:
            return f"draws {CARD_TITLES[card]}"
        case ["play", "caravan"]:
            return f"plays Caravan, and loads a new cube {_loading(table)}"
        case ["play", card] if card in CARD_TITLES:
            return f"plays {CARD_TITLES[card]}"
        case ["pay", "gold" | "camels" as goods, amount] if amount.isdecimal() and len(amount) < 7:
            return _payment(table, goods, int(amount))
        case ["build", *name] if ":".join(name) in board.BUILDS:
            return _building(table, board.BUILDS[":".join(name)])
        case ["end"]:
            return "ends the turn"
    raise IllegalAction(f"{action!r:.40} is not an action in this position")


def _many(number: int, thing: str) -> str:
    thing = thing.removesuffix("s")
    return f"{number} {thing}" if number == 1 or thing == "gold" else f"{number} {thing}s"


def _loading(table: Table) -> str:
    points = flow.loading_points(table)
    return f"on the caravan for {_many(points, 'point')}" if points else "on the caravan"


def _walk(table: Table, space: str) -> str:
    words = (
        f"leaves the supervisor on {space}"
        if space == table.supervisor
        else f"moves the supervisor to {space}"
    )
    if price := table.walk_price(space):
        words += f" for {price} gold"
    if shops := [shop for shop in board.ROAD[space] if shop in table.city]:
        words += f", to visit {' and '.join(shops)}"
    return words


def _payment(table: Table, goods: str, amount: int) -> str:
    if sale := board.SALES.get(table.paying):
        return f"sells {_many(amount, goods)} for {_many(amount * sale.points_each, 'point')}"
    return f"swaps {_many(amount, goods)} for {_many(amount, 'camel' if goods == 'gold' else 'gold')}"


def _building(table: Table, build: board.Build) -> str:
    prices = (build.cost.camels, "camel"), (build.cost.gold, "gold")
    paid = [_many(price, goods) for price, goods in prices if price]
    paid += [f"the card {CARD_TITLES[card]}" for card in build.cards]
    words = f"builds the {build.building.title()} for {' and '.join(paid)}"
    points = board.BUILDING_POINTS[len(table.buildings[table.player]) % len(board.BUILDINGS)]
    return f"{words}, scoring {points} points" if points else words
