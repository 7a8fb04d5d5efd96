"""The Yoté engine, which docs/ai.md describes."""

from wye.ai.yote import material
from wye.ai.yote.levels import COMPILED, search, weigh

__all__ = ["BASELINES", "COMPILED", "search", "weigh"]

BASELINES = {"material": material.search}
