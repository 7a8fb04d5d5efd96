"""A match as the fold of its events. Nothing here rolls dice or reads a clock."""

import hashlib
from collections.abc import Iterable
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from wye import games
from wye.matches.model import chain, chance
from wye.matches.model import events as ev
from wye.matches.model.clocks import Clocks, start_clocks

Status = Literal["waiting", "playing", "finished", "aborted"]

STAND_IN_LEVEL = 4
"""The AI that plays on for somebody who gave up at a table of three or more."""
FIRST_TURNS = 2
"""A match given up before each seat has had this many turns says nothing about strength."""
OPENING_PLIES = 20
MAX_CHECKPOINTS = 100
"""How many actions a takeback can undo."""


class Checkpoint(Struct, frozen=True):
    """The position and the clocks before an action, for a takeback to return to."""

    ply: int
    seat: int
    state: games.State
    clocks: Clocks


class TakebackOffer(Struct, frozen=True):
    seat: int
    agreed: frozenset[int] = frozenset()


class Match(Struct, frozen=True):
    setup: ev.Created
    created_at: int
    seats: tuple[ev.Seat, ...]
    state: games.State
    clocks: Clocks
    status: Status = "waiting"
    version: int = 0
    head: str = chain.GENESIS
    at: int = 0
    started_at: int | None = None
    ply: int = 0
    nonces: str = chance.NO_NONCES
    opening: bytes = b""
    """A digest of the first actions, to tell when a line is being repeated."""
    moved: frozenset[int] = frozenset()
    departed: frozenset[str] = frozenset()
    """Players who left before the start."""
    forfeits: tuple[ev.Forfeited, ...] = ()
    given_up_early: bool = False
    draw_offer: int | None = None
    offered_this_turn: frozenset[int] = frozenset()
    checkpoints: tuple[Checkpoint, ...] = ()
    """Oldest first. One is dropped as soon as returning to it would let its seat use something hidden."""
    takeback_offer: TakebackOffer | None = None
    asked_this_ply: frozenset[int] = frozenset()
    """The seats that have asked for a takeback."""
    paused: bool = False
    void: bool = False
    ending: ev.Ended | None = None
    """After an award, its reason and winners are those of the award."""
    awarded: tuple[int, ...] | None = None
    """The places that the latest award gave."""

    @property
    def id(self) -> str:
        return self.setup.match

    @property
    def game(self) -> games.Game:
        return games.get(self.setup.game, self.setup.rules)

    @property
    def tournament(self) -> str | None:
        return self.setup.fixture.tournament if self.setup.fixture else None

    @property
    def secret(self) -> str:
        return secret_of(self.setup)

    @property
    def to_act(self) -> int | None:
        seat = self.state.to_act
        return seat if self.status == "playing" and isinstance(seat, int) else None

    @property
    def on_the_clock(self) -> int | None:
        return None if self.paused else self.to_act

    @property
    def ai_to_act(self) -> int | None:
        """The level of the AI that is to act, if one is."""
        seat = self.on_the_clock
        if seat is None:
            return None
        return STAND_IN_LEVEL if self.forfeit_of(seat) else self.seats[seat].level

    @property
    def players(self) -> list[str]:
        """Everybody seated or invited."""
        return [seat.player for seat in self.seats if seat.player]

    @property
    def is_exhibition(self) -> bool:
        """Whether the AI has every seat."""
        return all(seat.kind == "ai" for seat in self.seats)

    @property
    def still_in(self) -> list[int]:
        """The seats that have not forfeited."""
        return [seat for seat in range(len(self.seats)) if not self.forfeit_of(seat)]

    def seat_of(self, player: str | None) -> int | None:
        for index, seat in enumerate(self.seats):
            if seat.kind == "player" and seat.player == player:
                return index
        return None

    def last_decision(self, seat: int) -> Checkpoint | None:
        """Return where a takeback would bring a seat: to its last action that was not forced."""
        own = (one for one in reversed(self.checkpoints) if one.seat == seat)
        return next((one for one in own if one.state.forced_action() is None), None)

    def forfeit_of(self, seat: int) -> ev.Forfeit | None:
        for forfeit in self.forfeits:
            if forfeit.seat == seat:
                return forfeit.reason
        return None


