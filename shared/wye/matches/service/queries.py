"""Reading matches: views, earlier positions and events."""

import contextlib
import logging
from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from wye.core.offload import Offload
from wye.core.refusals import Invalid
from wye.core.services import Services
from wye.games import Board, State
from wye.matches.hooks import MatchObserver
from wye.matches.log import UNAVAILABLE, MatchLog
from wye.matches.model import events as ev
from wye.matches.model.masking import show
from wye.matches.model.match import Match
from wye.matches.model.positions import Place, board_to_play_on, follow, origin
from wye.matches.model.view import Projection, View, project
from wye.matches.store.announcements import match_channel
from wye.matches.store.views import StoredView, ViewStore
from wye.players.directory import PlayerDirectory
from wye.players.model import Player
from wye.storage.connection import STORE_FAULTS
from wye.storage.pubsub import PubSub, Signal
from wye.storage.store import Store

logger = logging.getLogger(__name__)


class MatchQueries:
    wait_seconds = 2.0
    """How long a query waits for a version that the match has not reached."""

    def __init__(
        self,
        store: Store,
        views: ViewStore,
        log: MatchLog,
        pubsub: PubSub,
        players: PlayerDirectory,
        offload: Offload,
        services: Services,
    ) -> None:
        self._clock, self._views, self._offload = store.clock, views, offload
        self._log, self._pubsub, self._players, self._services = log, pubsub, players, services

    def view(self, match_id: str, viewer: str | None, min_version: int = 0, ply: int | None = None) -> View:
        """Return a match as a viewer sees it, now or as it stood at `ply`."""
        projection = self._at_least(match_id, min_version)
        if ply is not None and ply > projection.public.ply:
            raise Invalid("unknown_ply", f"The match has reached ply {projection.public.ply}, not {ply}.")
        if ply is not None and ply < projection.public.ply:
            projection = self._offload.run(self._past, match_id, ply)
        return self.named_views([projection], viewer)[0]

    def events(
        self, match_id: str, viewer: str | None, after: int, limit: int
    ) -> tuple[list[dict[str, Any]], int | None]:
        """Return a page of events as a viewer may see them, and the `after` of the next page."""
        timeline = self._log.timeline(match_id)
        match, until = timeline.match, after + limit
        seat, over = match.seat_of(viewer), match.ending is not None
        page = [show(step).to(seat, over) for step in timeline.steps(after, until)]
        return page, until if until < match.version else None

    def event_at(self, match_id: str, ply: int) -> ev.Event | None:
        """Return the event that used up a ply, unmasked."""
        return self._offload.run(self._event_at, match_id, ply)

    def positions(self, place: Place) -> list[State]:
        """Return the position at which a place's actions begin, and the one after each."""
        return follow(origin(place, self._log.timeline(place.match) if place.match else None), place.actions)

    def start_at(self, place: Place) -> tuple[State, Board]:
        """Return the position at a place, and the board on which a match that plays on from it begins."""
        return self._offload.run(self._start_at, place)

    def reply_to(self, player: Player, match: Match | Projection) -> View:
        """Return the view that answers a player's command, without waiting for the projector."""
        projection = self.project(match) if isinstance(match, Match) else match
        return projection.view(player.id, self._players.find_cached(projection.players) | {player.id: player})

    def named_views(self, projections: Sequence[Projection], viewer: str | None) -> list[View]:
        known = self._players.find(player for one in projections for player in one.players)
        return [projection.view(viewer, known) for projection in projections]

    def projection(self, match_id: str) -> Projection:
        """Return a match's projection, which is always as new as its log."""
        return self._current(match_id, self._views.read([match_id])[0])

    def projections(self, match_ids: Sequence[str]) -> list[Projection]:
        """Return the projections of these matches in order, skipping unknown and broken ones."""
        found = []
        for match_id, stored in zip(match_ids, self._views.read(match_ids), strict=True):
            with contextlib.suppress(*UNAVAILABLE):
                found.append(self._current(match_id, stored))
        return found

    def project(self, match: Match) -> Projection:
        """Build a match's views, with what other features add to them."""
        projection = project(match)
        public = projection.public
        for observer in self._services.all(MatchObserver):
            public = observer.annotate(public, match)
        return projection if public is projection.public else replace(projection, public=public)

    def prepare_result(self, match: Match) -> None:
        """Let other features do what should show in the last view of a match that is over."""
        for observer in self._services.all(MatchObserver) if match.ending else ():
            try:
                observer.before_result_is_shown(match)
            except Exception as error:
                # The command is stored, and the feed retries this until it works or the operator is told.
                logger.warning("work on a result is left to the feed: %r", error)

    def _past(self, match_id: str, ply: int) -> Projection:
        """Build the views of a match as it last stood at a ply. Nobody is to act where chance was."""
        timeline = self._log.timeline(match_id)
        step = timeline.leaving(ply)
        return project(step.before if step and step.before else timeline.match)

    def _start_at(self, place: Place) -> tuple[State, Board]:
        return (state := self.positions(place)[-1]), board_to_play_on(state)

    def _event_at(self, match_id: str, ply: int) -> ev.Event | None:
        step = self._log.timeline(match_id).leaving(ply)
        return step.event if step else None

    def _current(self, match_id: str, stored: StoredView) -> Projection:
        if stored.usable:
            return stored.usable
        if stored.exists:
            return self.project(self._log.load(match_id))
        projection = self.project(self._log.replay(match_id))
        with contextlib.suppress(*STORE_FAULTS):  # A full store must still answer reads.
            self._views.add(projection)
        return projection

    def _at_least(self, match_id: str, version: int) -> Projection:
        projection = self.projection(match_id)
        if projection.public.version >= version or projection.public.over:
            return projection
        until = self._clock.monotonic() + self.wait_seconds
        with self._pubsub.listen([match_channel(match_id)]) as inbox:
            while (projection := self.projection(match_id)).public.version < version:
                if (left := until - self._clock.monotonic()) <= 0 or Signal.QUIET in inbox.take(left):
                    return self.projection(match_id)
        return projection
