"""Fit a Yoté network to self-play. It needs NumPy, a C compiler and the compiled kernels.

    python -m tools.fit_yote default games.jsonl --rounds 5

Each round adds games to the file, played with the latest weights, and then fits new weights to the
file's latest games. A new file starts from weights that only count pieces.
"""

import random
from collections.abc import Iterable, Iterator
from pathlib import Path

import click

from tools import fitting  # isort: skip
import numpy as np

from wye import games
from wye.ai.network import Weights
from wye.ai.yote import codes, features, levels
from wye.ai.yote.kernel_judge import SEEN, Judge, Network
from wye.games.yote import YoteState

TRUST = 0.8
"""The lambda of TD(lambda): how far a target follows the rest of the game, and not the search's score."""
RANDOM_OPENING = 8
RANDOM_SHARE = 0.01
WHIMS = (8, 30, 80)
LONG_QUIET = 36
"""A game counts as drawn after this many quiet turns, which is when scores start to fade."""


class Yote:
    def __init__(self, preset: str) -> None:
        start = games.get("yote").new({"preset": preset})
        assert isinstance(start, YoteState)
        self.start, self.judge = start, Judge(Network(self.counting()))

    def counting(self) -> Weights:
        return features.counting()

    def layout(self) -> fitting.Layout:
        first: fitting.Keys = []
        for depth, line, place in features.CASES:
            edged = (-1, -1, *line, -1, -1)
            near, wider = (
                min(part, part[::-1]) for part in (edged[place + 1 : place + 4], edged[place : place + 5])
            )
            first.append(
                [
                    near,
                    wider,
                    (near, depth, len(line), min(place, len(line) - 1 - place)),
                    (line, place),
                    (depth, line, place),
                ]
            )
        biases: fitting.Keys = [
            [(name, one - other), (name, one // 3, other // 3), (name, one, other)]
            if name in ("pieces", "hands")
            else [(name, one // 4, min(other, 6)), (name, one, min(other, 3)), (name, one, other)]
            for name, one, other in features.TERMS
        ]
        last: fitting.Keys = [[(), pieces, hands] for pieces, hands in features.STAGES]
        return fitting.Layout([slot // 2 for slot in range(60)], len(features.KINDS), first, biases, last)

    def self_play(self, weights: Weights, nodes: int, seeds: Iterable[int]) -> Iterator[fitting.Game]:
        judge = Judge(Network(weights))
        for rng in map(random.Random, seeds):
            game: fitting.Game = {"actions": [], "scores": []}
            state, opening, effort = (
                self.start,
                rng.randint(1, RANDOM_OPENING),
                levels.Effort(nodes, rng.choice(WHIMS)),
            )
            while state.to_act is not None and state.quiet < LONG_QUIET:
                action, score, _ = levels.think(state, judge, effort, None, rng.getrandbits(32))
                wander = state.turn < opening or rng.random() < RANDOM_SHARE
                action = rng.choice(state.legal_actions()) if wander else action
                game["actions"].append(codes.CODES[action])
                game["scores"].append([score, wander])
                state = state.apply(action)
            yield game

    def data(self, games: Iterable[fitting.Game]) -> fitting.Data:
        parts = [list(zip(*found, strict=True)) for game in games if (found := list(self.samples(game)))]
        seen = np.concatenate([np.array(rows, np.uint16) for rows, _ in parts])
        targets = np.concatenate([targets for _, targets in parts], dtype=np.float32)
        return fitting.Data(lambda batch: seen[batch].astype(np.int32), targets)

    def samples(self, game: fitting.Game) -> Iterator[tuple[fitting.Indexes, float]]:
        """Give a target to each position in which a turn starts and no jump is on offer."""
        position, steps = levels.position_of(self.start), []
        for action, row in zip(
            game["actions"], np.empty((len(game["actions"]), SEEN), np.int32), strict=True
        ):
            calm = position.phase == codes.MOVING and not position.my_landings()
            if calm:
                self.judge.describe(position, row)
            steps.append((position.seat, row if calm else None))
            position = position.play(action)
        result = -position.result if position.seat else position.result
        return fitting.labelled(game, steps, (1 + result) / 2, TRUST)


@click.command(help=__doc__)
@click.argument("preset", type=click.Choice(["default", "classic"]))
@fitting.options
def main(preset: str, file: Path, output: Path | None, **sizes: int) -> None:
    fitting.train(Yote(preset), file, output or features.path(preset), **sizes)


if __name__ == "__main__":
    main()
