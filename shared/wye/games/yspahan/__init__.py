"""Yspahan, Sébastien Pauchon's dice game of souks and caravans, for 2 to 4 players."""

from wye.games.yspahan.game import Yspahan, YspahanState

__all__ = ["VERSIONS", "Yspahan", "YspahanState"]

VERSIONS = (Yspahan(),)
