"""Yspahan, Sébastien Pauchon's dice game of souks and caravans, for 2 to 4 players."""

from wye.games.yspahan.game import Yspahan, Yspahan2, YspahanState

__all__ = ["VERSIONS", "Yspahan", "Yspahan2", "YspahanState"]

VERSIONS = (Yspahan(), Yspahan2())
