"""AI opponents for every game, at levels 1 to 8.

>>> from wye import games
>>> state = games.get("yote").new()
>>> choose(state, level=1, seed=1) in state.legal_actions()
True
"""

from wye.ai.advice import LEVELS, Advice
from wye.ai.engines import compiled
from wye.ai.player import advise, choose

__all__ = ["LEVELS", "Advice", "advise", "choose", "compiled"]
