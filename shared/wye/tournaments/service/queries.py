"""Reading tournaments: views, lists, records and results."""

import contextlib
import threading
from collections.abc import Iterator

from cachetools import LRUCache

from wye.core.clock import MINUTE
from wye.matches.log import UNAVAILABLE
from wye.players.directory import PlayerDirectory
from wye.players.model import Caller, Player
from wye.records.export import Record
from wye.records.keyring import KeyRing
from wye.records.service import RecordService
from wye.storage.rate_limits import RateLimit, RateLimiter
from wye.storage.store import Store
from wye.tournaments.model import view as views
from wye.tournaments.model.tournament import Tournament
from wye.tournaments.model.view import Report, TournamentSummary, TournamentView
from wye.tournaments.records import export, results
from wye.tournaments.records.export import TournamentRecord
from wye.tournaments.store import keys
from wye.tournaments.store.lists import TournamentLists
from wye.tournaments.store.log import TournamentLog

LARGE_READS = RateLimit("large reads of tournaments", each="1200/minute", address="3000/minute")
"""A read counts once for each `_ROWS_IN_A_READ` standings and boards, so a small one is free."""
DOWNLOADS = RateLimit("downloads of tournaments", each="300/10 minutes", address="900/10 minutes")
"""A download counts once, and again for each thousand events or hundred matches' records."""

_TOP_OF_A_REPLY, _RECENT_OF_A_REPLY = 100, 5
"""How much the reply to a command has, so that a large field does not make joining slow."""
_ROWS_IN_A_READ = 1000
_CACHED_EVENTS = 100_000


class TournamentQueries:
    def __init__(
        self,
        store: Store,
        log: TournamentLog,
        players: PlayerDirectory,
        records: RecordService,
        limiter: RateLimiter,
        keys: KeyRing,
    ) -> None:
        self._store, self._log, self._lists = store, log, TournamentLists(store)
        self._players, self._records, self._limiter, self._keys = players, records, limiter, keys
        self._reports: LRUCache[str, Report] = LRUCache(
            _CACHED_EVENTS, lambda one: 100 + one.tournament.version
        )
        self._lock = threading.Lock()

    def tag(self, caller: Caller, tournament_id: str) -> str:
        """Return text that changes with the caller's view. It changes each minute too, since names can."""
        head, minute = self._log.load(tournament_id).head, self._store.estimate_now() // MINUTE
        return f"{head[:16]}-{caller.id or 'anybody'}-{minute}"

    def view(
        self, caller: Caller, tournament_id: str, top: int | None = None, recent: int | None = None
    ) -> TournamentView:
        """Return a tournament as the caller sees it, or the excerpt that `top` and `recent` ask for."""
        whole = self._report(self._log.load(tournament_id))
        part = views.excerpt(whole, caller.id, top, recent)
        self._limiter.hit(LARGE_READS, caller.id, caller.address, part.size // _ROWS_IN_A_READ)
        return self._named(whole, part, caller.player)

    def reply_to(self, player: Player, tournament: Tournament) -> TournamentView:
        whole = self._report(tournament)
        return self._named(
            whole, views.excerpt(whole, player.id, _TOP_OF_A_REPLY, _RECENT_OF_A_REPLY), player
        )

    def reply_again(self, player: Player, tournament_id: str) -> TournamentView:
        return self.reply_to(player, self._log.load(tournament_id))

    def public(
        self, status: str | None, cursor: str | None, limit: int
    ) -> tuple[list[TournamentSummary], str | None]:
        return self._lists.page(keys.public_list(status or "all"), cursor, limit)

    def of_player(
        self, player_id: str, cursor: str | None, limit: int
    ) -> tuple[list[TournamentSummary], str | None]:
        """Return a page of those that a player organises or is in, by link or not."""
        return self._lists.page(keys.player_list(player_id), cursor, limit)

    def record(self, caller: Caller, tournament_id: str) -> TournamentRecord:
        self._charge(caller, self._log.load(tournament_id).version // 1000)
        tournament, events = self._log.history(tournament_id)
        players, key = self._players.find(tournament.entrants), self._keys.signing_key()
        return export.export(tournament, events, players, key, self._log.now())

    def records(self, caller: Caller, tournament_id: str) -> Iterator[TournamentRecord | Record]:
        """Make the tournament's record now, and return an iterator over it and those of its matches."""
        self._charge(caller, len(self._log.load(tournament_id).boards) // 100)
        record = self.record(caller, tournament_id)

        def each() -> Iterator[TournamentRecord | Record]:
            yield record
            for table in (table for event in record.events for table in event.get("tables", ())):
                with contextlib.suppress(*UNAVAILABLE):
                    yield self._records.record(table["match"])

        return each()

    def results(self, caller: Caller, tournament_id: str) -> str:
        """Return the standings as a CSV file."""
        self._charge(caller, self._log.load(tournament_id).version // 1000)
        return "".join(results.lines(self.view(caller, tournament_id, recent=1)))

    def _charge(self, caller: Caller, extra: int) -> None:
        self._limiter.hit(DOWNLOADS, caller.id, caller.address, 1 + extra)

    def _named(self, whole: Report, part: views.Excerpt, viewer: Player | None) -> TournamentView:
        known = self._players.find_cached([whole.tournament.setup.organiser, *part.players])
        return views.view(whole, part, viewer, known, self._store.estimate_now())

    def _report(self, tournament: Tournament) -> Report:
        with self._lock:
            known = self._reports.get(tournament.id)
        if known and known.tournament.head == tournament.head:
            return known
        fresh = views.report(tournament)
        with self._lock:
            self._reports[tournament.id] = fresh
        return fresh
