"""The YINSH engine. docs/ai.md describes it."""

from wye.ai.yinsh.kernel_board import COMPILED
from wye.ai.yinsh.levels import BASELINES, search, weigh

__all__ = ["BASELINES", "COMPILED", "search", "weigh"]
