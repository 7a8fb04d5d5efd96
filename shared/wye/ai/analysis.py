"""Goes over a match: how each seat stood, what it should have played, and where it went wrong.

An action is never judged by how the match went on, which would blame the player for the dice, for
hidden cards and for whatever a search sees one move later. It is tried beside the best action from
the same position, as its seat saw it, with the same dice and the same effort.
"""

import math
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Literal

import msgspec

from wye import games
from wye.ai.advice import LEVELS, best_of
from wye.ai.montecarlo import share
from wye.ai.player import advise
from wye.games import Game, State

Label = Literal["best", "good", "inaccuracy", "mistake", "blunder"]

LEAST_LOSS: dict[Label, float] = {"blunder": 0.3, "mistake": 0.18, "inaccuracy": 0.08, "good": 0.0}
BIGGEST_MISTAKES = 5
FIRST_LOOK = 7
"""The level that weighs every action, so that the top level need only weigh the best."""
SEARCH_SHARE, CLOSE_SHARE = 0.4, 0.3
"""Parts of the time for all decisions, and for close calls. The rest is for those that may be mistakes."""
SUSPECT_LOSS, CLOSE_CALL = 0.03, 0.02
REPEATS = 6
"""How often a close call is weighed again over other dice, in a game that has them."""
LEAST_SECONDS = 0.004
"""A match with too many decisions to give each this much has only an even spread of them judged."""

Values = Mapping[str, float]


class Decision(msgspec.Struct, frozen=True):
    """One action that its seat had a choice about. Values run from 0, a sure loss, to 1, a sure win."""

    ply: int
    """How many actions came before it, chance included."""
    seat: int
    action: str
    best: str
    before: float
    after: float
    loss: float
    label: Label


class Point(msgspec.Struct, frozen=True):
    """Each seat's prospects after `ply` actions. They add up to 1."""

    ply: int
    values: list[float]


class Analysis(msgspec.Struct, frozen=True):
    decisions: list[Decision]
    graph: list[Point]
    mistakes: list[Decision]
    """The biggest losses, worst first."""
    complete: bool
    """False if the match was too long for every decision to be judged in the time."""


def analyse(
    game: Game | str,
    options: Mapping[str, object] | None,
    actions: Sequence[str],
    seconds: float = 12.0,
    level: int = LEVELS[-1],
    *,
    start: State | None = None,
    seed: int = 0,
) -> Analysis:
    """Judge a match, finished or not, in about `seconds` of CPU time. `actions` include chance, unmasked.

    A game's name stands for its newest rules, so pass the `Game` itself for a match under older ones, and
    `start` for one that did not begin as usual. Raises `BadOptions` or `IllegalAction` for a match that the
    rules do not allow.
    """
    if not 0 < seconds < math.inf:
        raise ValueError(f"seconds must be a number above 0, not {seconds!r}")
    started = time.thread_time()
    rules = games.get(game) if isinstance(game, str) else game
    end, choices = start or rules.new(options), {}
    for ply, action in enumerate(actions):
        if isinstance(end.to_act, int) and not end.forced_action():
            choices[ply] = end
        end = end.apply(action)

    found: dict[int, Values] = {}

    def look(plies: Sequence[int], keep: int, effort: int, until_share: float, repeat: int = 0) -> None:
        """Weigh these decisions again, each in an even part of the time that is left of the share."""
        for done, ply in enumerate(plies):
            if (spent := time.thread_time() - started) >= seconds:
                return
            allowed = max(0.0, seconds * until_share - spent) / (len(plies) - done)
            state, dice = choices[ply], hash((seed, ply, repeat))
            first = min(level, FIRST_LOOK)
            earlier = found.get(ply) or advise(state, first, allowed, dice, weigh=True).values
            values = weigh_best(state, earlier, keep, [actions[ply]], effort, allowed, dice)
            # A deeper look replaces the last. One over other dice is averaged with those before it.
            means = {one: (repeat * earlier[one] + value) / (repeat + 1) for one, value in values.items()}
            found[ply] = best_of(means, 0).values

    def losing(fits: Callable[[float], bool]) -> list[int]:
        return [ply for ply, values in found.items() if fits(loss_of(actions[ply], values))]

    stride = max(1, math.ceil(len(choices) * LEAST_SECONDS / (seconds * SEARCH_SHARE)))
    # With dice, the top level would get through too few playouts in one decision's part of the time.
    look(list(choices)[::stride], 4, min(level, FIRST_LOOK) if rules.has_chance else level, SEARCH_SHARE)
    look(losing(lambda loss: loss >= SUSPECT_LOSS), 2, level, 1 - CLOSE_SHARE)
    repeats = range(1, REPEATS + 1) if rules.has_chance else range(1)
    for done, repeat in enumerate(repeats, 1):
        close = losing(lambda loss: abs(loss - LEAST_LOSS["inaccuracy"]) < CLOSE_CALL)
        look(close, 2 if repeat else 1, level, 1 - CLOSE_SHARE * (1 - done / len(repeats)), repeat)

    decisions = [decide(ply, choices[ply], actions[ply], values) for ply, values in found.items()]
    mistakes = sorted((d for d in decisions if d.label not in ("best", "good")), key=lambda d: -d.loss)
    graph = list(_graph(decisions, end, len(actions)))
    return Analysis(decisions, graph, mistakes[:BIGGEST_MISTAKES], len(decisions) == len(choices))


def weigh_best(
    state: State, earlier: Values, keep: int, also: Iterable[str], level: int, seconds: float, seed: int
) -> Values:
    """Weigh the best few actions of an earlier look again, and some others with them."""
    return advise(state, level, seconds, seed, weigh=[*islice(earlier, keep), *also]).values


def loss_of(action: str, values: Values) -> float:
    return round(max(values.values()) - values[action], 3)


def decide(ply: int, state: State, action: str, values: Values) -> Decision:
    """Judge an action by the values of itself and its rivals, which come best first."""
    seat, (best, value), loss = state.to_act, next(iter(values.items())), loss_of(action, values)
    assert isinstance(seat, int)
    before = round(value, 3)
    label = "best" if action == best else next(name for name, least in LEAST_LOSS.items() if loss >= least)
    return Decision(ply, seat, action, best, before, max(0.0, round(before - loss, 3)), loss, label)


def _graph(decisions: Sequence[Decision], end: State, plies: int) -> Iterator[Point]:
    """The acting seat has the value that it saw, and the others split the rest as they last saw theirs."""
    seats = range(len(end.scores))
    latest = [1 / len(seats) for _ in seats]
    for decision in decisions:
        others = sum(latest) - latest[decision.seat]
        values = [(1 - decision.before) * latest[seat] / others for seat in seats]
        values[decision.seat] = decision.before
        latest[decision.seat] = max(decision.before, 0.001)  # above 0, so that there is always a ratio
        yield Point(decision.ply, [round(value, 3) for value in values])
    if end.to_act is None:
        yield Point(plies, [round(share(end, seat), 3) for seat in seats])
