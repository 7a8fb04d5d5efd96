"""What each reader makes of a file, and how that becomes a match's events."""

import json
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from wye import games
from wye.core.ids import id_from
from wye.core.refusals import Refusal
from wye.matches.model import events as ev
from wye.matches.model import imports
from wye.matches.model.match import Match, Step, evolve, walk
from wye.matches.model.play import MAX_PLIES
from wye.records import text
from wye.records.reading import Unreadable

FORFEITS: dict[str, ev.Forfeit] = {
    "resign": "resignation",
    "resigns": "resignation",
    "resignation": "resignation",
    "timeout": "timeout",
    "idle": "idle",
}
STILL_HIDDEN = "a card is still hidden. Export the match again once it is over"
_MAX_MOVES = MAX_PLIES + 100
_NO_SECRET = "0" * 64


class Move(NamedTuple):
    line: int | None
    action: str
    """In Wye's notation, or a key of `FORFEITS`."""
    seat: int | None = None
    """Who made it, if the file says."""
    ply: int | None = None


@dataclass
class Transcript:
    game: str | None = None
    likely_game: str | None = None
    """The game to take if the moves fit several."""
    options: dict[str, object] | None = None
    rules: int | None = None
    names: dict[int, str] = field(default_factory=dict)
    moves: list[Move] = field(default_factory=list)
    result: Move | None = None
    """The result that the file states, as `text.outcome` spells it."""
    lines: dict[str, int] = field(default_factory=dict)
    """Where the file gives its `game` and its `options`."""

    def add(self, line: int | None, action: str, seat: int | None = None, ply: int | None = None) -> None:
        if len(self.moves) == _MAX_MOVES:
            raise Unreadable(f"a match has at most {MAX_PLIES:,} actions", line)
        self.moves.append(Move(line, action.strip().lower(), seat, ply))

    def take_back(self, to: int) -> None:
        """Drop the actions from a ply on. A forfeit has no ply, and stands."""
        forfeits: list[Move] = []
        while self.moves and ((ply := self.moves[-1].ply) is None or ply >= to):
            move = self.moves.pop()
            forfeits[:0] = [move] if ply is None else []
        self.moves += forfeits


@dataclass(frozen=True)
class Imported:
    """A transcript with the rules under which it is played."""

    transcript: Transcript
    game: games.Game
    options: games.Options

    def events(self, match_id: str, secret: str, importer: str | None = None) -> list[ev.Event]:
        seats = range(self.game.seat_count(self.options))
        names = [self.transcript.names.get(seat) for seat in seats]
        events = imports.begin(match_id, secret, self.game, self.options, names, importer)
        match = walk(None, events, 0)[-1].after
        for done, move in enumerate(self.transcript.moves):
            try:
                if move.seat is not None and move.action not in FORFEITS and _must_pass(match, move.seat):
                    match = _append(events, match, imports.take(match, "pass"))
                match = _append(events, match, _event_for(match, move))
            except (Refusal, games.IllegalAction) as error:
                cause = f"{move.action[:40]!r} cannot be action {done + 1} in {self.game.title}: {error}"
                raise _Misfit(cause, move.line, done) from None
        stated = self.transcript.result
        match = _append(events, match, imports.close(match, stated and stated.action.partition(";")[0]))
        if stated and "scores" in stated.action and stated.action != text.outcome(match):
            cause = f"the actions lead to another result: {text.outcome(match)}"
            raise _Misfit(cause, stated.line, len(self.transcript.moves))
        return events

    def steps(self) -> list[Step]:
        """Make a match that no server holds. Its id comes from the game, so one game gives one record."""
        played = [self.game.name, dict(self.options), [move.action for move in self.transcript.moves]]
        return walk(None, self.events(id_from(json.dumps(played).encode()), _NO_SECRET), 0)


class _Misfit(Unreadable):
    def __init__(self, cause: str, line: int | None, fitted: int) -> None:
        super().__init__(cause, line)
        self.fitted = fitted


