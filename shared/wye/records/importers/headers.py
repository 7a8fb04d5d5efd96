"""The `Name: value` lines of a text, which give its game, options, players and result."""

import re
from functools import cache

import msgspec

from wye import games
from wye.records.importers import notation
from wye.records.importers.transcript import Name, Stated, Transcript
from wye.records.reading import Unreadable, read_options

MAX_OPTIONS_LENGTH, MAX_BOARD_LENGTH = 1000, 10_000

_HEADER = re.compile(r"([^\W\d][\w .'/()-]{0,39}?) ?:( ?)(.*)")
_TAG = re.compile(r'\[(\w{1,40}) "(.*)" ?\]')
_SECOND_COLOUR = re.compile(r"[,;]? (?=(?:white|black) ?:)", re.IGNORECASE)
_COLOUR = re.compile(r"(white|black|red|blue|green|yellow|purple)(?: player)?")
_SEAT = re.compile(r"(seat|player) ?([0-9])")
_MOVES = ("moves", "actions")
_REMARKS = ("clock", "date", "imported", "head", "event", "site", "round", "table", "board", "room", "group")
_RESULTS = ("result", "results", "outcome", "winner", "winners")
_RESULT_DETAILS = {"score": "scores ", "scores": "scores ", "termination": "", "reason": ""}
_SWITCHES = {"yes": "true", "no": "false"}


def read_line(transcript: Transcript, number: int, line: str) -> str:
    """Put a line's header into the transcript, and return what is left of the line, which may be moves."""
    if tag := _TAG.fullmatch(line):
        line = f"{tag[1]}: " + re.sub(r'\\(["\\])', r"\1", tag[2])
    if not (header := _HEADER.fullmatch(line)):
        _refuse_options(number, line)
        return line
    name, spaced, value = header[1].lower(), bool(header[2]), header[3]
    if name in _MOVES:
        return value
    if name == "yellow" and value[:1].isdecimal():  # In Yspahan, this buys dice.
        return line
    if name in ("white", "black"):
        value, *rest = _SECOND_COLOUR.split(value, maxsplit=1)
        for other, _, player in (one.partition(":") for one in rest):
            read(transcript, number, name, value)
            name, value = other.strip().lower(), player.strip()
    if read(transcript, number, name, value) or name in _REMARKS:
        return ""
    _refuse_options(number, value)
    if (value and not spaced) or notation.holds_action(name) or _is_verb(name):
        return line
    if (words := value[:200].lower().split()) and all(map(notation.holds_action, words)):
        raise Unreadable(f"the header {header[1]!r} is unknown, and actions follow it. Use `Moves:`", number)
    return ""


def read(transcript: Transcript, number: int, name: str, text: str) -> bool:
    """Put one header into the transcript, and return whether it is one that matters. `name` is lower case."""
    value = text.partition("#")[0].strip()
    if name == "game":
        if transcript.game:
            raise Unreadable("a second game begins here. Import one at a time", number)
        transcript.game, transcript.lines[name] = value, number
    elif name == "rules":
        if not re.fullmatch("[1-9][0-9]{0,3}", value):
            raise Unreadable(f"`Rules:` takes the number of a version, not {value[:40]!r}", number)
        transcript.rules, transcript.lines[name] = int(value), number
    elif name == "position" and value.startswith("{"):
        transcript.start, transcript.lines[name] = _read_board(value, number), number
    elif name in _RESULTS:
        # A name may hold a # of its own.
        transcript.add_result(Stated(number, re.split(r"(?:^| )#", text, maxsplit=1)[0]))
    elif name in _RESULT_DETAILS:
        transcript.add_result(Stated(number, _RESULT_DETAILS[name] + value, required=False))
    elif name in ("player 0", "player0"):
        raise Unreadable("`Player 1:` is the first player. To count from 0, write `Seat 0:`", number)
    elif (seat := _seat(name)) is not None:
        if transcript.names.get(seat, Name(None, "")).text not in ("", text):
            raise Unreadable(f"`{name.title()}:` already has another name. Import one game at a time", number)
        transcript.names[seat] = Name(number, text)
    elif (settings := _settings(name, value)) is not None:
        if len(settings) > MAX_OPTIONS_LENGTH:
            raise Unreadable(f"the options are longer than {MAX_OPTIONS_LENGTH:,} characters", number)
        transcript.options = (transcript.options or {}) | read_options(settings, number)
        transcript.lines["options"] = number
    else:
        return False
    return True


def _read_board(text: str, number: int) -> games.Board:
    if len(text) > MAX_BOARD_LENGTH:
        raise Unreadable(f"the position is longer than {MAX_BOARD_LENGTH:,} characters", number)
    try:
        return msgspec.json.decode(text, type=games.Board)
    except (msgspec.DecodeError, RecursionError) as error:
        raise Unreadable(f"`Position:` takes a board in JSON: {error}", number) from None


def _refuse_options(number: int, text: str) -> None:
    """Refuse options under a misspelt header or none, since skipping them would change the rules."""
    if (found := re.match(r"(\w{1,40})=", text)) and found[1].lower() in _option_names():
        raise Unreadable("options belong on a line that begins with `Options:`", number)


@cache
def _option_names() -> set[str]:
    return {"preset", *(option.name for game in games.names() for option in games.get(game).option_list)}


def _is_verb(name: str) -> bool:
    """Return whether what precedes a colon is the start of one of Yspahan's actions, as in `end take:`."""
    return notation.VERBS.fullmatch(name.removeprefix("end ")) is not None


def _seat(name: str) -> int | str | None:
    """Return the seat or the colour that a header's name stands for. Players count from 1."""
    if found := _COLOUR.fullmatch(name):
        return found[1]
    if found := _SEAT.fullmatch(name):
        return int(found[2]) - (found[1] == "player")
    return None


def _settings(name: str, value: str) -> str | None:
    """Return the options that a header sets, spelled as in `Options:`, or None if it is not about them."""
    if name in ("options", "option"):
        return value
    word = value[:40].lower()
    if name in ("preset", "variant"):
        presets = {preset for game in games.names() for preset in games.get(game).presets}
        return next((f"preset={one}" for one in re.findall(r"\w+", word) if one in presets), None)
    option = name.replace(" ", "_")
    # `Players:` may list names, and the actions show how many there are.
    if option in _option_names() and option != "players" and re.fullmatch(r"\w+", word):
        return f"{option}={_SWITCHES.get(word, word)}"
    return None
