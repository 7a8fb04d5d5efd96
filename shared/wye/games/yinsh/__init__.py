"""YINSH, designed by Kris Burm. docs/games/yinsh.md has the rules, the notation and the board view."""

from wye.games.yinsh.game import Yinsh
from wye.games.yinsh.state import YinshState

__all__ = ["VERSIONS", "Yinsh", "YinshState"]

VERSIONS = (Yinsh(),)
