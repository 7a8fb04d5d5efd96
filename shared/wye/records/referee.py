"""Deciding each command of a record again, by the model's own functions, to see if it gives its events."""

import contextlib
import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from wye import games
from wye.core.ids import is_id
from wye.core.refusals import Refusal
from wye.matches.model import chance, imports, play, rulings, seating, takebacks, timing
from wye.matches.model import events as ev
from wye.matches.model.match import Match, evolve, first_state, standing_plays
from wye.records.reading import Unreadable

_STAND_IN_SECRET = "0" * 64
"""Lets the model decide while the real secret is unknown. Nothing that it rolls is looked at."""
_HASH = re.compile("[0-9a-f]{64}")
_NONCE = re.compile(chance.NONCE_PATTERN)
_AI_LEVELS = range(1, 9)
_BROKEN_RULES = (games.IllegalAction, games.BadOptions, games.BadView, games.UnknownGame)


class Unsound(Exception):
    """The record is not one that an honest server made. `event` is the first bad one, counted from 1."""

    def __init__(self, cause: str, event: int | None = None) -> None:
        super().__init__(f"event {event}: {cause}" if event else cause)
        self.event = event


class Timed(NamedTuple):
    at: int
    event: ev.Event


class _Objection(ValueError):
    """What is wrong with the event in hand."""


