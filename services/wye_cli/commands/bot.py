"""`wye bot`: a function or an engine, playing on a server."""

import contextlib
import logging
import math
import os
import re
import signal
import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from wye.client import Client, View

PATIENCE_SECONDS = 5
"""This only sets how soon an outage is reported, since a bot that has started never gives up."""


def _clock(_: click.Context, __: click.Parameter, text: str | None) -> dict[str, int] | None:
    if text is None:
        return None
    found = re.fullmatch(
        r"(?P<initial>[0-9]{1,9})(\+(?P<increment>[0-9]{1,9}))?|(?P<days>[0-9]{1,9})d", text.strip().lower()
    )
    if not found:
        raise click.BadParameter("write seconds and an increment like 300+3, or days for each turn like 3d.")
    return {name: int(number) for name, number in found.groupdict().items() if number}


def _queues(_: click.Context, __: click.Parameter, given: Sequence[str]) -> list[dict[str, Any]]:
    from wye.core.options import parse_options
    from wye.games import BadOptions

    try:
        parts = [text.partition(":")[::2] for text in given]
        parts = [(game, re.sub(r"^(\w+)(?=,|$)", r"preset=\1", rest)) for game, rest in parts]
        return [{"game": game.strip().lower(), "options": parse_options(rest)} for game, rest in parts]
    except BadOptions as mistake:
        raise click.BadParameter(f"{mistake}.") from None


def _tournament(_: click.Context, __: click.Parameter, text: str | None) -> str | None:
    from wye.core import ids

    found = re.fullmatch(rf"(?:.*/tournaments?/)?({ids.PATTERN})(?:/.*)?", (text or "").strip().lower())
    if text is not None and not found:
        raise click.BadParameter("give a tournament's id, which has 16 letters and digits, or its link.")
    return found[1] if found else None


