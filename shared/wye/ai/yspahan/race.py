"""Picks the best plans for the turn, then races them over sampled dice and hands."""

import math
import random
import time
from collections.abc import Sequence
from typing import NamedTuple

from wye.ai.advice import Advice, best_of
from wye.ai.yspahan import codes, weights
from wye.ai.yspahan.kernel_greedy import RulesOfThumb
from wye.ai.yspahan.kernel_rules import Position
from wye.ai.yspahan.kernel_turn import Planner
from wye.ai.yspahan.kernel_value import Fitted
from wye.ai.yspahan.plans import MAX_LINES, Plan, best_plans
from wye.ai.yspahan.reading import read
from wye.games import State


class Effort(NamedTuple):
    foresight: float
    """The weight of all that is still to come. With little, a player grabs points and saves nothing."""
    planning_nodes: int
    playout_nodes: int = 0
    plans: int = 1
    rounds: int = 0
    """How many rolls of the dice a playout covers after this one."""
    sight: float = 1.0
    """The share of the ways to take dice or end a turn that it notices."""


EFFORTS = {
    1: Effort(0.04, 100, sight=0.47),
    2: Effort(0.05, 100, sight=0.62),
    3: Effort(0.07, 200, sight=0.77),
    4: Effort(0.1, 400, sight=0.92),
    5: Effort(0.24, 800),
    6: Effort(0.47, 1_600),
    7: Effort(1.0, 5_000),
    8: Effort(1.0, 50_000, 300_000, 18, 1),
}
WINDOW = 8.0
"""A plan that the judge puts more points than this behind the best is not raced."""
PRIOR_PLAYOUTS = 2
"""The judge's own opinion of a plan counts for as much as so many playouts."""
DOUBT = 1.7
"""A plan leaves the race when it trails by so many standard errors."""
TRIFLE = 0.1
"""In points."""
FIRST_CULL = 6
NODES_A_SECOND = 1_000_000
"""A race with little time narrows as if it had this speed, and not by the clock, so that seeds repeat."""
PLANNING_SHARE = 0.25
"""How much of a short time goes into listing plans. A hand full of cards would leave none to race them."""
POINT = 0.002
"""What a point of lead adds to a chance of winning, so that a decided game is still played well."""
VALUE_PLAYOUTS = 8
GREEDY_NODES, SCORER_NODES = 200_000, 5_000


def search(state: State, level: int, seconds: float | None, seed: int) -> Advice:
    deadline = math.inf if seconds is None else time.thread_time() + seconds
    effort = EFFORTS[level]
    race = Race(state, effort.rounds, seed)
    race.judge.foresight = effort.foresight
    afforded = math.inf if seconds is None else seconds * NODES_A_SECOND
    window, nodes = 0.0, effort.planning_nodes
    if effort.plans > 1:
        window, nodes = WINDOW, int(min(nodes, PLANNING_SHARE * afforded))
    if effort.sight < 1 and race.root.step in (codes.AT_CHOOSE, codes.AT_CLOSE):
        plans = [race.plan_at_a_glance(state.legal_actions(), effort, deadline)]
    else:
        plans = best_plans(race.planner, race.root, effort.plans, window, nodes, deadline)
    race.judge.foresight = 1.0
    best = race.run(plans, effort.playout_nodes, min(effort.playout_nodes, afforded), deadline)
    while not best.results or (len(best.results) < VALUE_PLAYOUTS and time.thread_time() < deadline):
        race.play_out(best)
    return Advice(codes.NAMES[best.actions[0]], best.chances / len(best.results), race.planner.nodes)


def weigh(state: State, actions: Sequence[str], level: int, seconds: float | None, seed: int) -> Advice:
    """Play out the best plan that begins with each action, all over the same dice and hands."""
    deadline = math.inf if seconds is None else time.thread_time() + seconds
    effort = EFFORTS[level]
    race = Race(state, effort.rounds, seed)
    nodes = effort.planning_nodes // len(actions)
    plans = {action: race.plan_after(codes.number(action), nodes, deadline) for action in actions}
    last_node, played = race.planner.nodes + effort.playout_nodes, 0
    while not played or (
        (played < VALUE_PLAYOUTS or race.planner.nodes < last_node) and time.thread_time() < deadline
    ):
        for plan in plans.values():
            race.play_out(plan)
        played += 1
    ranked = sorted(actions, key=lambda action: -sum(plans[action].results))
    return best_of({action: plans[action].chances / played for action in ranked}, race.planner.nodes)


def greedy(state: State, level: int, seconds: float | None, seed: int) -> Advice:
    """The best whole turn by rules of thumb, whatever the level. It has no opinion on who wins."""
    planner, root = Planner(RulesOfThumb()), _seen(state)
    deadline = math.inf if seconds is None else time.thread_time() + seconds
    (plan,) = best_plans(planner, root, 1, 0.0, GREEDY_NODES, deadline)
    return Advice(codes.NAMES[plan.actions[0]], 1 / root.players, planner.nodes)


def scorer(state: State, level: int, seconds: float | None, seed: int) -> Advice:
    """Take the best score after this turn, counted as if the week then ended, and break ties at random."""
    race = Race(state, 0, seed)
    race.judge.foresight = 0.0
    plans = best_plans(race.planner, race.root, MAX_LINES, 0.0, SCORER_NODES, math.inf)
    action = race.rng.choice(sorted({plan.actions[0] for plan in plans}))
    return Advice(codes.NAMES[action], 1 / race.root.players, race.planner.nodes)


def _seen(state: State) -> Position:
    assert isinstance(state.to_act, int)
    return read(state, state.to_act)