class Referee:
    """Follows the events of one record, from the first."""

    def __init__(self, log: Sequence[Timed], secret: str | None = None) -> None:
        """Prepare to follow a log. An audit can give the `secret`, which a record reveals only at the end."""
        self._log = log
        self._expected: list[ev.Event] = []
        """The rest of the command in hand."""
        self._secret = _committed_secret(log, secret)
        self._guesses: dict[int, str] = {}
        """By ply, the actions up to the next takeback, with cards that fit in place of masked ones."""
        self.match: Match | None = None

    def follow(self) -> None:
        for version, (at, event) in enumerate(self._log, 1):
            try:
                self.match = evolve(self.match, self._judge(event, at), at)
                if self._secret is None and isinstance(event, ev.Created | ev.TakenBack):
                    self.match = self._guess_cards(self.match, version)
            except Unreadable:
                raise
            except (_Objection, Refusal, *_BROKEN_RULES) as error:
                raise Unsound(f"{_name(event)}: {error}", version) from None

    @property
    def knows_secret(self) -> bool:
        return self._secret is not None

    @property
    def mid_command(self) -> bool:
        """Whether the server would have stored more events together with the last one."""
        match = self.match
        if match is None or self._expected:
            return True
        return match.status == "playing" and (
            match.setup.imported or match.to_act is None or _at_limit(match)
        )

    def _judge(self, event: ev.Event, at: int) -> ev.Event:
        """Check an event, and return it as the server stored it, with a guess for whatever it still hides."""
        match = self.match
        if match is None:
            return self._begin(event)
        if at < match.at:
            raise _Objection("it is dated before the event that it follows")
        if at > match.at and self.mid_command:
            raise _Objection("it is part of the command before it, but has another time")
        if isinstance(event, ev.Ended) and self._secret is None:
            raise _Objection("its secret is not the one that the first event commits to")
        if not self._expected:
            if self._secret is None and self.mid_command and isinstance(event, ev.Rolled | ev.Dealt):
                return self._unproved_outcome(match, event)
            self._expect(self._decide(match, event, at))
        _compare(event, self._expected.pop(0) if self._expected else None, match)
        return event

    def _expect(self, events: list[ev.Event]) -> None:
        """Note the rest of a command. Without the secret, that ends where the model's own dice begin."""
        if self._secret is None:
            events = list(itertools.takewhile(lambda one: not isinstance(one, ev.Rolled | ev.Dealt), events))
        self._expected = events

    def _begin(self, event: ev.Event) -> ev.Created:
        if not isinstance(event, ev.Created):
            raise _Objection("a record begins with `created`")
        if event.game not in games.names():
            raise Unreadable(
                f"this Wye does not have the game {event.game!r:.40}. Verify it with one that does"
            )
        if event.format > ev.FORMAT or event.rules > games.get(event.game).rules_version:
            raise Unreadable("the match was played under a newer format or newer rules. Upgrade Wye")
        game, secret = games.get(event.game, event.rules), self._secret or _STAND_IN_SECRET
        options = game.resolve(event.options)
        _check_setup(event, game.seat_count(options))
        if event.imported:
            names = [seat.name for seat in event.seats]
            created, *rest = imports.begin(
                event.match, secret, game, options, names, event.creator, event.start or None
            )
        else:
            created, *rest = seating.create(
                event.match,
                secret,
                seating.Terms(event.game, options, event.clock, event.rated),
                [_tidy_seat(seat) for seat in event.seats],
                creator=event.creator,
                private=event.private,
                rematch_of=event.rematch_of,
                takebacks=event.takebacks,
                fixture=event.fixture,
                start=event.start or None,
            )
        self._expect(rest)
        assert isinstance(created, ev.Created)
        _compare(event, replace(created, rules=event.rules, commitment=event.commitment, secret=None), None)
        return replace(event, secret=secret)

    def _guess_cards(self, match: Match, version: int) -> Match:
        """Fit cards to the play up to the next takeback, and return the match with those dealt so far.

        Each stretch gets a guess of its own, since a card that was played in it may be taken back.
        """
        if not match.game.has_chance:
            return match
        events = [event for _, event in self._log]
        coming = itertools.takewhile(lambda event: not isinstance(event, ev.TakenBack), events[version:])
        past = standing_plays(events[:version])
        plays = past + standing_plays(coming)
        state, actions = first_state(match.setup), [play.action for play in plays]
        if match.setup.start:
            guesses = match.game.unmask_after(state, actions)
        else:
            guesses = match.game.unmask(match.setup.options, actions)
        self._guesses = {play.ply: guess for play, guess in zip(plays, guesses, strict=True)}
        if guesses == actions:
            return match
        for action in guesses[: len(past)]:
            state = state.apply(action)
        return replace(match, state=state)

    def _decide(self, match: Match, event: ev.Event, at: int) -> list[ev.Event]:
        """Return what the server appends for the command that `event` begins."""
        if match.setup.imported and match.ending is None:
            return _decide_import(match, event)
        if self.mid_command:
            raise _Objection("a chance outcome or the end of the match belongs here")
        if isinstance(event, ev.Ruled):
            # An operator may step in before a flag that is due has fallen.
            return rulings.rule(match, event)
        if isinstance(event, ev.Credited):
            return timing.due_events(match, at, [(match.clocks.since, match.clocks.since + event.ms)])[:1]
        if due := timing.due_events(match, at):
            if type(event) is not type(due[0]):
                raise _Objection("time had run out before it")
            return due
        if isinstance(event, ev.Forfeited) and event.reason == "walkout":
            return timing.walkout(match, at)
        decided = _decide_player(match, event)
        return decided[:1] if self._secret is None and isinstance(event, ev.Acted) else decided

    def _unproved_outcome(self, match: Match, event: ev.Rolled | ev.Dealt) -> ev.Event:
        """Check that an outcome is possible, which is all that can be shown without the secret."""
        if match.state.to_act != games.CHANCE:
            raise _Objection("chance is not to act")
        expected = imports.take(match, self._guesses[event.ply])
        if isinstance(event, ev.Dealt) and isinstance(expected, ev.Dealt):
            if (event.salt is None) != (event.action == event.masked) or not _HASH.fullmatch(event.seal):
                raise _Objection("it must be sealed, and either be masked or show its salt")
            if event.salt is not None and chance.seal(event.salt, event.action) != event.seal:
                raise _Objection("the outcome and its salt do not give the seal")
            expected = replace(expected, seal=event.seal, salt=event.salt)
            event = replace(event, action=expected.action)
        _compare(event, expected, None)
        return event


def _decide_player(match: Match, event: ev.Event) -> list[ev.Event]:
    match event:
        case ev.Acted():
            return _decide_action(match, event)
        case ev.Joined() if is_id(event.player):
            return seating.join(match, event.player, event.guest)
        case ev.Left():
            return seating.leave(match, _player_in(match, event.seat))
        case ev.DrawOffered():
            return play.offer_draw(match, _player_in(match, event.seat))
        case ev.DrawDeclined():
            return play.decline_draw(match, _player_in(match, event.seat))
        case ev.TakebackAsked() | ev.TakebackAgreed() | ev.TakenBack():
            return takebacks.ask_or_agree(match, _player_in(match, event.seat))
        case ev.TakebackDeclined():
            return takebacks.decline(match, _player_in(match, event.seat))
        case ev.Forfeited(reason="resignation"):
            return play.resign(match, _player_in(match, event.seat))
        case ev.Forfeited():
            raise _Objection(f"seat {event.seat} had not run out of time")
        case ev.Ended():
            # The event does not say who called the match off, so anybody who could have will do.
            return next((one for one in _leavings(match) if one == [event]), [])
    return []