@click.command("bot")
@click.argument("function", required=False, metavar="[FILE.py[:NAME] | MODULE[:NAME]]")
@click.option("--engine", metavar="COMMAND", help="A program that speaks the engine protocol, instead.")
@click.option("--url", help="The server.  [default: WYE_URL, else http://127.0.0.1:8000]")
@click.option("--name", help="An account, made if need be. The password is WYE_PASSWORD, or is asked for.")
@click.option("--club-code", metavar="CODE", help="For signing up on a club's server.")
@click.option(
    "--queue",
    "queues",
    multiple=True,
    callback=_queues,
    metavar="GAME[:OPTIONS]",
    help="Ask to be paired, with a preset or options as in yspahan:long,players=3. May be repeated.",
)
@click.option(
    "--tournament", callback=_tournament, metavar="ID", help="Join this tournament, play it out, and stop."
)
@click.option("--clock", callback=_clock, metavar="300+3|3d", help="For the queues.  [default: none]")
@click.option("--rated", is_flag=True, help="For the queues. It takes an account.")
@click.option(
    "--ai-after", type=click.IntRange(0, 3600), metavar="SECONDS", help="Then the server's AI fills a queue."
)
@click.option(
    "--game",
    "games",
    multiple=True,
    metavar="GAME",
    help="Accept invitations only to this game, and those of the queues. May be repeated.",
)
@click.option(
    "--min-clock",
    callback=_clock,
    default="10",
    show_default=True,
    metavar="300+3|3d",
    help="Decline invitations whose clock gives less time over 30 turns.",
)
@click.option(
    "--max-clock", callback=_clock, metavar="300+3|3d", help="Decline those with more time, or no clock."
)
@click.option(
    "--only",
    type=click.Choice(["rated", "casual"], case_sensitive=False),
    help="Decline the other kind of invitation.",
)
@click.option(
    "--at-once",
    type=click.IntRange(1, 1000),
    default=8,
    show_default=True,
    help="Matches in play, not counting idle ones.",
)
@click.option("--matches", type=click.IntRange(1), help="Stop after this many.")
@click.option(
    "--threads",
    type=click.IntRange(1, 256),
    default=1,
    show_default=True,
    help="Calls of the function, or copies of the engine, that may think at the same time.",
)
@click.option("--level", type=click.IntRange(1, 8), help="Told to the engine.")
@click.option(
    "--seconds",
    type=click.FloatRange(0, 3600),
    default=1,
    show_default=True,
    help="The engine's time for an action, or less if its clock is low.",
)
def command(
    function: str | None,
    engine: str | None,
    url: str | None,
    name: str | None,
    club_code: str | None,
    queues: list[dict[str, Any]],
    tournament: str | None,
    clock: dict[str, int] | None,
    rated: bool,
    ai_after: int | None,
    games: Sequence[str],
    min_clock: dict[str, int],
    max_clock: dict[str, int] | None,
    only: str | None,
    at_once: int,
    matches: int | None,
    threads: int,
    level: int | None,
    seconds: float,
) -> None:
    """Play on a server with a Python function from a view to an action, or with an engine.

    The function is `choose`, unless NAME is given. The bot plays as --name, else as WYE_TOKEN, else as a new
    guest. It accepts invitations, in a tournament only to a --game, and carries on when the server comes back
    from an outage.

    \b
    Examples:
      wye bot greedy.py --queue yspahan:players=3 --ai-after 5 --matches 10
      wye bot --engine 'wye engine' --level 5 --name Rook --queue yinsh --clock 300+3 --rated
      wye bot greedy.py --name Rook --tournament kq3vj7m2xw5tp4ad
    """
    from wye.ai.outside import EngineError
    from wye.client import Client, ClientError, InvitationFilter, run_bot
    from wye.client.engines import EngineBot
    from wye.client.functions import load
    from wye.client.invitations import match_seconds

    if (function is None) == (engine is None):
        raise click.UsageError("Give either a Python file or module, or --engine.")
    if not queues and (clock or rated or ai_after is not None):
        raise click.UsageError("--clock, --rated and --ai-after are for a --queue.")
    if tournament and (queues or matches):
        raise click.UsageError("A --tournament decides the matches, so leave out --queue and --matches.")
    if match_seconds(min_clock) > match_seconds(max_clock):
        raise click.UsageError("--max-clock gives less time than --min-clock, so no invitation would do.")
    if math.isnan(seconds):
        raise click.UsageError("--seconds takes a number.")
    if level and engine is None:
        raise click.UsageError("--level is for an --engine.")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    _log_to_stderr()
    with contextlib.ExitStack() as cleanup, contextlib.suppress(KeyboardInterrupt):
        choose: Callable[[View], str]
        try:
            client = cleanup.enter_context(Client(url, patience=PATIENCE_SECONDS))
            if function is None:
                choose = cleanup.enter_context(EngineBot(engine or "", threads, level, seconds))
            else:
                choose = load(function)
        except (ValueError, EngineError) as mistake:
            raise click.ClickException(f"{mistake}.") from None
        try:
            wanted = _hosted(client, {*map(str.lower, games), *(terms["game"] for terms in queues)})
            _identify(client, name, club_code, rated)
            if only == "rated" and client.get_me().guest:
                raise click.UsageError("A guest is never rated, so --only rated needs an account.")
            accept = InvitationFilter(
                games=wanted if games or not tournament else (),
                rated=None if only is None else only == "rated",
                min_seconds=match_seconds(min_clock),
                max_seconds=match_seconds(max_clock),
            )
            run_bot(
                client,
                choose,
                queue=[{**terms, "clock": clock, "rated": rated, "ai_after": ai_after} for terms in queues],
                accept=accept,
                at_once=at_once,
                matches=matches,
                threads=threads,
                tournament=tournament,
            )
        except (ClientError, UnicodeError) as error:
            raise click.ClickException(str(error)) from None


def _log_to_stderr() -> None:
    handler, log = logging.StreamHandler(), logging.getLogger("wye.bot")
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%H:%M:%S"))
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    log.propagate = False


def _hosted(client: "Client", named: set[str]) -> set[str]:
    """Return the games that were named, or else all of the server's."""
    hosted = [game.name for game in client.list_games()]
    if unknown := named.difference(hosted):
        raise click.ClickException(
            f"The server has no game {min(unknown)!r:.40}. It has {', '.join(hosted)}."
        )
    return named or set(hosted)


def _identify(client: "Client", name: str | None, club_code: str | None, rated: bool) -> None:
    if name is not None:
        client.token = None
        password = os.environ.get("WYE_PASSWORD") or _ask_password()
        if client.find_player(name):
            client.sign_in(name, password)
        else:
            client.sign_up(name, password, bot=True, club_code=club_code)
    elif rated and (not client.token or client.get_me().guest):
        raise click.UsageError("A guest is never rated, so --rated needs --name or an account's WYE_TOKEN.")
    elif not client.token:
        client.sign_up(bot=True, club_code=club_code)


def _ask_password() -> str:
    if not sys.stdin.isatty():
        raise click.UsageError("--name needs its password in WYE_PASSWORD.")
    return str(click.prompt("Password", hide_input=True, err=True))
