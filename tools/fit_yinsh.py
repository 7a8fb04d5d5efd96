"""Fit the YINSH evaluation from self-play. It needs NumPy and the compiled kernels.

    python tools/fit_yinsh.py games.jsonl --rounds 4 --games 2000 --nodes 1500

Each round adds games to the file, played with the latest weights, and then fits new weights to the
file's latest games. A new file starts from weights that only count rings and markers.
"""

import json
import random
from bisect import bisect_left
from collections import deque
from collections.abc import Hashable, Iterable, Iterator
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import click
import numpy as np
from numpy.typing import NDArray

from wye.ai.yinsh import features, levels, lines
from wye.ai.yinsh.kernel_board import Position
from wye.ai.yinsh.kernel_judge import Judge, pack
from wye.ai.yinsh.kernel_search import MAX_DEPTH
from wye.games.yinsh.state import YinshState

Floats = NDArray[np.float32]
Game = dict[str, Any]
"""`blitz`, the kernel's `actions`, and in `scores` the search's score and whether the action was random."""

BLITZ_SHARE = 0.15
RANDOM_SHARE = 0.04
"""Of ring moves. A search judges many poor positions, so the fit must see some."""
WHIM = 0.04
TRUST = 0.75
"""The lambda of TD(lambda): how far a target follows the rest of the game, and not the search's score."""
EPOCHS, BATCH, RATE = 6, 2048, 0.03
HELD_OUT = 0.05

BLANK = sum(features.SIZES.values())
"""The feature that pads a group to its width."""
WIDTHS = (123, 50, 19)
STAGES = list(product(range(features.RACES), range(features.STEPS)))


class Samples(NamedTuple):
    seen: NDArray[np.uint16]
    stages: NDArray[np.intp]
    targets: Floats

    def take(self, rows: slice | NDArray[np.intp]) -> "Samples":
        return Samples(self.seen[rows], self.stages[rows], self.targets[rows])


def start(blitz: bool) -> Position:
    position = Position()
    position.load(YinshState(blitz))
    return position


def self_play(judge: Judge, nodes: int, rng: random.Random) -> Game:
    game: Game = {"blitz": rng.random() < BLITZ_SHARE, "actions": [], "scores": []}
    position, effort = start(game["blitz"]), levels.Effort(nodes, MAX_DEPTH, WHIM)
    chances = {lines.PLACE: rng.choice((0.1, 0.3, 0.8)), lines.MOVE: RANDOM_SHARE}
    while actions := position.legal_actions():
        action, score, _ = levels.think(position, judge, effort, rng)
        wander = rng.random() < chances.get(position.phase, 0)
        game["actions"].append(rng.choice(actions) if wander else action)
        game["scores"].append([score, wander])
        position.play(game["actions"][-1])
    return game


def labelled(game: Game, judge: Judge) -> Iterator[tuple[list[int], int, float]]:
    """The features, stage and target of each position that the evaluation could be asked about."""
    position, steps = start(game["blitz"]), []
    for action in game["actions"]:
        steps.append((position.seat, judge.describe(position) if position.phase <= lines.MOVE else None))
        position.play(action)
    seat, target = position.seat, (1 + float(np.sign(position.lead()))) / 2
    for (actor, seen), (score, wander) in zip(reversed(steps), reversed(game["scores"]), strict=True):
        trust = 0 if wander else TRUST
        target = target if actor == seat else 1 - target
        seat, target = actor, trust * target + (1 - trust) / (1 + np.exp(-score / features.LOGIT))
        if seen:
            stage, noted = seen
            noted.sort()
            split = bisect_left(noted, features.OFFSETS["threats"])
            # Only the windows are the same in number each time.
            row = noted[:split] + [BLANK] * (sum(WIDTHS[:2]) - split) + noted[split:] + [BLANK] * WIDTHS[2]
            yield row[: sum(WIDTHS)], stage, target


def samples(games: Iterable[Game], judge: Judge) -> Samples:
    parts = []
    for game in games:
        rows, stages, targets = zip(*labelled(game, judge), strict=True)
        parts.append((np.array(rows, np.uint16), np.array(stages), np.array(targets, np.float32)))
    return Samples(*map(np.concatenate, zip(*parts, strict=True)))


class Table:
    """Numbers that are each a sum of shared terms, so that rare cases learn from their relatives.

    `terms` gives each number's keys, from the most general to the most particular. Adam does the fitting.
    """

    def __init__(self, terms: list[list[Hashable]], rates: tuple[float, ...]) -> None:
        ids: dict[tuple[int, Hashable], int] = {}
        self.terms = np.array([[ids.setdefault(key, len(ids)) for key in enumerate(keys)] for keys in terms])
        self.rates = np.array([rates[rank] for rank, _ in ids])
        self.free, self.mean, self.square = np.zeros((3, len(ids)))
        self.steps = 0

    def values(self) -> Floats:
        return np.asarray(self.free[self.terms].sum(axis=1), np.float32)

    def learn(self, indexes: NDArray[Any], slopes: Floats, rate: float) -> None:
        by_value = np.bincount(indexes.ravel(), slopes.ravel(), len(self.terms))
        slope = np.bincount(self.terms.ravel(), by_value.repeat(self.terms.shape[1]))
        self.steps += 1
        self.mean += 0.1 * (slope - self.mean)
        self.square += max(0.002, 1 / self.steps) * (slope**2 - self.square)
        # The large epsilon keeps a term that is seldom seen near zero.
        self.free -= rate * self.rates * self.mean / (np.sqrt(self.square) + 0.3)


