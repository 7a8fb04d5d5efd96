"""Lets a feature be added as a new module, with no list to keep."""

import importlib
import pkgutil
from types import ModuleType
from typing import TypeVar

_Found = TypeVar("_Found")


def find_all(package: ModuleType, kind: type[_Found]) -> list[_Found]:
    """Each top-level instance of `kind` in the package's modules, once."""
    found: dict[int, _Found] = {}
    for entry in pkgutil.iter_modules(package.__path__):
        module = importlib.import_module(f"{package.__name__}.{entry.name}")
        found |= {id(value): value for value in vars(module).values() if isinstance(value, kind)}
    return list(found.values())
