"""Is `Advice.value` what a seat goes on to score? python -m tests.benchmarks.yote_values [LEVEL] [GAMES]

A level plays itself, and each value is set against the result of its game.
"""

import random
import sys
from collections import defaultdict
from statistics import fmean

from wye import ai, games
from wye.ai.montecarlo import share

BANDS = 5
RANDOM_OPENING = 4


def forecasts(preset, level, seed):
    """The value and the final share of the point at each decision of one game."""
    state, rng, seen = games.get("yote").new({"preset": preset}), random.Random(f"values {seed}"), []
    for _ in range(RANDOM_OPENING):
        state = state.apply(rng.choice(state.legal_actions()))
    while state.to_act is not None:
        advice = ai.advise(state, level, seed=rng.getrandbits(32))
        seen.append((advice.value, state.to_act))
        state = state.apply(advice.action)
    return [(value, share(state, seat)) for value, seat in seen]


def main(level=6, count=100):
    for preset in games.get("yote").presets:
        bands = defaultdict(list)
        for seed in range(count):
            for value, result in forecasts(preset, level, seed):
                bands[min(int(value * BANDS), BANDS - 1)].append((value, result))
        print(f"{preset}: level {level}, {count} games")
        for _, pairs in sorted(bands.items()):
            value, result = map(fmean, zip(*pairs, strict=True))
            print(f"  value {value:.2f}  scored {result:.2f}  ({len(pairs):,} decisions)")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
