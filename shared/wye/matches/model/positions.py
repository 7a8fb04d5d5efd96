"""Positions that are not in play: a game's start or a ply of a match that is over, and actions after it."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from wye import games
from wye.core.refusals import Conflict, Invalid
from wye.matches.model.seating import make_terms
from wye.matches.model.timeline import Timeline

MAX_ACTIONS = 2000


class Place(Struct, frozen=True):
    """Where a position is found."""

    game: str | None = None
    options: dict[str, Any] | None = None
    match: str | None = None
    ply: int = 0
    actions: Sequence[str] = ()


def origin(place: Place, timeline: Timeline | None) -> games.State:
    """Return the position that a place's actions begin from. `timeline` is that of its match."""
    if timeline is None:
        if place.game is None or place.ply:
            raise Invalid("bad_request", "Give a `game`, or a `match` with a `ply`.")
        terms = make_terms(place.game, place.options or {}, None, False)
        return games.get(terms.game).start(terms.options)
    match = timeline.match
    if match.ending is None:
        raise Conflict("not_over", "A match's positions can be opened once it is over.")
    if place.game not in (None, match.setup.game):
        raise Invalid("bad_request", f"game: That is a match of {match.game.title}.")
    if place.options:
        terms = make_terms(match.setup.game, place.options, None, False, len(match.seats))
        if terms.options != match.setup.options:
            raise Invalid("bad_options", "The position keeps the options of its match, so leave them out.")
    if place.ply > match.ply:
        raise Invalid("unknown_ply", f"The match has reached ply {match.ply}, not {place.ply}.")
    step = timeline.leaving(place.ply)
    return (step.before if step and step.before else match).state


def follow(state: games.State, actions: Sequence[str]) -> list[games.State]:
    """Return a position, and the one after each action."""
    states = [state]
    for action in actions:
        try:
            states.append(states[-1].apply(action))
        except games.IllegalAction as error:
            which = f"Action {len(states)}, {action!r}: " if len(states) < len(actions) else ""
            raise Invalid("illegal_action", f"{which}{error}") from None
    return states


def board_to_play_on(state: games.State) -> games.Board:
    """Return the board on which a new match begins. Nothing in it is hidden, or names its source."""
    while state.private_to is not None:  # Any card will do, since hands are dealt afresh.
        state = state.apply(state.sample_chance(_FirstChoice()))
    try:
        games.get(state.game).resume(state.options, board := state.view(None))
    except games.BadView as error:
        raise Invalid("bad_start", f"No match can begin here: {error}.") from None
    return board


class _FirstChoice:
    def randrange(self, n: int, /) -> int:
        return 0
