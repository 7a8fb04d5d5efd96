"""Finds the Python function that a bot is given as."""

import importlib
import inspect
import sys
import traceback
from collections.abc import Callable
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

USUAL_NAME = "choose"


def load(target: str) -> Callable[[Any], Any]:
    """Load a function of one argument from `FILE.py` or `MODULE`, with `:NAME` if it is not the usual one.

    Raises `ValueError` with the cause.
    """
    source, _, name = target.partition(":")
    name = name or USUAL_NAME
    is_file = source.endswith(".py") or not all(map(str.isidentifier, source.split(".")))
    if is_file and not (source.endswith(".py") and Path(source).is_file()):
        raise ValueError(f"There is no Python file {source!r}. A program goes after --engine")
    # As under `python FILE` and `python -m`, it can import what lies beside it.
    sys.path.insert(0, str(Path(source).resolve().parent if is_file else Path.cwd()))
    try:
        module = _run(Path(source)) if is_file else importlib.import_module(source)
    except (Exception, SystemExit) as fault:
        raise ValueError(f"{source} cannot be loaded: {_cause(fault)}") from None
    function: Callable[[Any], Any] | None = getattr(module, name, None)
    if not callable(function):
        raise ValueError(f"{source} has no function `{name}`. Name yours as {source}:NAME")
    if inspect.iscoroutinefunction(function) or not _takes_one_argument(function):
        raise ValueError(f"`{name}` must be a plain function of one argument, the view")
    return function


def _run(file: Path) -> ModuleType:
    # Not under the file's own name, which may be that of a module in use, such as `random`.
    spec = spec_from_file_location("__bot__", file)
    assert spec and spec.loader
    module = sys.modules[spec.name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _cause(fault: BaseException) -> str:
    frames = traceback.extract_tb(fault.__traceback__)
    places = [f" ({Path(one.filename).name}, line {one.lineno})" for one in frames if one.name == "<module>"]
    return f"{type(fault).__name__}: {' '.join(str(fault).split())}{places[0] if places else ''}"


def _takes_one_argument(function: Callable[..., Any]) -> bool:
    try:
        inspect.signature(function).bind(None)
    except TypeError:
        return False
    except ValueError:  # A compiled function may have no signature.
        pass
    return True
