# cython: annotation_typing=False, infer_types=True, boundscheck=False, wraparound=False, cdivision=True
"""The legal actions of a position."""

from wye.ai.yspahan import codes
from wye.ai.yspahan.codes import (
    ANYWHERE,
    AT_BOOSTED,
    AT_CHOOSE,
    AT_CLOSE,
    AT_DAWN,
    AT_ORDER,
    AT_PAY,
    AT_PLACE,
    AT_RANSOM,
    AT_WALK,
    AT_WORK,
    BOOST,
    BUILD,
    CAMEL_ROW,
    DRAW,
    END,
    FILL,
    FIRST,
    GOLD_ROW,
    HOIST,
    KEEP,
    MAX_SWAPPED,
    NOCAMELS,
    NOGOLD,
    PAY_CAMELS,
    PAY_GOLD,
    PLAY,
    PUT,
    SELLCAMELS,
    SELLGOLD,
    SEND,
    STALL,
    STOP,
    SWAP,
    TAKE,
    TO,
    WALK,
    WORK,
    YELLOW,
)  # fmt: skip
from wye.ai.yspahan.kernel_rules import Position

SOUK_SIZES = codes.SOUK_SIZES


class Menu:
    """A list of actions that is filled again and again. Those that spend a card come last."""

    def __init__(self) -> None:
        self.actions = [0] * 80  # a swap either way has the most
        self.size = 0

    def add(self, action: int) -> None:
        self.actions[self.size] = action
        self.size += 1

    def fill(self, position: Position) -> None:
        step, seat = position.step, position.player
        self.size = 0
        if step == AT_CLOSE:
            self.add(END)
            if position.players > 2:
                self.add_builds(position)
            self.add_plays(position)
        elif step == AT_PLACE:
            self.add_placements(position)
        elif step == AT_WALK:
            for space in range(29):
                if position.walk_price(space, position.face) <= position.gold[seat]:
                    self.add(TO + space)
        elif step == AT_CHOOSE:
            self.add_picks(position)
            self.add_plays(position)
        elif step == AT_BOOSTED:
            self.add_takes(position)
        elif step == AT_RANSOM:
            self.add(KEEP)
            self.add(SEND)
        elif step == AT_PAY:
            for camels in range(most_camels(position, position.paying)):
                self.add(PAY_CAMELS + camels + 1)
            for gold in range(most_gold(position, position.paying)):
                self.add(PAY_GOLD + gold + 1)
        elif step == AT_DAWN:
            for dice in range(min(3, position.gold[seat]) + 1):
                self.add(YELLOW + dice)
            self.add_plays(position)
        elif step == AT_ORDER:
            self.add(FIRST + position.visit)
            self.add(FIRST + position.next_visit)
        elif step == AT_WORK:
            self.add_builds(position)

    def add_takes(self, position: Position) -> None:
        for row in range(6):
            if position.count(row) and (row in (CAMEL_ROW, GOLD_ROW) or position.open_souks(row)):
                self.add(TAKE + row)

    def add_picks(self, position: Position) -> None:
        self.add_takes(position)
        may_boost = self.size > 0
        may_work = position.players == 2 and position.builds() != 0
        for row in range(6):
            if position.count(row):
                self.add(DRAW + row)
                self.add(WALK + row)
                if may_work:
                    self.add(WORK + row)
        if may_boost and position.cards[position.player]:
            for card in range(9):
                if position.holds(position.player, card):
                    self.add(BOOST + card)

    def add_placements(self, position: Position) -> None:
        souks = position.open_souks(position.area)
        for souk in range(14):
            if not souks >> souk & 1:
                continue
            if position.vacancies(souk) <= position.left:
                self.add(FILL + souk)
                continue
            for place in range(SOUK_SIZES[souk]):
                if not position.cubes[souk] >> place & 1:
                    self.add(PUT + 8 * souk + place)
        if position.left == 1 and position.area != ANYWHERE and position.built[position.player] & HOIST:
            self.add(STOP)

    def add_builds(self, position: Position) -> None:
        builds, number = position.builds(), 0
        while builds >> number:
            if builds >> number & 1:
                self.add(BUILD + number)
            number += 1

    def add_plays(self, position: Position) -> None:
        hand, card = position.hands[position.player], 0
        while card < 9 and hand >> 3 * card:
            if hand >> 3 * card & 7 and playable(position, card):
                self.add(PLAY + card)
            card += 1


def playable(position: Position, card: int) -> bool:
    if card == STALL:
        return position.open_souks(ANYWHERE) != 0
    if card in (SELLCAMELS, SELLGOLD, SWAP):
        return most_camels(position, card) + most_gold(position, card) > 0
    return card not in (NOCAMELS, NOGOLD)


def most_camels(position: Position, card: int) -> int:
    return min(position.camels[position.player], MAX_SWAPPED if card == SWAP else 4 * (card == SELLCAMELS))


def most_gold(position: Position, card: int) -> int:
    return min(position.gold[position.player], MAX_SWAPPED if card == SWAP else 10 * (card == SELLGOLD))
