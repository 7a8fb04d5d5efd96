"""What an organiser can ask for, and the limits on a tournament's size."""

import contextlib
import unicodedata
from collections.abc import Mapping

from msgspec.structs import replace

from wye import games
from wye.core.clock import DAY, MINUTE, SECOND
from wye.core.refusals import Invalid
from wye.matches.model import seating
from wye.matches.model.events import Clock
from wye.tournaments.model import events as ev
from wye.tournaments.model.tournament import table_size

MAX_PLAYERS: dict[ev.System, int] = {"swiss": 256, "round_robin": 64, "arena": 2000}
MAX_MATCHES = 20_000
"""An arena that has paired this many pairs no more. The other formats cannot reach it."""
MAX_ROUNDS, MAX_MINUTES = 20, 720
MAX_PAUSE_SECONDS = MAX_FIRST_MOVE_SECONDS = 14 * DAY // SECOND
MAX_NAME, MAX_WHY = 80, 200
MAX_AHEAD = 366 * DAY

_FIRST_MOVE_SECONDS, _PAUSE_SECONDS, _ARENA_PAUSE_SECONDS, _ARENA_MINUTES = 60, 30, 5, 60
_HIDDEN = ("Cc", "Cf", "Cs", "Co", "Zl", "Zp")
_JOINERS = "\u200c\u200d"


def make_terms(
    *,
    name: str,
    game: str,
    options: Mapping[str, object],
    format: ev.System,
    clock: Clock,
    first_move_seconds: int | None = None,
    pause_seconds: int | None = None,
    rounds: int | None = None,
    double: bool = False,
    minutes: int | None = None,
    rated: bool = False,
    private: bool = False,
    open_to: ev.OpenTo = "anyone",
    check_in: bool = False,
    starts_at: int | None = None,
) -> ev.Terms:
    """Check what an organiser asked for, and fill in the defaults."""
    if game in games.names() and len(counts := games.get(game).seat_counts) > 1:
        options = {"players": max(counts), **options}
    is_arena, whole_turn = format == "arena", (clock.days or 0) * DAY // SECOND
    usual_pause = _ARENA_PAUSE_SECONDS if is_arena else _PAUSE_SECONDS
    terms = ev.Terms(
        name=one_line("name", name, MAX_NAME),
        game=game,
        options=seating.make_terms(game, options, clock, rated).options,
        format=format,
        clock=clock,
        first_move_seconds=first_move_seconds or whole_turn or _FIRST_MOVE_SECONDS,
        pause_seconds=usual_pause if pause_seconds is None else pause_seconds,
        rounds=rounds,
        double=double,
        minutes=minutes,
        rated=rated,
        private=private,
        open_to=open_to,
        check_in=check_in,
        starts_at=starts_at,
    )
    _check_format(terms)
    return replace(terms, minutes=minutes or _ARENA_MINUTES) if is_arena else terms


def check_start(terms: ev.Terms, now: int) -> None:
    if terms.starts_at is not None and not now - MINUTE <= terms.starts_at <= now + MAX_AHEAD:
        raise Invalid(
            "bad_request", "starts_at: Give a time within the next year, in milliseconds since 1970."
        )


def one_line(field: str, text: str, longest: int) -> str:
    """Return a person's text with its spaces tidied. Raises `Invalid` unless it is one visible line."""
    text = " ".join(unicodedata.normalize("NFC", text).split())
    hidden = any(unicodedata.category(letter) in _HIDDEN and letter not in _JOINERS for letter in text)
    if hidden or len(text) > longest or not any(letter.isalnum() for letter in text):
        raise Invalid(
            "bad_request",
            f"{field}: Give 1 to {longest} visible characters, with a letter or digit among them.",
        )
    return text


def match_terms(terms: ev.Terms, seats: int) -> seating.Terms:
    """Return the terms of a match at a table of this size."""
    options = {**terms.options, "players": seats} if "players" in terms.options else terms.options
    return seating.Terms(terms.game, options, terms.clock, terms.rated)


def fewest_players(terms: ev.Terms) -> int:
    """Return the smallest table that the game's options allow."""
    game = games.get(terms.game)
    for seats in game.seat_counts:
        with contextlib.suppress(games.BadOptions):
            game.start(match_terms(terms, seats).options)
            return seats
    return table_size(terms)


def table_sizes(terms: ev.Terms, players: int) -> list[int]:
    """Divide players into as many full tables as can be. One player may be left over."""
    full = table_size(terms)
    if full == 2 or players < 3:
        return [2] * (players // 2) if players >= fewest_players(terms) else []
    if players == 5:
        return [4]
    if full == 3:
        return [3] * (players // 3 - players % 3) + [4] * (players % 3)
    threes = -players % 4
    return [4] * ((players - 3 * threes) // 4) + [3] * threes


def _check_format(terms: ev.Terms) -> None:
    wrong = {
        "rounds: Only a Swiss has them. A round robin can be `double`.": terms.rounds
        and terms.format != "swiss",
        "double: Only a round robin can be double.": terms.double and terms.format != "round_robin",
        "minutes: Only an arena lasts for a set time.": terms.minutes and terms.format != "arena",
        "clock: An arena needs a live clock, not days for each turn.": terms.clock.days
        and terms.format == "arena",
        "format: A round robin is for two seats. Set the option `players` to 2, or choose another format.": (
            terms.format == "round_robin" and table_size(terms) > 2
        ),
    }
    for complaint in (complaint for complaint, holds in wrong.items() if holds):
        raise Invalid("bad_request", complaint)
