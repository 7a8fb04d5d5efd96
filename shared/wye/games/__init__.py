"""The rules: pure, immutable, and built on the standard library alone.

>>> get("yote").new({"preset": "classic"}).apply("c3").to_act
1
"""

import importlib
import pkgutil
from functools import cache

from wye.games.checks import BadView
from wye.games.contract import CHANCE, Actor, Board, Dice, Game, IllegalAction, State
from wye.games.options import BadOptions, Option, Options

__all__ = [
    "CHANCE",
    "Actor",
    "BadOptions",
    "BadView",
    "Board",
    "Dice",
    "Game",
    "IllegalAction",
    "Option",
    "Options",
    "State",
    "UnknownGame",
    "get",
    "names",
]


class UnknownGame(LookupError):
    """No game has that name, or none has that version of its rules."""


@cache
def _catalogue() -> dict[str, dict[int, Game]]:
    """Each package in this folder is a game, and lists every version of its rules in `VERSIONS`."""
    catalogue: dict[str, dict[int, Game]] = {}
    for module in pkgutil.iter_modules(__path__):
        if module.ispkg:
            for game in importlib.import_module(f"{__name__}.{module.name}").VERSIONS:
                catalogue.setdefault(game.name, {})[game.rules_version] = game
    return catalogue


def names() -> list[str]:
    return sorted(_catalogue())


def get(name: str, rules_version: int | None = None) -> Game:
    """A game's newest rules, or the version that an old match was played under."""
    versions = _catalogue().get(name)
    if versions is None:
        raise UnknownGame(f"there is no game {name!r:.40}; choose from {', '.join(names())}")
    if rules_version is None:
        return versions[max(versions)]
    if rules_version not in versions:
        raise UnknownGame(f"version {rules_version} of the {name} rules needs a newer Wye")
    return versions[rules_version]
