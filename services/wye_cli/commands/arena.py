"""`wye arena`: AI against AI."""

import math
import os
from collections.abc import Sequence
from concurrent.futures import BrokenExecutor
from pathlib import Path
from typing import TYPE_CHECKING

import click

from wye.core.options import parse_options

if TYPE_CHECKING:
    from wye.ai.arena import Contest, Result
    from wye.ai.entrants import Entrant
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
    help="Games in all.",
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
) -> None:
    """Play AI levels, baselines or outside engines against each other.

    \b
    A player is one of these, with @SECONDS to cap its time:
      5, 8@0.1            a level
      random              any legal action
      montecarlo:4        the generic player, at a level
      NAME                one of the game's own baselines
      exec@0.1=COMMAND    a program that speaks the engine protocol

    \b
    Examples:
      wye arena yote 4 3 --preset classic --games 200
      wye arena yspahan 8@0.1 random --seats 4 --results run.jsonl --minutes 5
    """
    from wye import ai, games
    from wye.ai.arena import Contest
    from wye.ai.entrants import Entrant
    from wye.ai.outside import EngineError

    try:
        rules = games.get(game.lower())
        entrants = [Entrant.parse(player, rules.name, seconds) for player in players]
        seats = max(len(entrants), rules.seat_counts[0]) if seats is None else seats
        if seats not in rules.seat_counts:
            raise ValueError(f"{rules.title} seats {' or '.join(map(str, rules.seat_counts))}, not {seats}")
        if len(entrants) > seats:
            raise ValueError(f"{len(entrants)} players do not fit {seats} seats")
        entrants += entrants[-1:] * (seats - len(entrants))
        options = _options(rules, seats, preset, settings)
        contest = Contest(rules.name, options, tuple(entrants), opening, seed)
        if not ai.compiled().get(rules.name, True):
            click.echo(
                f"The {rules.title} kernel is not compiled, so its top levels are weaker.",
                err=True,
            )
        played = _play(contest, total, jobs, results, minutes)
    except (ValueError, OSError, EngineError, games.UnknownGame) as mistake:
        raise click.ClickException(str(mistake)) from mistake
    click.echo(f"{rules.title}, {rules.preset_of(options) or 'custom'} rules: {len(played)} of {total} games")
    if played:
        _print_table(entrants, played)


def _options(
    rules: "Game", seats: int, preset: str | None, settings: Sequence[str]
) -> dict[str, bool | int | str]:
    given = ({"preset": preset.lower()} if preset else {}) | parse_options(" ".join(settings))
    if len(rules.seat_counts) > 1 and given.setdefault("players", seats) != seats:
        raise ValueError("set the number of players with --seats")
    return rules.resolve(given)


def _play(contest: "Contest", total: int, jobs: int, file: Path | None, minutes: float) -> list["Result"]:
    from tqdm import tqdm

    from wye.ai import arena

    if file:
        file.open("a").close()  # a file that cannot be written should fail before the first game
    done = {number: r for number, r in (arena.load(file, contest) if file else {}).items() if number < total}
    missing = [number for number in range(total) if number not in done]
    with tqdm(total=total, initial=len(done), unit="game", leave=False, disable=None) as bar:
        try:
            for result in arena.run(contest, missing, jobs, minutes * 60):
                done[result.number] = result
                if file:
                    arena.save(file, result)
                bar.update()
        except KeyboardInterrupt:
            click.echo("Interrupted; these games were finished.", err=True)
        except BrokenExecutor as fault:
            raise click.ClickException("a process died in the middle of a game") from fault
    return list(done.values())


def _print_table(entrants: Sequence["Entrant"], played: Sequence["Result"]) -> None:
    from wye.ai import arena

    rows = [
        ["player", "won", "drawn", "lost", "score", "95% interval", "Elo", "95% interval", "points", "CPU ms"]
    ]
    for place, entrant in enumerate(entrants):
        row = arena.standing(played, place)
        elo, low, high = (arena.elo(score, len(entrants)) for score in (row.score, *row.interval))
        rows.append(
            [
                str(entrant),
                *map(str, (row.wins, row.draws, row.losses)),
                f"{row.score:.1%}",
                "{:.1%} to {:.1%}".format(*row.interval),
                f"{elo:+.0f}",
                f"{low:+.0f} to {high:+.0f}",
                f"{row.mean_points:.1f}",
                "-" if entrant.command else f"{row.cpu_per_decision * 1000:.1f}",
            ]
        )
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for name, *figures in rows:
        click.echo("  ".join([name.ljust(widths[0]), *map(str.rjust, figures, widths[1:])]))
