"""`wye arena`: AI levels, bots and engines against each other."""

import math
import os
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor
from pathlib import Path
from typing import TYPE_CHECKING

import click

from wye.core.options import parse_options

if TYPE_CHECKING:
    from wye.ai.arena import Standing
    from wye.ai.entrants import Entrant
    from wye.ai.round_robin import RoundRobin
    from wye.games import Game

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@click.command("arena")
@click.argument("game")
@click.argument("players", nargs=-1, required=True)
@click.option(
    "--games",
    "-n",
    "total",
    type=click.IntRange(1, 10**7),
    default=100,
    show_default=True,
    help="Games at each table.",
)
@click.option("--seats", type=int, help="Table size; the last player fills the spare seats.")
@click.option("--preset", help="A preset of the game, such as classic.")
@click.option("--option", "-o", "settings", multiple=True, metavar="NAME=VALUE", help="A game option.")
@click.option("--seconds", type=click.FloatRange(0, 3600), help="CPU time a decision, for players without @.")
@click.option(
    "--opening", type=click.IntRange(0), default=2, show_default=True, help="Random first decisions."
)
@click.option(
    "--seed", type=int, default=0, show_default=True, help="Fixes openings, dice and the players' seeds."
)
@click.option(
    "--jobs", "-j", type=click.IntRange(1, 1024), default=CORES, help="Processes.  [default: all cores]"
)
@click.option(
    "--results",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Append each game to this file, and skip those that it already holds.",
)
@click.option("--minutes", type=click.FloatRange(0), default=math.inf, help="Start no game after this long.")
@click.option(
    "--patience",
    type=click.FloatRange(0, 86_400, min_open=True),
    default=30,
    show_default=True,
    metavar="SECONDS",
    help="How long a bot or an engine may be silent beyond its time before it forfeits.",
)
def command(
    game: str,
    players: Sequence[str],
    total: int,
    seats: int | None,
    preset: str | None,
    settings: Sequence[str],
    seconds: float | None,
    opening: int,
    seed: int,
    jobs: int,
    results: Path | None,
    minutes: float,
    patience: float,
) -> None:
    """Play AI levels, baselines, bots or outside engines against each other.

    More players than seats play a round robin, with a table for each group that they can form.

    \b
    A player is one of these, with @SECONDS to cap its time:
      5, 8@0.1            a level
      random              any legal action
      montecarlo:4        the generic player, at a level
      NAME                one of the game's own baselines
      FILE.py[:NAME]      a bot, as for `wye bot`, which sets its own time
      exec@0.1=COMMAND    a program that speaks the engine protocol

    \b
    Examples:
      wye arena yote 4 3 --preset classic --games 200
      wye arena yinsh mine.py older.py 1 2 3 --games 40
      wye arena yspahan 8@0.1 random --seats 4 --results run.jsonl --minutes 5
    """
    from wye import ai, games
    from wye.ai.arena import Contest
    from wye.ai.entrants import Entrant
    from wye.ai.outside import EngineError
    from wye.ai.round_robin import RoundRobin

    if math.isnan(patience):
        raise click.UsageError("--patience takes a number.")
    try:
        rules = games.get(game.lower())
        entrants = [Entrant.parse(player, rules.name, seconds) for player in players]
        if seats is None:
            seats = next(
                (count for count in rules.seat_counts if count >= len(entrants)), rules.seat_counts[-1]
            )
        if seats not in rules.seat_counts:
            raise ValueError(f"{rules.title} seats {' or '.join(map(str, rules.seat_counts))}, not {seats}")
        entrants += entrants[-1:] * (seats - len(entrants))
        options = _options(rules, seats, preset, settings)
        run = RoundRobin(Contest(rules.name, options, tuple(entrants), opening, seed), total)
        if results:
            results.open("a").close()  # a file that cannot be written should fail before the first game
            run.resume(results)
        if minutes and len(run.results) < run.total:
            for entrant in dict.fromkeys(entrants):
                entrant.check()
        if not ai.compiled().get(rules.name, True):
            click.echo(
                f"The {rules.title} kernel is not compiled, so its top levels are weaker.",
                err=True,
            )
        _play(run, jobs, results, minutes, patience)
    except (ValueError, OSError, EngineError, games.UnknownGame) as mistake:
        raise click.ClickException(str(mistake)) from mistake
    count = f"{len(run.results)} of {run.total} games" + f" at {run.tables} tables" * (run.tables > 1)
    click.echo(f"{rules.title}, {rules.preset_of(options) or 'custom'} rules: {count}")
    if run.results:
        _print_table(run)
    _report_forfeits(run)


