"""Choosing the game, options and version of the rules that a transcript was played under."""

import unicodedata
from collections.abc import Iterator, Mapping

from wye import games
from wye.records.importers.replay import Imported
from wye.records.importers.results import WrongResult
from wye.records.importers.transcript import FORFEITS, MAX_MOVES, Misfit, Transcript
from wye.records.reading import Unreadable


def require_known_game(game: str | None) -> None:
    """Refuse a game that the caller names wrongly, which no fault in the file should hide."""
    try:
        games.get(_plain(game) or games.names()[0])
    except games.UnknownGame as error:
        raise Unreadable(str(error)) from None


def choose_rules(transcript: Transcript, game: str | None, options: Mapping[str, object]) -> Imported:
    """Choose the rules. What neither the file nor the caller states is taken only if nothing else fits."""
    game, stated, game_line = _plain(game), _plain(transcript.game), transcript.lines.get("game")
    if game and stated not in ("", game):
        raise Unreadable(f"the file holds a game of {stated!r:.40}, not {game!r:.40}", game_line)
    if not transcript.moves and not transcript.results:
        raise Unreadable("the file holds no actions")
    game = game or stated
    fits: list[Imported] = []
    faults: dict[str, Unreadable] = {}
    for name in [game] if game else games.names():
        try:
            fits.append(_fit(transcript, games.get(name, transcript.rules), options))
        except games.UnknownGame as error:
            line = transcript.lines.get("rules") if name in games.names() else game_line
            faults[name] = Unreadable(str(error), line)
        except games.BadOptions as error:
            # The caller's options are on no line.
            faults[name] = Unreadable(str(error), None if options else transcript.lines.get("options"))
        except Unreadable as fault:
            faults[name] = fault
    # A wrong result is no reason to take the moves for those of another game.
    if isinstance(likely := faults.get(transcript.likely_game or ""), WrongResult):
        raise likely
    if not fits:
        raise faults[game] if game else _likeliest(faults, transcript, options)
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
    faults: list[Misfit] = []
    for options in _option_sets(game, transcript.options, given):
        try:
            candidate = _under_oldest_rules(transcript, game, options)
        except Misfit as misfit:
            faults.append(misfit)
            continue
        if not faults:
            return candidate
        fits.append(candidate)
    if len(fits) > 1:
        raise Misfit(f"the actions fit {game.title} with several options. Name them", None, MAX_MOVES)
    if not fits:
        raise _furthest(faults)
    return fits[0]


def _under_oldest_rules(transcript: Transcript, game: games.Game, options: games.Options) -> Imported:
    """Play the moves under the version of the rules that the file states, or else the oldest that fits."""
    faults: list[Misfit] = []
    for version in [transcript.rules] if transcript.rules else range(1, game.oldest_rules(options) + 1):
        candidate = Imported(transcript, games.get(game.name, version), options)
        try:
            candidate.actions()
        except Misfit as misfit:
            faults.append(misfit)
        else:
            return candidate
    raise _furthest(faults)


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


def _furthest(faults: list[Misfit]) -> Misfit:
    return max(faults, key=lambda fault: fault.fitted)


def _likeliest(
    faults: dict[str, Unreadable], transcript: Transcript, given: Mapping[str, object]
) -> Unreadable:
    """Return the fault under the game that the file is most like, where none is named."""
    first = transcript.moves[0] if transcript.moves else None
    option_names = {*(transcript.options or {}), *given}

    def likeness(name: str) -> tuple[bool, int, int, bool]:
        game, fault = games.get(name), faults[name]
        return (
            first is None or first.action in (*FORFEITS, *game.new().legal_actions()),
            sum(option.name in option_names for option in game.option_list),
            fault.fitted if isinstance(fault, Misfit) else -1,
            name == transcript.likely_game,
        )

    name = max(faults, key=likeness)
    opens, options_known, fitted, likely = likeness(name)
    if first and not (opens or options_known or fitted or likely):
        cause = (
            f"no game begins like this, with {first.action[:40]!r}. Put # before a line that holds no action"
        )
        return Unreadable(cause, first.line)
    return faults[name]
