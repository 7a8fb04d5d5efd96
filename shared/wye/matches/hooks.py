"""The ways in which a feature can take part in matches, without matches knowing of it."""

from collections.abc import Collection, Iterable, Sequence

from sqlalchemy import Connection

from wye.core.services import Feature
from wye.matches.model.lifecycle import Milestone
from wye.matches.model.match import Match
from wye.matches.model.view import View


class MatchObserver(Feature):
    """The base of a service that derives data from matches. It overrides the hooks that it needs."""

    def before_table_is_opened(self, creator: str, invited: Sequence[str]) -> None:
        """Raise a `Refusal` to keep a player from creating a match that would wait for others."""

    def before_result_is_shown(self, match: Match) -> None:
        """Do what should show in a match's last view. A failure is ignored, so the feed must repeat it."""

    def before_change_is_announced(self, matches: Sequence[Match]) -> None:
        """Follow a change of seats or status. Clocks stop while the projector waits, so it must be quick."""

    def annotate(self, view: View, match: Match) -> View:
        """Add to a match's public view."""
        return view

    def add_to_archive(self, connection: Connection, views: Sequence[View]) -> None:
        """Write its rows about matches that are over, in the transaction that copies their logs.

        After a ruling this is called again, and replaces them.
        """

    def remove_from_archive(self, connection: Connection, positions: Sequence[str]) -> None:
        """Delete what `add_to_archive` wrote, in the transaction that takes the logs out."""

    def erase_matches(self, connection: Connection, match_ids: Sequence[str]) -> None:
        """Delete all else that it holds about matches that will never come back."""

    def after_leaving_store(self, views: Sequence[View]) -> None:
        """Clear the store of its data about matches that have moved to the archive. It can be repeated."""

    def audit_match(self, match: Match) -> Iterable[str]:
        """Say how its data differs from this match's log."""
        return ()

    def rebuild_match(self, match: Match) -> None:
        """Derive its data about this match again."""


class FeedConsumer(Feature):
    """The base of a service that follows the lifecycle feed, in a consumer group of its own."""

    consumer_name: str
    """The name of its group, which stays the same for ever."""
    milestones: frozenset[Milestone]

    def consume(self, match: Match) -> None:
        """Act on a match that has reached one of `milestones`, and may have moved on. It can be repeated."""
        raise NotImplementedError

    def follows_turns_of(self, match_ids: Sequence[str]) -> Collection[str]:
        """Return those of these matches whose `turn` it wants. The rest are spared a read of their log."""
        return match_ids

    def is_behind(self, match: Match) -> bool:
        """Return whether `consume` has anything to do. A rebuild asks this, since it has no feed."""
        raise NotImplementedError
