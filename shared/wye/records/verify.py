"""Checking a record offline, and saying what that proves."""

import re
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

import msgspec

from wye.matches.model import chain
from wye.matches.model import events as ev
from wye.matches.model.match import Match
from wye.records import keys
from wye.records.export import FORMATS, Record, format_of
from wye.records.reading import EXACT_INTEGERS, Unreadable
from wye.records.referee import Referee, Timed, Unsound

__all__ = [
    "Unsound",
    "Verdict",
    "check_heads",
    "check_signature",
    "explain_signature",
    "is_record",
    "missing_head",
    "printable",
    "unchain",
    "verify",
]

_FORMAT_NAME = re.compile("wye-record-[0-9]{1,4}")
_FRAME = ("version", "at", "hash")


class Verdict(NamedTuple):
    """A sound record: the match that it leads to, and in plain words what it does and does not show."""

    record: Record
    match: Match
    proved: list[str]
    unproved: list[str]

    def version_of(self, head: str) -> int | None:
        return next((event["version"] for event in self.record.events if event["hash"] == head), None)


def is_record(document: Any) -> bool:
    return isinstance(document, dict) and isinstance(document.get("events"), list)


def verify(document: Any, trusted: Collection[str] = (), heads: Collection[str] = ()) -> Verdict:
    """Check a record. Raises `Unreadable` if it cannot be judged, and `Unsound` if it is bad.

    `trusted` holds public keys, one of which must have signed. Each of `heads` must be in the chain.
    """
    if not is_record(document) or not _FORMAT_NAME.fullmatch(str(document.get("format"))):
        raise Unreadable("this is not a Wye record, which comes from GET /v1/matches/ID/record")
    if document["format"] not in FORMATS.values():
        raise Unreadable(f"the format {document['format']} needs a newer Wye")
    # Events before a break in the chain are judged too, since one of them may be the first bad one.
    log, broken = unchain(document["events"], ev.Event)
    referee = Referee(list(map(Timed._make, log)))
    referee.follow()
    if broken:
        raise broken
    if referee.match is None or referee.mid_command:
        raise Unsound("it is missing: the record stops in the middle of a command", len(log) + 1)
    record = _check_summary(document, referee.match)
    _check_signature(record, trusted)
    verdict = Verdict(record, referee.match, [], [])
    check_heads([verdict], heads)
    _explain(verdict, bool(trusted), heads)
    return verdict


def check_heads(verdicts: Collection[Verdict], heads: Iterable[str]) -> None:
    for head in heads:
        if not any(verdict.version_of(head) for verdict in verdicts):
            raise missing_head(head)


def missing_head(head: str) -> Unsound:
    return Unsound(
        f"the head {head} is not in the chain. Either an event up to that head was changed or "
        "dropped, or the head belongs to another match or a later export"
    )


def unchain(events: list[Any], kinds: Any) -> tuple[list[tuple[int, Any]], Unsound | None]:
    """Return the events up to the first that is malformed or breaks the chain, and what is wrong there."""
    log: list[tuple[int, Any]] = []
    head = chain.GENESIS
    for version, fields in enumerate(events, 1):
        try:
            timed = _parse(fields, version, kinds)
            head = chain.link(head, fields)
            if fields["hash"] != head:
                raise ValueError("its hash does not follow from its contents and the event before it")
        except ValueError as error:
            return log, Unsound(printable(error), version)
        log.append(timed)
    return log, None


def _parse(fields: Any, version: int, kinds: Any) -> tuple[int, Any]:
    if not isinstance(fields, dict) or not all(name in fields for name in _FRAME):
        raise ValueError("an event is an object with a `version`, an `at` and a `hash`")
    if type(fields["version"]) is not int or fields["version"] != version:
        raise ValueError(
            f"its `version` is {fields['version']!r:.20}, so an event was moved, added or removed"
        )
    at, body = fields["at"], {name: value for name, value in fields.items() if name not in _FRAME}
    if type(at) is not int or at < 0 or not _is_exact(fields):
        raise ValueError("times and other numbers are whole and below 2^53")
    try:
        event = msgspec.convert(body, kinds)
    except msgspec.ValidationError as error:
        raise ValueError(f"it is malformed: {error}") from None
    if chain.canonical(msgspec.to_builtins(event)) != chain.canonical(body):
        raise ValueError("it spells out a field that the server leaves out")
    return at, event


def _is_exact(value: Any) -> bool:
    if isinstance(value, dict | list):
        return all(map(_is_exact, value.values() if isinstance(value, dict) else value))
    return not isinstance(value, float) and not (isinstance(value, int) and abs(value) >= EXACT_INTEGERS)


