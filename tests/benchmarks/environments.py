"""Steps a CPU-second of the environments, under random play: python -m tests.benchmarks.environments"""

import argparse
import statistics
import time

import numpy as np

from wye import envs

TABLES = [("yinsh", {}), ("yote", {}), ("yspahan", {"players": 2}), ("yspahan", {"players": 4})]
ROUNDS = 3


def choose(masks, rng):
    """Return a uniformly random legal action for each row."""
    legal = np.flatnonzero(masks.view(bool))
    ends = np.searchsorted(legal, np.arange(len(masks) + 1) * masks.shape[1])
    return legal[rng.integers(ends[:-1], ends[1:])] % masks.shape[1]


def batched(game, options, size, seconds):
    """The whole loop is timed: choosing the actions, and steps with their observations, masks and resets."""
    batch, rng = envs.Batch(game, size, options), np.random.default_rng(0)
    step, steps, started = batch.reset(seed=0), 0, time.process_time()
    while (spent := time.process_time() - started) < seconds:
        step = batch.step(choose(step.action_mask, rng))
        steps += size
    return steps / spent


def pettingzoo(game, options, seconds):
    env, rng = envs.env(game, options), np.random.default_rng(0)
    env.reset(seed=0)
    steps, started = 0, time.process_time()
    while (spent := time.process_time() - started) < seconds:
        seen, _, terminated, truncated, _ = env.last()
        if terminated or truncated:
            env.reset()
        else:
            env.step(choose(seen["action_mask"][None], rng)[0])
            steps += 1
    return steps / spent


def median(measure, *arguments):
    return f"{statistics.median(measure(*arguments) for _ in range(ROUNDS)):,.0f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[16, 256, 4096])
    parser.add_argument("--seconds", type=float, default=1, help=f"for each of {ROUNDS} rounds")
    asked = parser.parse_args()
    print(f"Compiled: {envs.Batch.compiled}")
    for game, options in TABLES:
        rates = [
            f"{size} tables {median(batched, game, options, size, asked.seconds)}" for size in asked.sizes
        ]
        print(
            game, options, f"PettingZoo {median(pettingzoo, game, options, asked.seconds)}", *rates, sep="; "
        )


if __name__ == "__main__":
    main()
