"""A match as readable text, with moves and times. `importers.listing` reads it back."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, timedelta

from wye.core.clock import SECOND
from wye.matches.model import chain
from wye.matches.model import events as ev
from wye.matches.model.masking import show
from wye.matches.model.match import Match, Step
from wye.players.model import Player
from wye.records.export import seat_names

TITLE = "Wye match"
_ON_TAKEBACKS = {
    ev.TakebackAsked: "asks for",
    ev.TakebackAgreed: "agrees to",
    ev.TakebackDeclined: "declines",
}


def write(steps: Sequence[Step], players: Mapping[str, Player]) -> str:
    match = steps[-1].after
    start = next((step.after.at for step in steps if isinstance(step.event, ev.Started)), match.created_at)
    lines = [f"{TITLE} {match.id}", *_header(match, players, start), ""]
    lines.append(_row("# ply", "time", "seat", "action", "clock" if match.setup.clock else ""))
    for step in steps:
        if line := _line(step, _duration(max(0, step.after.at - start)), over=match.ending is not None):
            lines.append(line)
    return "\n".join([*lines, "", f"Result: {outcome(match)}", ""])


def outcome(match: Match) -> str:
    """Put the result into words, such as "rings; won by seat 1; scores 2-3"."""
    if (ending := match.ending) is None:
        return match.status
    if ending.status == "aborted":
        return f"aborted; {ending.reason}"
    winners = " and ".join(f"seat {seat}" for seat in ending.winners)
    verdict = f"won by {winners}" if winners else "drawn"
    return f"{ending.reason}; {verdict}; scores {'-'.join(map(str, ending.scores))}"


def label(seat: ev.Seat, name: str | None) -> str:
    return f"AI level {seat.level}" if seat.level else name or ""


def _header(match: Match, players: Mapping[str, Player], start: int) -> list[str]:
    setup = match.setup
    options = " ".join(f"{name}={str(value).lower()}" for name, value in setup.options.items())
    lines = [f"Game: {setup.game}", f"Options: {options}"]
    lines += [f"Rules: {setup.rules}"] if setup.rules > 1 else []
    if setup.start:  # A reader takes several spaces for one.
        lines.append("Position: " + chain.canonical(setup.start).decode().replace("  ", r" \u0020"))
    for index, (seat, name) in enumerate(zip(match.seats, seat_names(match, players), strict=True)):
        lines.append(f"Seat {index}: {label(seat, name)}".rstrip())
    if (clock := setup.clock) and clock.days:
        lines.append(f"Clock: {clock.days * 24} hours a turn")
    elif clock:
        lines.append(f"Clock: {clock.initial or 0} seconds, and {clock.increment or 0} more each turn")
    when = datetime.fromtimestamp(start // SECOND, UTC)
    lines.append(f"{'Imported' if setup.imported else 'Date'}: {when:%Y-%m-%d %H:%M:%S} UTC")
    return [*lines, f"Head: {match.head}"]


def _line(step: Step, time: str, *, over: bool) -> str | None:
    match event := step.event:
        case ev.Acted() | ev.Rolled() | ev.Dealt():
            shown, left = show(step).to(None, over), step.after.clocks.remaining
            seat = str(event.seat) if isinstance(event, ev.Acted) else "chance"
            clock = _duration(left[event.seat]) if left and isinstance(event, ev.Acted) else ""
            row = _row(str(event.ply), time, seat, shown["action"], clock)
            notes = [_note(time, note) for note in shown.get("notes", ())]
            return "\n".join([f"{row:<{66 if left else 55}}  # {shown['text']}", *notes])
        case ev.Forfeited():
            return _row("-", time, str(event.seat), event.reason, "")
        case ev.TakenBack():
            return _row(str(event.ply), time, str(event.seat), f"takeback:{event.to}", "")
        case ev.TakebackAsked() | ev.TakebackAgreed() | ev.TakebackDeclined():
            return _note(time, f"Seat {event.seat} {_ON_TAKEBACKS[type(event)]} a takeback.")
        case ev.DrawOffered():
            return _note(time, f"Seat {event.seat} offers a draw.")
        case ev.DrawDeclined():
            return _note(time, f"Seat {event.seat} declines the draw.")
        case ev.Credited():
            return _note(time, f"Seat {event.seat} gets {_duration(event.ms)} back after an outage.")
        case ev.Ruled():
            what = f"add {_duration(event.ms)} for seat {event.seat}" if event.ms else event.ruling
            what += f" the places {', '.join(map(str, event.places))}" if event.places else ""
            return _note(time, f"Ruling by {event.by}: {what}. Reason: {event.why}")
    return None


def _row(ply: str, time: str, seat: str, action: str, clock: str) -> str:
    return f"{ply:>5}  {time:>10}  {seat:<6}  {action:<28} {clock:>10}".rstrip()


def _note(time: str, words: str) -> str:
    return f"#      {time:>10}  {words}"


def _duration(ms: int) -> str:
    hours, rest = divmod(timedelta(milliseconds=ms), timedelta(hours=1))
    return f"{hours}:{rest.seconds // 60:02}:{rest.seconds % 60:02}.{rest.microseconds // 100_000}"
