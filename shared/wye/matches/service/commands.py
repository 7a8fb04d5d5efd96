"""What players and operators do to matches. A player's command returns their new view."""

import contextlib
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from msgspec.structs import replace

from wye.core.ids import new_id
from wye.core.refusals import Conflict, Forbidden, Refusal, TooMany
from wye.core.services import Services
from wye.matches.hooks import MatchObserver
from wye.matches.log import BrokenLog, MatchLog
from wye.matches.model import bounds, play, rulings, seating
from wye.matches.model import events as ev
from wye.matches.model import takebacks as takeback_rules
from wye.matches.model.match import Match
from wye.matches.model.positions import Place
from wye.matches.model.result import abort
from wye.matches.model.seating import SeatWish
from wye.matches.model.view import View
from wye.matches.service.executor import Executor
from wye.matches.service.queries import MatchQueries
from wye.matches.store.closed_tables import ClosedTables
from wye.players.contacts import Contacts
from wye.players.directory import PlayerDirectory
from wye.players.model import Caller
from wye.storage.rate_limits import RateLimit, RateLimiter
from wye.storage.store import Store

CREATIONS = RateLimit("new matches and tickets", each="600/10 minutes", address="3000/10 minutes")
AI_SEATS = RateLimit("AI seats", each="300/hour", address="1500/hour")
DECLINES = RateLimit("invitations that this player has declined", each="5/30 minutes")


