"""Who sits where, from the seats and colours that a file names."""

import unicodedata

from wye import games
from wye.records.importers.transcript import Misfit, Transcript

_COLOURS = {"yote": ("black", "white")}
_WHITE_FIRST = ("white", "black")


def colours(transcript: Transcript, game: games.Game) -> tuple[str, ...]:
    """Return the colours of seats 0 and 1."""
    return transcript.colours or _COLOURS.get(game.name, _WHITE_FIRST)


def names(transcript: Transcript, game: games.Game, count: int) -> list[str | None]:
    """Return the name of each of `count` seats. Raises `Misfit` if the file leaves a seat in doubt."""
    sides, fitted = colours(transcript, game), len(transcript.moves)
    seated: dict[int, str] = {}
    for label, (line, text) in transcript.names.items():
        name = unicodedata.normalize("NFC", text[:1000]).strip()
        if not name:
            continue
        if isinstance(label, str) and label not in sides:
            cause = (
                f"the rules of {game.title} give no seat the colour {label}. Write `Seat 0:` for the first"
            )
            raise Misfit(cause, line, fitted)
        seat = sides.index(label) if isinstance(label, str) else label
        if seat >= count and 0 not in transcript.names:
            raise Misfit(f"seats count from 0, so this game has no seat {seat}", line, fitted)
        if seated.setdefault(seat, name) != name:
            cause = f"seat {seat} is {sides[seat]} in {game.title}, and already has another name"
            raise Misfit(cause, line, fitted)
    return [seated.get(seat) for seat in range(count)]


def lists_second_seat_first(transcript: Transcript, game: games.Game) -> bool:
    """Return whether a file lists White first in a game that Black starts, so that 1-0 could mean either."""
    listed = [label for label in transcript.names if isinstance(label, str)]
    return listed[:1] == ["white"] and colours(transcript, game)[0] == "black"
