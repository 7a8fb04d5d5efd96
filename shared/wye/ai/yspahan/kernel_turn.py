# cython: annotation_typing=False, infer_types=True, boundscheck=False, wraparound=False, cdivision=True
"""Finds the best ways through one turn, and plays a game on with them."""

import time

from wye.ai.yspahan import codes
from wye.ai.yspahan.codes import (
    AT_BOOSTED,
    AT_CARD,
    AT_CHOOSE,
    AT_CLOSE,
    AT_DAWN,
    AT_RANSOM,
    AT_ROLL,
    BOOST,
    CAMEL_ROW,
    CARAVAN,
    CARAVANSERAI,
    DEAL,
    DRAW,
    END,
    GOLD,
    GOLD_ROW,
    KEEP,
    OVER,
    PAY_CAMELS,
    PAY_GOLD,
    PLAY,
    PUT,
    SELLCAMELS,
    SELLGOLD,
    SEND,
    SWAP,
    TAKE,
    TO,
    UNSEEN,
    VERB,
    WORK,
)  # fmt: skip
from wye.ai.yspahan.kernel_menu import Menu
from wye.ai.yspahan.kernel_rules import Position
from wye.ai.yspahan.kernel_value import Judge

SOUK_SIZES = codes.SOUK_SIZES
TOUCHES = codes.TOUCHES

CHEAPEST_FIRST = [
    codes.CARDS.index(card)
    for card in (
        "nocamels",
        "nogold",
        "swap",
        "sellgold",
        "sellcamels",
        "gold",
        "nogold",
        "nocamels",
        "camels",
        "stall",
        "caravan",
    )
]
"""The order in which a playout gives up cards for a boost. The first two count once building is done."""
LONGEST_LINE = 32
"""Above what a turn takes with three cards: a pick, 14 cubes or two visits, and two actions a card."""
MULTIPLIER, INCREMENT, MASK = 6364136223846793005, 1442695040888963407, (1 << 64) - 1
DICE = 4
"""The stream of chance for rolls. Each seat has its own for cards, so one draw more shifts nothing else."""


class Planner:
    def __init__(self, judge: Judge) -> None:
        self.judge = judge
        self.nodes = 0
        self.stack = [Position() for _ in range(LONGEST_LINE)]
        self.menus = [Menu() for _ in range(LONGEST_LINE)]
        self.path, self.line = [0] * 32, [0] * 32
        self.length = self.seat = self.clock = self.most_nodes = 0
        self.best = self.window = self.deadline = 0.0
        self.outcome = Position()
        self.thorough = False
        self.found: list[tuple[float, list[int]]] = []
        self.streams = [0] * 5

    def lines(
        self, position: Position, cards: int, window: float, nodes: int, deadline: float
    ) -> list[tuple[float, list[int]]]:
        """Ways to finish the turn that spend up to `cards` cards, each with its lead.

        All within `window` points of the best are among them. Past `nodes` or `deadline` it stops looking.
        """
        self.found, self.window, self.deadline = [], window, deadline
        self.thorough, self.most_nodes = True, self.nodes + nodes
        self.plan(position, position.actor(), cards)
        self.thorough = False
        return self.found

    def cut_short(self) -> bool:
        """Whether the last call of `lines` ran out of nodes or time."""
        return self.nodes > self.most_nodes

    def leads(self, position: Position) -> list[float]:
        self.nodes += position.players
        return [self.judge.lead(position, seat) for seat in range(position.players)]

    def plan(self, position: Position, seat: int, cards: int) -> None:
        """Set `line`, `outcome` and `best` to the best way for a seat to finish the turn."""
        self.seat, self.clock, self.best = seat, position.clock(), -1e9
        start = self.stack[0]
        start.copy_from(position)
        self.explore(start, 0, cards)

    def explore(self, position: Position, depth: int, cards: int) -> None:
        while position.step != AT_ROLL and position.clock() == self.clock:
            if position.actor() == self.seat:
                self.branch(position, depth, cards)
                return
            position.apply(presumed_action(position))
        self.nodes += 1
        lead = self.judge.lead(position, self.seat)
        if lead > self.best:
            self.best, self.length = lead, depth
            self.line[:] = self.path
            self.outcome.copy_from(position)
        if self.thorough:
            self.collect(lead, depth)

    def collect(self, lead: float, depth: int) -> None:
        if lead >= self.best - self.window:
            self.found.append((lead, [self.path[step] for step in range(depth)]))
        if self.nodes & 63 == 0 and time.thread_time() > self.deadline:
            self.most_nodes = 0

    def branch(self, position: Position, depth: int, cards: int) -> None:
        menu, after = self.menus[depth], self.stack[depth + 1]
        menu.fill(position)
        for index in range(menu.size):
            action = menu.actions[index]
            what = action & VERB - 1
            verb = action - what
            spent = 1 if verb == PLAY or (verb == BOOST and self.thorough) else 0
            if spent > cards or not self.worth_trying(position, verb, what):
                continue
            if not self.thorough and not worth_trying_in_haste(position, verb, what):
                continue
            after.copy_from(position)
            after.apply(action)
            self.path[depth] = action
            self.explore(after, depth + 1, cards - spent)
            if self.thorough and self.cut_short() and self.found:
                return

    def worth_trying(self, position: Position, verb: int, what: int) -> bool:
        """False for actions that are pointless, or the same as others in another order."""
        if verb == TO:
            return meets_cube(position, what) or not position.walk_price(what, position.face)
        if verb == PUT:
            return is_last_vacancy(position, what) or is_first_vacancy(position, what)
        if verb != PLAY:
            return True
        if position.step == AT_DAWN:
            return what == GOLD and position.gold[position.player] < 3
        if what == CARAVAN:
            return not caravan_comes_back(position)
        if position.step == AT_CHOOSE:
            return what not in (SELLCAMELS, SELLGOLD) and (what != SWAP or position.players == 2)
        return True

    def seed(self, seed: int) -> None:
        for stream in range(5):
            self.streams[stream] = seed
            seed = (seed ^ seed >> 29) * INCREMENT + MULTIPLIER & MASK

    def random(self, stream: int, below: int) -> int:
        self.streams[stream] = self.streams[stream] * MULTIPLIER + INCREMENT & MASK
        return (self.streams[stream] >> 32) * below >> 32

    def any_card(self, position: Position, seat: int, pile: int) -> int:
        place, card = self.random(seat, pile), 0
        while place >= position.deck >> 3 * card & 7:
            place -= position.deck >> 3 * card & 7
            card += 1
        return card

    def deal_unseen(self, position: Position) -> None:
        """Put a guess in place of each unseen card."""
        for seat in range(position.players):
            position.deck_size += position.hands[seat] >> 3 * UNSEEN
        for seat in range(position.players):
            while position.hands[seat] >> 3 * UNSEEN:
                position.hands[seat] -= 1 << 3 * UNSEEN
                position.cards[seat] -= 1
                position.deal(seat, self.any_card(position, seat, position.deck_size))

    def advance(self, position: Position) -> None:
        """Play one chance outcome, or one seat's actions for as long as it learns nothing new."""
        if position.step == AT_CARD:
            position.apply(DEAL + self.any_card(position, position.drawer, position.deck_size))
        elif position.step == AT_ROLL:
            white = yellow = 0
            for _ in range(8 if position.players == 2 else 9):
                white += 1 << 4 * self.random(DICE, 6)
            for die in range(3):  # all are thrown, so that buying one changes no later roll
                face = self.random(DICE, 6)
                if die < position.yellow:
                    yellow += 1 << 4 * face
            position.roll(white, yellow)
        else:
            seat = position.actor()
            self.plan(position, seat, 1 if position.step == AT_CLOSE else 0)
            for step in range(self.length):
                position.apply(self.line[step])
                if position.actor() != seat or (position.step == AT_CLOSE and position.cards[seat]):
                    return

    def play_until(self, position: Position, clock: int) -> None:
        while position.step != OVER and position.clock() < clock:
            self.advance(position)


