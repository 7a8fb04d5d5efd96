"""Keeping heavy work off the loop that serves moves."""

from collections.abc import Callable, Generator, Iterable
from contextvars import ContextVar
from typing import NamedTuple, TypeVar, TypeVarTuple

_Result = TypeVar("_Result")
_Args = TypeVarTuple("_Args")


class Payer(NamedTuple):
    """Whom work is done for, and whose share of the server it uses up."""

    player: str | None
    address: str

    @property
    def name(self) -> str:
        return self.player or self.address


payer: ContextVar[Payer] = ContextVar("payer", default=Payer(None, "unknown"))  # noqa: B039


class OffloadFailed(Exception):
    """The process that does heavy work died or gave no answer, so the outcome is unknown."""


class Offload:
    """Runs heavy work on the spot. A web process has a subclass that hands it to its side process.

    The function, its arguments and its result must be picklable. A service, and so a method of one, is
    replaced by the same service of the other process.
    """

    def run(self, function: Callable[[*_Args], _Result], *args: *_Args) -> _Result:
        return function(*args)

    def iterate(
        self, function: Callable[[*_Args], Iterable[_Result]], *args: *_Args
    ) -> Generator[_Result, None, None]:
        """Yield what a function yields. Each item is worked out only when it is asked for."""
        yield from function(*args)
