"""Does a value of 0.7 score 70%? python -m tests.benchmarks.yinsh_calibration [LEVEL [GAMES]]

A level plays itself from random placements, and each value that it reports is set against the result.
"""

import math
import random
import sys
from statistics import fmean

from wye import games
from wye.ai import yinsh
from wye.ai.montecarlo import share

BANDS = 5
RANDOM_PLACEMENTS = 6


def forecasts(level, number):
    rng, state, said = random.Random(f"calibration {number}"), games.get("yinsh").new(), []
    for _ in range(RANDOM_PLACEMENTS):
        state = state.apply(rng.choice(state.legal_actions()))
    while state.to_act is not None:
        advice = yinsh.search(state, level, None, rng.getrandbits(32))
        said.append((advice.value, state.to_act))
        state = state.apply(advice.action)
    return [(value, share(state, seat)) for value, seat in said]


def log_loss(pairs, stretch):
    """With every value's logit multiplied by `stretch`."""
    losses = []
    for value, result in pairs:
        if 1e-9 < value < 1 - 1e-9:
            logit = stretch * math.log(value / (1 - value))
            losses.append(math.log1p(math.exp(logit)) - result * logit)
    return fmean(losses)


def main(level=5, total=300):
    pairs = [pair for number in range(total) for pair in forecasts(level, number)]
    for band in range(BANDS):
        if inside := [pair for pair in pairs if min(int(pair[0] * BANDS), BANDS - 1) == band]:
            said, scored = map(fmean, zip(*inside, strict=True))
            print(f"{len(inside):6} decisions: said {said:.3f}, scored {scored:.3f}")
    best = min((step / 20 for step in range(10, 41)), key=lambda stretch: log_loss(pairs, stretch))
    print(f"The logits would fit best if multiplied by {best:.2f}.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
