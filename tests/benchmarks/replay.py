"""Replay each game's vectors with every action checked: python -m tests.benchmarks.replay"""

import statistics
import time

from tests.games import kit
from wye import games

ROUNDS = 5


def actions_per_second(game, vectors):
    started = time.process_time()
    for vector in vectors:
        state = game.new(vector["options"])
        for action in vector["actions"]:
            state = state.apply(action)
    return sum(len(vector["actions"]) for vector in vectors) / (time.process_time() - started)


def main():
    for name in games.names():
        vectors = kit.vectors(name)
        rates = [actions_per_second(games.get(name), vectors) for _ in range(ROUNDS)]
        print(
            f"{name:8} {statistics.median(rates):9,.0f} actions a CPU-second "
            f"(median of {ROUNDS}; {min(rates):,.0f} to {max(rates):,.0f})"
        )


if __name__ == "__main__":
    main()
