"""Playing a transcript's moves under one set of rules, which gives a match's events."""

import json
from dataclasses import dataclass

from wye import games
from wye.core.ids import id_from
from wye.core.refusals import Refusal
from wye.matches.model import events as ev
from wye.matches.model import imports
from wye.matches.model.match import Match, Step, evolve, walk
from wye.records.importers import notation, results, seats
from wye.records.importers.transcript import FORFEITS, STILL_HIDDEN, Misfit, Move, Transcript

_NO_SECRET = "0" * 64


@dataclass(frozen=True)
class Imported:
    """A transcript with the rules under which it is played."""

    transcript: Transcript
    game: games.Game
    options: games.Options

    def events(self, match_id: str, secret: str, importer: str | None = None) -> list[ev.Event]:
        return self._play(match_id, secret, importer)[0]

    def actions(self) -> list[str]:
        """Return the file's actions, with the rows and the forfeit that it implies. Raises `Misfit`."""
        return self._play(id_from(b""), _NO_SECRET, None)[1]

    def steps(self) -> list[Step]:
        """Make a match that no server holds. Its id comes from the game, so one game gives one record."""
        played = [self.game.name, dict(self.options), self.actions()]
        played += [self.transcript.start] if self.transcript.start else []
        return walk(None, self.events(id_from(json.dumps(played).encode()), _NO_SECRET), 0)

    def _play(self, match_id: str, secret: str, importer: str | None) -> tuple[list[ev.Event], list[str]]:
        names = seats.names(self.transcript, self.game, self.game.seat_count(self.options))
        events = imports.begin(
            match_id, secret, self.game, self.options, names, importer, self.transcript.start
        )
        try:
            match = walk(None, events, 0)[-1].after
        except games.BadView as error:
            raise Misfit(str(error), self.transcript.lines.get("position"), 0) from None
        actions: list[str] = []
        for done, move in enumerate(self.transcript.moves):
            try:
                if move.seat is not None and move.action not in FORFEITS and _must_pass(match, move.seat):
                    match = _append(events, match, imports.take(match, "pass"))
                if row := notation.omitted_row(match.state, move.action):
                    match = _append(events, match, _event_for(match, move._replace(action=row)))
                    actions.append(row)
                match = _append(events, match, _event_for(match, move))
            except (Refusal, games.IllegalAction) as error:
                cause = f"{move.action[:40]!r} cannot be action {done + 1} in {self.game.title}: {error}"
                raise Misfit(cause, move.line, done) from None
            actions.append(move.action)
        ending = results.close(match, self.transcript)
        actions += [event.reason for event in ending if isinstance(event, ev.Forfeited)]
        return events + ending, actions


def _must_pass(match: Match, seat: int) -> bool:
    """Return whether a forced pass comes before this seat, which a file that names seats may leave out."""
    return match.to_act not in (None, seat) and match.state.legal_actions() == ["pass"]


def _event_for(match: Match, move: Move) -> ev.Event:
    if move.action in FORFEITS:
        return imports.give_up(match, match.to_act if move.seat is None else move.seat, FORFEITS[move.action])
    event = imports.take(match, move.action)
    if isinstance(event, ev.Dealt) and event.action == event.masked:
        raise games.IllegalAction(STILL_HIDDEN)
    if move.seat not in (None, match.to_act):
        due = "chance" if match.to_act is None else f"seat {match.to_act}"
        raise games.IllegalAction(f"{due} is to act, not seat {move.seat}")
    return event


def _append(events: list[ev.Event], match: Match, event: ev.Event) -> Match:
    events.append(event)
    return evolve(match, event, 0)
