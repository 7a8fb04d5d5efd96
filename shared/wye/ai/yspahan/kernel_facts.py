# cython: annotation_typing=False, infer_types=True, boundscheck=False, wraparound=False, cdivision=True
"""Reads the facts of `wye.ai.yspahan.facts` off a position."""

from wye.ai.yspahan import codes
from wye.ai.yspahan.codes import AT_ROLL, CARAVANSERAI, UNSEEN
from wye.ai.yspahan.facts import FACTS
from wye.ai.yspahan.kernel_rules import Position

BIT_COUNTS = codes.BIT_COUNTS
SOUK_ROWS = codes.SOUK_ROWS
SOUK_SIZES = codes.SOUK_SIZES
ON_THE_ROAD = codes.shops_within("c0", range(11))
A_ROLL_AWAY = [shops for space in codes.SPACES for shops in codes.shops_within(space, range(1, 7))]


class Observer:
    def __init__(self) -> None:
        self.facts = [0 for _ in FACTS]
        self.noted = 0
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
        mine = theirs = near = their_near = exposed = at_risk = their_risk = wanted = their_cargo = 0
        for souk in range(14):
            cubes = position.cubes[souk]
            if not cubes:
                self.note(0)
                continue
            owner, vacancies = position.owners[souk], SOUK_SIZES[souk] - BIT_COUNTS[cubes]
            worth = 0 if vacancies else position.souk_points(souk)
            in_reach = BIT_COUNTS[cubes & A_ROLL_AWAY[14 * position.supervisor + souk]]
            risk = worth if in_reach and not position.camels[owner] else 0
            if owner == seat:
                self.note(3 + vacancies)
                mine += worth
                near += in_reach
                at_risk += risk
                exposed += BIT_COUNTS[cubes & ON_THE_ROAD[souk]]
                wanted += vacancies << 5 * SOUK_ROWS[souk]
            else:
                self.note(1 if vacancies else 2)
                theirs += worth
                their_near += in_reach
                their_risk += risk
        for row in range(1, 5):
            self.note(wanted >> 5 * row & 31)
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
