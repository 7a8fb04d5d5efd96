"""The time that each Yoté level takes: python -m tests.benchmarks.yote_speed"""

import statistics
import time

from wye import ai, games

EVERY = 12
"""Of the decisions of a game between level 5s, one in this many is timed."""


def positions():
    for preset in games.get("yote").presets:
        state, ply = games.get("yote").new({"preset": preset}), 0
        while state.to_act is not None:
            if ply % EVERY == 0:
                yield state
            state, ply = state.apply(ai.choose(state, 5, seed=ply)), ply + 1


def main():
    states = list(positions())
    print(f"{len(states)} positions; compiled: {ai.compiled()['yote']}")
    for level in ai.LEVELS:
        times, nodes = [], 0
        for state in states:
            started = time.thread_time()
            nodes += ai.advise(state, level, seed=1).nodes
            times.append(time.thread_time() - started)
        print(
            f"level {level}: median {statistics.median(times) * 1000:7.1f} ms, "
            f"longest {max(times) * 1000:7.1f} ms, {nodes / sum(times):11,.0f} nodes a CPU-second"
        )


if __name__ == "__main__":
    main()
