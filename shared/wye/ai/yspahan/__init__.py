"""Yspahan's engine: a fitted judge picks whole turns, and playouts over dice and hands choose among them."""

from wye.ai.advice import Search
from wye.ai.yspahan import kernel_turn
from wye.ai.yspahan.race import greedy, scorer, search, weigh

__all__ = ["BASELINES", "COMPILED", "search", "weigh"]

COMPILED = not kernel_turn.__file__.endswith(".py")
BASELINES: dict[str, Search] = {"greedy": greedy, "scorer": scorer}
