"""Decisions before the start: who sits where."""

from collections.abc import Mapping, Sequence
from typing import Literal

from msgspec import Struct

from wye import games
from wye.core.ids import id_from
from wye.core.refusals import Conflict, Forbidden, Invalid
from wye.matches.model import chance
from wye.matches.model import events as ev
from wye.matches.model.match import Match, first_state
from wye.matches.model.play import take_chances
from wye.matches.model.result import abort
from wye.players.model import Player

_MAX_REMATCH_OFFERS = 5


class SeatWish(Struct, frozen=True):
    """A seat as a match's creator asks for it."""

    kind: Literal["me", "open", "invite", "ai"]
    player: str | None = None
    level: int = 3

    def seat(self, creator: Player) -> ev.Seat:
        if self.kind == "me":
            return ev.Seat("player", creator.id, creator.guest)
        return ev.Seat("ai", level=self.level) if self.kind == "ai" else ev.Seat(self.kind, self.player)


class Terms(Struct, frozen=True):
    """What is played, whoever plays it."""

    game: str
    options: dict[str, bool | int | str]
    clock: ev.Clock | None = None
    rated: bool = False

    @property
    def seats(self) -> int:
        return games.get(self.game).seat_count(self.options)


def make_terms(
    name: str, options: Mapping[str, object], clock: ev.Clock | None, rated: bool, seats: int | None = None
) -> Terms:
    """Check what a player asked for and fill in the defaults. `seats` sets the number of players."""
    try:
        game = games.get(name)
        if seats is not None and seats not in game.seat_counts:
            counts = " or ".join(map(str, game.seat_counts))
            raise Invalid("bad_seats", f"{game.title} is played with {counts} seats, not {seats}.")
        if seats is not None and len(game.seat_counts) > 1:
            options = {"players": seats, **options}
        resolved = game.resolve(options)
        game.start(resolved)
    except games.UnknownGame as error:
        raise Invalid("unknown_game", str(error)) from None
    except games.BadOptions as error:
        raise Invalid("bad_options", str(error)) from None
    if seats not in (None, game.seat_count(resolved)):
        raise Invalid(
            "bad_options", f"option 'players' is {resolved['players']}, but there are {seats} seats"
        )
    return Terms(name, resolved, clock, rated)


def create(
    match_id: str,
    secret: str,
    terms: Terms,
    seats: Sequence[ev.Seat],
    *,
    creator: str | None = None,
    shuffle: bool = False,
    private: bool = False,
    rematch_of: str | None = None,
    takebacks: bool = False,
    fixture: ev.Fixture | None = None,
    start: games.Board | None = None,
) -> list[ev.Event]:
    players = [seat.player for seat in seats if seat.player]
    if len(set(players)) < len(players):
        raise Invalid("bad_seats", "A player can have only one seat at a table.")
    if takebacks and terms.rated:
        raise Invalid("bad_request", "takebacks: A rated match cannot have them.")
    if fixture and (takebacks or not terms.clock or any(seat.kind != "player" for seat in seats)):
        raise Invalid("bad_request", "A tournament's match has a clock, seated players and no takebacks.")
    if shuffle:
        dice, rest = chance.DerivedDice(secret, match_id, 0, chance.NO_NONCES, "seats"), list(seats)
        seats = [rest.pop(dice.randrange(len(rest))) for _ in seats]
    created = ev.Created(
        format=4 if start else 3 if fixture else 2 if takebacks else 1,
        match=match_id,
        game=terms.game,
        rules=games.get(terms.game).oldest_rules(terms.options),
        options=terms.options,
        seats=tuple(seats),
        commitment=chance.commitment(secret),
        secret=secret,
        creator=creator,
        clock=terms.clock,
        rated=terms.rated,
        private=private,
        rematch_of=rematch_of,
        takebacks=takebacks,
        fixture=fixture,
        start=start,
    )
    return [created] if _free(seats) else [created, *_begin(created)]


def join(match: Match, player: str, guest: bool) -> list[ev.Event]:
    seated = match.seat_of(player)
    if seated is not None:
        if match.setup.seats[seated].kind == "player" and match.status == "waiting":
            raise Conflict(
                "already_seated", "You have a seat here already. Somebody else must take the next."
            )
        return []
    _require_waiting(match)
    free = _free(match.seats)
    mine = [seat for seat in free if match.seats[seat].player == player]
    mine += [seat for seat in free if match.seats[seat].kind == "open"]
    if not mine:
        raise Forbidden("not_invited", "The free seats are kept for invited players.")
    joined = ev.Joined(mine[0], player, guest)
    return [joined] if len(free) > 1 else [joined, *_begin(match.setup)]


def leave(match: Match, player: str) -> list[ev.Event]:
    """Give up a seat or decline an invitation. The creator's leaving cancels the match."""
    if player != match.setup.creator and player not in match.players:
        if player in match.departed:
            return []
        raise Forbidden("not_seated", "You have no seat or invitation in this match.")
    if match.status == "aborted":
        return []
    _require_waiting(match)
    if player == match.setup.creator:
        return [abort(match, "cancelled")]
    seat = [seat.player for seat in match.seats].index(player)
    if match.setup.seats[seat].kind == "invite":
        return [abort(match, "declined")]
    return [ev.Left(seat)]


def rematch_ids(match_id: str) -> list[str]:
    """Return the ids that a rematch can have. Players meet at the first that has not been called off."""
    return [id_from(f"rematch {match_id} {attempt}".encode()) for attempt in range(_MAX_REMATCH_OFFERS)]


def rematch(match: Match, match_id: str, secret: str, player: str, guest: bool) -> list[ev.Event]:
    """Create a match on the same terms with the seats rotated, and invite the other players."""
    if match.seat_of(player) is None:
        raise Forbidden("not_seated", "Only somebody who played in a match can ask for a rematch.")
    if match.ending is None or _free(match.seats):
        raise Conflict("not_over", "A rematch follows a match that was played and is over.")

    def again(seat: ev.Seat) -> ev.Seat:
        if seat.kind == "ai":
            return seat
        return ev.Seat("player", player, guest) if seat.player == player else ev.Seat("invite", seat.player)

    setup = match.setup
    terms = Terms(setup.game, setup.options, setup.clock, setup.rated)
    seats = [again(seat) for seat in (*match.seats[1:], match.seats[0])]
    return create(
        match_id,
        secret,
        terms,
        seats,
        creator=player,
        private=setup.private,
        rematch_of=match.id,
        takebacks=setup.takebacks,
        start=setup.start,
    )


def _begin(setup: ev.Created) -> list[ev.Event]:
    """Start a match. One that begins in the middle of a game may first need hands dealt, or a roll."""
    outcomes = take_chances(setup, first_state(setup), 0, chance.NO_NONCES)[0] if setup.start else []
    return [ev.Started(), *outcomes]


def _free(seats: Sequence[ev.Seat]) -> list[int]:
    return [index for index, seat in enumerate(seats) if seat.kind in ("open", "invite")]


def _require_waiting(match: Match) -> None:
    if match.status != "waiting":
        raise Conflict("not_waiting", f"The match is {match.status}, so its seats can no longer change.")
