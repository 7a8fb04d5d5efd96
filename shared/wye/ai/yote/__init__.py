"""The Yoté engine, which docs/ai.md describes."""

from functools import partial

from wye.ai import scorer
from wye.ai.advice import Search
from wye.ai.yote import material
from wye.ai.yote.levels import COMPILED, search, weigh

__all__ = ["BASELINES", "COMPILED", "search", "weigh"]

BASELINES: dict[str, Search] = {
    "material": material.search,
    "scorer": partial(scorer.search, lambda state, seat: state.scores[seat]),
}