def _check_summary(document: dict[str, Any], match: Match) -> Record:
    try:
        record = msgspec.convert(document, Record)
        record.signed_bytes()
    except (msgspec.ValidationError, ValueError) as error:
        raise Unsound(f"the summary is malformed: {printable(error)}") from None
    if record.count != match.version:
        cause = "it is missing" if record.count > match.version else "it was added"
        first = min(record.count, match.version) + 1
        raise Unsound(f"{cause}: the summary counts {record.count} events, not {match.version}", first)
    if record.head != match.head:
        raise Unsound(
            "its hash is not the record's `head`: it or an earlier one was rewritten", match.version
        )
    setup = match.setup
    summary = {
        "format": format_of(match),
        "match": setup.match,
        "game": setup.game,
        "imported": setup.imported,
    }
    for field, right in summary.items():
        if getattr(record, field) != right:
            raise Unsound(f"the summary's `{field}` is not that of the first event")
    named = [seat.name for seat in match.seats]
    if len(record.names) != len(named) or (setup.imported and record.names != named):
        raise Unsound("the summary's `names` do not fit the seats")
    if record.exported_at is not None and not match.at <= record.exported_at < EXACT_INTEGERS:
        raise Unsound("the time of the export does not follow that of the last event")
    return record


def _check_signature(record: Record, trusted: Collection[str]) -> None:
    if record.public_key is None or record.signature is None or record.exported_at is None:
        blank = (record.public_key, record.signature, record.exported_at) == (None, None, None)
        # `wye import` has no key to sign with.
        if trusted or not record.imported or not blank:
            raise Unsound("the record is not signed")
    else:
        check_signature(record.public_key, record.signature, record.signed_bytes(), trusted)


def check_signature(public_key: str, signature: str, message: bytes, trusted: Collection[str]) -> None:
    if not keys.has_signed(public_key, signature, message):
        raise Unsound(
            "the signature does not fit, so the summary or the events were changed after the export"
        )
    if trusted and public_key not in trusted:
        raise Unsound(f"the signature is by the key {public_key}, which is not the one given")


def explain_signature(public_key: str, key_given: bool, proved: list[str], unproved: list[str]) -> None:
    if key_given:
        proved.append(f"The signature is by the key that you gave, id {keys.key_id(public_key)}.")
    else:
        proved.append(f"The signature fits the key in the record, id {keys.key_id(public_key)}.")
        unproved.append("Whose key that is: no --key was given. A server lists its keys at /v1/keys.")


def _explain(verdict: Verdict, key_given: bool, heads: Collection[str]) -> None:
    record, match, proved, unproved = verdict
    proved.append(f"The {record.count} events form one unbroken hash chain, with the head {record.head}.")
    proved.append("Each action is legal and was made by the seat to act.")
    if match.setup.clock:
        proved.append(
            "The clocks follow from the recorded times: no late action stands, and no flag fell early."
        )
    if match.ending:
        proved.append("The result follows from the events.")
    else:
        unproved.append("The result: the match was not over at the time of the export.")
    if match.setup.start:
        unproved.append("That any game reached the first position: the match was played on from it.")
    _explain_chance(verdict)
    if record.public_key is None:
        unproved.append("Who made the record: it is not signed.")
    else:
        explain_signature(record.public_key, key_given, proved, unproved)
    if heads:
        last = max(verdict.version_of(head) or 0 for head in heads)
        proved.append(
            f"Your head is in the chain, so nothing up to event {last} has changed since you kept it."
        )
    elif not record.imported:
        unproved.append("That the server did not rewrite the history: no --head kept from play was given.")
    unproved.append("Who typed each action.")


def _explain_chance(verdict: Verdict) -> None:
    record, match, proved, unproved = verdict
    outcomes = sum(event["type"] in ("rolled", "dealt") for event in record.events)
    if record.imported:
        also = ", and its rolls and draws are as the file gave them" if outcomes else ""
        unproved.append(f"That the game was ever played: it is imported{also}.")
    elif outcomes and not match.ending:
        unproved.append(
            "That the rolls and draws are fair: the secret is not yet revealed. All are possible."
        )
    elif outcomes:
        nonces = sum("nonce" in event for event in record.events)
        proved.append(f"All {outcomes} rolls and draws follow from the committed secret and {nonces} nonces.")
        if not nonces:
            unproved.append("That the server did not pick a secret to suit itself: no player sent a nonce.")
        unproved.append("That the operator, who knows the secret, neither played nor helped a player.")


def printable(message: object) -> str:
    """Shorten a message and drop its control characters, since it can quote the file to a terminal."""
    return "".join(filter(str.isprintable, str(message)[:200]))
