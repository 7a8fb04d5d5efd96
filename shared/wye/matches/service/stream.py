"""Following one match: every event once and in order, with the view that follows from it."""

import itertools
import operator
from collections.abc import Generator, Sequence
from functools import lru_cache

import msgspec

from wye.core.offload import Offload
from wye.matches.log import MatchLog
from wye.matches.model.masking import MaskedEvent, show
from wye.matches.model.view import Projection, View
from wye.matches.service.queries import MatchQueries
from wye.matches.store import announcements
from wye.matches.store.announcements import MatchUpdate
from wye.players.directory import PlayerDirectory
from wye.storage.pubsub import PubSub, Received, Signal

_SHORT = 16
"""A stream that opens on a match with no more events than this is caught up on the spot."""
_version = operator.attrgetter("projection.public.version")


class Progress(msgspec.Struct, frozen=True):
    """A viewer's new view, and the events since their last one. All spectators are given the same object."""

    view: View
    events: bytes
    """As a JSON array."""
    count: int
    frames: dict[object, bytes]
    """Where the first to encode it leaves the result for the others."""


class MatchStreams:
    def __init__(
        self, log: MatchLog, queries: MatchQueries, pubsub: PubSub, players: PlayerDirectory, offload: Offload
    ) -> None:
        self._log, self._queries, self._pubsub, self._players = log, queries, pubsub, players
        self._offload = offload
        self._for_spectators = lru_cache(256)(
            lambda heard, after: self._following(_decoded(heard), None, after)
        )

    def follow(
        self, match_id: str, viewer: str | None, after: int
    ) -> Generator[Progress | None, None, None] | None:
        """Return a generator of the match's progress after a version, or None if it ended with that version.

        The generator stops once the match is over, and yields None after each quiet time.
        """
        now = self._queries.projection(match_id)
        if now.public.over and after == now.public.version:
            return None
        head = now.public.head if after == now.public.version else ""
        return self._follow(match_id, viewer, after, head, now.public.version <= _SHORT, now.seats(viewer))

    def announced(self, messages: Sequence[bytes], viewer: str | None, after: int) -> Progress | None:
        """Return what one match's announcements show a viewer who has a version, if it is anything new."""
        updates = _decoded(messages)
        if not updates or _version(updates[-1]) <= after:
            return None
        if updates[-1].projection.seats(viewer):
            return self._following(updates, viewer, after)
        return self._for_spectators(tuple(messages), after)

    def _follow(
        self, match_id: str, viewer: str | None, version: int, head: str, is_short: bool, is_seated: bool
    ) -> Generator[Progress | None, None, None]:
        with self._pubsub.listen([announcements.match_channel(match_id)], urgent=is_seated) as inbox:
            opening: list[Received] = [Signal.QUIET]
            for received in itertools.chain([opening], self._pubsub.messages(inbox)):
                messages = [one for one in received if isinstance(one, bytes)]
                progress = self.announced(messages, viewer, version)
                has_gap = progress and progress.view.version != version + progress.count
                if has_gap or len(messages) < len(received) or not head:
                    progress = None
                    if not (head and self._log.ends_with(match_id, version, head)):
                        run = (Offload() if is_short else self._offload).run
                        progress = run(self._catch_up, match_id, viewer, version, head)
                if progress:
                    version, head = progress.view.version, progress.view.head
                    is_short = version <= _SHORT
                if progress and progress.count:
                    yield progress
                    if progress.view.over:
                        return
                elif Signal.QUIET in received:
                    yield None

    def _following(self, updates: Sequence[MatchUpdate], viewer: str | None, after: int) -> Progress:
        events = {one.version: one for update in updates for one in update.events if one.version > after}
        return self._progress(updates[-1].projection, viewer, [events[one] for one in sorted(events)])

    def _catch_up(self, match_id: str, viewer: str | None, version: int, head: str) -> Progress:
        """Read from the log what a viewer who has `version` is missing."""
        timeline = self._log.timeline(match_id)
        had = timeline.steps(version - 1, version) if version else []
        if not (had and head in ("", had[0].after.head)):
            version = (
                0  # A failover took back what was sent, so the stream starts again from the first event.
            )
        events = list(map(show, timeline.steps(version, timeline.match.version)))
        return self._progress(self._queries.project(timeline.match), viewer, events)

    def _progress(self, projection: Projection, viewer: str | None, events: list[MaskedEvent]) -> Progress:
        view = projection.view(viewer, self._players.find_cached(projection.players))
        masked = [event.to(view.you, view.over) for event in events]
        return Progress(view, msgspec.json.encode(masked), len(events), {})


def _decoded(messages: Sequence[bytes]) -> list[MatchUpdate]:
    """Return the updates among messages, oldest first."""
    return sorted(filter(None, map(announcements.decode, messages)), key=_version)
