"""The Yoté engine, which docs/ai.md describes."""

from wye.ai.yote import material
from wye.ai.yote.levels import COMPILED, search

__all__ = ["BASELINES", "COMPILED", "search"]

BASELINES = {"material": material.search}
