"""Between a seat's view and the kernels' position."""

from collections.abc import Iterable

from wye import games
from wye.ai.yspahan import codes
from wye.ai.yspahan.kernel_rules import Position
from wye.games import State
from wye.games.yspahan import board


def read(state: State, seat: int | None) -> Position:
    """The position as a seat sees it, so that nothing built on it can peek."""
    options, view = state.options, state.view(seat)
    seats, pending = view["seats"], view["pending"]
    position = Position()
    position.rules_version = games.get(state.game, state.rules_version).rules_version
    position.players = players = len(seats)
    rounds_per_day = players if options["long_days"] else 1
    position.rounds_per_week = board.DAYS_PER_WEEK * rounds_per_day
    position.caravanserai_always = int(options["caravanserai_always"])

    position.gold, position.camels, position.points, position.cards = (
        _four(each[goods] for each in seats) for goods in ("gold", "camels", "points", "cards")
    )
    position.built = _four(
        sum(1 << n for n, name in enumerate(board.BUILDINGS) if name in each["buildings"]) for each in seats
    )
    position.hands = _four(
        pile(view["hand"] if n == seat else "?" * each["cards"]) for n, each in enumerate(seats)
    )
    position.discard, position.discard_size = pile(view["discard"]), len(view["discard"])
    position.deck = pile(board.DECK) - position.discard - pile(view["hand"] or ())
    position.deck_size = view["deck"]

    groups = [view["tower"].get(row, {}) for row in board.ROWS]
    position.faces, position.whites, position.yellows = (
        [group.get(part, 0) for group in groups] for part in ("face", "white", "yellow")
    )
    cubes, owners = [0] * len(codes.SOUKS), [0] * len(codes.SOUKS)
    for shop, owner in view["city"].items():
        souk, place = divmod(codes.SHOPS[shop], 8)
        cubes[souk] |= 1 << place
        owners[souk] = owner
    position.cubes, position.owners = cubes, owners
    position.supervisor = codes.SPACES.index(view["supervisor"])
    caravan = view["caravan"]
    top_row = {owner: place // players + 1 for place, owner in enumerate(caravan)}
    position.loaded = len(caravan)
    position.cargo = [caravan.count(n) for n in range(4)]
    position.top_row = [top_row.get(n, 0) for n in range(4)]

    position.round = (view["day"] - 1) * rounds_per_day + view["round"] - 1
    position.order, position.turns = _four(view["order"]), len(view["order"])
    position.turn, position.player = view["turn"], view["order"][view["turn"]]
    position.step = codes.STEPS.index(view["step"])
    position.resume = codes.STEPS.index(pending.get("resume", "close"))
    position.yellow = pending.get("yellow", sum(position.yellows))
    position.left, position.face, position.drawer = (pending.get(n, 0) for n in ("left", "face", "drawer"))
    position.area = board.ROWS.index(pending["area"]) if pending.get("area") else codes.ANYWHERE
    position.paying = codes.CARDS.index(pending.get("paying", "?"))
    visits = [codes.SHOPS[shop] for shop in pending.get("visits", ())]
    position.visit, position.next_visit = [*visits, codes.NOBODY, codes.NOBODY][:2]
    return position


def pile(cards: Iterable[str]) -> int:
    return sum(1 << 3 * codes.CARDS.index(card) for card in cards)


def likeness(position: Position) -> tuple[object, ...]:
    """Equal for positions that two orders of the same actions lead to."""
    p = position
    owners = (owner for owner, cubes in zip(p.owners, p.cubes, strict=True) if cubes)
    return (
        *(*p.gold, *p.camels, *p.points, *p.built, *p.hands, *p.cards, *p.cargo, *p.top_row),
        *(*p.whites, *p.yellows, *p.cubes, *owners, *p.order),
        *(
            p.deck,
            p.deck_size,
            p.discard,
            p.supervisor,
            p.loaded,
            p.round,
            p.turn,
            p.step,
            p.visit,
            p.next_visit,
        ),
    )


def _four(values: Iterable[int]) -> list[int]:
    return [*values, 0, 0][:4]
