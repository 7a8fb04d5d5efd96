"""Checking a tournament's record offline, alone or against its matches' records."""

import re
from collections import defaultdict
from collections.abc import Collection
from typing import Any, NamedTuple

import msgspec

from wye.matches.model import events as match_events
from wye.matches.model.match import evolve
from wye.records import verify as matches
from wye.records.reading import EXACT_INTEGERS, Unreadable
from wye.records.verify import Unsound
from wye.tournaments.model import events as ev
from wye.tournaments.model import progress
from wye.tournaments.model.tournament import Tournament
from wye.tournaments.records import export, referee
from wye.tournaments.records.export import TournamentRecord

_FORMAT_NAME = re.compile("wye-tournament-[0-9]{1,4}")


class Verdict(NamedTuple):
    """A sound record: the tournament that it leads to, and in plain words what it does and does not show."""

    record: TournamentRecord
    tournament: Tournament
    proved: list[str]
    unproved: list[str]

    def version_of(self, head: str) -> int | None:
        return next((event["version"] for event in self.record.events if event["hash"] == head), None)


class _Played(NamedTuple):
    """What is kept of a match's sound record, which may be one of thousands."""

    setup: match_events.Created
    created_at: int
    results: list[ev.Scored]
    """Its result at the end, and then after any later ruling."""


class Evidence:
    """The sound records of matches that say that they belong to a tournament."""

    def __init__(self) -> None:
        self._played: defaultdict[str, dict[str, list[_Played]]] = defaultdict(dict)
        self._others: set[str] = set()

    def add(self, verdict: matches.Verdict) -> None:
        match = verdict.match
        if match.tournament is None:
            self._others.add(match.id)
            return
        events = verdict.record.events
        end = next((index for index, event in enumerate(events) if event["type"] == "ended"), len(events))
        results = [progress.result_of(match)]
        if events[end + 1 :]:  # Rulings have changed the result, and the tournament may have counted each.
            before, results = None, []
            for at, event in matches.unchain(events, match_events.Event)[0]:
                results.append(progress.result_of(before := evolve(before, event, at)))
        played = _Played(match.setup, match.created_at, [one for one in results if one])
        self._played[match.tournament].setdefault(match.id, []).append(played)

    def check(self, verdict: Verdict) -> None:
        """Hold a tournament against the matches, and add to its verdict. Raises `Unsound`."""
        tournament, given = verdict.tournament, self._played[verdict.tournament.id]
        elsewhere = (one for name, played in self._played.items() if name != tournament.id for one in played)
        for match_id in tournament.boards.keys() & {*self._others, *elsewhere}:
            raise Unsound(f"match {match_id} is not a match of this tournament, by its own record")
        late = {
            match_id
            for match_id, copies in given.items()
            for one in copies
            if _is_later(verdict, match_id, one)
        }
        counted = {board.match for board in tournament.boards.values() if board.result}
        if checked := counted & given.keys():
            share = "All" if checked == counted else f"{len(checked)} of the"
            verdict.proved.append(
                f"{share} {len(counted)} counted results agree with their matches' own records, "
                "which are sound and have the same heads, seats and terms."
            )
        if missing := len(counted - checked):
            verdict.unproved.append(
                f"That {missing} of the {len(counted)} counted results are what their matches gave: "
                "those records were not given. /v1/tournaments/ID/records has them all."
            )
        if late and tournament.status != "cancelled":
            verdict.unproved.append(
                f"That these are the latest standings: {len(late)} of the matches given ended or were voided "
                f"without being counted here, such as {min(late)}. Download the tournament's record again."
            )


def is_record(document: Any) -> bool:
    return matches.is_record(document) and bool(_FORMAT_NAME.fullmatch(str(document.get("format"))))