def _options(
    rules: "Game", seats: int, preset: str | None, settings: Sequence[str]
) -> dict[str, bool | int | str]:
    given = ({"preset": preset.lower()} if preset else {}) | parse_options(" ".join(settings))
    if len(rules.seat_counts) > 1 and given.setdefault("players", seats) != seats:
        raise ValueError("set the number of players with --seats")
    return rules.resolve(given)


def _play(run: "RoundRobin", jobs: int, file: Path | None, minutes: float, patience: float) -> None:
    from tqdm import tqdm

    from wye.ai import arena

    with tqdm(total=run.total, initial=len(run.results), unit="game", leave=False, disable=None) as bar:
        try:
            for result in arena.run_all(run.missing(), jobs, minutes * 60, patience):
                run.add(result)
                if file:
                    arena.save(file, result)
                for fault in result.forfeits.values():
                    table = " v ".join(map(str, result.contest.entrants))
                    bar.write(f"Forfeit in game {result.number} of {table}, at {fault}", sys.stderr)
                bar.update()
        except KeyboardInterrupt:
            click.echo("Interrupted; these games were finished.", err=True)
        except BrokenExecutor as fault:
            raise click.ClickException("a process died in the middle of a game") from fault


def _print_table(run: "RoundRobin") -> None:
    rows = [
        ["player", "won", "drawn", "lost", "score", "95% interval", "Elo", "95% interval", "points", "CPU ms"]
    ]
    for entrant, row, (elo, low, high) in _standings(run):
        rows.append(
            [
                str(entrant),
                *map(str, (row.wins, row.draws, row.losses)),
                f"{row.score:.1%}",
                "{:.1%} to {:.1%}".format(*row.interval),
                f"{elo:+z.0f}",
                f"{low:+z.0f} to {high:+z.0f}",
                f"{row.mean_points:.1f}",
                "-" if entrant.command else f"{row.cpu_per_decision * 1000:.1f}",
            ]
        )
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for name, *figures in rows:
        click.echo("  ".join([name.ljust(widths[0]), *map(str.rjust, figures, widths[1:])]))


def _standings(run: "RoundRobin") -> Iterator[tuple["Entrant", "Standing", list[float]]]:
    """Yield each player's standing, and their Elo with its interval. A round robin's best come first."""
    from wye.ai import arena

    entrants, played = run.field.entrants, list(run.results.values())
    if run.tables == 1:
        for place, entrant in enumerate(entrants):
            row = arena.standing(played, place)
            yield entrant, row, [arena.elo(score, run.seats) for score in (row.score, *row.interval)]
        return
    from wye.ai.elo import ratings

    seen = [entrant for entrant in entrants if any(entrant in one.contest.entrants for one in played)]
    for entrant, (elo, margin) in sorted(
        zip(seen, ratings(seen, played), strict=True), key=lambda it: -it[1].elo
    ):
        own = [result for result in played if entrant in result.contest.entrants]
        yield entrant, arena.standing(own, entrant), [elo, elo - margin, elo + margin]


def _report_forfeits(run: "RoundRobin") -> None:
    from wye.ai.round_robin import MAX_FORFEITS

    forfeits = Counter(one.contest.entrants[place] for one in run.results.values() for place in one.forfeits)
    reports = [
        f"{entrant} forfeited {count} game{'s' * (count > 1)}"
        + f", and was withdrawn after {MAX_FORFEITS} in a row" * (entrant in run.withdrawn)
        for entrant, count in forfeits.items()
    ]
    if reports:
        raise click.ClickException("; ".join(reports))
