"""Fits the network of `wye.ai.network` to games of self-play, for fit_yinsh.py and fit_yote.py."""

import json
import math
import os
import time
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TypeVar

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the matrices are too small to share out

import click
import msgspec
import numpy as np
import pyximport
from numpy.typing import NDArray

from wye.ai import network
from wye.ai.network import CEILING, LOGIT, ONE, POINT_ONE, SECOND_ONE, WIDTH, Weights

pyximport.install()
row_sums = import_module("tools.row_sums")

Floats, Indexes = NDArray[np.float32], NDArray[np.int32]
Game = dict[str, Any]
"""The kernel's `actions`, and in `scores` each search's score and whether the action was random instead."""
Keys = list[list[Hashable]]
Sample = TypeVar("Sample")

BATCH, RATE, DECAY = 1024, 0.035, 0.01
HELD_OUT = 0.03
MAX_FIRST, MAX_SECOND = 4.0, 0.99
"""Weights within these bounds cannot overflow the kernels' sums."""


class Layout(NamedTuple):
    """What a game shows the network. Each list of keys is for one row of a `Table`."""

    owners: Sequence[int]
    """The point to which each of a position's first rows is added."""
    pieces: int
    first: Keys
    biases: Keys
    last: Keys


class Data(NamedTuple):
    describe: Callable[[NDArray[np.intp]], Indexes]
    """For some positions: their first rows, each point's piece, their rows of biases, and their last row."""
    targets: Floats


class Subject(Protocol):
    """One game's part in the fitting."""

    def layout(self) -> Layout: ...
    def counting(self) -> Weights: ...
    def self_play(self, weights: Weights, nodes: int, seeds: Iterable[int]) -> Iterator[Game]: ...
    def data(self, games: Iterable[Game]) -> Data: ...


def labelled(
    game: Game, steps: Sequence[tuple[int, Sample | None]], result: float, trust: float
) -> Iterator[tuple[Sample, float]]:
    """Give targets by TD(lambda), with `trust` as the lambda, to the steps that have a sample.

    A step is the seat that acted and its sample. `result` is seat 0's share of the point.
    """
    target = result
    for (seat, sample), (score, wander) in zip(reversed(steps), reversed(game["scores"]), strict=True):
        value = 1 / (1 + math.exp((score if seat else -score) / LOGIT))
        target = value if wander else trust * target + (1 - trust) * value
        if sample is not None:
            yield sample, 1 - target if seat else target


class Adam:
    def __init__(self, values: NDArray[Any], rates: float | Floats, damping: float) -> None:
        self.values, self.rates, self.damping = values.astype(np.float32), rates, damping
        self.mean, self.square, self.steps = np.zeros_like(self.values), np.zeros_like(self.values), 0

    def learn(self, slope: Floats, rate: float) -> None:
        slope += 1e-9  # keeps the averages of unused rows from decaying into slow, denormal numbers
        self.steps += 1
        self.mean += 0.1 * (slope - self.mean)
        self.square += max(0.002, 1 / self.steps) * (slope * slope - self.square)
        # The damping keeps a row that is seldom seen near zero.
        self.values -= rate * self.rates * (self.mean / (np.sqrt(self.square) + self.damping))
        self.values *= 1 - rate * DECAY


class Table:
    """Rows that are each a sum of shared terms, so that rare cases learn from their relatives.

    A row's keys name its terms, from the most general to the most particular.
    """

    def __init__(self, keys: Keys, start: Callable[[int], NDArray[Any]], rate: float, damping: float) -> None:
        ids: dict[tuple[int, Hashable], int] = {}
        self.terms = np.array(
            [[ids.setdefault(key, len(ids)) for key in enumerate(row)] for row in keys], np.int32
        )
        general = np.array([[rank == 0] for rank, _ in ids])
        self.free = Adam(start(len(ids)) * general, rate, damping)

    def rows(self) -> Floats:
        return gathered(self.free.values, self.terms)[:, 0]

    def learn(self, slopes: Floats, rate: float) -> None:
        self.free.learn(scattered(slopes[:, None], len(self.free.values), self.terms), rate)


def gathered(table: Floats, rows: Indexes, owners: Indexes | None = None) -> Floats:
    """Add up each sample's rows of a table, in one sum or in one for each owner."""
    owners = np.zeros(rows.shape[1], np.int32) if owners is None else owners
    sums = np.zeros((len(rows), owners.max() + 1, WIDTH), np.float32)
    row_sums.gather(sums, table, rows, owners)
    return sums


def scattered(sums: Floats, size: int, rows: Indexes, owners: Indexes | None = None) -> Floats:
    """Return the slopes of a table, given the slopes of the sums that were gathered from it."""
    table = np.zeros((size, WIDTH), np.float32)
    row_sums.scatter(sums, table, rows, np.zeros(rows.shape[1], np.int32) if owners is None else owners)
    return table