class Step(Struct, frozen=True):
    """One event with the match on either side of it."""

    before: Match | None
    event: ev.Event
    after: Match


def evolve(match: Match | None, event: ev.Event, at: int) -> Match:
    """Return the match after one more event. Raises `IllegalAction` if the log breaks the rules."""
    if match is None:
        assert isinstance(event, ev.Created), "a log begins with `created`"
        match = Match(
            event, at, event.seats, first_state(event), start_clocks(event.clock, len(event.seats), at)
        )
    else:
        match = _apply_event(match, event, at)
    version = match.version + 1
    head = chain.link(match.head, chain.spell_out(event, version, at))
    return replace(match, version=version, head=head, at=at)


def secret_of(setup: ev.Created) -> str:
    assert setup.secret, "a match replayed from a public record cannot be played on"
    return setup.secret


def first_state(setup: ev.Created) -> games.State:
    game = games.get(setup.game, setup.rules)
    return game.resume(game.resolve(setup.options), setup.start) if setup.start else game.new(setup.options)


def standing_plays(events: Iterable[ev.Event]) -> list[ev.Play]:
    """Return the actions and chance outcomes that lead to the present position, less those taken back."""
    plays: list[ev.Play] = []
    for event in events:
        if isinstance(event, ev.Play):
            plays.append(event)
        while isinstance(event, ev.TakenBack) and plays and plays[-1].ply >= event.to:
            plays.pop()
    return plays


def winners_by(places: tuple[int, ...]) -> tuple[int, ...]:
    """Return the seats in first place, or none if all share it."""
    return tuple(seat for seat, place in enumerate(places) if place == 1) if max(places) > 1 else ()


def walk(match: Match | None, events: Iterable[ev.Event], at: int) -> list[Step]:
    """Fold the events of one command, and return a step for each."""
    steps = []
    for event in events:
        steps.append(Step(match, event, evolve(match, event, at)))
        match = steps[-1].after
    return steps


def _apply_event(match: Match, event: ev.Event, at: int) -> Match:
    if isinstance(event, ev.Credited):
        return replace(match, clocks=match.clocks.charge(event.seat, at, event.ms))
    if match.setup.takebacks:
        match = _follow_takebacks(match, event)
    if match.status == "playing":
        match = replace(match, clocks=match.clocks.charge(match.on_the_clock, at))
    match event:
        case ev.Acted():
            return _play(_note_actor(match, event), event.action)
        case ev.Rolled() | ev.Dealt():
            return _play(match, event.action)
        case ev.Joined():
            return _reseat(match, event.seat, ev.Seat("player", event.player, event.guest))
        case ev.Left():
            departed = match.departed | {str(match.seats[event.seat].player)}
            return replace(_reseat(match, event.seat, ev.Seat("open")), departed=departed)
        case ev.Started():
            return replace(match, status="playing", started_at=at, clocks=replace(match.clocks, since=at))
        case ev.DrawOffered():
            return replace(
                match, draw_offer=event.seat, offered_this_turn=match.offered_this_turn | {event.seat}
            )
        case ev.DrawDeclined():
            return replace(match, draw_offer=None)
        case ev.Forfeited():
            return replace(_note_early(match), forfeits=(*match.forfeits, event))
        case ev.TakebackAsked() | ev.TakebackAgreed() | ev.TakebackDeclined():
            return match
        case ev.TakenBack():
            return _take_back(match, event, at)
        case ev.Ruled():
            return _rule(match, event)
        case ev.Ended():
            match = _note_early(match) if event.reason == "agreement" else match
            return replace(match, status=event.status, ending=event, draw_offer=None, paused=False)
    raise AssertionError("only a log's first event is `created`")


