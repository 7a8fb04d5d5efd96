"""Finds a game's own engine: the package `wye.ai.<game>`, where there is one."""

import importlib
import importlib.util
from collections.abc import Mapping
from functools import cache
from typing import Protocol, cast

from wye import games
from wye.ai.advice import Search, Weigh


class Engine(Protocol):
    """What such a package exposes."""

    search: Search
    weigh: Weigh
    COMPILED: bool
    BASELINES: Mapping[str, Search]


@cache
def engine_for(game: str) -> Engine | None:
    spec = importlib.util.find_spec(f"wye.ai.{game}")
    if spec is None or spec.origin is None or spec.submodule_search_locations is None:
        return None
    return cast(Engine, importlib.import_module(spec.name))


def compiled() -> dict[str, bool]:
    """For each game with an engine of its own, whether its kernel runs as machine code."""
    return {name: engine.COMPILED for name in games.names() if (engine := engine_for(name))}
