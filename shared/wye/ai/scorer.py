"""A stand-in for a beginner: it takes the best score after its own turn, and breaks ties at random.

It runs on the plain rules, has no levels and ignores `seconds`.
"""

import random
from collections.abc import Callable

from wye.ai.advice import Advice
from wye.games import State


def search(
    tally: Callable[[State, int], float], state: State, level: int, seconds: float | None, seed: int
) -> Advice:
    """Choose by `tally`, which gives a seat's score as the board shows it."""
    seat, nodes = state.to_act, 0
    assert isinstance(seat, int)
    known: dict[State, float] = {}

    def best(position: State) -> float:
        nonlocal nodes
        nodes += 1
        if position.to_act != seat or position.turn != state.turn:
            return tally(position, seat)
        if position not in known:
            known[position] = max(best(position.apply(action)) for action in position.legal_actions())
        return known[position]

    scores = {action: best(state.apply(action)) for action in state.legal_actions()}
    top = max(scores.values())
    return Advice(
        random.Random(seed).choice([action for action in scores if scores[action] == top]), 0.5, nodes
    )
