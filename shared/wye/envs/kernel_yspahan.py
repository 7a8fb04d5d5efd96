# cython: annotation_typing=False, infer_types=True, boundscheck=False, wraparound=False
# cython: initializedcheck=False, cdivision=True, auto_pickle=False
"""Yspahan at a table of a batch. It follows `wye.games.yspahan.encoding`, and its dice `sample_chance`."""

from wye.ai.yspahan import codes
from wye.ai.yspahan.codes import (
    AT_CARD,
    AT_ORDER,
    AT_PAY,
    AT_PLACE,
    AT_RANSOM,
    AT_ROLL,
    AT_WALK,
    DEAL,
    FIRST,
    NOBODY,
    OVER,
    PAY_CAMELS,
    PAY_GOLD,
    PLAY,
    SWAP,
    TO,
    VERB,
)
from wye.ai.yspahan.kernel_menu import Menu
from wye.ai.yspahan.kernel_rules import Position
from wye.ai.yspahan.reading import read
from wye.envs.kernel_batch import Table, Writer
from wye.games import State
from wye.games.yspahan import board, encoding, schema
from wye.games.yspahan.encoding import MAX_CUBES, MAX_GOODS, MAX_POINTS

SOUK_SIZES = codes.SOUK_SIZES
TOUCHES = codes.TOUCHES
SHOP_COUNT, CARD_KINDS, DECK_SIZE = len(board.SOUK_OF), len(board.CARDS), len(board.DECK)

# Each of these lists turns one of the kernel's numbers into the encoding's.
_KNOWN = {action: number for number, action in enumerate(encoding.ACTIONS)}
_NAMES = codes.NAMES | {
    verb + amount: f"pay:{goods}:{amount}"
    for verb, goods in ((PAY_CAMELS, "camels"), (PAY_GOLD, "gold"))
    for amount in range(1, MAX_GOODS + 1)
}
NUMBERS = [_KNOWN.get(_NAMES.get(code, ""), 0) for code in range(DEAL)]
STEPS = [schema.STEPS.index(step) for step in codes.STEPS]
"""The steps at which cards are played come first, so this also numbers the step that play resumes with."""
_PAID = [*board.SALES, "swap"]
PAYMENTS = [_PAID.index(card) if card in _PAID else -1 for card in board.CARDS]
FIRST_SHOPS = [sum(codes.SOUK_SIZES[:number]) for number in range(len(codes.SOUKS))]


