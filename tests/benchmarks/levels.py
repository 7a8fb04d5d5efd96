"""The CPU time that each level takes over a decision: python -m tests.benchmarks.levels"""

import random
import statistics
import time

from wye import ai, games

POSITIONS = 15
"""So many are timed for each preset, spread over one game between level 5s."""


def decisions(game, preset):
    state, dice = game.new({"preset": preset}), random.Random(0)
    while state.to_act is not None:
        if state.to_act == games.CHANCE:
            state = state.apply(state.sample_chance(dice))
            continue
        if not state.forced_action():
            yield state
        state = state.apply(ai.choose(state, 5, seed=dice.getrandbits(32)))


def main():
    for game in map(games.get, games.names()):
        played = [list(decisions(game, preset)) for preset in game.presets]
        states = [state for one in played for state in one[:: max(1, len(one) // POSITIONS)]]
        print(f"{game.title}: {len(states)} positions; compiled: {ai.compiled().get(game.name)}")
        for level in ai.LEVELS:
            times, nodes = [], 0
            for state in states:
                started = time.thread_time()
                nodes += ai.advise(state, level, seed=1).nodes
                times.append(1000 * (time.thread_time() - started))
            print(
                f"  level {level}: median {statistics.median(times):7.1f} ms, longest {max(times):7.1f} ms, "
                f"{1000 * nodes / sum(times):11,.0f} nodes a CPU-second"
            )


if __name__ == "__main__":
    main()
