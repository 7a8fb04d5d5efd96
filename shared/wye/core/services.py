"""The registry of a process's services, and the hooks through which features take part in upkeep."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, TypeVar

_Service = TypeVar("_Service")


class Finding(NamedTuple):
    """A fault that an audit or a rebuild found."""

    subject: str
    fault: str

    @property
    def match_id(self) -> str:
        """The id of the match that it concerns, if its subject is one."""
        return self.subject.removeprefix("match ")


class SavedKey(NamedTuple):
    """Something in the archive, as the key that it was in the store. A backup holds it in this form."""

    key: str
    kind: str
    items: Iterable[Any]


class Feature:
    """The base of a service that stores data. It overrides the hooks that concern its data."""

    disposable_keys: tuple[str, ...] = ()
    """Regular expressions for its keys that can be rebuilt. A backup holds every other key."""
    archives: str | None = None
    """A regular expression for its keys that can move to the archive."""

    def archived_keys(self) -> Iterable[SavedKey]:
        """Yield what it has in the archive, for a backup."""
        return ()

    def restore_archived(self, keys: Sequence[SavedKey]) -> None:
        """Put some of what `archived_keys` gave back into the archive. It can be repeated."""
        raise NotImplementedError

    def broken_logs(self) -> Iterable[Finding]:
        """Report logs of its own that are damaged, so that a backup with one replaces no sound backup."""
        return ()

    def audit(self) -> Iterable[Finding]:
        """Report where its data differs from its source, and change nothing."""
        return ()

    def rebuild(self) -> Iterable[Finding]:
        """Derive its data from its source again, and report what cannot be repaired."""
        return ()

    def erase(self, player_id: str) -> None:
        """Remove what it holds of a player. This is called both before and after the account is deleted."""

    def account_changed(self, player_id: str) -> None:
        """React to a player's having been banned or marked as a bot."""

    def player_blocked(self, player_id: str, other: str) -> None:
        """React to one player's having blocked another."""


class Services:
    """Finds a service by its class. Routes and tasks name that class, and are handed the service."""

    def __init__(self) -> None:
        self._by_class: dict[type, list[Any]] = {}

    def add(self, service: _Service) -> _Service:
        for kind in type(service).__mro__:
            self._by_class.setdefault(kind, []).append(service)
        return service

    def __getitem__(self, kind: type[_Service]) -> _Service:
        if not (found := self.all(kind)):
            raise LookupError(f"no {kind.__name__} has been added in wye/wiring.py")
        return found[0]

    def all(self, kind: type[_Service]) -> list[_Service]:
        """Return every service that derives from `kind`, in the order of the wiring."""
        return self._by_class.get(kind, [])
