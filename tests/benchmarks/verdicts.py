"""Are an analysis's verdicts steady, and do its chances come true?

    python -m tests.benchmarks.verdicts steady GAME [MATCHES]
    python -m tests.benchmarks.verdicts true GAME [MATCHES]

`steady` analyses each match under two seeds, and counts the decisions that both call an inaccuracy or worse
among those that either does. `true` sets the chance that an analysis shows against the result.
"""

import random
import sys
import time
from collections import defaultdict
from statistics import fmean

from wye import ai, games
from wye.ai.analysis import FIRST_LOOK, analyse, weigh_best
from wye.ai.montecarlo import share

ERRING_LEVELS, EVEN_LEVEL = (4, 5), 7
BANDS, POSITIONS_A_MATCH = 5, 6


def played(game, levels, seed):
    """Each position of one match, and its actions."""
    rng, states, actions = random.Random(f"verdicts {seed}"), [games.get(game).new()], []
    while (seat := states[-1].to_act) is not None:
        state, dice = states[-1], rng.getrandbits(32)
        is_chance = seat == games.CHANCE
        level = 0 if is_chance else levels[seat % len(levels)]
        actions.append(state.sample_chance(rng) if is_chance else ai.choose(state, level, seed=dice))
        states.append(state.apply(actions[-1]))
    return states, actions


def steady(game, count=20):
    both = either = same_word = decisions = 0
    seconds = 0.0
    for match in range(count):
        actions, began = played(game, ERRING_LEVELS, match)[1], time.thread_time()
        reports = [analyse(game, None, actions, seed=seed).decisions for seed in (1, 2)]
        first, second = ({d.ply: d.label for d in one if d.label not in ("best", "good")} for one in reports)
        both, either = both + len(first.keys() & second), either + len(first.keys() | second)
        same_word, decisions = same_word + len(first.items() & second.items()), decisions + len(reports[0])
        seconds += (time.thread_time() - began) / 2
        print(
            f"{game}, {match + 1} matches, {decisions} decisions: either seed flags {either}, both {both} "
            f"({both / max(either, 1):.0%}), {same_word} by one word; {seconds / (match + 1):.1f} s a match",
            flush=True,
        )


def true(game, count=100):
    bands = defaultdict(list)
    for match in range(count):
        states = played(game, [EVEN_LEVEL], match)[0]
        choices = [one for one in states if isinstance(one.to_act, int)]
        for state in random.Random(match).sample(choices, POSITIONS_A_MATCH):
            first = ai.advise(state, FIRST_LOOK, seed=0, weigh=True).values
            value = max(weigh_best(state, first, 4, [], 8, 0.05, 0).values())
            bands[min(int(value * BANDS), BANDS - 1)].append((value, share(states[-1], state.to_act)))
    for _, pairs in sorted(bands.items()):
        value, result = map(fmean, zip(*pairs, strict=True))
        print(f"{game}: shown {value:.0%}, scored {result:.0%} ({len(pairs)} positions)")


if __name__ == "__main__":
    {"steady": steady, "true": true}[sys.argv[1]](sys.argv[2], *map(int, sys.argv[3:]))
