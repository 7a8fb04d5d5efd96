"""Rating matches, and reading ratings."""

import contextlib
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from wye import games
from wye.core.clock import SECOND
from wye.core.refusals import Invalid, NotFound
from wye.core.services import Finding, SavedKey
from wye.matches.hooks import FeedConsumer, MatchObserver
from wye.matches.log import UNAVAILABLE, MatchLog
from wye.matches.model import events as ev
from wye.matches.model.match import Match
from wye.matches.model.view import View
from wye.players.directory import PlayerDirectory
from wye.players.model import Player
from wye.ratings import model as rating
from wye.ratings.model import FACTS, Point, Standing
from wye.ratings.store import Pool
from wye.storage.archive import Archive
from wye.storage.broker import Broker
from wye.storage.connection import ArchiveUnavailable
from wye.storage.ledger import UNREADABLE
from wye.storage.store import Store

_BATCHES_IN_A_TASK = 10


class Leaders(NamedTuple):
    players: list[tuple[Player, Standing]]
    has_more: bool


class RatingService(MatchObserver, FeedConsumer):
    consumer_name = "ratings"
    milestones = frozenset({"ended", "ruled"})
    archives = r"wye:\{pool:.*\}:events"

    def __init__(
        self,
        store: Store,
        archive: Archive,
        broker: Broker,
        log: MatchLog,
        players: PlayerDirectory,
        after_seconds: int,
    ) -> None:
        self._store, self._log, self._players, self._after_ms = store, log, players, after_seconds * SECOND
        self._broker = broker
        self.pools = {name: Pool(store, archive, name) for name in rating.pools()}
        self._archived = {pool.ledger.stream: pool.ledger for pool in self.pools.values() if archive.exists}
        self.disposable_keys = tuple(pool.ledger.disposable_keys for pool in self.pools.values())
        # A stream that has a part in the archive is backed up whole by `archived_keys`.
        self.disposable_keys += tuple(map(re.escape, self._archived))

    def rating_for(self, player_id: str, game: str, options: games.Options) -> int:
        """Return a player's rating under these options, or the starting one where they have no pool."""
        name = rating.pool_of(game, options)
        return (self.pools[name].standing(player_id) if name else Standing()).rating

    def standings(self, player: Player) -> dict[str, Standing]:
        """Return a player's standing in each pool where they have a history."""
        every = {} if player.guest else {name: pool.standing(player.id) for name, pool in self.pools.items()}
        return {name: standing for name, standing in every.items() if standing.changes}

    def leaders(
        self, game: str, preset: str, start: int, limit: int, who: str | None = None, inactive: bool = False
    ) -> Leaders:
        """Read `limit` places of a leaderboard, and leave out erased and banned players.

        `who` keeps only `people` or `bots`, and `inactive` keeps those who have long been away.
        """
        pool = self._pool(game, preset)
        ranked = pool.leaders(start, limit + 1)
        known = self._players.find(player for player, _ in ranked)
        unwanted = set() if inactive else pool.inactive(list(known))
        unwanted |= {one.id for one in known.values() if one.banned or (who and one.bot != (who == "bots"))}
        listed = [(known[player], one) for player, one in ranked[:limit] if player in known.keys() - unwanted]
        return Leaders(listed, len(ranked) > limit)

    def history(
        self, player_id: str, viewer: str | None, game: str, preset: str, before: int | None, limit: int
    ) -> list[tuple[str | None, Point]]:
        """Return a player's changes, newest first, each with its match's id if the viewer may know that."""
        self._players.get(player_id)
        points = self._pool(game, preset).history(player_id, before, limit)
        return [(None if point.private and viewer != player_id else point.match, point) for point in points]

    def consume(self, match: Match) -> None:
        """Count, correct or refund the match, unless that has been done."""
        if pool := self._pool_of(match):
            cells = [(FACTS, f"v:{match.id}"), (FACTS, f"m:{match.id}")]
            pool.ledger.transact(lambda tables: rating.decide(tables, match), cells)

    def is_behind(self, match: Match) -> bool:
        pool = self._pool_of(match)
        return bool(pool and rating.decide(pool.ledger.read(), match))

    def before_result_is_shown(self, match: Match) -> None:
        self.consume(match)

    def annotate(self, view: View, match: Match) -> View:
        pool = self._pool_of(match) if view.rated else None
        try:
            counted = pool.counted(match) if pool else None
        except ArchiveUnavailable:
            return view  # It shows as not yet rated, and so is made again when it is next read.
        return rating.with_changes(view, counted) if counted else view

    def claim_archiving(self) -> bool:
        """Return whether a task should be sent, because events are due for the archive and few tasks wait."""
        is_due = any(ledger.due_for_archive(self._archived_until()) for ledger in self._archived.values())
        return is_due and self._broker.queue_length("archive") < 3

    def archive_events(self) -> None:
        """Move some thousands of each pool's older events to the archive."""
        for ledger in self._archived.values():
            for _ in range(_BATCHES_IN_A_TASK):
                if not (batch := ledger.due_for_archive(self._archived_until())):
                    break
                ledger.move_to_archive(batch)

    def archived_keys(self) -> Iterator[SavedKey]:
        for stream, ledger in self._archived.items():
            yield SavedKey(
                stream, "stream", ((entry.encode(), {b"e": data}) for entry, data in ledger.stored_events())
            )

    def restore_archived(self, keys: Sequence[SavedKey]) -> None:
        for stream, _, entries in keys:
            self._archived[stream].restore_archived(
                [(entry.decode(), fields[b"e"]) for entry, fields in entries]
            )

    def audit_match(self, match: Match) -> Iterator[str]:
        pool = self._pool_of(match)
        counted = pool.counted(match) if pool else None
        changes = counted.changes if counted else ()
        if self.is_behind(match):
            yield (
                "its refund is missing"
                if match.void
                else "its award was never rated"
                if changes
                else "it was never rated"
            )
        elif changes and [change.player for change in changes] != match.players:
            yield "other players were rated for it"
        elif counted and changes and rating.rate_again(counted, match) != [one.after for one in changes]:
            yield "its rating changes do not follow from its result"

    def audit(self) -> Iterator[Finding]:
        for pool in self.pools.values():
            yield from pool.ledger.audit()
            with contextlib.suppress(*UNREADABLE):  # The ledger has just reported it.
                yield from self._audit_events(pool)

    def rebuild(self) -> list[Finding]:
        return [finding for pool in self.pools.values() for finding in pool.ledger.rebuild()]

    def _archived_until(self) -> int:
        return self._store.estimate_now() - self._after_ms

    def _audit_events(self, pool: Pool) -> Iterator[Finding]:
        """Check that each change starts from the one before, and has a match behind it."""
        standings: dict[str, Standing] = {}
        for event in pool.events():
            subject = f"match {event.match}"
            if not self._is_in_log(event):
                yield Finding(subject, f"no log accounts for its event in {pool.ledger.stream}")
            if any(one.before != standings.get(one.player, Standing()) for one in event.changes):
                yield Finding(subject, "its rating changes do not start from the players' earlier ratings")
            standings |= {one.player: one.after for one in event.changes}

    def _is_in_log(self, event: rating.Event) -> bool:
        try:
            events = list(self._log.events(event.match))
        except UNAVAILABLE:
            return False
        if not isinstance(event, rating.Rated):
            ruling = "void" if isinstance(event, rating.Refunded) else "award"
            return any(isinstance(one, ev.Ruled) and one.ruling == ruling for one in events)
        return any(isinstance(one, ev.Ended) for one in events) and getattr(events[0], "rated", False)

    def _pool(self, game: str, preset: str) -> Pool:
        if game not in games.names():
            raise NotFound("unknown_game", f"There is no such game. Choose from {', '.join(games.names())}.")
        if preset not in (presets := games.get(game).presets):
            raise Invalid("bad_request", f"preset: Must be one of {', '.join(presets)}.")
        return self.pools[f"{game}:{preset}"]

    def _pool_of(self, match: Match) -> Pool | None:
        name = rating.concerns(match) and rating.pool_of(match.setup.game, match.setup.options)
        return self.pools[name] if name else None