def presumed_action(position: Position) -> int:
    """What chance or another seat is taken to do during the turn being planned."""
    if position.step == AT_CARD:
        return DEAL + UNSEEN
    if position.step == AT_RANSOM:
        return SEND if position.vacancies(position.visit >> 3) else KEEP
    return END


def worth_trying_in_haste(position: Position, verb: int, what: int) -> bool:
    """A judge does not look at the tower, so a playout tries each deed with only one group of dice."""
    if verb == TO:
        return meets_cube(position, what) and not cheaper_row(position, what)
    if verb == PUT:
        return position.left == 1 or is_last_vacancy(position, what)
    if verb in (DRAW, WORK):
        return what == best_row(position)
    if verb == BOOST:
        return what == cheapest_card(position)
    if verb == TAKE:
        return position.step != AT_BOOSTED or what not in (CAMEL_ROW, GOLD_ROW)
    if verb in (PAY_CAMELS, PAY_GOLD) and position.paying == SWAP:
        return what <= 4
    if verb == PAY_GOLD:
        return what == min(10, position.gold[position.player])
    return True


def caravan_comes_back(position: Position) -> bool:
    """Whether a caravan card would be drawn back without end, which only rules version 1 allows."""
    if position.rules_version != 1:
        return False
    if not (position.caravanserai_always and position.built[position.player] & CARAVANSERAI):
        return False
    return position.deck_size == 0 and position.discard_size == position.discard >> 3 * CARAVAN & 7


def meets_cube(position: Position, space: int) -> bool:
    return position.has_cube(TOUCHES[2 * space]) or position.has_cube(TOUCHES[2 * space + 1])


def cheaper_row(position: Position, space: int) -> bool:
    price = position.walk_price(space, position.face)
    for row in range(6):
        if position.whites[row]:
            other = position.walk_price(space, position.faces[row])
            if other < price or (other == price and position.faces[row] > position.face):
                return True
    return False


def best_row(position: Position) -> int:
    """The group that the next player would most like to find."""
    best = most = 0
    for row in range(6):
        worth = position.count(row) * (3 if row in (CAMEL_ROW, GOLD_ROW) else row + 1)
        if worth > most:
            best, most = row, worth
    return best


def cheapest_card(position: Position) -> int:
    seat = position.player
    waivers_are_spare = position.built[seat] == 0b111111 or position.round >= 3 * position.rounds_per_week - 3
    for rank in range(0 if waivers_are_spare else 2, 11):
        if position.holds(seat, CHEAPEST_FIRST[rank]):
            return CHEAPEST_FIRST[rank]
    return UNSEEN


def is_first_vacancy(position: Position, shop: int) -> bool:
    """A souk's first shops lie on the road, and its last ones away from it."""
    before = (1 << (shop & 7)) - 1
    return position.cubes[shop >> 3] & before == before


def is_last_vacancy(position: Position, shop: int) -> bool:
    after = (1 << SOUK_SIZES[shop >> 3]) - (2 << (shop & 7))
    return position.cubes[shop >> 3] & after == after