class Model:
    """The network in floating point. The second layer's inputs are centred on their running `mean`."""

    def __init__(self, layout: Layout, rng: np.random.Generator) -> None:
        self.owners, self.pieces = np.array(layout.owners, np.int32), layout.pieces
        self.points = np.arange(self.owners.max() + 1, dtype=np.int32)
        signs = np.resize([0.3, -0.3], WIDTH)
        self.first = Table(layout.first, lambda size: rng.normal(0, 0.04, (size, WIDTH)), 0.5, 0.02)
        self.second = Adam(rng.normal(0, 0.03, (self.pieces * WIDTH, WIDTH)), 0.1, 0.01)
        self.biases = Table(layout.biases, lambda size: np.zeros((size, WIDTH)), 1.0, 0.1)
        self.last = Table(layout.last, lambda size: np.tile(signs, (size, 1)), 0.3, 0.3)
        self.mean = np.zeros(self.pieces * WIDTH, np.float32)

    def step(self, seen: Indexes, targets: Floats, rate: float) -> float:
        """Learn from a batch. Returns its cross-entropy beforehand, less that of a perfect fit."""
        slots, count = len(self.owners), len(seen)
        rows, pieces, terms, ends = np.split(seen, [slots, slots + len(self.points), -1], axis=1)
        pools = pieces + self.pieces * np.arange(count, dtype=np.int32)[:, None]
        first, biases, last = self.first.rows(), self.biases.rows(), self.last.rows()

        sums = gathered(first, rows, self.owners)
        clipped = sums.clip(0, CEILING / POINT_ONE)
        pooled = scattered(clipped, count * self.pieces, pools, self.points).reshape(count, -1)
        if rate:
            self.mean += max(0.1, 1 / (self.second.steps + 1)) * (pooled.mean(0) - self.mean)
        pooled -= self.mean
        upper = pooled @ self.second.values + gathered(biases, terms)[:, 0]
        upper[:, 1:] = np.maximum(upper[:, 1:], 0)
        logits = (upper * last[ends[:, 0]]).sum(1)

        if rate:
            error = ((1 + np.tanh(logits / 2)) / 2 - targets)[:, None]
            at_upper = error * last[ends[:, 0]] * (upper != 0)
            at_pooled = (at_upper - at_upper.mean(0)) @ self.second.values.T
            at_sums = gathered(at_pooled.reshape(-1, WIDTH), pools, self.points)
            at_sums *= sums == clipped
            self.first.learn(scattered(at_sums, len(first), rows, self.owners), rate)
            self.second.learn(pooled.T @ at_upper, rate)
            self.biases.learn(scattered(at_upper[:, None], len(biases), terms), rate)
            self.last.learn(scattered((error * upper)[:, None], len(last), ends), rate)
        shares = np.stack([targets, 1 - targets]).clip(1e-6)
        return float(np.mean(np.logaddexp(0, logits) - targets * logits + (shares * np.log(shares)).sum(0)))

    def rounded(self, games: int, terms: int) -> Weights:
        """Return the weights for the kernels. `terms` is how many rows of biases a position has."""
        second = np.rint(self.second.values.clip(-MAX_SECOND, MAX_SECOND) * SECOND_ONE)
        biases = self.biases.rows() - self.mean @ second / SECOND_ONE / terms
        layers = (
            self.first.rows().clip(-MAX_FIRST, MAX_FIRST) * ONE,
            second.T,
            biases * ONE,
            self.last.rows() * ONE,
        )
        return Weights(
            games, *(np.rint(layer).clip(-32767, 32767).astype("<i2").tobytes() for layer in layers)
        )


def fit(layout: Layout, data: Data, epochs: int, games: int) -> tuple[Weights, float]:
    """Return new weights, and their loss on the newest games, to which they were not fitted."""
    rng = np.random.default_rng(0)
    model, kept = Model(layout, rng), int(len(data.targets) * (1 - HELD_OUT))
    order = np.concatenate([rng.permutation(kept) for _ in range(epochs)])
    for at in range(0, len(order), BATCH):
        batch = order[at : at + BATCH]
        seen = data.describe(batch)
        model.step(seen, data.targets[batch], RATE * min((1 + at / BATCH) / 50, 1 - at / len(order)))
    held = np.array_split(np.arange(kept, len(data.targets)), 1 + (len(data.targets) - kept) // BATCH)
    loss = np.mean([model.step(data.describe(batch), data.targets[batch], 0) for batch in held])
    return model.rounded(games, seen.shape[1] - len(model.owners) - len(model.points) - 1), float(loss)


def options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the arguments of `train` to a command."""
    for name, least, default, meaning in (
        ("epochs", 0, 4, "Passes over the games. With 0, games are only played."),
        ("keep", 10, 40_000, "The latest games to fit to."),
        ("nodes", 1, 1000, "Work for each decision."),
        ("games", 0, 8000, "New games a round."),
        ("rounds", 1, 1, "How often to play and then fit."),
    ):
        add = click.option(
            f"--{name}", type=click.IntRange(least), default=default, show_default=True, help=meaning
        )
        command = add(command)
    path = click.Path(dir_okay=False, path_type=Path)
    command = click.option("--weights", "output", type=path, help="[default: the engine's own file]")(command)
    return click.argument("file", type=path)(command)


def train(
    subject: Subject, file: Path, output: Path, rounds: int, games: int, nodes: int, keep: int, epochs: int
) -> None:
    """In each round, add games to the file and then fit new weights to its latest games."""
    played = file.read_text().splitlines() if file.exists() else []
    total, latest = len(played), deque(played, keep)
    if total + games < 10:
        raise click.UsageError("a fit needs 10 games or more")
    weights = network.read(output) if played and output.exists() else subject.counting()
    for _ in range(rounds):
        with file.open("a") as log:
            for game in subject.self_play(weights, nodes, range(total, total + games)):
                latest.append(json.dumps(game, separators=(",", ":")))
                log.write(latest[-1] + "\n")
        total += games
        if epochs:
            data = subject.data(map(msgspec.json.decode, latest))
            weights, loss = fit(subject.layout(), data, epochs, len(latest))
            output.write_bytes(msgspec.msgpack.encode(weights))
            click.echo(
                f"{total} games; fitted to {len(data.targets)} positions; held-out loss {loss:.5f}; "
                f"{time.process_time():.0f} CPU-seconds so far"
            )
