"""What happens by itself between two actions."""

from wye.games.yspahan import board
from wye.games.yspahan.table import Group, Table

# Between equal scores on the last day, whoever played later the day before goes earlier.
LAST_DAY_TIE_ORDER = (2, 1, 0, 3)


def set_up(rules_version: int, players: int, long_days: bool, caravanserai_always: bool) -> Table:
    table = Table(
        rules_version,
        players,
        long_days,
        caravanserai_always,
        gold=[board.START_GOLD] * players,
        camels=[0] * players,
        points=[0] * players,
        buildings=[()] * players,
        hands=[()] * players,
    )
    table.order = turn_order(table)
    return table


def turn_order(table: Table) -> tuple[int, ...]:
    players, points = table.players, table.points
    by_score = table.day == board.DAYS and not table.long_days
    if players == 2:
        roller = int(points[1] < points[0]) if by_score else table.round % 2
        return roller, 1 - roller, roller
    if players == 4 and by_score:
        return tuple(sorted(LAST_DAY_TIE_ORDER, key=points.__getitem__))
    return tuple((table.round + offset) % players for offset in range(players))


def stack_tower(table: Table, white: str, yellow: str) -> None:
    groups = [Group(int(face), white.count(face), yellow.count(face)) for face in sorted(set(white + yellow))]
    table.tower = dict(zip(board.ROWS, groups[:-1] or groups, strict=False))
    if len(groups) > 1:
        table.tower["gold"] = groups[-1]
    begin_turn(table)


def lift_group(table: Table, row: str) -> None:
    del table.tower[row]
    if table.yellow and table.players > 2:
        table.tower = {
            row: Group(group.face, group.white, 0) for row, group in table.tower.items() if group.white
        }
        table.yellow = 0
    table.resume = "close"


def begin_turn(table: Table) -> None:
    if table.rows():
        table.step = "choose"
    else:
        table.resume = "close"
        draw_card(table, table.player)


def draw_card(table: Table, seat: int) -> None:
    if not table.deck:
        table.deck, table.discard = tuple(sorted(table.discard)), ()
    if table.deck:
        table.step, table.drawer = "card", seat
    else:
        carry_on(table)


def deal_afresh(table: Table) -> None:
    """Put all hands back into the deck, and begin to deal each seat as many cards as it held."""
    owed = tuple(seat for seat, hand in enumerate(table.hands) for _ in hand)
    table.deck = tuple(sorted(table.deck + sum(table.hands, ())))
    table.hands, table.after_deal = [()] * table.players, table.step
    deal_next(table, owed)


def deal_next(table: Table, owed: tuple[int, ...]) -> None:
    table.undealt = owed
    table.step, table.drawer = ("card", owed[0]) if owed else (table.after_deal, 0)


def carry_on(table: Table) -> None:
    """Go on to the next shop that the supervisor visits, or else back to the step that was left."""
    if table.visits:
        if table.camels[table.city[table.visits[0]]]:
            table.step = "ransom"
        else:
            settle_visit(table, keep=False)
    elif table.resume != "close" or table.hands[table.player] or (table.players > 2 and table.can_build()):
        table.step = table.resume
    else:
        end_turn(table)


def go_on_placing(table: Table) -> None:
    if table.left and table.open_souks(table.area):
        table.step = "place"
    else:
        carry_on(table)


def settle_visit(table: Table, keep: bool) -> None:
    shop, table.visits = table.visits[0], table.visits[1:]
    owner = table.city[shop]
    if keep:
        table.camels[owner] -= 1
    else:
        del table.city[shop]
    load_caravan(table, owner, earns_card=True)


def loading_points(table: Table) -> int:
    return board.LOADING_POINTS[len(table.caravan) // table.players]


def load_caravan(table: Table, owner: int, earns_card: bool) -> None:
    table.score(owner, loading_points(table), "loading the caravan")
    table.caravan += (owner,)
    if len(table.caravan) == len(board.LOADING_POINTS) * table.players:
        table.note("The caravan is full.")
        score_caravan(table)
        table.note("A new caravan forms.")
        table.caravan = ()
    if earns_card and "caravanserai" in table.buildings[owner]:
        draw_card(table, owner)
    else:
        carry_on(table)


def score_caravan(table: Table) -> None:
    highest_row = {seat: place // table.players + 1 for place, seat in enumerate(table.caravan)}
    for seat, row in sorted(highest_row.items()):
        cubes = table.caravan.count(seat)
        table.score(seat, cubes * row, f"{cubes} cube{'s' * (cubes > 1)} on the caravan, times row {row}")


def score_week(table: Table) -> None:
    table.note(f"Week {table.day // board.DAYS_PER_WEEK} is scored.")
    city = table.city
    full = [souk for souk in board.SOUKS.values() if souk.shops[0] in city and not table.empty_shops(souk)]
    for seat, buildings in enumerate(table.buildings):
        souks = [souk for souk in full if city[souk.shops[0]] == seat]
        for souk in souks:
            table.score(seat, souk.points, f"the souk {souk.name}")
        if "bazaar" in buildings:
            why = f"the Bazaar's bonus on {len(souks)} souk{'s' * (len(souks) > 1)}"
            table.score(seat, board.BAZAAR_POINTS * len(souks), why)
    score_caravan(table)
    table.city, table.supervisor = {}, board.CROSSROADS


def end_turn(table: Table) -> None:
    if table.turn + 1 < len(table.order):
        table.turn += 1
        begin_turn(table)
        return
    table.tower = {}
    rounds = table.round + 1
    if rounds % (board.DAYS_PER_WEEK * table.rounds_per_day) == 0:
        score_week(table)
    if rounds == board.DAYS * table.rounds_per_day:
        table.step = "over"
        table.note("The last day is over.")
    else:
        table.round, table.turn, table.step = rounds, 0, "dawn"
        table.order = turn_order(table)
        if table.notes is not None and rounds % table.rounds_per_day == 0:
            week, day = divmod(table.day - 1, board.DAYS_PER_WEEK)
            table.note(f"Week {week + 1}, day {day + 1} begins.")
