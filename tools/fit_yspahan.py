"""Fits Yspahan's networks to self-play: python -m tools.fit_yspahan 4 --games 100000

The network learns, by TD(lambda), how much a seat's lead will still change. Games are played by the
kernel's quick planner on the newest weights. It needs NumPy and the compiled kernels.
"""

import os
import random
import time
from itertools import pairwise
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the matrices are too small to share out

import click
import msgspec
import numpy as np

from tools.fitting import Adam
from wye import games
from wye.ai.yspahan import codes, weights
from wye.ai.yspahan.facts import CEILING, FACTS, FIRST_SCALE, NARROW, SECOND_SCALE, WIDTH
from wye.ai.yspahan.kernel_menu import Menu
from wye.ai.yspahan.kernel_rules import Position
from wye.ai.yspahan.kernel_turn import Planner
from wye.ai.yspahan.kernel_value import Fitted
from wye.ai.yspahan.reading import read

TABLES = {
    **{str(players): [{"players": players}] for players in (2, 3, 4)},
    "long": [{"players": players, "preset": "long"} for players in (3, 4)],
}
BATCH, ROWS_A_ROUND = 512, 120_000
LEARNT_SHARE = 0.5
"""Moments of one game are much alike, so time is better spent on more games than on all of each."""
POINTS = 8.0
"""The network's output is in units of so many points."""
ODD_PICK, ODD_YELLOW, WINDFALL = 0.02, 0.25, 0.02
"""How often self-play strays, so that the network also knows what it would not choose."""

# An amount is shown as "at least 1", "at least 2", ..., so that neighbouring values share what is learnt.
FIRST_ROWS = np.cumsum([0, *(fact.size for fact in FACTS)])
OF_FACT = np.repeat(np.arange(len(FACTS)), [fact.size for fact in FACTS])
VALUE = np.concatenate([np.arange(fact.size) for fact in FACTS]).astype(np.uint8)
SPAN = np.array([100 if FACTS[fact].is_amount else 0 for fact in OF_FACT], np.uint8)
SHOWN = ((OF_FACT[:, None] == OF_FACT) & (VALUE[:, None] - VALUE <= SPAN)).astype(np.float64)
"""For each value of each fact, the inputs that it turns on."""


def inputs(facts):
    return (facts.T[OF_FACT] - VALUE[:, None] <= SPAN[:, None]).astype(np.float32).T


def unpacked(layer):
    return np.frombuffer(layer, "<i2").reshape(-1, WIDTH)


def packed(layer):
    return np.rint(layer).astype("<i2").tobytes()


class Model:
    """The kernel's network in floating point. Inputs are centred on `mean`."""

    def __init__(self, rng, start):
        if start is None:
            first = rng.normal(0, 0.04, (len(VALUE), WIDTH))
            layers = [first, np.full(WIDTH, 0.1), rng.normal(0, 0.15, (WIDTH, NARROW)), np.full(NARROW, 0.1)]
            layers.append(rng.normal(0, 0.05, NARROW))
        else:
            first = np.linalg.solve(SHOWN, unpacked(start.first) / FIRST_SCALE)
            layers = [first, np.zeros(WIDTH), unpacked(start.second).T / SECOND_SCALE]
            layers += [np.array(start.biases) / FIRST_SCALE / SECOND_SCALE, np.array(start.last) / POINTS]
        self.learners = [Adam(np.ascontiguousarray(layer), 1.0, 1e-3) for layer in layers]
        self.layers = [learner.values for learner in self.learners]
        self.mean = np.zeros(len(VALUE), np.float32)

    def centre(self, mean):
        self.layers[1] += (mean - self.mean) @ self.layers[0]
        self.mean = mean

    def step(self, shown, targets, rate):
        """One step downhill. Returns the mean squared error before it, in points."""
        first, bias, second, biases, last = self.layers
        lower = np.clip(shown @ first + (bias - self.mean @ first), 0, CEILING / FIRST_SCALE)
        upper = np.maximum(lower @ second + biases, 0)
        error = upper @ last - targets / POINTS
        at_upper = np.outer(error, last) * (upper > 0)
        at_lower = at_upper @ second.T * (lower > 0)
        at_bias = at_lower.sum(0)
        slopes = [shown.T @ at_lower - np.outer(self.mean, at_bias), at_bias]
        slopes += [lower.T @ at_upper, at_upper.sum(0), upper.T @ error]
        for learner, slope in zip(self.learners, slopes, strict=True):
            learner.learn(slope, rate)
        return float(error @ error) / len(error) * POINTS**2

    def export(self, played, spreads):
        first, bias, second, biases, last = self.layers
        rows = SHOWN @ first
        bias = bias - self.mean @ first
        for start, stop in pairwise(FIRST_ROWS):
            bias = bias + rows[start]
            rows[start:stop] -= rows[start].copy()
        rows[: FIRST_ROWS[1]] += bias

        return weights.Weights(
            played,
            spreads,
            packed(rows * FIRST_SCALE),
            packed(second.T * SECOND_SCALE),
            [round(float(bias) * FIRST_SCALE * SECOND_SCALE) for bias in biases],
            [round(float(weight) * POINTS, 5) for weight in last],
        )


