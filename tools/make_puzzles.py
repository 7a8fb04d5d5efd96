"""Makes a game's puzzles from self-play, and writes them into wye/puzzles/data.

    python -m tools.make_puzzles yote

Puzzles that are already there are approved and graded again, and new ones replace those that fail. So run
it again after a change to an engine or to the levels. From nothing, a game takes 7 to 15 minutes.
"""

import argparse
import itertools
import random
from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace

from wye import ai, games
from wye.games import State
from wye.puzzles import catalogue
from wye.puzzles.model import Puzzle
from wye.puzzles.proofs import Line

PLAYERS = (4, 5, 6)
"""The levels that play the games. Stronger ones give too few chances."""
APPROVER, MARGIN, LEAST_VALUE = 7, 0.03, 0.5
"""That level must put the solution this far above every other action, and the solver's chances this high."""
GRADING_SEEDS, GRADING_PASS = 4, 3
LEAST_PIECES, LEAST_DISTANCE = 7, 5
"""Two positions must differ in this many pieces, however the board is turned or mirrored."""

Pieces = frozenset[tuple[object, ...]]


def self_play(game: str, rng: random.Random) -> Iterator[tuple[list[str], State]]:
    """Yield the position at the start of each turn of one game, with the actions that led to it."""
    state, actions, last = games.get(game).new(), [], None
    levels = [rng.choice(PLAYERS), rng.choice(PLAYERS)]
    while (seat := state.to_act) is not None and len(actions) < 120:
        if seat != last and state.view(None)["phase"] == "move":
            yield list(actions), state
        actions.append(ai.choose(state, levels[int(seat)], seed=rng.getrandbits(32)))
        state, last = state.apply(actions[-1]), seat


def prove(actions: list[str], state: State) -> Puzzle | None:
    """Return the puzzle in a position, if the goal takes two or three turns and just one action forces it."""
    turns = next((turns for turns in (1, 2, 3) if Line(state, state, turns).is_forced()), None)
    if turns not in (2, 3) or len(legal := state.legal_actions()) < 5:
        return None
    lines = map(Line(state, state, turns).after, legal)
    forcing = list(itertools.islice(filter(Line.is_forced, lines), 2))
    if len(forcing) > 1 or not approves(state, forcing[0].actions[0]):
        return None
    line, other = forcing[0].solved(), 1 - int(state.to_act)
    if state.game == "yinsh" and line.state.scores[other] > state.scores[other]:
        return None  # A row for a row is no gain.
    return Puzzle.of(state.game, actions, list(line.actions), turns, 0)


def approves(state: State, action: str) -> bool:
    rivals = [one for one in ai.advise(state, APPROVER, seed=0, weigh=True).values if one != action][:3]
    values = dict(ai.advise(state, APPROVER, seed=0, weigh=[action, *rivals]).values)
    return values.pop(action) >= max(LEAST_VALUE, max(values.values()) + MARGIN)


def graded(puzzle: Puzzle) -> Puzzle | None:
    """Return a puzzle with the lowest level that solves it, if any does."""
    state, first = puzzle.position, puzzle.solution[0]
    rng = random.Random(puzzle.id)  # A seed decides whether a low level slips, so no two puzzles share one.
    for level in ai.LEVELS:
        found = missed = 0
        while found < GRADING_PASS and missed <= GRADING_SEEDS - GRADING_PASS:
            solves = ai.choose(state, level, seed=rng.getrandbits(32)) == first
            found, missed = found + solves, missed + (not solves)
        if found == GRADING_PASS:
            return replace(puzzle, level=level)
    return None


def orientations(state: State) -> list[Pieces]:
    """Return the pieces, each as the solver's or not, for every way of turning and mirroring the board."""
    board, seat = state.view(None), state.to_act
    if state.game == "yote":
        cells = [(x, y, "BW".index(one) == seat) for y, row in enumerate(board["rows"])
                 for x, one in enumerate(row) if one != "."]  # fmt: skip
        mirrors = itertools.product((0, 5), (0, 4))
        return [frozenset((abs(a - x), abs(b - y), own) for x, y, own in cells) for a, b in mirrors]
    cells = [
        (ord(point[0]) - ord("f"), int(point[1:]) - 6, (kind, owner == seat))
        for kind in ("rings", "markers")
        for owner, points in enumerate(board[kind])
        for point in points
    ]
    found = []
    for _ in range(6):
        cells = [(x - y, x, piece) for x, y, piece in cells]
        found += [frozenset(cells), frozenset((y, x, piece) for x, y, piece in cells)]
    return found


def is_new(state: State, known: list[Pieces]) -> bool:
    turned = orientations(state)
    return len(turned[0]) >= LEAST_PIECES and all(
        len(one ^ other) >= LEAST_DISTANCE for one in turned for other in known
    )


def make(game: str, count: int, seed: int) -> list[Puzzle]:
    """Return so many puzzles, with at most one from each game played."""
    approved = (one for one in catalogue.shipped().get(game, []) if approves(one.position, one.solution[0]))
    puzzles = list(filter(None, map(graded, approved)))[:count]
    known = [orientations(one.position)[0] for one in puzzles]
    rng, played = random.Random(seed), 0
    print(f"{len(puzzles)} are kept", flush=True)
    while len(puzzles) < count:
        positions, played = list(self_play(game, rng)), played + 1
        rng.shuffle(positions)
        for actions, state in positions:
            if (found := prove(actions, state)) and is_new(state, known) and (puzzle := graded(found)):
                puzzles.append(puzzle)
                known.append(orientations(state)[0])
                if len(puzzles) % 100 == 0:
                    catalogue.write(game, puzzles)
                    print(f"{len(puzzles)} after {played} games", flush=True)
                break
    return puzzles


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("game", choices=("yinsh", "yote"))
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    catalogue.write(given.game, puzzles := make(given.game, given.count, given.seed))
    for name in ("level", "turns"):
        print(f"By {name}:", sorted(Counter(getattr(one, name) for one in puzzles).items()))


if __name__ == "__main__":
    main()