def _decide_action(match: Match, event: ev.Acted) -> list[ev.Event]:
    if match.to_act is not None and event.seat != match.to_act:
        raise _Objection(f"seat {match.to_act} is to act, not seat {event.seat}")
    if match.ai_to_act:
        return play.take_action(match, event.action)
    if event.nonce is not None and not _NONCE.fullmatch(event.nonce):
        raise _Objection(f"a nonce matches {chance.NONCE_PATTERN}")
    return play.act(match, _player_in(match, event.seat), match.ply, event.action, event.nonce)


def _decide_import(match: Match, event: ev.Event) -> list[ev.Event]:
    match event:
        case ev.Acted() | ev.Rolled() | ev.Dealt():
            return [imports.take(match, event.action)]
        case ev.Forfeited():
            return [imports.give_up(match, event.seat, event.reason)]
        case ev.Ended():
            return [imports.close(match, event.reason)]
    return []


def _leavings(match: Match) -> Iterator[list[ev.Event]]:
    for player in filter(None, [match.setup.creator, *match.players]):
        with contextlib.suppress(Refusal):
            yield seating.leave(match, player)


def _player_in(match: Match, seat: int) -> str:
    if seat not in range(len(match.seats)) or (player := match.seats[seat].player) is None:
        raise _Objection(f"no player has seat {seat}")
    return player


def _at_limit(match: Match) -> bool:
    return match.ply >= play.MAX_PLIES


def _committed_secret(log: Sequence[Timed], known: str | None) -> str | None:
    """Return the secret that is known or revealed, if it is the one that was committed to."""
    secret = known or next((event.secret for _, event in log if isinstance(event, ev.Ended)), "")
    if not _HASH.fullmatch(secret) or not isinstance(created := log[0].event, ev.Created):
        return None
    return secret if chance.commitment(secret) == created.commitment else None


def _check_setup(created: ev.Created, seats: int) -> None:
    """Check what the API checks in a request before the model sees it."""
    ids = [created.match, created.creator, created.rematch_of, *(seat.player for seat in created.seats)]
    if not all(one is None or is_id(one) for one in ids) or not _HASH.fullmatch(created.commitment):
        raise _Objection("an id or the commitment is malformed")
    if created.fixture and not (is_id(created.fixture.tournament) and created.fixture.first_move > 0):
        raise _Objection("a fixture has a tournament's id, and some time for a first move")
    if len(created.seats) != seats:
        raise _Objection(f"these options make {seats} seats, not {len(created.seats)}")
    check_clock(created.clock)


def check_clock(clock: ev.Clock | None) -> None:
    match clock:
        case None:
            pass
        case ev.Clock(initial=None, increment=None, days=int(days)) if days > 0:
            pass
        case ev.Clock(initial=int(initial), increment=int(more), days=None) if initial > 0 and more >= 0:
            pass
        case _:
            raise _Objection("a clock has either an initial time and an increment, or days")


def _tidy_seat(seat: ev.Seat) -> ev.Seat:
    """Return the seat with only the fields that its kind has."""
    if seat.kind == "open":
        return ev.Seat("open")
    if seat.kind == "ai" and seat.level in _AI_LEVELS:
        return ev.Seat("ai", level=seat.level)
    if seat.kind in ("player", "invite") and seat.player:
        return ev.Seat(seat.kind, seat.player, seat.guest and seat.kind == "player")
    raise _Objection("a seat is open, or has a player, or an AI of level 1 to 8")


def _compare(found: ev.Event, expected: ev.Event | None, match: Match | None) -> None:
    if found == expected:
        return
    if expected is None:
        raise _Objection("the server would not have appended it at this point")
    if type(found) is not type(expected):
        raise _Objection(f"`{expected.__struct_config__.tag}` belongs here")
    fields = sorted(found.__struct_fields__, key=lambda name: name != "action")
    field = next(name for name in fields if getattr(found, name) != getattr(expected, name))
    right = msgspec.json.encode(getattr(expected, field)).decode()
    if field == "action" and match and not match.setup.imported:
        raise _Objection(f"it does not follow from the secret and the nonces, which give {right}")
    raise _Objection(f"its `{field}` should be {right}")


def _name(event: ev.Event) -> str:
    action = getattr(event, "action", None)
    return f"{event.__struct_config__.tag}" + (f" {action[:40]!r}" if action else "")