class SelfPlay:
    """Games on one network. A moment is a position that the planner may have to judge."""

    def __init__(self, network, rng, trust=0.0, strays=True):
        self.judge, self.rng, self.trust, self.strays = Fitted(network), rng, trust, strays
        self.planner, self.menu = Planner(self.judge), Menu()
        self.facts, self.leads, self.standings, self.targets = [], [], [], []
        self.days, self.scores = [], []

    def play(self, start):
        position, planner, rng = Position(), self.planner, self.rng
        position.copy_from(start)
        planner.seed(rng.getrandbits(64))
        clock = -1
        while (step := position.step) != codes.OVER:
            if position.clock() != clock:
                clock = position.clock()
                self.note(position)
                if self.strays and self.stray(position, rng):
                    continue
            elif step == codes.AT_ROLL:
                self.note(position)
            elif step == codes.AT_CARD and position.drawer == position.player:
                planner.plan(position, position.player, 0)
                self.note(planner.outcome)
            planner.advance(position)
        self.settle([self.judge.lead(position, seat) for seat in range(position.players)], position.players)
        self.scores.append(position.points[: position.players])

    def stray(self, position, rng):
        """Now and then do what the planner would not. What came before is not judged by what follows."""
        luck, players = rng.random(), position.players
        if luck < WINDFALL:
            self.cut(players)
            goods, seat = rng.choice(("built", "gold", "camels")), rng.randrange(players)
            held = getattr(position, goods)
            held[seat] = held[seat] | 1 << rng.randrange(6) if goods == "built" else rng.randrange(12)
            setattr(position, goods, held)
            self.note(position)
        elif position.step != codes.AT_CARD and luck > 1 - (
            ODD_YELLOW if position.step == codes.AT_DAWN else ODD_PICK
        ):
            self.cut(players)
            self.menu.fill(position)
            action = self.menu.actions[rng.randrange(self.menu.size)]
            position.apply(action)
            while position.step in (codes.AT_BOOSTED, codes.AT_PLACE, codes.AT_WALK, codes.AT_PAY):
                self.menu.fill(position)
                position.apply(self.menu.actions[rng.randrange(self.menu.size)])
            return True
        return False

    def note(self, position):
        judge = self.judge
        if position.step != codes.OVER:
            self.days.append(7 * position.round // position.rounds_per_week)
            for seat in range(position.players):
                self.leads.append(judge.lead(position, seat))
                self.standings.append(judge.standing)
                self.facts.append(judge.observed())

    def cut(self, players):
        self.settle(self.leads[-players:], players)

    def settle(self, returns, players):
        """Give a target to each moment that has none, working back from `returns`."""
        leads = self.leads[len(self.targets) :]
        targets = leads.copy()
        for seat, later in enumerate(returns):
            for row in range(len(leads) - players + seat, -1, -players):
                targets[row] = later
                later = self.trust * later + (1 - self.trust) * leads[row]
        self.targets += targets


def fit_spreads(network, starts, rng, count):
    """For each day, the spread under which the leads best foretell the winners of fresh games."""
    spreads = np.geomspace(0.5, 60, 200)
    losses = np.zeros((21, len(spreads)))
    for _ in range(count):
        play = SelfPlay(network, rng, strays=False)
        play.play(rng.choice(starts))
        scores = np.array(play.scores[0])
        leads = np.array(play.leads).reshape(-1, len(scores))
        moments = rng.sample(range(len(leads)), 21)
        odds = (leads[moments] - leads[moments].max(1, keepdims=True))[:, :, None] / spreads
        loss = np.log(np.exp(odds).sum(1)) - odds[:, scores == scores.max()].mean(1)
        np.add.at(losses, np.array(play.days)[moments], loss)
    # Early leads say little, so each day's spread is read off one curve through all days.
    days_left = 20.5 - np.arange(21)
    curves = [
        np.sqrt(base**2 + slope * days_left)
        for base in np.arange(0, 6, 0.25)
        for slope in np.geomspace(0.3, 100, 120)
    ]
    best = min(curves, key=lambda curve: losses[range(21), np.searchsorted(spreads, curve)].sum())
    return [round(float(spread), 2) for spread in best]


@click.command(help=__doc__)
@click.argument("table", type=click.Choice(list(TABLES)))
@click.option("--games", "total", default=50_000, show_default=True, help="Games of self-play.")
@click.option("--start", type=click.Choice(list(TABLES)), help="Go on from this table's weights.")
@click.option("--rates", nargs=2, default=(2e-3, 2e-4), show_default=True, help="First and last step size.")
@click.option("--trust", default=0.88, show_default=True, help="The lambda. Lower it to refine a network.")
@click.option("--seed", default=0, show_default=True)
@click.option(
    "--weights",
    "output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="[default: the table's own file]",
)
def main(table, total, start, rates, trust, seed, output):
    rng, shuffler = random.Random(seed), np.random.default_rng(seed)
    starts = [read(games.get("yspahan").new(options), None) for options in TABLES[table]]
    earlier = weights.read_weights(start) if start else None
    model, played, reported = Model(shuffler, earlier), 0, 0
    while played < total:
        play = SelfPlay(model.export(played, []).network(), rng, trust)
        while len(play.facts) < ROWS_A_ROUND:
            play.play(rng.choice(starts))
        facts = np.frombuffer(b"".join(play.facts), np.uint8).reshape(-1, len(FACTS))
        targets = np.array(play.targets, np.float32) - np.array(play.standings, np.float32)
        batches = shuffler.choice(len(facts), (int(LEARNT_SHARE * len(facts)) // BATCH, BATCH), replace=False)
        model.centre(inputs(facts[batches[:4].ravel()]).mean(0))
        rate = rates[0] + (rates[1] - rates[0]) * played / total
        errors = [model.step(inputs(facts[batch]), targets[batch], rate) for batch in batches]
        played += len(play.scores)
        if played - reported >= total / 10:
            reported = played
            click.echo(
                f"{played:7} games {time.process_time():4.0f} s  error {np.mean(errors) ** 0.5:5.2f}"
                f"  winner's points {np.mean([max(scores) for scores in play.scores]):5.1f}"
            )
    played += earlier.games if start == table else 0
    network = model.export(played, []).network()
    fitted = model.export(played, fit_spreads(network, starts, rng, min(1500, total // 8 + 1)))
    (output or weights.path(table)).write_bytes(msgspec.msgpack.encode(fitted))


if __name__ == "__main__":
    main()
