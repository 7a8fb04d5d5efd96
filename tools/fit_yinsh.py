"""Fit the YINSH network to self-play. It needs NumPy, a C compiler and the compiled kernels.

    python -m tools.fit_yinsh games.jsonl --rounds 5

Each round adds games to the file, played with the latest weights, and then fits new weights to the
file's latest games. A new file starts from weights that only count rings and markers.
"""

import random
from collections.abc import Iterable, Iterator
from pathlib import Path

import click

from tools import fitting  # isort: skip
import numpy as np
from numpy.typing import NDArray

from wye.ai.network import Weights
from wye.ai.yinsh import features, levels, lines
from wye.ai.yinsh.kernel_board import Position
from wye.ai.yinsh.kernel_judge import Judge, Network
from wye.ai.yinsh.kernel_search import MAX_DEPTH
from wye.games.yinsh.state import YinshState

BLITZ_SHARE = 0.12
RANDOM_SHARE = 0.07
"""Of ring moves. A search judges many poor positions, so the fit must see some."""
WHIM = 0.04
TRUST = 0.7
"""The lambda of TD(lambda): how far a target follows the rest of the game, and not the search's score."""


class Yinsh:
    def __init__(self) -> None:
        self.judge = Judge(Network(self.counting()))

    def counting(self) -> Weights:
        return features.counting()

    def layout(self) -> fitting.Layout:
        first: fitting.Keys = []
        for window, place in features.WINDOWS:
            census = (window[place], *map(window.count, features.PIECES))
            first.append([census, (census, min(place, 4 - place)), (window, place)])
        first += [[case[:2], case[:4], case] for case in features.CASES]
        stages: fitting.Keys = [
            [(), (race, step < 10), step, (race, (step + 2) // 4), (race, step)]
            for race, step in features.STAGES
        ]
        return fitting.Layout(self.judge.owners(), len(features.PIECES), first, stages, stages)

    def self_play(self, weights: Weights, nodes: int, seeds: Iterable[int]) -> Iterator[fitting.Game]:
        judge, effort = Judge(Network(weights)), levels.Effort(nodes, MAX_DEPTH, WHIM)
        for rng in map(random.Random, seeds):
            game: fitting.Game = {"blitz": rng.random() < BLITZ_SHARE, "actions": [], "scores": []}
            position = start(game["blitz"])
            chances = {lines.PLACE: rng.choice((0.1, 0.3, 0.8)), lines.MOVE: RANDOM_SHARE}
            while actions := position.legal_actions():
                action, score, _ = levels.think(position, judge, effort, rng)
                wander = rng.random() < chances.get(position.phase, 0)
                game["actions"].append(rng.choice(actions) if wander else action)
                game["scores"].append([score, wander])
                position.play(game["actions"][-1])
            yield game

    def data(self, games: Iterable[fitting.Game]) -> fitting.Data:
        positions, targets = zip(*(sample for game in games for sample in samples(game)), strict=True)
        width = len(self.judge.owners()) + len(lines.CELLS) + 2

        def describe(batch: NDArray[np.intp]) -> fitting.Indexes:
            seen = np.empty((len(batch), width), np.int32)
            for index, row in zip(batch.tolist(), seen, strict=True):
                self.judge.describe(positions[index], row)
            return seen

        return fitting.Data(describe, np.array(targets, np.float32))


def start(blitz: bool) -> Position:
    position = Position()
    position.load(YinshState(blitz))
    return position


def samples(game: fitting.Game) -> Iterator[tuple[Position, float]]:
    """Give a target to each position that the network could be asked about."""
    position, steps = start(game["blitz"]), []
    for action in game["actions"]:
        steps.append((position.seat, position if position.phase <= lines.MOVE else None))
        before, position = position, Position()
        position.follow(before, action)
    lead = -position.lead() if position.seat else position.lead()
    return fitting.labelled(game, steps, 0.5 if lead == 0 else float(lead > 0), TRUST)


@click.command(help=__doc__)
@fitting.options
def main(file: Path, output: Path | None, **sizes: int) -> None:
    fitting.train(Yinsh(), file, output or features.WEIGHTS, **sizes)


if __name__ == "__main__":
    main()
