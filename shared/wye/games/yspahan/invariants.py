"""What holds on the table in every position of a game."""

from wye.games.checks import require, require_counts
from wye.games.contract import Board
from wye.games.yspahan import board
from wye.games.yspahan.legal import legal_actions
from wye.games.yspahan.schema import STEPS
from wye.games.yspahan.table import CARD_STEPS, Table

_CARDS = frozenset(board.CARDS)
_COPIES = len(board.DECK) // len(board.CARDS)


def check_open_parts(table: Table, seen: Board) -> None:
    """Raise `BadView` unless a table that has yet to be dealt its cards can be that of the view `seen`."""
    require(len(seen["seats"]) == table.players, f"these options seat {table.players} players")
    require_counts("day", seen["day"], least=1, most=board.DAYS)
    require_counts("round", seen["round"], least=1, most=table.rounds_per_day)
    require_counts("a seat's gold, camels or points", *table.gold, *table.camels, *table.points)
    require_counts("a seat", *table.order, *table.caravan, *table.city.values(), most=table.players - 1)
    require_counts("turn", table.turn, most=len(table.order) - 1)
    if table.players == 2:
        require(table.order in ((0, 1, 0), (1, 0, 1)), "the roller takes the first and the third turn")
    else:
        require(sorted(table.order) == list(range(table.players)), "each seat takes one turn in a round")
    for built in table.buildings:
        require(len(board.BUILDINGS.keys() & built) == len(built), "a player has each building once at most")
    _check_cards(table, seen)
    _check_dice(table, seen)
    _check_city(table)
    _check_pending(table)


def check_dealt(table: Table) -> None:
    """Raise `BadView` if the game cannot go on from the table."""
    if table.step == "card":
        require(table.deck, "a card is to be drawn from an empty deck")
    elif table.step == "choose":
        require(table.rows(), "the player is to choose, but the tower has no dice for them")
    elif table.step in ("boosted", "place", "pay", "work"):
        require(next(legal_actions(table), None) not in (None, "stop"), "the step leaves nothing to play")


def _check_cards(table: Table, seen: Board) -> None:
    sizes, viewer, hand = [seat["cards"] for seat in seen["seats"]], seen["seat"], seen["hand"] or ()
    require_counts("a seat's cards", *sizes, most=len(board.DECK))
    if viewer is not None:
        require_counts("the viewer's seat", viewer, most=table.players - 1)
    require(len(hand) == (0 if viewer is None else sizes[viewer]), "the hand is not the size that is shown")
    shown = (*table.discard, *hand)
    possible = all(card in _CARDS and shown.count(card) <= _COPIES for card in shown)
    require(possible, "the deck has two each of nine cards")
    require(sum(sizes) + len(table.discard) <= len(board.DECK), "there are only 18 cards")


def _check_dice(table: Table, seen: Board) -> None:
    groups = table.tower.values()
    require(len(groups) == len(seen["tower"]), "the tower has only its six rows")
    for face, white, yellow in groups:
        require_counts("a face", face, least=1, most=6)
        require_counts("a count of dice", white, yellow)
        require(white or yellow, "a row in the tower holds dice")
    require(len({group.face for group in groups}) == len(groups), "dice that show one face lie in one row")
    require_counts(
        "the white dice", sum(group.white for group in groups), most=board.WHITE_DICE[table.players]
    )
    require_counts("the yellow dice", table.yellow, most=board.YELLOW_DICE)


def _check_city(table: Table) -> None:
    owners: dict[str, int] = {}
    for shop, owner in table.city.items():
        require(owners.setdefault(board.SOUK_OF[shop].name, owner) == owner, "a souk is never shared")
    require(table.supervisor in board.ROAD, "the supervisor stands on the road")
    require(len(table.caravan) < len(board.LOADING_POINTS) * table.players, "a full caravan leaves at once")


def _check_pending(table: Table) -> None:
    step, visits = table.step, table.visits
    require(step in STEPS, f"there is no step {step!r:.40}")
    require(table.resume in CARD_STEPS, "play resumes at a step at which cards are played")
    if step in ("dawn", "roll") or table.resume == "dawn":
        require(not table.tower and not table.turn, "a round starts with its first turn and an empty tower")
    require(table.resume != "choose" or table.rows(), "the player has yet to choose, but has no dice")
    touched = set(board.ROAD[table.supervisor]) & table.city.keys() if visits else ()
    require(len(visits) == len(set(visits).intersection(touched)), "the supervisor visits adjacent cubes")
    if step == "place":
        require_counts("the cubes left", table.left, least=1, most=16)
        require(table.area in (None, *board.NEIGHBOURHOODS), "cubes go in one of the four neighbourhoods")
    elif step == "walk":
        require_counts("a face", table.face, least=1, most=6)
    elif step == "order":
        require(len(visits) == 2, "the order of visits is chosen between two shops")
    elif step == "ransom":
        require(visits and table.camels[table.city[visits[0]]], "a ransom needs a cube and a camel")
    elif step == "card":
        require_counts("the seat that draws", table.drawer, most=table.players - 1)
    elif step == "pay":
        require(table.paying in (*board.SALES, "swap"), "only a sale or a swap is paid for")
    elif step == "work":
        require(table.players == 2, "only two players give up dice to build")
    elif step == "over":
        require(table.round + 1 == board.DAYS * table.rounds_per_day, "the game ends after its last round")