class Race:
    def __init__(self, state: State, rounds: int, seed: int) -> None:
        network, self.spreads = weights.load(weights.table_name(state.options))
        self.judge = Fitted(network)
        self.planner = Planner(self.judge)
        self.root, self.position = _seen(state), Position()
        self.seat, self.dusk = self.root.actor(), (self.root.round + 1) * self.root.turns
        self.horizon = self.dusk + rounds * self.root.turns
        self.rng = random.Random(seed)
        self.worlds: list[int] = []

    def plan_after(self, action: int, nodes: int, deadline: float) -> Plan:
        """Return the best plan that begins with this action."""
        after = Position()
        after.copy_from(self.root)
        after.apply(action)
        if after.clock() != self.root.clock():
            return Plan([action], self.judge.lead(after, self.seat))
        if after.actor() != self.seat:
            self.planner.plan(after, self.seat, 0)
            return Plan([action], self.judge.lead(self.planner.outcome, self.seat))
        (rest,) = best_plans(self.planner, after, 1, 0.0, nodes, deadline)
        return Plan([action, *rest.actions], rest.lead)

    def plan_at_a_glance(self, actions: Sequence[str], effort: Effort, deadline: float) -> Plan:
        """Return the best plan that begins with one of the actions that it notices."""
        sensible = [
            number
            for number in map(codes.number, actions)
            if self.planner.worth_trying(self.root, number - number % codes.VERB, number % codes.VERB)
        ]
        noticed = [number for number in sensible if number == codes.END or self.rng.random() < effort.sight]
        noticed = noticed or [self.rng.choice(sensible)]
        plans = (
            self.plan_after(number, effort.planning_nodes // len(noticed), deadline) for number in noticed
        )
        return max(plans, key=lambda plan: plan.lead)

    def run(self, plans: list[Plan], nodes: int, expected: float, deadline: float) -> Plan:
        """Return the best plan. The field shrinks steadily, to two once `expected` nodes are spent.

        The race stops early once all that are left begin with the same action.
        """
        first_node, field, cull = self.planner.nodes, len(plans), FIRST_CULL
        while len({plan.actions[0] for plan in plans}) > 1 and self.planner.nodes < first_node + nodes:
            for plan in plans:
                if time.thread_time() >= deadline:
                    return self.ranked(plans)[0][1]
                self.play_out(plan)
            if len(plans[0].results) == cull:
                plans, cull = self.survivors(plans), cull + cull // 3
            spent = min(1.0, (self.planner.nodes - first_node) / max(1.0, expected))
            plans = self.best_few(plans, round(2 * (field / 2) ** (1 - spent)))
        return self.ranked(plans)[0][1]

    def best_few(self, plans: list[Plan], count: int) -> list[Plan]:
        """Keep so many plans, one of which begins otherwise than the leader, if any does."""
        if len(plans) <= count:
            return plans
        leader, *others = (plan for _, plan in self.ranked(plans))
        rival = next((plan for plan in others if plan.actions[0] != leader.actions[0]), others[0])
        return [leader, rival, *(plan for plan in others if plan is not rival)][:count]

    def ranked(self, plans: list[Plan]) -> list[tuple[float, Plan]]:
        played = min(len(plan.results) for plan in plans)
        prior = PRIOR_PLAYOUTS * self.worth_of_a_point(plans[0])
        scores = [
            (sum(plan.results[:played]) + prior * plan.lead) / (played + PRIOR_PLAYOUTS) for plan in plans
        ]
        return sorted(zip(scores, plans, strict=True), key=lambda pair: -pair[0])

    def survivors(self, plans: list[Plan]) -> list[Plan]:
        """The leader, and the plans that may yet prove better by more than a trifle."""
        (top, leader), *others = self.ranked(plans)
        played, kept, trifle = len(leader.results), [leader], TRIFLE * self.worth_of_a_point(leader)
        for score, plan in others:
            mean_gap = (sum(leader.results) - sum(plan.results)) / played
            variance = max(0.0, math.dist(leader.results, plan.results) ** 2 / played - mean_gap**2)
            if score + DOUBT * math.sqrt(variance / played) > top + trifle:
                kept.append(plan)
        return kept

    def worth_of_a_point(self, plan: Plan) -> float:
        """How much one more point would raise a plan's results."""
        chance, players = plan.chances / max(1, len(plan.results)), self.root.players
        return POINT + chance * (1 - chance) / self.spread(self.root) * players / (players - 1)

    def spread(self, position: Position) -> float:
        return self.spreads[7 * position.round // position.rounds_per_week]

    def play_out(self, plan: Plan) -> None:
        if len(plan.results) == len(self.worlds):
            self.worlds.append(self.rng.getrandbits(64))
        planner, position = self.planner, self.position
        position.copy_from(self.root)
        planner.seed(self.worlds[len(plan.results)])
        planner.deal_unseen(position)
        for action in plan.actions:
            position.apply(action)
        planner.play_until(position, self.dusk)
        leads = planner.leads(position)
        if self.horizon > self.dusk:
            # The dice on the table are known, and later ones are luck, so those count for half.
            planner.play_until(position, self.horizon)
            later = planner.leads(position)
            leads = (
                later
                if position.step == codes.OVER
                else [(a + b) / 2 for a, b in zip(leads, later, strict=True)]
            )
        top = max(leads)
        if position.step == codes.OVER:
            chance = (leads[self.seat] == top) / leads.count(top)
        else:
            spread = self.spread(position)
            odds = [math.exp((lead - top) / spread) for lead in leads]
            chance = odds[self.seat] / sum(odds)
        plan.chances += chance
        plan.results.append(chance + POINT * leads[self.seat])
