"""The interface to matches' logs. Nothing above it knows where a log lies."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence

from wye.core.refusals import NotFound
from wye.matches.model import events as ev
from wye.matches.model.match import Match, Step
from wye.matches.model.timeline import Timeline

CaughtUp = tuple[Match, list[Step]]
"""A match as it is now, and the steps that led to it from this process's cached copy or a snapshot."""


class BrokenLog(Exception):
    """A stored command cannot be read, breaks the rules, or does not give the hash stored with it."""

    def __init__(self, match_id: str, version: int, cause: object) -> None:
        super().__init__(f"the log of match {match_id} is broken at event {version}: {cause}")
        self.version, self.cause = version, cause


class UnknownMatch(NotFound):
    def __init__(self) -> None:
        super().__init__("unknown_match", "There is no match with that id.")


UNAVAILABLE = (UnknownMatch, BrokenLog)
"""Why one match cannot be read. Work on many matches skips such a one, so that it harms no other."""


class MatchLog(ABC):
    """A method that reads one match raises `UnknownMatch` or `BrokenLog` if it cannot.

    For a match that has moved to the archive, it raises `ArchiveUnavailable` while that is down.
    """

    can_announce: bool
    """Whether a command is safe as soon as it is stored, and can be announced from where it is."""

    @abstractmethod
    def append(self, steps: Sequence[Step], request: str | None = None, update: bytes = b"") -> bool:
        """Store one command durably, with the work that follows from it.

        An `update` is announced in the same step. Without one, the projector announces the command.
        Returns False and stores nothing if the log has moved on, or `request` was carried out before.
        """

    @abstractmethod
    def load(self, match_id: str) -> Match:
        """Return the match as it is now."""

    @abstractmethod
    def recall(self, match_id: str) -> Match | None:
        """Return the match as this process or its snapshot last saw it, without the log. It may be behind."""

    @abstractmethod
    def replay(self, match_id: str) -> Match:
        """Return what `load` does, but from the first event on, so that damage anywhere is found."""

    @abstractmethod
    def timeline(self, match_id: str) -> Timeline:
        """Return the match's past. A process replays each event for this only once, while it has room."""

    @abstractmethod
    def catch_up_all(self, match_ids: Sequence[str]) -> list[CaughtUp | Exception]:
        """Load several matches at once. One that cannot be loaded gives its error in its place."""

    @abstractmethod
    def history(self, match_id: str) -> list[Step]:
        """Replay the match from its first event, and return every step."""

    @abstractmethod
    def commands(self, match_id: str) -> Iterator[tuple[int, list[ev.Event]]]:
        """Yield the time and the events of each stored command, without replaying them."""

    @abstractmethod
    def setups(self, match_ids: Sequence[str]) -> dict[str, ev.Created]:
        """Return the first event of each match, skipping those whose first event cannot be read."""

    @abstractmethod
    def ends_with(self, match_id: str, version: int, head: str) -> bool:
        """Return whether the log's last event has this version and hash."""

    @abstractmethod
    def carried_out(self, match_id: str, request: str) -> bool:
        """Return whether a command with this request id was appended in the last day."""

    @abstractmethod
    def exists(self, match_id: str) -> bool: ...

    @abstractmethod
    def has_moved(self, match_id: str) -> bool:
        """Return whether a match is in the archive alone, so that its derived data belongs there too."""

    @abstractmethod
    def match_ids(self) -> Iterator[str]:
        """Yield every match's id. This scans the store, so it is for operators' tools alone."""

    def events(self, match_id: str) -> Iterator[ev.Event]:
        """Yield the stored events, without replaying them."""
        return (event for _, events in self.commands(match_id) for event in events)
