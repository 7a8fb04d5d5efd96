"""Fits the weights of the Yoté evaluation to self-play, and rewrites weights.json.

    python tools/fit_yote.py default --fresh

Each round plays games with the weights so far. It then fits a logistic model of each calm position
to a blend of the scores that the searches found after it and the result, by TD(lambda).
"""

import argparse
import json
import random
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from wye import games
from wye.ai.yote import levels, terms
from wye.ai.yote.codes import LOGIT
from wye.ai.yote.kernel_judge import Judge
from wye.games.yote import YoteState

WEIGHTS = Path(terms.__file__).with_name("weights.json")
PIECE = 0.5
"""The logit that a piece is taken to be worth, where the games do not say otherwise."""
LAMBDA = 0.85
"""How much of a target comes from later in the game and not from the position's own search."""
RANDOM_OPENING = 8
LONG_QUIET = 36
"""A game counts as drawn after this many quiet turns, which is when scores start to fade."""
RIDGE, SMOOTH = 1.0, 20.0
"""The pull of each weight towards the prior, and that of neighbouring counts towards each other."""
EPOCHS, BATCH, STEP = 10, 4096, 0.1
KEPT_ROUNDS = 3

Floats = NDArray[np.float64]


def prior() -> Floats:
    weights, counts = np.zeros(terms.TERMS), np.arange(terms.COUNTS)
    weights[terms.PIECES_AT : terms.HANDS_AT] = PIECE * np.subtract.outer(counts, counts).ravel()
    return weights


def self_play(preset: str, judge: Judge, nodes: int, rng: random.Random) -> Iterator[tuple[list[int], float]]:
    """The terms and the target of each calm position of one game."""
    state = games.get("yote").new({"preset": preset})
    assert isinstance(state, YoteState)
    for _ in range(rng.randint(1, RANDOM_OPENING)):
        state = state.apply(rng.choice(state.legal_actions()))
    effort, seen = levels.Effort(nodes, whim=rng.choice((8, 30, 80))), []
    while state.to_act is not None and state.quiet < LONG_QUIET:
        action, score, _ = levels.think(state, judge, effort, None, rng.getrandbits(32))
        if state.phase == "move":
            seen.append((state, levels.expectation(-score if state.seat else score)))
        state = state.apply(action)
    target = 1.0 - state.winners[0] if state.winners else 0.5  # for Black
    for state, value in reversed(seen):
        target = LAMBDA * target + (1 - LAMBDA) * value
        position = levels.position_of(state)
        if not position.my_landings():
            yield judge.terms(position), 1 - target if state.seat else target


def penalty(offsets: Floats) -> Floats:
    """The slope of the cost of straying from the prior. A rare count follows its neighbours."""
    slope = RIDGE * offsets
    for start, end, shape, axes in (
        (terms.PIECES_AT, terms.ROWS_AT, (2, terms.COUNTS, terms.COUNTS), (1, 2)),
        (terms.STEPS_AT, terms.TERMS, (-1, terms.MOST + 1), (1,)),
    ):
        for axis in axes:
            rises = np.diff(offsets[start:end].reshape(shape), axis=axis)
            slope[start:end] -= SMOOTH * np.diff(rises, axis=axis, prepend=0, append=0).ravel()
    return slope


def fit(places: NDArray[np.int16], targets: Floats, weights: Floats, seed: int) -> Floats:
    """Logistic regression by AdaGrad."""
    weights, centre, squares = weights.copy(), prior(), np.full(terms.TERMS, 1.0)
    rng = np.random.default_rng(seed)
    for _ in range(EPOCHS):
        for batch in np.array_split(rng.permutation(len(targets)), max(1, len(targets) // BATCH)):
            rows = places[batch].astype(np.intp)
            errors = 1 / (1 + np.exp(-weights[rows].sum(axis=1))) - targets[batch]
            slope = np.bincount(rows.ravel(), np.repeat(errors, rows.shape[1]), terms.TERMS)
            slope += len(batch) / len(targets) * penalty(weights - centre)
            squares += slope**2
            weights -= STEP * slope / np.sqrt(squares)
    return weights


def whole(weights: Floats) -> list[int]:
    return [round(weight * LOGIT) for weight in weights]


def save(path: Path, preset: str, weights: list[int]) -> None:
    sets, rest = json.loads(path.read_bytes()) if path.exists() else {}, iter(weights)
    sets[preset] = {name: [next(rest) for _ in range(size)] for name, size in terms.SIZES.items()}
    text = json.dumps(sets, separators=(",", ":"))
    path.write_text(text.replace("],", "],\n").replace("},", "},\n") + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("preset", choices=("default", "classic"))
    parser.add_argument("--fresh", action="store_true", help="start from a count of pieces alone")
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--games", type=int, default=300, help="in round 1; round N plays N times as many")
    parser.add_argument("--nodes", type=int, default=1000, help="for each decision")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=WEIGHTS, help="default: the package's own file")
    args = parser.parse_args()

    weights = prior() if args.fresh else np.array(terms.fitted(args.preset)) / LOGIT
    rng, rounds = random.Random(args.seed), []
    for number in range(1, args.rounds + 1):
        judge = Judge(whole(weights))
        played = (self_play(args.preset, judge, args.nodes, rng) for _ in range(args.games * number))
        samples = [row for game in played for row in game]
        rounds.append(
            (np.array([row[0] for row in samples], np.int16), np.array([row[1] for row in samples]))
        )
        places, targets = (np.concatenate(part) for part in zip(*rounds[-KEPT_ROUNDS:], strict=True))
        weights = fit(places, targets, weights, args.seed + number)
        save(args.out, args.preset, whole(weights))
        print(f"round {number}: {len(targets):,} positions, {time.process_time():.0f} CPU-seconds so far")


if __name__ == "__main__":
    main()
