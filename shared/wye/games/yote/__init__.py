"""Yoté: drop, step and jump on 30 squares, and take a second piece for each one jumped."""

from wye.games.yote.game import Yote
from wye.games.yote.state import YoteState

__all__ = ["VERSIONS", "Yote", "YoteState"]

VERSIONS = (Yote(),)