def _note_actor(match: Match, event: ev.Acted) -> Match:
    return replace(
        match,
        nonces=chance.mix_nonce(match.nonces, event.nonce),
        moved=match.moved if event.seat in match.moved else match.moved | {event.seat},
        # Playing on declines the other side's offer.
        draw_offer=match.draw_offer if match.draw_offer == event.seat else None,
    )


def _play(match: Match, action: str) -> Match:
    state = match.state.apply(action)
    clocks, offered, opening = replace(match.clocks, waited=0), match.offered_this_turn, match.opening
    if state.turn != match.state.turn:
        offered = offered and frozenset()
        if match.setup.clock:
            clocks = clocks.end_turn(match.setup.clock, match.state.turn_seat)
    if match.ply < OPENING_PLIES:
        opening = hashlib.sha256(opening + action.encode()).digest()
    return replace(
        match, state=state, ply=match.ply + 1, clocks=clocks, offered_this_turn=offered, opening=opening
    )


def _follow_takebacks(match: Match, event: ev.Event) -> Match:
    """Keep the checkpoints and the offer of a takeback up to date, before the event is applied."""
    offer, kept = match.takeback_offer, match.checkpoints
    match event:
        case ev.Acted():
            if match.state.reveals(event.action):
                kept = tuple(one for one in kept if one.seat == event.seat)
            kept = (
                *kept[1 - MAX_CHECKPOINTS :],
                Checkpoint(match.ply, event.seat, match.state, match.clocks),
            )
            match = replace(match, checkpoints=kept, asked_this_ply=frozenset())
            # A person who plays on declines. The AI does not wait to see what people decide.
            stands = offer and match.ai_to_act and match.last_decision(offer.seat)
            return match if stands else replace(match, takeback_offer=None)
        case ev.Rolled() | ev.Dealt() | ev.Ended():
            return replace(match, checkpoints=(), takeback_offer=None)
        case ev.TakebackAsked():
            asked = match.asked_this_ply | {event.seat}
            return replace(match, takeback_offer=TakebackOffer(event.seat), asked_this_ply=asked)
        case ev.TakebackAgreed():
            assert offer, "a takeback is agreed only once it is asked for"
            return replace(match, takeback_offer=replace(offer, agreed=offer.agreed | {event.seat}))
        case ev.TakebackDeclined() | ev.Forfeited():
            return replace(match, takeback_offer=None)
        case ev.Ruled(seat=int(seat), ms=int(ms)):
            # Time that an operator gave is not taken back.
            return replace(
                match, checkpoints=tuple(replace(one, clocks=one.clocks.give(seat, ms)) for one in kept)
            )
    return match


def _take_back(match: Match, event: ev.TakenBack, at: int) -> Match:
    *earlier, target = (one for one in match.checkpoints if one.ply <= event.to)
    return replace(
        match,
        state=target.state,
        clocks=Clocks(at, target.clocks.remaining),
        ply=match.ply + 1,
        checkpoints=tuple(earlier),
        takeback_offer=None,
        asked_this_ply=frozenset(),
        draw_offer=None,
    )


def _reseat(match: Match, index: int, seat: ev.Seat) -> Match:
    return replace(match, seats=(*match.seats[:index], seat, *match.seats[index + 1 :]))


def _note_early(match: Match) -> Match:
    early = match.state.turn < FIRST_TURNS * len(match.seats)
    return replace(match, given_up_early=match.given_up_early or early)


def _rule(match: Match, event: ev.Ruled) -> Match:
    if event.ruling == "void":
        return replace(match, void=True)
    if event.places:
        ending = match.ending and replace(match.ending, reason="award", winners=winners_by(event.places))
        return replace(match if ending else _note_early(match), awarded=event.places, ending=ending)
    if event.ruling != "add_time":
        return replace(match, paused=event.ruling == "pause")
    assert event.seat is not None and event.ms is not None
    clocks = match.clocks.give(event.seat, event.ms)
    if event.seat == match.to_act:
        clocks = replace(clocks, waited=clocks.waited - event.ms)
    return replace(match, clocks=clocks)