def verify(document: Any, trusted: Collection[str] = ()) -> Verdict:
    """Check a record by itself. Raises `Unreadable` if it cannot be judged, and `Unsound` if it is bad."""
    if document["format"] != export.FORMAT:
        raise Unreadable(f"the format {document['format']} needs a newer Wye")
    # Events before a break in the chain are judged too, since one of them may be the first bad one.
    log, broken = matches.unchain(document["events"], ev.Event)
    tournament = referee.follow(log)
    if broken or tournament is None:
        raise broken or Unsound("it is missing", 1)
    record = _check_summary(document, tournament)
    matches.check_signature(record.public_key, record.signature, record.signed_bytes(), trusted)
    verdict = Verdict(record, tournament, [], [])
    _explain(verdict)
    matches.explain_signature(record.public_key, bool(trusted), verdict.proved, verdict.unproved)
    return verdict


def _is_later(verdict: Verdict, match_id: str, played: _Played) -> bool:
    """Check one match against its board, and return whether its record knows more than the tournament's."""
    tournament = verdict.tournament
    if not (board := tournament.boards.get(match_id)):
        if played.created_at < verdict.record.exported_at - progress.WAVE:
            raise Unsound(f"match {match_id} says that it belongs to the tournament, which leaves it out")
        return bool(played.results)
    if fault := referee.misfit(tournament, board, played.setup):
        raise Unsound(f"match {match_id} {fault}")
    if board.result and board.result not in played.results:
        if board.result.head in (one.head for one in played.results):
            raise Unsound(f"match {match_id} did not end with the result that the tournament counts")
        raise Unsound(
            f"match {match_id} does not have the head {board.result.head} at its end. Either it was changed, "
            "or its record was exported before the tournament's"
        )
    return bool(played.results) and board.result != played.results[-1]


def _check_summary(document: dict[str, Any], tournament: Tournament) -> TournamentRecord:
    try:
        record = msgspec.convert(document, TournamentRecord)
        record.signed_bytes()
    except (msgspec.ValidationError, ValueError) as error:
        raise Unsound(f"the summary is malformed: {matches.printable(error)}") from None
    summary = {"tournament": tournament.id, "status": tournament.status, "count": tournament.version}
    for field, right in (summary | {"head": tournament.head}).items():
        if getattr(record, field) != right:
            raise Unsound(f"the summary's `{field}` is not what the events give, which is {right}")
    if not tournament.at <= record.exported_at < EXACT_INTEGERS:
        raise Unsound("the time of the export does not follow that of the last event")
    names = {one.player: one.name for one in record.standings}
    for line, row in enumerate(right_rows := export.recorded_standings(tournament, names)):
        if record.standings[line : line + 1] != [row]:
            raise Unsound(
                f"line {line + 1} of the standings does not follow from the events, which give rank "
                f"{row.rank} to {row.player} with {row.points} points and tie-breaks of {row.buchholz} "
                f"and {row.sonneborn_berger}"
            )
    if len(record.standings) > len(right_rows):
        raise Unsound("the standings have more players than the events give")
    return record


def _explain(verdict: Verdict) -> None:
    record, tournament, proved, unproved = verdict
    proved.append(f"The {record.count} events form one unbroken hash chain, with the head {record.head}.")
    proved.append("Each entry, pairing and result was allowed when it came, and each result is counted once.")
    proved.append(
        f"The points, tie-breaks and ranks of all {len(record.standings)} players follow from the events."
    )
    if tournament.terms.format == "round_robin":
        proved.append("The rounds follow the Berger tables.")
    else:
        unproved.append("That no other pairing would have fitted the system better.")
    if not tournament.over:
        unproved.append("The final standings: the tournament was not over at the time of the export.")
    unproved.append("That the server did not rewrite the history, beyond any --head that you kept and gave.")
    for board in tournament.boards.values():
        if board.correction:
            unproved.append(
                f"The places in match {board.match}, which the organiser set: {board.correction.why}"
            )
    if tournament.removed:
        unproved.append(f"That the organiser was right to remove {', '.join(sorted(tournament.removed))}.")
