"""Each level's score against the one below: python -m tests.benchmarks.ladder GAME [GAMES [LEVEL ...]]

Level 1 meets the `scorer` baseline. Each side has half of the seats. `wye.ai.ladder` holds the results.
"""

import sys
from statistics import fmean

from wye import ai, games
from wye.ai import arena
from wye.ai.entrants import Entrant

TOP_SECONDS = {"yinsh": 0.1, "yote": 0.05, "yspahan": 0.02}
"""The top level is held to this for a decision, since its full work would take hours to measure."""


def measure(name: str, level: int, count: int) -> float:
    options = games.get(name).resolve({})
    half = int(options.get("players", 2)) // 2
    seconds = TOP_SECONDS[name] if level == ai.LEVELS[-1] else None
    sides = [Entrant.parse(text, name, seconds) for text in (str(level), str(level - 1 or "scorer"))]
    contest = arena.Contest(name, dict(options), tuple(sides * half))
    results = list(arena.run(contest, range(count)))
    return half * fmean(arena.standing(results, entrant).score for entrant in range(0, 2 * half, 2))


def main(name: str, count: int = 400, *levels: int) -> None:
    for level in levels or ai.LEVELS:
        score = measure(name, level, count)
        low, high = arena.wilson_interval(score, count)
        print(f"{name}, level {level}: {score:.1%} ({low:.1%} to {high:.1%}) in {count} games", flush=True)


if __name__ == "__main__":
    main(sys.argv[1], *map(int, sys.argv[2:]))
