"""Goes over a match: how each seat stood, what it should have played, and where it went wrong.

An action is never judged by how the match went on, which would blame the player for the dice, for
hidden cards and for whatever a search sees one move later. It is tried beside the best action from
the same position, as its seat saw it, with the same dice and the same effort.
"""

import math
import random
import time
from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean, stdev
from typing import Literal, TypeVar

import msgspec

from wye import games
from wye.ai.advice import LEVELS
from wye.ai.montecarlo import share
from wye.ai.player import SEED_BITS, advise, as_seen, choose
from wye.games import Game, State

Label = Literal["best", "good", "inaccuracy", "mistake", "blunder"]

LEAST_LOSS: dict[Label, float] = {"blunder": 0.3, "mistake": 0.18, "inaccuracy": 0.08, "good": 0.0}
BIGGEST_MISTAKES = 5
SEARCH_SHARE, COMPARE_SHARE = 0.35, 0.35
"""Parts of the time for finding best actions and for comparing. The rest checks the mistakes again."""
LEAST_SECONDS = 0.004
"""A match with too many decisions to give each this much has only an even spread of them judged."""
DEALS = 4
"""How many draws of dice and hidden cards a comparison takes, in a game that has them."""
DOUBT = 1.5
"""Standard errors taken off a loss that was measured over such draws."""
REPLY_LEVEL = 3
"""The level that plays the other seats of a larger table, until the judged seat acts again."""

_Item = TypeVar("_Item")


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
) -> Analysis:
    """Judge a match, finished or not, in about `seconds` of CPU time. `actions` include chance, unmasked.

    A game's name stands for its newest rules, so pass the `Game` itself for a match under older ones.
    Raises `BadOptions` or `IllegalAction` for a match that the rules do not allow.
    """
    if not 0 < seconds < math.inf:
        raise ValueError(f"seconds must be a number above 0, not {seconds!r}")
    started = time.thread_time()
    rules = games.get(game) if isinstance(game, str) else game
    end, choices = rules.new(options), {}
    for ply, action in enumerate(actions):
        if isinstance(end.to_act, int) and not end.forced_action():
            choices[ply] = end
        end = end.apply(action)

    stride = max(1, math.ceil(len(choices) * LEAST_SECONDS / (seconds * SEARCH_SHARE)))
    advice = {
        ply: advise(choices[ply], level, allowed, seed=ply)
        for ply, allowed in _in_time(
            list(choices)[::stride], started + seconds * SEARCH_SHARE, started + seconds
        )
    }

    def compare(plies: list[int], until: float, look: int) -> dict[int, float]:
        return {
            ply: _loss(
                choices[ply], advice[ply].action, actions[ply], rules.has_chance, level, allowed, look + ply
            )
            for ply, allowed in _in_time(plies, until, started + seconds)
        }

    disputed = [ply for ply in advice if advice[ply].action != actions[ply]]
    losses = compare(disputed, started + seconds * (SEARCH_SHARE + COMPARE_SHARE), look=0)
    suspects = [ply for ply, loss in losses.items() if loss >= LEAST_LOSS["inaccuracy"]]
    for ply, loss in compare(suspects, started + seconds, look=len(actions)).items():
        losses[ply] = min(losses[ply], loss)

    decisions = [
        _decision(ply, choices[ply], actions[ply], best.action, best.value, losses.get(ply, 0.0))
        for ply, best in advice.items()
        if ply in losses or best.action == actions[ply]
    ]
    mistakes = sorted((d for d in decisions if d.label not in ("best", "good")), key=lambda d: -d.loss)
    graph = list(_graph(decisions, end, len(actions)))
    return Analysis(decisions, graph, mistakes[:BIGGEST_MISTAKES], len(decisions) == len(choices))


def _in_time(items: Sequence[_Item], until: float, limit: float) -> Iterator[tuple[_Item, float]]:
    """Each item with its even share of the CPU time left before `until`; none once `limit` has passed."""
    for done, item in enumerate(items):
        now = time.thread_time()
        if now >= limit:
            return
        yield item, max(0.0, until - now) / (len(items) - done)


def _loss(state: State, best: str, played: str, chance: bool, level: int, seconds: float, seed: int) -> float:
    deals = DEALS if chance else 1
    gaps = []
    for deal in range(seed * deals, (seed + 1) * deals):
        world = as_seen(state, deal)
        better, worse = (
            _prospect(world, action, level, seconds / deals / 2, deal) for action in (best, played)
        )
        gaps.append(better - worse)
    doubt = DOUBT * stdev(gaps) / math.sqrt(deals) if chance else 0.0
    return max(0.0, fmean(gaps) - doubt)


def _prospect(state: State, action: str, level: int, seconds: float, seed: int) -> float:
    """An action's worth to its seat. A search values only the seat to act, so play on until one tells."""
    seat, deadline = state.to_act, time.thread_time() + seconds
    assert isinstance(seat, int)
    dice, replies = random.Random(f"dice {seed}"), random.Random(f"replies {seed}")
    state = state.apply(action)
    while (actor := state.to_act) is not None:
        left = max(0.0, deadline - time.thread_time())
        if not isinstance(actor, int):
            state = state.apply(state.sample_chance(dice))
        elif actor == seat or len(state.scores) == 2:
            value = advise(state, level, left, seed).value
            return value if actor == seat else 1 - value
        else:
            reply_seconds = left / (2 * len(state.scores))
            state = state.apply(choose(state, REPLY_LEVEL, reply_seconds, replies.getrandbits(SEED_BITS)))
    return share(state, seat)


def _decision(ply: int, state: State, action: str, best: str, value: float, loss: float) -> Decision:
    seat = state.to_act
    assert isinstance(seat, int)
    before, loss = round(value, 3), round(min(loss, value), 3)
    label = "best" if action == best else next(name for name, least in LEAST_LOSS.items() if loss >= least)
    return Decision(ply, seat, action, best, before, round(before - loss, 3), loss, label)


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