class MatchCommands:
    def __init__(
        self,
        store: Store,
        log: MatchLog,
        executor: Executor,
        queries: MatchQueries,
        players: PlayerDirectory,
        contacts: Contacts,
        limiter: RateLimiter,
        services: Services,
    ) -> None:
        self._closed, self._contacts = ClosedTables(store), contacts
        self._log, self._executor, self._queries = log, executor, queries
        self._players, self._limiter, self._services = players, limiter, services

    def create(
        self,
        caller: Caller,
        *,
        game: str | None = None,
        options: Mapping[str, object],
        clock: ev.Clock | None,
        rated: bool,
        seats: Sequence[SeatWish],
        shuffle: bool,
        private: bool,
        takebacks: bool,
        accounts_only: bool = False,
        start: Place | None = None,
    ) -> View:
        board = None
        if start:
            if game and not start.match:
                options = seating.make_terms(game, options, clock, rated, len(seats)).options
            state, board = self._queries.start_at(replace(start, game=game, options=dict(options)))
            game, options = state.game, state.options
        terms, me = seating.make_terms(str(game), options, clock, rated, len(seats)), caller.me
        invited = [wish.player for wish in seats if wish.player]
        self._players.require_in_good_standing(invited, "invite")
        if accounts_only and any(one.guest for one in (me, *self._players.find(invited).values())):
            raise Forbidden("accounts_only", "A guest cannot sit at this table. They must take a name first.")
        if any(wish.kind in ("open", "invite") for wish in seats):
            self._require_welcome(caller, invited)
        self.charge_for_match(caller, sum(wish.kind == "ai" for wish in seats))
        match_id = caller.request_id or new_id()
        if accounts_only:
            self._closed.add(match_id)
        decide = partial(
            seating.create,
            match_id,
            terms=terms,
            seats=[wish.seat(me) for wish in seats],
            creator=me.id,
            shuffle=shuffle,
            private=private,
            takebacks=takebacks,
            start=board,
        )
        return self._queries.reply_to(me, self._executor.create(match_id, decide))

    def join(self, caller: Caller, match_id: str) -> View:
        if caller.me.guest and self._closed.holds(match_id):
            raise Forbidden("accounts_only", "This table is for players with names. Take one, or sign in.")

        def decide(match: Match, player: str) -> list[ev.Event]:
            if events := seating.join(match, player, caller.me.guest):
                self._contacts.require_may_meet(player, match.players)
            return events

        return self._command(caller, match_id, decide)

    def leave(self, caller: Caller, match_id: str) -> View:
        """Give up a seat, decline an invitation, or as the creator cancel a table or stop an exhibition."""
        declined: set[str | None] = set()

        def decide(match: Match, player: str) -> list[ev.Event]:
            if player == match.setup.creator and match.is_exhibition and match.status == "playing":
                return rulings.rule(match, rulings.STOP_EXHIBITION)
            if (events := seating.leave(match, player)) == [abort(match, "declined")]:
                declined.add(match.setup.creator)
            return events

        view = self._command(caller, match_id, decide)
        for sender in declined:
            with contextlib.suppress(TooMany):  # It is the sender who has to wait.
                self._limiter.hit(DECLINES, f"{sender} {caller.id}", caller.address)
        return view

    def act(self, caller: Caller, match_id: str, ply: int, action: str, nonce: str | None) -> View:
        """Play an action. A repeat of one that was accepted is accepted again, and adds nothing."""
        me, action = caller.me, action.strip().lower()
        try:
            views = self._executor.command(match_id, lambda match: play.act(match, me.id, ply, action, nonce))
        except play.WrongPly:
            match = self._log.load(match_id)
            event = self._queries.event_at(match_id, ply) if ply < match.ply else None
            if not (
                isinstance(event, ev.Acted) and (event.seat, event.action) == (match.seat_of(me.id), action)
            ):
                raise
            self._queries.prepare_result(match)
            views = self._queries.project(match)
        return self._queries.reply_to(me, views)

    def resign(self, caller: Caller, match_id: str) -> View:
        return self._command(caller, match_id, play.resign)

    def offer_draw(self, caller: Caller, match_id: str) -> View:
        return self._command(caller, match_id, play.offer_draw)

    def decline_draw(self, caller: Caller, match_id: str) -> View:
        return self._command(caller, match_id, play.decline_draw)

    def take_back(self, caller: Caller, match_id: str) -> View:
        return self._command(caller, match_id, takeback_rules.ask_or_agree)

    def decline_takeback(self, caller: Caller, match_id: str) -> View:
        return self._command(caller, match_id, takeback_rules.decline)

    def rematch(self, caller: Caller, match_id: str) -> View:
        """Offer a rematch or accept the one on offer, and return the view of the new match."""
        old, me, request = self._log.load(match_id), caller.me, caller.request_id
        if old.seat_of(me.id) is not None:
            self._players.require_in_good_standing(old.players, "play again")
            self._contacts.require_may_meet(me.id, old.players)
        self.charge_for_match(caller, sum(seat.kind == "ai" for seat in old.seats))
        for next_id in seating.rematch_ids(match_id):
            decide = partial(seating.rematch, old, next_id, player=me.id, guest=me.guest)
            new = self._executor.create(next_id, decide, request)
            if new.status == "aborted" and not (request and self._log.carried_out(next_id, request)):
                continue
            return (
                self.join(caller, next_id) if new.seat_of(me.id) is None else self._queries.reply_to(me, new)
            )
        raise Conflict("rematch_declined", "This rematch has been called off too often. Create a new match.")

    def withdraw(self, player_id: str, match_id: str, *, may_resign: bool = True) -> None:
        """Take a player out of a match, by leaving or resigning, unless they are out already."""

        def decide(match: Match) -> list[ev.Event]:
            resigns = may_resign and match.status != "waiting"
            return (play.resign if resigns else seating.leave)(match, player_id)

        with contextlib.suppress(Refusal, BrokenLog):
            self._executor.command(match_id, decide)

    def rule(self, match_id: str, ruling: ev.Ruled) -> Match:
        """Append an operator's ruling. Raises `BrokenLog` for damage anywhere, even behind a snapshot."""
        self._log.replay(match_id)
        return self._executor.intervene(match_id, lambda match: rulings.rule(match, ruling))

    def charge_for_match(self, caller: Caller, ai_seats: int) -> None:
        """Count a new match or ticket against the caller's rate limits."""
        self._limiter.hit(CREATIONS, caller.id, caller.address)
        self._limiter.hit(AI_SEATS, caller.id, caller.address, ai_seats)

    def _command(self, caller: Caller, match_id: str, decide: Callable[[Match, str], list[ev.Event]]) -> View:
        def bounded(match: Match) -> list[ev.Event]:
            return bounds.require_room(match, decide(match, caller.me.id))

        return self._queries.reply_to(caller.me, self._executor.command(match_id, bounded, caller.request_id))

    def _require_welcome(self, caller: Caller, invited: Sequence[str]) -> None:
        """Refuse a new table if its creator must first wait, or close others, or is not wanted."""
        self._contacts.require_may_invite(caller.me, invited)
        for player_id in invited:
            self._limiter.require_room(DECLINES, f"{caller.id} {player_id}", caller.address)
        for observer in self._services.all(MatchObserver):
            observer.before_table_is_opened(caller.me.id, invited)
