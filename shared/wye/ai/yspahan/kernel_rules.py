# cython: annotation_typing=False, infer_types=True, boundscheck=False, wraparound=False, cdivision=True
"""The rules again, on numbers and in place. They trust their caller; `wye.games` is the referee."""

from wye.ai.yspahan import codes
from wye.ai.yspahan.codes import (
    ANYWHERE,
    AT_BOOSTED,
    AT_CARD,
    AT_CHOOSE,
    AT_CLOSE,
    AT_DAWN,
    AT_ORDER,
    AT_PAY,
    AT_PLACE,
    AT_RANSOM,
    AT_ROLL,
    AT_WALK,
    AT_WORK,
    BAZAAR,
    BOOST,
    BUILD,
    CAMEL_ROW,
    CAMELS,
    CARAVAN,
    CARAVANSERAI,
    DEAL,
    DRAW,
    END,
    FILL,
    FIRST,
    GOLD,
    GOLD_ROW,
    HAMMAM,
    HOIST,
    KEEP,
    NOBODY,
    NOCAMELS,
    NOGOLD,
    OVER,
    PADDOCK,
    PAY_CAMELS,
    PAY_GOLD,
    PLAY,
    PUT,
    SELLCAMELS,
    SEND,
    SHOP,
    STALL,
    STOP,
    SWAP,
    TAKE,
    TO,
    UNSEEN,
    VERB,
    WALK,
    WORK,
    YELLOW,
)  # fmt: skip
from wye.games.yspahan import board, flow

BIT_COUNTS = codes.BIT_COUNTS
BUILDING_POINTS = list(board.BUILDING_POINTS)
CAMEL_COSTS = codes.CAMEL_COSTS
DISTANCES = codes.DISTANCES
GOLD_COSTS = codes.GOLD_COSTS
LAST_DAY_TIE_ORDER = list(flow.LAST_DAY_TIE_ORDER)
SOUK_POINTS = codes.SOUK_POINTS
SOUK_SIZES = codes.SOUK_SIZES
SOUKS_BEFORE = codes.SOUKS_BEFORE
TOUCHES = codes.TOUCHES


