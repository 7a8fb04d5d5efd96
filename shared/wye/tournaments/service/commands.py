"""What players and organisers do to tournaments. Each command can be repeated."""

import contextlib
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from wye.core.ids import new_id
from wye.core.services import Feature
from wye.players.directory import PlayerDirectory
from wye.players.model import Caller
from wye.ratings.service import RatingService
from wye.storage.connection import ArchiveUnavailable
from wye.storage.rate_limits import RateLimit, RateLimiter
from wye.storage.store import Store
from wye.tournaments.model import entries, organising
from wye.tournaments.model import events as ev
from wye.tournaments.model.terms import make_terms
from wye.tournaments.model.tournament import Tournament
from wye.tournaments.model.view import TournamentView
from wye.tournaments.service.executor import execute
from wye.tournaments.service.queries import TournamentQueries
from wye.tournaments.store.lists import TournamentLists
from wye.tournaments.store.log import BrokenTournament, Decision, TournamentLog, UnknownTournament

CREATIONS = RateLimit("new tournaments", each="60/hour", address="300/hour")
CHANGES = RateLimit("changes to tournaments", each="600/10 minutes", address="6000/10 minutes")


class TournamentCommands(Feature):
    def __init__(
        self,
        store: Store,
        log: TournamentLog,
        queries: TournamentQueries,
        players: PlayerDirectory,
        ratings: RatingService,
        limiter: RateLimiter,
    ) -> None:
        self._log, self._lists, self._queries = log, TournamentLists(store), queries
        self._players, self._ratings, self._limiter = players, ratings, limiter

    def create(self, caller: Caller, *, private: bool, **wishes: Any) -> TournamentView:
        """Create a tournament. `wishes` are the arguments of `make_terms`."""
        me, tournament_id = caller.me, caller.request_id or new_id()
        if self._log.exists(tournament_id):  # A retry, by when the time of the start may have passed.
            return self._queries.reply_again(me, tournament_id)
        # A guest costs nothing to make, so what one writes is kept out of the public list.
        terms, now = make_terms(private=private or me.guest, **wishes), self._log.now()
        created = organising.create(tournament_id, me.id, terms, now)
        self._limiter.hit(CREATIONS, caller.id, caller.address)
        self._players.keep([me.id])
        return self._queries.reply_to(
            me, self._log.append(None, [created], now) or self._log.load(tournament_id)
        )

    def join(self, caller: Caller, tournament_id: str) -> TournamentView:
        me, terms = caller.me, self._log.load(tournament_id).terms
        self._limiter.hit(CHANGES, caller.id, caller.address)
        entry = ev.Joined(me.id, self._ratings.rating_for(me.id, terms.game, terms.options), me.guest, me.bot)
        joined = execute(
            self._log, tournament_id, lambda tournament, now: entries.join(tournament, entry, now)
        )
        self._players.keep([me.id])
        return self._queries.reply_to(me, joined)

    def leave(self, caller: Caller, tournament_id: str) -> TournamentView:
        return self._command(
            caller, tournament_id, partial(entries.withdraw, player=caller.me.id, reason="left")
        )

    def check_in(self, caller: Caller, tournament_id: str) -> TournamentView:
        return self._command(caller, tournament_id, partial(entries.check_in, player=caller.me.id))

    def open_check_in(self, caller: Caller, tournament_id: str) -> TournamentView:
        return self._organise(caller, tournament_id, organising.open_check_in)

    def start(self, caller: Caller, tournament_id: str) -> TournamentView:
        return self._organise(caller, tournament_id, organising.start)

    def pause(self, caller: Caller, tournament_id: str) -> TournamentView:
        return self._organise(caller, tournament_id, organising.pause)

    def resume(self, caller: Caller, tournament_id: str) -> TournamentView:
        return self._organise(caller, tournament_id, organising.resume)

    def remove(self, caller: Caller, tournament_id: str, player_id: str) -> TournamentView:
        return self._organise(
            caller, tournament_id, partial(entries.withdraw, player=player_id, reason="removed")
        )

    def correct(
        self, caller: Caller, tournament_id: str, match: str, places: Sequence[int], why: str
    ) -> TournamentView:
        decide = partial(organising.correct, match_id=match, places=places, why=why)
        return self._organise(caller, tournament_id, decide)

    def cancel(self, caller: Caller, tournament_id: str, why: str) -> TournamentView:
        return self._organise(caller, tournament_id, partial(organising.cancel, why=why))

    def account_changed(self, player_id: str) -> None:
        """Withdraw a banned player from everything, and a new bot from tournaments for people."""
        player = self._players.get(player_id)

        def decide(tournament: Tournament, _: int) -> Decision:
            if player.banned:
                return _part_with(tournament, player_id)
            unwelcome = entries.why_unwelcome(tournament, player.guest, player.bot)
            return entries.withdraw(tournament, player_id, "account") if unwelcome else []

        self._in_each(player_id, decide)

    def erase(self, player_id: str) -> None:
        self._in_each(player_id, lambda tournament, _: _part_with(tournament, player_id))
        self._lists.erase(player_id)

    def _in_each(self, player_id: str, decide: Callable[[Tournament, int], Decision]) -> None:
        for summary in self._lists.of_player(player_id):
            # One that cannot be read must not hold up a ban. Its next pairing looks at the accounts again.
            with contextlib.suppress(UnknownTournament, BrokenTournament, ArchiveUnavailable):
                if summary.status in ("waiting", "playing"):
                    execute(self._log, summary.id, decide)

    def _organise(
        self, caller: Caller, tournament_id: str, decide: Callable[[Tournament], Decision]
    ) -> TournamentView:
        def as_organiser(tournament: Tournament) -> Decision:
            organising.require_organiser(tournament, caller.me.id)
            return decide(tournament)

        return self._command(caller, tournament_id, as_organiser)

    def _command(
        self, caller: Caller, tournament_id: str, decide: Callable[[Tournament], Decision]
    ) -> TournamentView:
        self._limiter.hit(CHANGES, caller.id, caller.address)
        changed = execute(self._log, tournament_id, lambda tournament, _: decide(tournament))
        return self._queries.reply_to(caller.me, changed)


def _part_with(tournament: Tournament, player_id: str) -> Decision:
    """Withdraw a player for good. What they organise is cancelled if it has not started, or else plays on."""
    events = entries.withdraw(tournament, player_id, "account")
    if player_id != tournament.setup.organiser:
        return events
    if tournament.status == "waiting":
        return organising.cancel(tournament, "")
    return events + organising.resume(tournament)
