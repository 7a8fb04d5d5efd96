"""Games in JSON: a list of actions, an object that holds one, or a Wye record."""

import json
import re
from typing import Any

import msgspec

from wye.records import reading, text, verify
from wye.records.importers import headers
from wye.records.importers.transcript import STILL_HIDDEN, Name, Stated, Transcript
from wye.records.reading import Unreadable

_HEADERS = ("white", "black", "result", "winner")


class _Listed(msgspec.Struct):
    actions: list[str]
    game: str | None = None
    options: dict[str, object] | None = None


def read(source: str) -> Transcript:
    (document,) = reading.documents(source, most=1)
    if verify.is_record(document):
        return _from_record(document)
    try:
        listed = msgspec.convert({"actions": document} if isinstance(document, list) else document, _Listed)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise Unreadable(f"JSON must be a list of actions, or have one as `actions`: {error}", 1) from None
    transcript = Transcript(listed.game, options=listed.options)
    transcript.lines = {name: _line_of(source, name) for name in ("game", "options", "rules")}
    if isinstance(document, dict):
        _read_details(transcript, document, source)
    start = re.search(r'"actions"\s*:', source)
    at = start.end() if start else 0
    line = reading.line_at(source, at)
    for action in listed.actions:
        # The parser keeps no positions, so each action is looked for in the text.
        found = source.find(json.dumps(action), at, at + 1000)
        if found >= 0:
            line, at = line + source.count("\n", at, found), found + 1
        transcript.add(line, action)
    return transcript


def _read_details(transcript: Transcript, document: dict[str, Any], source: str) -> None:
    """Read the players, result and rules. A field of another shape is skipped."""
    for name, value in document.items():
        if name.lower() in _HEADERS and isinstance(value, str):
            headers.read(transcript, _line_of(source, name), name.lower(), value)
    if isinstance(names := document.get("names"), list):
        for seat, name in enumerate(names[:4]):
            transcript.names[seat] = Name(_line_of(source, "names"), name if isinstance(name, str) else "")
    if type(rules := document.get("rules")) is int:
        headers.read(transcript, transcript.lines["rules"], "rules", str(rules))


def _line_of(source: str, field: str) -> int:
    return reading.line_at(source, max(0, source.find(f'"{field}"')))


def _from_record(document: dict[str, Any]) -> Transcript:
    # Refused first, since fitting cards to masked draws can take a verifier seconds.
    if any(isinstance(event, dict) and "?" in str(event.get("action")) for event in document["events"]):
        raise Unreadable(STILL_HIDDEN)
    try:
        record, match, *_ = verify.verify(document)
    except verify.Unsound as error:
        raise Unreadable(f"the record is not sound: {error}") from None
    transcript = Transcript(record.game, options=dict(match.setup.options), rules=match.setup.rules)
    transcript.start = match.setup.start
    transcript.add_result(Stated(None, text.outcome(match)))
    for index, (seat, name) in enumerate(zip(match.seats, record.names, strict=True)):
        transcript.names[index] = Name(None, text.label(seat, name))
    for event in record.events:
        if event["type"] == "forfeited":
            transcript.add(None, event["reason"], event["seat"])
        elif event["type"] == "taken_back":
            transcript.take_back(event["to"])
        elif "action" in event:
            transcript.add(None, event["action"], ply=event["ply"])
    return transcript
