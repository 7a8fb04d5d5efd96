"""CPU time at each level, over the decisions of one game: python -m tests.benchmarks.yspahan_speed"""

import random
import statistics
import time

from wye import ai, games
from wye.ai import yspahan


def decisions():
    state, dice = games.get("yspahan").new(), random.Random(0)
    while state.to_act is not None:
        if state.to_act == games.CHANCE:
            state = state.apply(state.sample_chance(dice))
            continue
        if not state.forced_action():
            yield state
        state = state.apply(ai.choose(state, 6, seed=0))


def main():
    states = list(decisions())
    print(f"{len(states)} decisions, {'compiled' if yspahan.COMPILED else 'uncompiled'}")
    for level, seconds in [*((level, None) for level in ai.LEVELS), (8, 0.1)]:
        times, nodes = [], 0
        for state in states:
            started = time.thread_time()
            nodes += ai.advise(state, level, seconds, seed=0).nodes
            times.append(time.thread_time() - started)
        print(
            f"level {level}{f'@{seconds}' if seconds else '':4} mean {statistics.fmean(times) * 1000:6.1f} ms"
            f"  longest {max(times) * 1000:6.1f} ms  {nodes / sum(times):10,.0f} nodes a second"
        )


if __name__ == "__main__":
    main()