class GameTable(Table):
    def __init__(self, seed: int, start: State) -> None:
        super().__init__(seed)
        self.start, self.position, self.menu = read(start, None), Position(), Menu()
        self.white_dice = board.WHITE_DICE[self.start.players]
        self.caravan = [0] * 12  # whose each cube is, which the kernel only counts

    def set_up(self) -> None:
        self.position.copy_from(self.start)

    def play(self, code: int) -> None:
        position = self.position
        self._apply(code)
        while position.step in (AT_ROLL, AT_CARD):
            self.plies += 1
            if position.step == AT_ROLL:
                white = self._roll(self.white_dice)
                position.roll(white, self._roll(position.yellow))
            else:
                self._apply(DEAL + self._draw())

    def survey(self) -> int:
        position, menu = self.position, self.menu
        if position.step == OVER:
            return self._winners()
        self.seat = position.actor()
        if position.step == AT_PAY and position.paying == SWAP:  # The menu leaves out large swaps.
            self._offer_swaps(PAY_CAMELS, position.camels[self.seat])
            self._offer_swaps(PAY_GOLD, position.gold[self.seat])
        else:
            menu.fill(position)
            for index in range(menu.size):
                self.offer(NUMBERS[menu.actions[index]], menu.actions[index])
        return 0

    def observe(self, writer: Writer) -> None:
        self._write_city(writer)
        self._write_tower(writer)
        self._write_goods(writer)
        self._write_turn(writer)
        self._write_pending(writer)

    def _apply(self, code: int) -> None:
        """Apply an action, and note whose cubes it loads: a card's, or those of up to two visits."""
        position, what = self.position, code & VERB - 1
        shop, next_shop = position.visit, position.next_visit
        if code - what == TO:
            shop = TOUCHES[2 * what] if position.has_cube(TOUCHES[2 * what]) else TOUCHES[2 * what + 1]
        elif code - what == FIRST and what != shop:
            shop, next_shop = next_shop, shop
        place, player = position.loaded, position.player
        position.apply(code)
        while place != position.loaded:
            self.caravan[place] = player if code - what == PLAY else position.owners[shop >> 3]
            place, shop = (place + 1) % (3 * position.players), next_shop

    def _roll(self, dice: int) -> int:
        faces = 0
        for _die in range(dice):
            faces += 1 << 4 * self.dice.randrange(6)
        return faces

    def _draw(self) -> int:
        place, card = self.dice.randrange(self.position.deck_size), -1
        while place >= 0:
            card += 1
            place -= self.position.deck >> 3 * card & 7
        return card

    def _offer_swaps(self, verb: int, held: int) -> None:
        for amount in range(1, min(held, MAX_GOODS) + 1):
            self.offer(NUMBERS[verb + amount], verb + amount)

    def _winners(self) -> int:
        position, best, winners = self.position, 0, 0
        for seat in range(position.players):
            best = max(best, position.points[seat])
        for seat in range(position.players):
            if position.points[seat] == best:
                winners |= 1 << seat
        return winners

    def _after_viewer(self, seat: int) -> int:
        return (seat + self.position.players - self.seat) % self.position.players

    def _write_city(self, writer: Writer) -> None:
        position = self.position
        width = SHOP_COUNT + 3 * position.players
        for souk in range(14):
            for place in range(SOUK_SIZES[souk]):
                if position.cubes[souk] >> place & 1:
                    writer.mark(width * self._after_viewer(position.owners[souk]) + FIRST_SHOPS[souk] + place)
        for place in range(position.loaded):
            writer.mark(width * self._after_viewer(self.caravan[place]) + SHOP_COUNT + place)
        writer.skip(width * position.players)
        writer.one_hot(position.supervisor, 29)

    def _write_tower(self, writer: Writer) -> None:
        position = self.position
        for row in range(6):
            writer.share(position.faces[row] if position.whites[row] or position.yellows[row] else 0, 6)
            writer.share(position.whites[row], 9)
            writer.share(position.yellows[row], 3)

    def _write_goods(self, writer: Writer) -> None:
        position = self.position
        for later in range(position.players):
            seat = (self.seat + later) % position.players
            writer.share(position.gold[seat], MAX_GOODS)
            writer.share(position.camels[seat], MAX_GOODS)
            writer.share(position.points[seat], MAX_POINTS)
            writer.share(position.cards[seat], DECK_SIZE)
            for building in range(6):
                writer.share(position.built[seat] >> building & 1, 1)
        for card in range(CARD_KINDS):
            writer.share(position.holds(self.seat, card), 2)
        for card in range(CARD_KINDS):
            writer.share(position.discard >> 3 * card & 7, 2)
        writer.share(position.deck_size, DECK_SIZE)

    def _write_turn(self, writer: Writer) -> None:
        position = self.position
        rounds_per_day = position.rounds_per_week // 7
        writer.one_hot(STEPS[position.step], OVER + 1)
        writer.one_hot(position.round // position.rounds_per_week, 3)
        writer.one_hot(position.round // rounds_per_day % 7, 7)
        writer.one_hot(position.round % rounds_per_day, 4)
        writer.one_hot(position.turn, 4)
        for turn in range(4):
            seat = self._after_viewer(position.order[turn]) if turn < position.turns else -1
            writer.one_hot(seat, position.players)

    def _write_pending(self, writer: Writer) -> None:
        position, step = self.position, self.position.step
        writer.share(position.left if step == AT_PLACE else 0, MAX_CUBES)
        writer.share(position.face if step == AT_WALK else 0, 6)
        writer.one_hot(position.area - 1 if step == AT_PLACE else -1, 4)
        writer.one_hot(PAYMENTS[position.paying] if step == AT_PAY else -1, 3)
        writer.one_hot(STEPS[position.resume] if step in (AT_PLACE, AT_PAY) else -1, 3)
        visiting = step in (AT_ORDER, AT_RANSOM)
        _write_shop(writer, position.visit if visiting else NOBODY)
        _write_shop(writer, position.next_visit if visiting else NOBODY)


def _write_shop(writer: Writer, shop: int) -> None:
    writer.one_hot(-1 if shop == NOBODY else FIRST_SHOPS[shop >> 3] + (shop & 7), SHOP_COUNT)