def feature_terms() -> Iterator[list[Hashable]]:
    for end, pattern in product(range(3), features.PATTERNS):
        either_way = min(pattern, pattern[::-1])
        from_rim = (either_way, pattern, pattern[::-1])[end]
        yield [
            features.census(pattern),
            (end > 0, from_rim[0] if end else 0),
            either_way,
            (end > 0, from_rim),
        ]
    for name in list(features.SIZES)[1:]:
        for index in range(features.SIZES[name]):
            yield [(name, index)] * 4
    yield ["blank"] * 4


def stage_terms() -> Iterator[list[Hashable]]:
    for race, step in STAGES:
        yield [(race, step < 10), step, (race, (step + 2) // 4), (race, step)]


class Model:
    def __init__(self) -> None:
        self.weights = Table(list(feature_terms()), (0.2, 0.05, 0.2, 0.1))
        self.bias = Table(list(stage_terms()), (2, 1, 1, 1))
        self.gates = [Table(list(stage_terms()), (0.5, 0.5, 0.5, 0.2)) for _ in WIDTHS]

    def step(self, batch: Samples, rate: float) -> float:
        """Learn from a batch. Returns its cross-entropy beforehand."""
        seen, weights = batch.seen.astype(np.intp), self.weights.values()
        weights[BLANK] = 0
        sums = np.add.reduceat(weights[seen], np.cumsum((0, *WIDTHS[:-1])), axis=1)
        gates = 1 + np.stack([gate.values()[batch.stages] for gate in self.gates], axis=1)
        logits = self.bias.values()[batch.stages] + (gates * sums).sum(axis=1)
        error = (1 + np.tanh(logits / 2)) / 2 - batch.targets
        self.weights.learn(seen, (error[:, None] * gates).repeat(WIDTHS, axis=1), rate)
        self.bias.learn(batch.stages, error, rate)
        for gate, total in zip(self.gates, sums.T, strict=True):
            gate.learn(batch.stages, error * total, rate)
        return float(np.mean(np.logaddexp(0, logits) - batch.targets * logits))

    def rounded(self) -> features.Weights:
        weights = np.rint(self.weights.values() * features.WEIGHT_ONE).astype(int).tolist()
        columns = [self.bias.values() * features.LOGIT]
        columns += [(1 + gate.values()) * features.GATE_ONE for gate in self.gates]
        named = {name: weights[at : at + features.SIZES[name]] for name, at in features.OFFSETS.items()}
        return {**named, "stages": np.rint(np.stack(columns, axis=1)).astype(int).ravel().tolist()}


def fit(data: Samples) -> tuple[features.Weights, float]:
    """New weights, and their cross-entropy on the oldest games, which they were not fitted to."""
    held, model, rng = int(len(data.targets) * HELD_OUT), Model(), np.random.default_rng(0)
    rows = np.concatenate([rng.permutation(np.arange(held, len(data.targets))) for _ in range(EPOCHS)])
    for at in range(0, len(rows), BATCH):
        model.step(data.take(rows[at : at + BATCH]), RATE * (1 - at / len(rows)))
    return model.rounded(), model.step(data.take(slice(held)), 0)


@click.command(help=__doc__)
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--rounds", type=click.IntRange(1), default=1, show_default=True)
@click.option("--games", type=click.IntRange(0), default=2000, show_default=True, help="New games a round.")
@click.option("--nodes", type=click.IntRange(1), default=1500, show_default=True, help="Work a decision.")
@click.option("--keep", type=click.IntRange(10), default=20_000, show_default=True, help="Games to fit to.")
@click.option(
    "--weights",
    "output",
    type=click.Path(dir_okay=False, path_type=Path),
    default=Path(features.__file__).with_name("weights.json"),
    help="Where they are kept.  [default: the engine's own]",
)
def main(file: Path, rounds: int, games: int, nodes: int, keep: int, output: Path) -> None:
    played = [json.loads(line) for line in file.read_text().splitlines()] if file.exists() else []
    total, latest = len(played), deque(played, keep)
    if total + games < 10:
        raise click.UsageError("a fit needs 10 games or more")
    weights = json.loads(output.read_text()) if played and games and output.exists() else features.counting()
    for _ in range(rounds):
        judge = Judge(*pack(weights))
        with file.open("a") as log:
            for number in range(total, total + games):
                latest.append(self_play(judge, nodes, random.Random(number)))
                log.write(json.dumps(latest[-1], separators=(",", ":")) + "\n")
        total += games
        data = samples(latest, judge)
        weights, loss = fit(data)
        output.write_text(json.dumps(weights, separators=(",", ":")).replace("],", "],\n") + "\n")
        click.echo(f"{total} games; fitted to {len(data.targets)} positions; held-out loss {loss:.4f}")


if __name__ == "__main__":
    main()
