# cython: annotation_typing=False, infer_types=True, boundscheck=False, wraparound=False, cdivision=True
"""Reads the facts of `wye.ai.yspahan.facts` off a position."""

from wye.ai.yspahan import codes
from wye.ai.yspahan.codes import AT_ROLL, CARAVANSERAI, HAMMAM, HOIST, UNSEEN
from wye.ai.yspahan.facts import FACTS
from wye.ai.yspahan.kernel_rules import Position
from wye.games.yspahan import board

BIT_COUNTS = codes.BIT_COUNTS
CAMEL_COSTS = codes.CAMEL_COSTS
GOLD_COSTS = codes.GOLD_COSTS
SOUKS_BEFORE = codes.SOUKS_BEFORE
SOUK_POINTS = codes.SOUK_POINTS
SOUK_ROWS = codes.SOUK_ROWS
SOUK_SIZES = codes.SOUK_SIZES
ON_THE_ROAD = codes.shops_within("c0", range(11))
A_ROLL_AWAY = [shops for space in codes.SPACES for shops in codes.shops_within(space, range(1, 7))]
CORNER_SHOPS = [codes.SHOPS[shop] for space in codes.CORNERS for shop in board.ROAD[space]]
WALKS = codes.walks()


class Observer:
    def __init__(self) -> None:
        self.facts = [0 for _ in FACTS]
        self.noted = 0
        # For each seat, a bit for each length of walk that ends at one of its cubes, or of its full souks.
        self.walks, self.raids = [0] * 4, [0] * 4
        self.wanted = [0] * 4  # five bits a row: the shops left in the seat's unfinished souks
        self.standing = 0.0  # what scoring the week now would add to the seat's lead

    def note(self, value: int) -> None:
        self.facts[self.noted] = value
        self.noted += 1

    def observe(self, position: Position, seat: int) -> None:
        """Set `standing`, and `facts` in the order of `FACTS`. Other seats' cards are only counted."""
        self.noted = 0
        self.note_time(position, seat)
        self.note_goods(position, seat)
        self.note_rivals(position, seat)
        self.note_board(position, seat)
        self.note_means(position, seat)
        rival = next_rival(position, seat)
        self.note_rival(position, rival)
        self.note_chances(position, seat)
        self.note_chances(position, rival)
        self.note_corners(position, seat)

    def note_time(self, position: Position, seat: int) -> None:
        week = position.round // position.rounds_per_week
        later_rounds = (week + 1) * position.rounds_per_week - position.round - 1
        turns_today = place = 0
        for turn in range(position.turns - 1, -1, -1):
            if position.order[turn] == seat:
                place = turn
                turns_today += turn >= position.turn
        self.note(week)
        self.note(later_rounds + turns_today)
        self.note(later_rounds + turns_today if week == 2 else 15)
        self.note(turns_today)
        self.note(4 * place + position.turn)
        self.note(position.yellow + 1 if position.step == AT_ROLL and position.player == seat else 0)
        self.note(position.players == 3)

    def note_goods(self, position: Position, seat: int) -> None:
        built, hand = position.built[seat], position.hands[seat]
        self.note(position.gold[seat])
        self.note(position.camels[seat])
        self.note(min(position.gold[seat], position.camels[seat]))
        self.note(BIT_COUNTS[built])
        for building in range(6):
            self.note(built >> building & 1)
        for card in range(9):
            self.note(hand >> 3 * card & 7)
        self.note(hand >> 3 * UNSEEN)

    def note_rivals(self, position: Position, seat: int) -> None:
        gold = camels = cards = buildings = caravanserais = riders = 0
        for other in range(position.players):
            if other != seat:
                gold += min(position.gold[other], 8)
                camels += min(position.camels[other], 6)
                cards += position.cards[other]
                buildings += BIT_COUNTS[position.built[other]]
                caravanserais += position.built[other] & CARAVANSERAI != 0
                riders += position.camels[other] > 0
        self.note(gold >> 1)
        self.note(camels)
        self.note(cards)
        self.note(buildings)
        self.note(caravanserais)
        self.note(riders)

    def note_board(self, position: Position, seat: int) -> None:
        mine = theirs = near = their_near = exposed = at_risk = their_risk = their_cargo = 0
        for other in range(4):
            self.walks[other] = self.raids[other] = self.wanted[other] = 0
        for souk in range(14):
            cubes = position.cubes[souk]
            if not cubes:
                self.note(0)
                continue
            owner, vacancies = position.owners[souk], SOUK_SIZES[souk] - BIT_COUNTS[cubes]
            worth = 0 if vacancies else position.souk_points(souk)
            in_reach = BIT_COUNTS[cubes & A_ROLL_AWAY[14 * position.supervisor + souk]]
            risk = worth if in_reach and not position.camels[owner] else 0
            walks = WALKS[(14 * position.supervisor + souk) * 64 + cubes]
            self.walks[owner] |= walks
            self.raids[owner] |= 0 if vacancies else walks
            self.wanted[owner] += vacancies << 5 * SOUK_ROWS[souk]
            if owner == seat:
                self.note(3 + vacancies)
                mine += worth
                near += in_reach
                at_risk += risk
                exposed += BIT_COUNTS[cubes & ON_THE_ROAD[souk]]
            else:
                self.note(1 if vacancies else 2)
                theirs += worth
                their_near += in_reach
                their_risk += risk
        for row in range(1, 5):
            self.note(self.wanted[seat] >> 5 * row & 31)
        for other in range(position.players):
            if other != seat:
                their_cargo += position.cargo[other] * position.top_row[other]
        self.note(mine >> 2)
        self.note(near)
        self.note(exposed)
        self.note(at_risk >> 1)
        self.note(their_near)
        self.note(their_risk >> 2)
        self.note(position.supervisor)
        self.note(position.loaded)
        self.note(position.cargo[seat])
        self.note(position.top_row[seat])
        self.note(their_cargo >> 1)
        mine += position.cargo[seat] * position.top_row[seat]
        self.standing = mine - (theirs + their_cargo) / (position.players - 1.0)

    def note_means(self, position: Position, seat: int) -> None:
        affordable = 0
        for building in range(6):
            affordable += (
                (position.camels[seat] >= CAMEL_COSTS[building])
                & (position.gold[seat] >= GOLD_COSTS[building])
                & ~(position.built[seat] >> building)
            )
        self.note(7 * position.round // position.rounds_per_week)
        self.note(position.cards[seat])
        self.note(position.deck_size + position.discard_size >> 2)
        self.note(affordable)

    def note_rival(self, position: Position, rival: int) -> None:
        self.note(position.gold[rival])
        self.note(position.camels[rival])
        self.note(position.cargo[rival])
        for building in range(6):
            self.note(position.built[rival] >> building & 1)
        for row in range(1, 5):
            self.note(self.wanted[rival] >> 5 * row & 31)

    def note_chances(self, position: Position, seat: int) -> None:
        """Note what a seat could do with the dice that are left, if it has another turn today."""
        picks = faces = best = raids = 0
        for turn in range(position.turn, position.turns):
            picks |= position.order[turn] == seat
        for row in range(6):
            dice = picks * (position.whites[row] + (position.order[0] == seat) * position.yellows[row])
            self.note(dice)
            if dice:
                faces |= 1 << position.faces[row]
                best = max(best, finish(position, seat, row, dice + (position.built[seat] & HOIST != 0)))
        self.note(best >> 1)
        slack = 3 if position.built[seat] & HAMMAM else 0
        walks, price = widen(self.walks[seat], slack), 0
        own = BIT_COUNTS[walks >> 1 & 63]
        if not (walks and faces):
            price = 6
        while price < 6 and not walks & faces:
            walks, price = widen(walks, 1), price + 1
        self.note(price)
        self.note(own)
        for other in range(position.players):
            raids |= self.raids[other] if other != seat else 0
        self.note(BIT_COUNTS[widen(raids, slack) >> 1 & 63])

    def note_corners(self, position: Position, seat: int) -> None:
        for corner in range(2):
            cubes = 0
            for side in range(2):
                shop = CORNER_SHOPS[2 * corner + side]
                if position.cubes[shop >> 3] >> (shop & 7) & 1:
                    cubes += 1 if position.owners[shop >> 3] == seat else 3
            self.note(cubes)


def next_rival(position: Position, seat: int) -> int:
    for turn in range(position.turn, position.turns):
        if position.order[turn] != seat:
            return position.order[turn]
    return seat + 1 if seat + 1 < position.players else 0


def widen(walks: int, steps: int) -> int:
    """Return the lengths of walk that lie within so many steps of one of these."""
    for _step in range(steps):
        walks |= walks << 1 | walks >> 1
    return walks


def finish(position: Position, seat: int, row: int, cubes: int) -> int:
    """Return the points of the best souk that so many cubes would fill. A row of goods has no souks."""
    best = 0
    for souk in range(SOUKS_BEFORE[row], SOUKS_BEFORE[min(row + 1, 5)]):
        vacancies = SOUK_SIZES[souk] - BIT_COUNTS[position.cubes[souk]]
        points = SOUK_POINTS[souk] if vacancies <= cubes else 0
        if not position.cubes[souk]:
            best = max(best, points)
        elif vacancies and position.owners[souk] == seat:
            return points
    return best
