"""What the arena's table does not show: python -m tests.benchmarks.yspahan_results RESULTS.jsonl ...

For each contest: the winner's mean points, the joint score of the seats that the first entrant holds,
and how often seats won that level 7 gave a certain chance.
"""

import sys
from collections import defaultdict
from pathlib import Path
from statistics import fmean

import msgspec

from wye import ai, games
from wye.ai import arena

STRIDE = 23
BANDS = 5


def share(result, entrant):
    return result.won[entrant] / sum(result.won)


def forecasts(result):
    """The value of a spread of decisions, each with what its seat got in the end."""
    state = games.get("yspahan", result.rules).new(result.contest.options)
    for ply, action in enumerate(result.actions):
        if (ply + result.number) % STRIDE == 0 and isinstance(state.to_act, int):
            yield ai.advise(state, 7, seed=ply).value, share(result, result.seats.index(state.to_act))
        state = state.apply(action)


def report(results):
    entrants = results[0].contest.entrants
    side = [place for place, entrant in enumerate(entrants) if entrant == entrants[0]]
    print(*entrants, f"{len(results)} games, won with {fmean(max(r.scores) for r in results):.1f} points")
    if len(side) < len(entrants):
        score = fmean(sum(share(result, place) for place in side) for result in results)
        low, high = arena.wilson_interval(score, len(results))
        print(f"  {entrants[0]} scores {score:.1%} ({low:.1%} to {high:.1%})")
    elif entrants[0].name == "level":
        bands = defaultdict(list)
        for result in results:
            for value, outcome in forecasts(result):
                bands[min(int(value * BANDS), BANDS - 1)].append((value, outcome))
        for _, pairs in sorted(bands.items()):
            values, outcomes = zip(*pairs, strict=True)
            print(f"  {len(pairs):5} decisions valued at {fmean(values):5.1%} won {fmean(outcomes):5.1%}")


def main(files):
    contests = defaultdict(list)
    for file in files:
        for line in Path(file).read_text().splitlines():
            result = msgspec.json.decode(line, type=arena.Result)
            contests[msgspec.json.encode(result.contest)].append(result)
    for results in contests.values():
        report(results)


if __name__ == "__main__":
    main(sys.argv[1:])