class Position:
    """The fields follow `wye.games.yspahan.table.Table`."""

    def __init__(self) -> None:
        self.rules_version = self.players = self.rounds_per_week = self.caravanserai_always = 0
        self.gold, self.camels, self.points, self.built = [0] * 4, [0] * 4, [0] * 4, [0] * 4
        self.hands, self.cards = [0] * 4, [0] * 4
        # Until the unseen cards in hands are dealt, `deck` holds them too.
        self.deck = self.deck_size = self.discard = self.discard_size = 0
        self.faces, self.whites, self.yellows = [0] * 6, [0] * 6, [0] * 6
        self.cubes, self.owners = [0] * 14, [0] * 14  # for each souk, one bit a shop; and whose they are
        self.supervisor = self.loaded = 0
        self.cargo, self.top_row = [0] * 4, [0] * 4
        self.order = [0] * 4
        self.round = self.turn = self.turns = self.player = self.step = 0
        self.resume = self.yellow = self.left = self.area = self.face = self.drawer = self.paying = 0
        self.visit = self.next_visit = NOBODY

    def copy_from(self, other: "Position") -> None:
        self.players, self.rounds_per_week = other.players, other.rounds_per_week
        self.rules_version, self.caravanserai_always = other.rules_version, other.caravanserai_always
        self.gold[:] = other.gold
        self.camels[:] = other.camels
        self.points[:] = other.points
        self.built[:] = other.built
        self.hands[:] = other.hands
        self.cards[:] = other.cards
        self.deck, self.deck_size = other.deck, other.deck_size
        self.discard, self.discard_size = other.discard, other.discard_size
        self.faces[:] = other.faces
        self.whites[:] = other.whites
        self.yellows[:] = other.yellows
        self.cubes[:] = other.cubes
        self.owners[:] = other.owners
        self.supervisor, self.loaded = other.supervisor, other.loaded
        self.cargo[:] = other.cargo
        self.top_row[:] = other.top_row
        self.order[:] = other.order
        self.round, self.turn, self.turns = other.round, other.turn, other.turns
        self.player, self.step, self.resume = other.player, other.step, other.resume
        self.yellow, self.left, self.area, self.face = other.yellow, other.left, other.area, other.face
        self.drawer, self.paying = other.drawer, other.paying
        self.visit, self.next_visit = other.visit, other.next_visit

    def actor(self) -> int:
        if self.step in (AT_ROLL, AT_CARD, OVER):
            return NOBODY
        return self.owners[self.visit >> 3] if self.step == AT_RANSOM else self.player

    def clock(self) -> int:
        """How many turns have ended."""
        return self.round * self.turns + self.turn + (self.step == OVER)

    def holds(self, seat: int, card: int) -> int:
        return self.hands[seat] >> 3 * card & 7

    def count(self, row: int) -> int:
        return self.whites[row] + (self.yellows[row] if self.player == self.order[0] else 0)

    def has_cube(self, shop: int) -> bool:
        return shop != NOBODY and self.cubes[shop >> 3] >> (shop & 7) & 1 != 0

    def vacancies(self, souk: int) -> int:
        return SOUK_SIZES[souk] - BIT_COUNTS[self.cubes[souk]]

    def open_souks(self, area: int) -> int:
        """One bit for each souk."""
        empty = unfinished = 0
        if area == ANYWHERE:
            for row in range(1, 5):
                empty |= self.open_souks(row)
            return empty
        for souk in range(SOUKS_BEFORE[area], SOUKS_BEFORE[area + 1]):
            if not self.cubes[souk]:
                empty |= 1 << souk
            elif self.owners[souk] == self.player and self.vacancies(souk):
                unfinished |= 1 << souk
        return unfinished or empty

    def walk_price(self, space: int, face: int) -> int:
        slack = 3 if self.built[self.player] & HAMMAM else 0
        return max(0, abs(DISTANCES[29 * self.supervisor + space] - face) - slack)

    def builds(self) -> int:
        """One bit for each number that may follow `BUILD`."""
        seat = self.player
        found = 0
        for building in range(6):
            if not self.built[seat] >> building & 1:
                ways = 15 if GOLD_COSTS[building] else 3
                if self.camels[seat] < CAMEL_COSTS[building]:
                    ways &= 0b1010
                if self.gold[seat] < GOLD_COSTS[building]:
                    ways &= 0b1100
                found |= ways << 4 * building
        if not self.holds(seat, NOCAMELS):
            found &= 0x555555
        if not self.holds(seat, NOGOLD):
            found &= 0x333333
        return found

    def apply(self, action: int) -> None:
        """Any action but a roll."""
        what = action & VERB - 1
        verb, seat = action - what, self.player
        if verb == END:
            self.end_turn()
        elif verb == BUILD:
            self.build(what >> 2, what & 3)
        elif verb == PUT:
            self.place(what >> 3, 1 << (what & 7))
        elif verb == FILL:
            self.place(what, (1 << SOUK_SIZES[what]) - 1 - self.cubes[what])
        elif verb == TAKE:
            self.take(what)
        elif verb == TO:
            self.move_supervisor(what)
        elif verb in (WALK, WORK):
            self.face = self.faces[what]
            self.lift_group(what)
            self.step = AT_WALK if verb == WALK else AT_WORK
        elif verb == DRAW:
            self.lift_group(what)
            self.draw_card(seat)
        elif verb == DEAL:
            self.deal(self.drawer, what)
            self.carry_on()
        elif verb in (KEEP, SEND):
            self.settle_visit(verb == KEEP)
        elif verb == PLAY:
            self.play(what)
        elif verb == BOOST:
            self.spend(what)
            self.step = AT_BOOSTED
        elif verb in (PAY_CAMELS, PAY_GOLD):
            self.pay(what if verb == PAY_CAMELS else 0, what if verb == PAY_GOLD else 0)
        elif verb == YELLOW:
            self.gold[seat] -= what
            self.yellow, self.step = what, AT_ROLL
        elif verb == FIRST:
            if what != self.visit:
                self.visit, self.next_visit = what, self.visit
            self.carry_on()
        elif verb == STOP:
            self.carry_on()

    def roll(self, white: int, yellow: int) -> None:
        """Each colour has four bits for the count of each face."""
        row = 0
        for face in range(6):
            if (white | yellow) >> 4 * face & 15:
                place = GOLD_ROW if row and not (white | yellow) >> 4 * face + 4 else row
                self.faces[place] = face + 1
                self.whites[place], self.yellows[place] = white >> 4 * face & 15, yellow >> 4 * face & 15
                row += 1
        self.begin_turn()

    def deal(self, seat: int, card: int) -> None:
        if card != UNSEEN:
            self.deck -= 1 << 3 * card
        self.deck_size -= 1
        self.hands[seat] += 1 << 3 * card
        self.cards[seat] += 1

    def take(self, row: int) -> None:
        seat, built = self.player, self.built[self.player]
        haul = self.count(row) + (self.step == AT_BOOSTED)
        self.lift_group(row)
        if row == CAMEL_ROW:
            self.camels[seat] += haul + (1 if built & PADDOCK else 0)
            self.carry_on()
        elif row == GOLD_ROW:
            self.gold[seat] += haul + (2 if built & SHOP else 0)
            self.carry_on()
        else:
            self.left, self.area, self.step = haul + (1 if built & HOIST else 0), row, AT_PLACE

    def lift_group(self, row: int) -> None:
        self.whites[row] = self.yellows[row] = 0
        if self.yellow and self.players > 2:
            for other in range(6):
                self.yellows[other] = 0
            self.yellow = 0
        self.resume = AT_CLOSE

    def place(self, souk: int, shops: int) -> None:
        self.cubes[souk] |= shops
        self.owners[souk] = self.player
        self.left -= BIT_COUNTS[shops]
        if not (self.left and self.open_souks(self.area)):
            self.carry_on()

    def move_supervisor(self, space: int) -> None:
        self.gold[self.player] -= self.walk_price(space, self.face)
        self.supervisor = space
        one, other = TOUCHES[2 * space], TOUCHES[2 * space + 1]
        if self.has_cube(one) and self.has_cube(other):
            self.visit, self.next_visit, self.step = one, other, AT_ORDER
        else:
            self.visit = one if self.has_cube(one) else other if self.has_cube(other) else NOBODY
            self.carry_on()

    def settle_visit(self, keep: bool) -> None:
        shop, owner = self.visit, self.owners[self.visit >> 3]
        self.visit, self.next_visit = self.next_visit, NOBODY
        if keep:
            self.camels[owner] -= 1
        else:
            self.cubes[shop >> 3] -= 1 << (shop & 7)
        self.load_caravan(owner, True)

    def load_caravan(self, owner: int, earns_card: bool) -> None:
        row = self.loaded // self.players + 1
        self.points[owner] += 3 - row
        self.cargo[owner] += 1
        self.top_row[owner] = row
        self.loaded += 1
        if self.loaded == 3 * self.players:
            for seat in range(self.players):
                self.points[seat] += self.cargo[seat] * self.top_row[seat]
                self.cargo[seat] = self.top_row[seat] = 0
            self.loaded = 0
        if earns_card and self.built[owner] & CARAVANSERAI:
            self.draw_card(owner)
        else:
            self.carry_on()

    def draw_card(self, seat: int) -> None:
        if not self.deck_size:
            self.deck += self.discard
            self.deck_size, self.discard, self.discard_size = self.discard_size, 0, 0
        if self.deck_size:
            self.step, self.drawer = AT_CARD, seat
        else:
            self.carry_on()

    def spend(self, card: int) -> None:
        self.hands[self.player] -= 1 << 3 * card
        self.cards[self.player] -= 1
        self.discard += 1 << 3 * card
        self.discard_size += 1

    def play(self, card: int) -> None:
        self.spend(card)
        self.resume = self.step
        if card == CAMELS:
            self.camels[self.player] += 3
            self.carry_on()
        elif card == GOLD:
            self.gold[self.player] += 3
            self.carry_on()
        elif card == CARAVAN:
            may_draw = self.deck_size != 0 or self.rules_version == 1
            self.load_caravan(self.player, self.caravanserai_always != 0 and may_draw)
        elif card == STALL:
            self.left, self.area, self.step = 1, ANYWHERE, AT_PLACE
        else:
            self.paying, self.step = card, AT_PAY

    def pay(self, camels: int, gold: int) -> None:
        seat = self.player
        self.camels[seat] -= camels
        self.gold[seat] -= gold
        if self.paying == SWAP:
            self.camels[seat] += gold
            self.gold[seat] += camels
        else:
            self.points[seat] += 2 * camels if self.paying == SELLCAMELS else gold
        self.carry_on()

    def build(self, building: int, waived: int) -> None:
        seat = self.player
        if waived & 1:
            self.spend(NOCAMELS)
        else:
            self.camels[seat] -= CAMEL_COSTS[building]
        if waived & 2:
            self.spend(NOGOLD)
        else:
            self.gold[seat] -= GOLD_COSTS[building]
        self.points[seat] += BUILDING_POINTS[BIT_COUNTS[self.built[seat]]]
        self.built[seat] |= 1 << building
        self.end_turn()

    def carry_on(self) -> None:
        if self.visit != NOBODY:
            if self.camels[self.owners[self.visit >> 3]]:
                self.step = AT_RANSOM
            else:
                self.settle_visit(False)
        elif self.resume != AT_CLOSE or self.cards[self.player] or (self.players > 2 and self.builds()):
            self.step = self.resume
        else:
            self.end_turn()

    def begin_turn(self) -> None:
        self.player = self.order[self.turn]
        for row in range(6):
            if self.count(row):
                self.step = AT_CHOOSE
                return
        self.resume = AT_CLOSE
        self.draw_card(self.player)

    def end_turn(self) -> None:
        if self.turn + 1 < self.turns:
            self.turn += 1
            self.begin_turn()
            return
        for row in range(6):
            self.whites[row] = self.yellows[row] = 0
        if (self.round + 1) % self.rounds_per_week == 0:
            self.score_week()
        if self.round + 1 == 3 * self.rounds_per_week:
            self.step = OVER
        else:
            self.round, self.turn, self.step = self.round + 1, 0, AT_DAWN
            self.set_order()

    def souk_points(self, souk: int) -> int:
        return SOUK_POINTS[souk] + (2 if self.built[self.owners[souk]] & BAZAAR else 0)

    def score_week(self) -> None:
        for souk in range(14):
            if not self.vacancies(souk):
                self.points[self.owners[souk]] += self.souk_points(souk)
            self.cubes[souk] = 0
        for seat in range(self.players):
            self.points[seat] += self.cargo[seat] * self.top_row[seat]
        self.supervisor = 0

    def set_order(self) -> None:
        by_score = self.rounds_per_week == 7 and self.round == 20
        seat = self.round % self.players
        if by_score and self.players == 2:
            seat = 1 if self.points[1] < self.points[0] else 0
        for turn in range(self.turns):
            self.order[turn] = seat
            seat = seat + 1 if seat + 1 < self.players else 0
        if by_score and self.players == 4:
            for turn in range(4):
                seat, place = LAST_DAY_TIE_ORDER[turn], turn
                while place and self.points[self.order[place - 1]] > self.points[seat]:
                    self.order[place] = self.order[place - 1]
                    place -= 1
                self.order[place] = seat
        self.player = self.order[0]
