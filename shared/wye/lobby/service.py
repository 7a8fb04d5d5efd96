"""Queueing, cancelling and pairing tickets. Any number of workers may pair, since a ticket is used once."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import combinations, takewhile
from typing import Literal

import msgspec
from msgspec.structs import replace

from wye.core.batches import batches
from wye.core.ids import new_id
from wye.core.refusals import Forbidden, NotFound
from wye.core.services import Finding
from wye.lobby import model as lobby
from wye.lobby import pairing
from wye.lobby.model import Ticket, TicketState
from wye.lobby.store import PRESENCE_MS, Presence, TicketStore, TicketUpdate
from wye.matches.hooks import FeedConsumer
from wye.matches.model import events as ev
from wye.matches.model import lifecycle, seating
from wye.matches.model.match import Match
from wye.matches.service.commands import MatchCommands
from wye.matches.service.executor import Executor
from wye.matches.store.announcements import player_channel
from wye.matches.store.heartbeat import Heartbeat
from wye.players.contacts import Contacts
from wye.players.directory import PlayerDirectory
from wye.players.model import Caller
from wye.ratings.service import RatingService
from wye.storage.broker import Broker
from wye.storage.pubsub import PubSub
from wye.storage.store import Store
from wye.storage.timings import Timings

_BATCH = 25


class LobbyService(FeedConsumer):
    consumer_name = "lobby"
    milestones = frozenset({"started"})

    def __init__(
        self,
        store: Store,
        broker: Broker,
        pubsub: PubSub,
        timings: Timings,
        players: PlayerDirectory,
        contacts: Contacts,
        executor: Executor,
        matches: MatchCommands,
        ratings: RatingService,
    ) -> None:
        self.tickets, self._presence, self._heartbeat = TicketStore(store), Presence(broker), Heartbeat(store)
        self._store, self._broker, self._pubsub, self._timings = store, broker, pubsub, timings
        self._players, self._executor, self._matches, self._ratings = players, executor, matches, ratings
        self._contacts = contacts
        self.disposable_keys = (self.tickets.ledger.disposable_keys,)

    def queue(
        self,
        caller: Caller,
        *,
        game: str,
        options: Mapping[str, object],
        clock: ev.Clock | None,
        rated: bool,
        bots: bool,
        ai_after: int | None,
        other_clocks: Sequence[ev.Clock | None] = (),
    ) -> TicketState:
        """Queue a ticket for each clock, and return the first. Only that one can go to the AI."""
        me = caller.me
        # A guest in a rated queue would leave the others with an unrated match that they did not ask for.
        terms = seating.make_terms(game, options, clock, rated and not me.guest)
        self._matches.charge_for_match(caller, 0 if ai_after is None else terms.seats - 1)
        rating, now = self._ratings.rating_for(me.id, terms.game, terms.options), self._store.now()
        ticket = Ticket(
            caller.request_id or new_id(), me.id, terms, rating, now, me.guest, me.bot, bots, ai_after
        )
        others = [
            replace(
                ticket, id=lobby.sibling_id(ticket.id, number), terms=replace(terms, clock=one), ai_after=None
            )
            for number, one in enumerate(dict.fromkeys([clock, *other_clocks]))
            if number
        ]
        if self.tickets.add([ticket, *others]):
            for one in (ticket, *others):
                self._announce(me.id, one.id)
        return self.state(me.id, ticket.id)

    def siblings(self, ticket_id: str) -> list[str]:
        """Return the ids of the tickets that were queued with this one, for other clocks."""
        possible = (lobby.sibling_id(ticket_id, number + 1) for number in range(lobby.MAX_OTHER_CLOCKS))
        return list(takewhile(self.tickets.state, possible))

    def accept(self, caller: Caller, offer_id: str) -> TicketState:
        """Take another player's waiting ticket. If it is for more than two, this joins its queue."""
        me, ticket_id = caller.me, caller.request_id or new_id()
        if not self.tickets.state(ticket_id):
            if not (state := self.tickets.state(offer_id)) or state.status != "waiting":
                raise lobby.offer_gone()
            if reason := lobby.why_not(state.ticket, me):
                raise Forbidden("not_for_you", reason)
            self._contacts.require_may_meet(me.id, [state.ticket.player])
            self._matches.charge_for_match(caller, 0)
            terms = state.ticket.terms
            rating = self._ratings.rating_for(me.id, terms.game, terms.options)
            ticket = Ticket(ticket_id, me.id, terms, rating, self._store.now(), me.guest, me.bot)
            if terms.seats == 2:
                self.tickets.accept(offer_id, ticket)
            elif self.tickets.add([ticket]):
                self._announce(me.id, ticket_id)
        if match_id := self._own(me.id, ticket_id).match:
            self.seat([match_id])
        return self.state(me.id, ticket_id)

    def cancel(self, player_id: str, ticket_id: str) -> TicketState:
        """Cancel a ticket. If a pairing came first, its match is created now and the ticket is `matched`."""
        self._close([self._own(player_id, ticket_id).ticket], "cancelled")
        if (state := self._own(player_id, ticket_id)).match:
            self.seat([state.match])
        return state

    def state(self, player_id: str, ticket_id: str) -> TicketState:
        """Return one of a player's tickets. It counts as `matched` only once its match exists."""
        state = self._own(player_id, ticket_id)
        return TicketState(state.ticket) if state.match and self.tickets.unseated([state.match]) else state

    def waiting_tickets(self, player_id: str) -> list[TicketState]:
        return list(map(TicketState, self.tickets.held_by(player_id)))

    def mark_present(self, player_id: str) -> None:
        """Keep a player's tickets from expiring for another minute."""
        self._presence.mark(player_id)

    def try_turn_to_pair(self, period_ms: int) -> bool:
        """Return True for one worker in each period, since workers that pair at once only contend."""
        return self._broker.try_lock("pair", period_ms)

    def pair(self) -> Iterator[list[str]]:
        """Expire old tickets and pair the rest. Yields batches of the matches that `seat` must create."""
        tickets, now = self.tickets.waiting(), self._store.estimate_now()
        expired = {ticket.id: ticket for ticket in self._expired(tickets, now)}
        self._close(expired.values(), "expired")
        parties = self._parties([ticket for ticket in tickets if ticket.id not in expired], now)
        since = {ticket.id: ticket.created_at for ticket in tickets}
        for some in batches(parties, _BATCH):
            if pairings := self.tickets.pair(some, now):
                yield [paired.match for paired in pairings]
            for ticket_id in (one for paired in pairings for one in paired.used):
                self._timings.observe("pairing_wait", (now - since[ticket_id]) / 1000)

    def seat(self, match_ids: Sequence[str]) -> None:
        """Create the matches that pairings named. It can be repeated."""
        pairings = self.tickets.unseated(match_ids)
        for paired in pairings:
            decide = partial(
                seating.create, paired.match, terms=paired.terms, seats=paired.seats, shuffle=True
            )
            self._executor.create(paired.match, decide)
        self.tickets.mark_seated(match_ids)
        for paired in pairings:
            for seat, ticket_id in zip(paired.seats, paired.used, strict=False):
                self._announce(str(seat.player), ticket_id)

    def sweep(self, overdue_ms: int) -> list[list[str]]:
        """Trim the lobby's log, and return batches of the matches that a worker who died left uncreated."""
        now = self._store.estimate_now()
        late = [paired.match for paired in self.tickets.unseated() if paired.at <= now - overdue_ms]
        self.tickets.trim(now)
        self._presence.mark_start(now)
        if self._broker.queue_length("tend"):
            return []  # Their tasks may still be waiting.
        return list(batches(late, _BATCH))

    def consume(self, match: Match) -> None:
        """Cancel the tickets that could pair a person whose clock has started into a second match."""
        self._close(self._superseded_by(match), "cancelled")

    def is_behind(self, match: Match) -> bool:
        return bool(self._superseded_by(match))

    def account_changed(self, player_id: str) -> None:
        """Cancel a banned player's tickets, and those of a new bot that would pass for a person's."""
        player, tickets = self._players.get(player_id), self.tickets.held_by(player_id)
        self._close([one for one in tickets if player.banned or one.bot != player.bot], "cancelled")

    def erase(self, player_id: str) -> None:
        self._close(self.tickets.held_by(player_id), "cancelled")

    def audit(self) -> list[Finding]:
        return self.tickets.ledger.audit()

    def rebuild(self) -> list[Finding]:
        return self.tickets.ledger.rebuild()

    def _parties(self, tickets: list[Ticket], now: int) -> list[pairing.Party]:
        """Form parties, and read everybody's blocks only if a first try seats two who must not meet."""
        parties = pairing.pair(tickets, now)
        tables = [{ticket.player for ticket in party.tickets} for party in parties]
        apart = self._contacts.blocks_of(set().union(*tables))
        if any(frozenset(two) in apart for table in tables for two in combinations(table, 2)):
            return pairing.pair(tickets, now, self._contacts.blocks_of({one.player for one in tickets}))
        return parties

    def _superseded_by(self, match: Match) -> list[Ticket]:
        # The lobby's own pairing has cancelled its players' other tickets.
        from_elsewhere = match.setup.creator or match.tournament
        if not (match.status == "playing" and from_elsewhere and lifecycle.has_live_clock(match)):
            return []
        tickets = (ticket for player in match.players for ticket in self.tickets.held_by(player))
        began = match.started_at or 0
        return [one for one in tickets if one.needs_presence and not one.bot and one.created_at <= began]

    def _own(self, player_id: str, ticket_id: str) -> TicketState:
        state = self.tickets.state(ticket_id)
        if not state or state.ticket.player != player_id:
            raise NotFound("unknown_ticket", "You have no ticket with that id. Tickets are kept for a day.")
        return state

    def _close(self, tickets: Iterable[Ticket], status: Literal["cancelled", "expired"]) -> None:
        for ticket in tickets:
            if self.tickets.close(ticket.id, status):
                self._announce(ticket.player, ticket.id)

    def _expired(self, tickets: list[Ticket], now: int) -> list[Ticket]:
        if not (old := [ticket for ticket in tickets if now - ticket.created_at > PRESENCE_MS]):
            return []
        # Nobody could show that they were there during an outage, or for the time they need to return.
        moment = self._heartbeat.fresh_now(0)
        excused = bool(moment.outages) and moment.now - moment.outages[-1][1] < PRESENCE_MS
        absent = (
            set()
            if excused
            else self._presence.absent([one.player for one in old if one.needs_presence], now)
        )
        return [
            one
            for one in old
            if now - one.created_at > lobby.MAX_WAIT or (one.needs_presence and one.player in absent)
        ]

    def _announce(self, player_id: str, ticket_id: str) -> None:
        message = msgspec.msgpack.encode(TicketUpdate(ticket_id))
        self._pubsub.publish([(player_channel(player_id), message)])
