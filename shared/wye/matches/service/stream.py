"""Following one match: every event once and in order, with the view that follows from it."""

import itertools
from collections.abc import Generator
from typing import Any, NamedTuple

from wye.matches.log import MatchLog
from wye.matches.model.masking import MaskedEvent, show
from wye.matches.model.view import Projection, View
from wye.matches.service.queries import MatchQueries
from wye.matches.store import announcements
from wye.players.directory import PlayerDirectory
from wye.storage.pubsub import PubSub, Signal


class Progress(NamedTuple):
    """A viewer's new view, and the events since their last one."""

    view: View
    events: list[dict[str, Any]]

    @classmethod
    def of(cls, view: View, events: list[MaskedEvent]) -> "Progress":
        return cls(view, [event.to(view.you, view.over) for event in events])


class MatchStreams:
    def __init__(
        self, log: MatchLog, queries: MatchQueries, pubsub: PubSub, players: PlayerDirectory
    ) -> None:
        self._log, self._queries, self._pubsub, self._players = log, queries, pubsub, players

    def has_ended_by(self, match_id: str, version: int) -> bool:
        """Return whether a match is over, and no event follows that version."""
        view = self._queries.projection(match_id).public
        return view.over and version == view.version

    def follow(self, match_id: str, viewer: str | None, after: int) -> Generator[Progress | None, None, None]:
        """Yield the match's progress after a version until it is over, and None after each quiet time."""
        version, head = after, ""
        with self._pubsub.listen([announcements.match_channel(match_id)]) as inbox:
            for received in itertools.chain([Signal.QUIET], self._pubsub.messages(inbox)):
                update = announcements.decode(received) if isinstance(received, bytes) else None
                if update and update.projection.public.version <= version:
                    continue
                if update and update.events and update.events[0].version <= version + 1:
                    projection, events = (
                        update.projection,
                        [one for one in update.events if one.version > version],
                    )
                elif head and self._log.ends_with(match_id, version, head):
                    projection, events = None, []
                else:
                    projection, events = self._replay(match_id, version, head)
                if projection:
                    version, head = projection.public.version, projection.public.head
                if projection and events:
                    yield Progress.of(
                        projection.view(viewer, self._players.find_cached(projection.players)), events
                    )
                    if projection.public.over:
                        return
                elif received is Signal.QUIET:
                    yield None

    def _replay(self, match_id: str, version: int, head: str) -> tuple[Projection, list[MaskedEvent]]:
        """Read from the log what a viewer who has `version` is missing."""
        steps = self._log.history(match_id)
        if version > len(steps) or head not in ("", steps[version - 1].after.head):
            version = (
                0  # A failover took back what was sent, so the stream starts again from the first event.
            )
        return self._queries.project(steps[-1].after), [show(step) for step in steps[version:]]
