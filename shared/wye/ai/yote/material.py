"""The yardstick: an alpha-beta that counts pieces, and sees its own turn and the reply.

It runs on the plain rules and shares nothing with the engine. A bonus turn is seen as part of the
turn that earned it. It has no levels and ignores `seconds`, so it is equally strong on any machine.
"""

import random

from wye.ai.advice import Advice
from wye.games import State
from wye.games.yote.board import PIECES

WON = PIECES + 1


def search(state: State, level: int, seconds: float | None, seed: int) -> Advice:
    seat = state.to_act
    assert isinstance(seat, int)
    bounds: dict[tuple[State, bool], tuple[int, int]] = {}  # huffs in any order lead to one position
    nodes = 0

    def lead(position: State, replying: bool, alpha: int, beta: int) -> int:
        nonlocal nodes
        nodes += 1
        if position.to_act is None:
            return (WON if seat in position.winners else -WON) if position.winners else 0
        if replying and position.to_act == seat:
            return position.scores[seat] - position.scores[1 - seat]
        replying = position.to_act != seat
        low, high = bounds.get((position, replying), (-WON, WON))
        alpha, beta = max(alpha, low), min(beta, high)
        if alpha >= beta:
            return low if low >= beta else high
        best = beta if replying else alpha
        for action in sorted(position.legal_actions(), key=lambda action: "x" not in action):
            if replying:
                best = min(best, lead(position.apply(action), replying, alpha, best))
            else:
                best = max(best, lead(position.apply(action), replying, best, beta))
            if best <= alpha if replying else best >= beta:
                break
        bounds[position, replying] = (best if best > alpha else low, best if best < beta else high)
        return best

    actions = state.legal_actions()
    random.Random(seed).shuffle(actions)
    choice, best = actions[0], -WON
    for action in actions:
        if best < WON and (found := lead(state.apply(action), False, best, WON)) > best:
            choice, best = action, found
    return Advice(choice, (best + WON) / (2 * WON), nodes)
