"""Finds what a package's modules declare, so that a feature is added with no list to keep."""

import importlib
import pkgutil
from types import ModuleType
from typing import TypeVar

_Found = TypeVar("_Found")


def module_names(package: ModuleType) -> list[str]:
    return [f"{package.__name__}.{entry.name}" for entry in pkgutil.iter_modules(package.__path__)]


def find_all(package: ModuleType, kind: type[_Found]) -> list[_Found]:
    """Import a package's modules, and return each top-level instance of `kind` in them once."""
    values = (
        value for name in module_names(package) for value in vars(importlib.import_module(name)).values()
    )
    return list({id(value): value for value in values if isinstance(value, kind)}.values())