def choose_rules(transcript: Transcript, game: str | None, options: Mapping[str, object]) -> Imported:
    """Choose the rules. What neither the file nor the caller states is taken only if nothing else fits."""
    game, stated, game_line = _plain(game), _plain(transcript.game), transcript.lines.get("game")
    if game and stated not in ("", game):
        raise Unreadable(f"the file holds a game of {stated!r:.40}, not {game!r:.40}", game_line)
    if not transcript.moves and transcript.result is None:
        raise Unreadable("the file holds no actions")
    game = game or stated
    fits: list[Imported] = []
    faults: list[Unreadable] = []
    for name in [game] if game else games.names():
        try:
            fits.append(_fit(transcript, games.get(name, transcript.rules), options))
        except games.UnknownGame as error:
            faults.append(Unreadable(str(error), game_line))
        except games.BadOptions as error:
            # The caller's options are on no line.
            faults.append(Unreadable(str(error), None if options else transcript.lines.get("options")))
        except Unreadable as fault:
            faults.append(fault)
    if not fits:
        raise _furthest(faults, game_known=bool(game))
    fits = [fit for fit in fits if fit.game.name == transcript.likely_game] or fits
    if len(fits) > 1:
        raise Unreadable(f"the actions fit {' and '.join(fit.game.name for fit in fits)}. Name the game")
    return fits[0]


def _plain(name: str | None) -> str:
    """Reduce a game's title to its name: Yoté, in any Unicode form, is yote."""
    letters = unicodedata.normalize("NFKD", (name or "")[:100]).strip().lower()
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _fit(transcript: Transcript, game: games.Game, given: Mapping[str, object]) -> Imported:
    fits: list[Imported] = []
    faults: list[Unreadable] = []
    for options in _option_sets(game, transcript.options, given):
        try:
            candidate = _under_oldest_rules(transcript, game, options)
        except _Misfit as misfit:
            faults.append(misfit)
            continue
        if not faults:
            return candidate
        fits.append(candidate)
    if len(fits) > 1:
        raise _Misfit(f"the actions fit {game.title} with several options. Name them", None, _MAX_MOVES)
    if not fits:
        raise _furthest(faults, game_known=True)
    return fits[0]


def _under_oldest_rules(transcript: Transcript, game: games.Game, options: games.Options) -> Imported:
    """Play the moves under the version of the rules that the file states, or else the oldest that fits."""
    faults: list[Unreadable] = []
    for version in [transcript.rules] if transcript.rules else range(1, game.oldest_rules(options) + 1):
        candidate = Imported(transcript, games.get(game.name, version), options)
        try:
            candidate.events(id_from(b""), _NO_SECRET)
        except _Misfit as misfit:
            faults.append(misfit)
        else:
            return candidate
    raise _furthest(faults, game_known=True)


def _option_sets(
    game: games.Game, stated: Mapping[str, object] | None, given: Mapping[str, object]
) -> Iterator[games.Options]:
    """Yield the options to try: the defaults, then if the file has none each preset and table size."""
    seen = [game.resolve({**(stated or {}), **given})]
    yield seen[0]
    if stated is not None:
        return
    sizes = [{"players": count} for count in game.seat_counts] if len(game.seat_counts) > 1 else [{}]
    for preset in game.presets:
        for size in sizes:
            try:
                options = game.resolve({"preset": preset, **size, **given})
            except games.BadOptions:
                continue
            if options not in seen:
                seen.append(options)
                yield options


def _furthest(faults: list[Unreadable], *, game_known: bool) -> Unreadable:
    fault = max(faults, key=lambda one: one.fitted if isinstance(one, _Misfit) else -1)
    if not game_known and isinstance(fault, _Misfit) and fault.fitted == 0:
        cause = (
            "no game begins like this. Wye reads Boardspace SGF, YINSH notation, action lists and its exports"
        )
        return Unreadable(cause, fault.line)
    return fault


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
