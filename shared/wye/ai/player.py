"""Asks the right search for an action, shows it only what its seat may see, and checks the answer."""

import logging
import math
import random
from collections.abc import Iterable

from wye import games
from wye.ai import montecarlo
from wye.ai.advice import LEVELS, Advice, best_of
from wye.ai.engines import engine_for
from wye.games import State

log = logging.getLogger(__name__)

RESCUE_LEVEL = 3
"""The Monte Carlo level that stands in for a failed search: quick, since time may be short by then."""
SEED_BITS = 63


def choose(state: State, level: int = 8, seconds: float | None = None, seed: int | None = None) -> str:
    """A legal action for the seat to act.

    The level sets the work, so a seed repeats its answer unless `seconds` of CPU time run out first.
    Raises ValueError for a bad level or time, or if no seat is to act.
    """
    _check(state, level, seconds)
    return state.forced_action() or advise(state, level, seconds, seed).action


def advise(
    state: State,
    level: int = 8,
    seconds: float | None = None,
    seed: int | None = None,
    *,
    weigh: bool | Iterable[str] = False,
) -> Advice:
    """Like `choose`, but with the position's value, for which it searches even a forced action.

    `weigh=True` puts a value for every legal action in `values`, and a list does so for just those
    actions. They share the level's work, and each is searched as deeply as the others, over the same
    dice and hands and without a low level's mistakes. Raises ValueError if one is not legal.
    """
    _check(state, level, seconds)
    seed = (random.getrandbits(SEED_BITS) if seed is None else seed) % (1 << SEED_BITS)
    legal, weighed = state.legal_actions(), _to_weigh(state, weigh)
    for generic, effort in ((False, level), (True, min(level, RESCUE_LEVEL))):
        try:
            engine, seen = (None if generic else engine_for(state.game)) or montecarlo, as_seen(state, seed)
            if weighed:
                advice = engine.weigh(seen, weighed, effort, seconds, seed)
            else:
                advice = engine.search(seen, effort, seconds, seed)
            if advice.action in legal:
                return advice
            log.error("a %s search chose the illegal action %r", state.game, advice.action)
        except Exception:
            log.exception("a %s search failed", state.game)
    if weighed:
        return best_of(dict.fromkeys(weighed, 0.5), 0)
    return Advice(random.Random(seed).choice(legal), 0.5, 0)


def as_seen(state: State, seed: int) -> State:
    """The position rebuilt from the view of the seat to act, so that no search can peek."""
    seat = state.to_act
    assert isinstance(seat, int)
    game = games.get(state.game, state.rules_version)
    return game.from_view(state.options, state.view(seat), random.Random(seed))


def _to_weigh(state: State, weigh: bool | Iterable[str]) -> list[str]:
    """Return the actions in the rules' order, so that the order in which they were given changes nothing."""
    legal = state.legal_actions()
    if isinstance(weigh, bool):
        return list(legal) if weigh else []
    if isinstance(weigh, str) or not isinstance(weigh, Iterable) or not (wanted := list(weigh)):
        raise ValueError(f"weigh must be True, False or a list of one or more actions, not {weigh!r:.40}")
    for action in wanted:
        if action not in legal:
            raise ValueError(f"cannot weigh {action!r:.40}, which is not a legal action")
    return [action for action in legal if action in wanted]


def _check(state: State, level: object, seconds: object) -> None:
    if type(level) is not int or level not in LEVELS:
        raise ValueError(f"level must be a whole number from {LEVELS[0]} to {LEVELS[-1]}, not {level!r:.40}")
    if seconds is not None and not (isinstance(seconds, int | float) and 0 <= seconds < math.inf):
        raise ValueError(f"seconds must be a number, 0 or more, not {seconds!r:.40}")
    if not isinstance(state.to_act, int):
        reason = "the game is over" if state.to_act is None else "chance is to act; apply sample_chance first"
        raise ValueError(f"no seat is to act: {reason}")
