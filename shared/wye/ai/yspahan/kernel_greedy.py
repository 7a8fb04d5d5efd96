# cython: annotation_typing=False, infer_types=True, boundscheck=False, wraparound=False, cdivision=True
"""The evaluation of the `greedy` baseline: rules of thumb, with nothing fitted and no look at the dice."""

from wye.ai.yspahan import codes
from wye.ai.yspahan.codes import (
    AT_ROLL,
    OVER,
)  # fmt: skip
from wye.ai.yspahan.kernel_rules import Position
from wye.ai.yspahan.kernel_value import Judge

SOUK_SIZES = codes.SOUK_SIZES

# In points. Goods and cards lose their worth over the last turns.
CAMEL, COIN, CARD, YELLOW_DIE = 1.2, 0.8, 2.5, 0.4
USEFUL_GOODS, SPARE_GOODS = 6, 0.3
"""Camels or gold beyond so many keep only this part of their worth."""
INCOME = [0.25, 0.25, 0.15, 0.35, 0.6, 0.7]
"""What each building brings in a turn."""
PROMISE = [0.0, 2.0, 4.0, 4.0, 4.0, 6.0, 3.0]
"""For each number of buildings, the part of later buildings' points that it has earned."""
UNFINISHED = 0.7
"""The chance that a souk is finished, if there is time."""


class RulesOfThumb(Judge):
    def lead(self, position: Position, seat: int) -> float:
        lead = Judge.lead(self, position, seat)
        if position.step == OVER:
            return lead
        for other in range(position.players):
            lead += prospects(position, other) * (1.0 if other == seat else -1.0 / (position.players - 1))
        return lead + (YELLOW_DIE * position.yellow if position.step == AT_ROLL else 0.0)


def prospects(position: Position, seat: int) -> float:
    weeks = 3 - position.round // position.rounds_per_week
    turns = 3 * position.rounds_per_week - position.round - 1
    for turn in range(position.turn, position.turns):
        turns += position.order[turn] == seat
    turns_this_week = turns - (weeks - 1) * position.rounds_per_week

    points = position.cargo[seat] * position.top_row[seat] * (1.0 + 0.5 * (weeks - 1))
    for souk in range(14):
        if position.cubes[souk] and position.owners[souk] == seat:
            vacancies = position.vacancies(souk)
            chance = UNFINISHED * min(1.0, turns_this_week / (vacancies + 1.0)) if vacancies else 1.0
            points += position.souk_points(souk) * chance * (SOUK_SIZES[souk] - vacancies) / SOUK_SIZES[souk]
    buildings = 0
    for building in range(6):
        if position.built[seat] >> building & 1:
            buildings += 1
            points += INCOME[building] * turns
    goods = CAMEL * useful(position.camels[seat]) + COIN * useful(position.gold[seat])
    if buildings == 6:
        goods *= SPARE_GOODS
    return points + (goods + CARD * position.cards[seat] + PROMISE[buildings]) * min(1.0, turns / 4.0)


def useful(goods: int) -> float:
    return min(goods, USEFUL_GOODS) + SPARE_GOODS * max(0, goods - USEFUL_GOODS)
