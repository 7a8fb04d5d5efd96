"""Everything on the table, and the questions that the rules ask about it."""

from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from wye.games.contract import score_line
from wye.games.yspahan import board
from wye.games.yspahan.board import Souk

T = TypeVar("T")

CARD_STEPS = ("dawn", "choose", "close")
"""The steps at which cards may be played."""


class Group(NamedTuple):
    face: int
    white: int
    yellow: int


@dataclass(slots=True)
class Table:
    """A state owns one table and never changes it. An action is carried out on a copy."""

    rules_version: int
    players: int
    long_days: bool
    caravanserai_always: bool

    gold: list[int]
    camels: list[int]
    points: list[int]
    buildings: list[tuple[str, ...]]
    hands: list[tuple[str, ...]]
    """Each is sorted, as is the deck, so that order tells nothing."""

    tower: dict[str, Group] = field(default_factory=dict)
    city: dict[str, int] = field(default_factory=dict)
    """The owner of the cube in each shop that has one."""
    supervisor: str = board.CROSSROADS
    caravan: tuple[int, ...] = ()
    deck: tuple[str, ...] = board.DECK
    discard: tuple[str, ...] = ()

    round: int = 0
    """How many rolls have been played out."""
    order: tuple[int, ...] = ()
    """The seats that take this round's turns, the roller first."""
    turn: int = 0
    """An index into `order`."""
    step: str = "dawn"

    # These matter only during the steps that set them.
    resume: str = "close"
    yellow: int = 0
    left: int = 0
    area: str | None = None
    face: int = 0
    visits: tuple[str, ...] = ()
    drawer: int = 0
    paying: str = ""

    undealt: tuple[int, ...] = ()
    """While hands are dealt afresh: the seat of each card that is still to come, the present one included."""
    after_deal: str = ""
    """The step at which play then goes on."""

    notes: list[str] | None = None
    """Collects the lines of `explain_scores`, on the copy that is made to work them out."""

    def copy(self) -> "Table":
        # Spelt out, since `dataclasses.replace` would take longer than the rest of an action.
        return Table(
            self.rules_version,
            self.players,
            self.long_days,
            self.caravanserai_always,
            self.gold.copy(),
            self.camels.copy(),
            self.points.copy(),
            self.buildings.copy(),
            self.hands.copy(),
            self.tower.copy(),
            self.city.copy(),
            self.supervisor,
            self.caravan,
            self.deck,
            self.discard,
            self.round,
            self.order,
            self.turn,
            self.step,
            self.resume,
            self.yellow,
            self.left,
            self.area,
            self.face,
            self.visits,
            self.drawer,
            self.paying,
            self.undealt,
            self.after_deal,
        )

    @property
    def player(self) -> int:
        return self.order[self.turn]

    @property
    def rounds_per_day(self) -> int:
        return self.players if self.long_days else 1

    @property
    def day(self) -> int:
        return self.round // self.rounds_per_day + 1

    def score(self, seat: int, points: int, why: str) -> None:
        self.points[seat] += points
        if points and self.notes is not None:
            self.notes.append(score_line(seat, points, why))

    def note(self, words: str) -> None:
        if self.notes is not None:
            self.notes.append(words)

    def owns(self, building: str) -> bool:
        return building in self.buildings[self.player]

    def purse(self, goods: str) -> list[int]:
        return self.gold if goods == "gold" else self.camels

    def count(self, row: str) -> int:
        """How many dice a row holds for the player. Yellow ones count for the roller alone."""
        group = self.tower.get(row)
        if group is None:
            return 0
        return group.white + group.yellow if self.player == self.order[0] else group.white

    def rows(self) -> list[str]:
        return [row for row in self.tower if self.count(row)]

    def takeable_rows(self) -> list[str]:
        return [row for row in self.rows() if row not in board.SOUKS_IN or self.open_souks(row)]

    def haul(self, row: str) -> int:
        """The camels, gold or cubes that taking a row gives."""
        count = self.count(row) + (self.step == "boosted")
        if row == "camel":
            return count + board.PADDOCK_CAMELS * self.owns("paddock")
        if row == "gold":
            return count + board.SHOP_GOLD * self.owns("shop")
        return count + board.HOIST_CUBES * self.owns("hoist")

    def empty_shops(self, souk: Souk) -> list[str]:
        return [shop for shop in souk.shops if shop not in self.city]

    def open_souks(self, area: str | None) -> list[Souk]:
        """Where the player may put cubes in one neighbourhood, or in all four."""
        if area is None:
            return [souk for each in board.NEIGHBOURHOODS for souk in self.open_souks(each)]
        city, player = self.city, self.player
        unfinished, empty = [], []
        for souk in board.SOUKS_IN[area]:
            owners = [city[shop] for shop in souk.shops if shop in city]
            if not owners:
                empty.append(souk)
            elif owners[0] == player and len(owners) < len(souk.shops):
                unfinished.append(souk)
        return unfinished or empty

    def may_stop(self) -> bool:
        return self.left == 1 and self.area is not None and self.owns("hoist")

    def walk_price(self, space: str) -> int:
        change = abs(board.distance(self.supervisor, space) - self.face)
        return max(0, change - board.HAMMAM_SLACK * self.owns("hammam"))

    def builds(self, hand: tuple[str, ...]) -> list[str]:
        """The keys of `BUILDS` that the player could manage with these cards."""
        seat = self.player
        camels, gold, built = self.camels[seat], self.gold[seat], self.buildings[seat]
        return [
            name
            for name, (building, cards, cost) in board.BUILDS.items()
            if cost.camels <= camels
            and cost.gold <= gold
            and building not in built
            and all(card in hand for card in cards)
        ]

    def can_build(self) -> bool:
        seat = self.player
        if self.hands[seat]:
            return bool(self.builds(self.hands[seat]))
        camels, gold, built = self.camels[seat], self.gold[seat], self.buildings[seat]
        return any(
            cost.camels <= camels and cost.gold <= gold and building not in built
            for building, cost in board.BUILDINGS.items()
        )

    def most_payable(self, goods: str) -> int:
        """The largest payment in these goods for the card being played."""
        held = self.purse(goods)[self.player]
        sale = board.SALES.get(self.paying)
        if sale is None:
            return held
        return min(held, sale.most) if sale.goods == goods else 0

    def why_unplayable(self, card: str) -> str | None:
        """The rule that keeps the player from playing a card that they hold, if one does."""
        seat = self.player
        if card in ("nocamels", "nogold"):
            return "this card is spent in a build action, or discarded for one more die"
        if card == "stall" and not self.open_souks(None):
            return "the Stall card needs an open souk, and you have none"
        if card == "swap" and not (self.camels[seat] or self.gold[seat]):
            return "the Swap card trades what you hold, and you have no camels and no gold"
        if card in board.SALES and not self.purse(board.SALES[card].goods)[seat]:
            return f"this card sells what you hold, and you have no {board.SALES[card].goods} to sell"
        return None


def without(items: tuple[T, ...], item: T) -> tuple[T, ...]:
    at = items.index(item)
    return items[:at] + items[at + 1 :]
