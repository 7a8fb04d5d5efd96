import asyncio
import contextlib
from pathlib import Path

import click
import msgspec

from wye import games


@click.command("bench")
@click.option("--url", help="A server of yours, with WYE_RATE_LIMIT_SCALE=1000. Default: a temporary one.")
@click.option("--game", type=click.Choice(games.names()), default=games.names()[0], show_default=True)
@click.option(
    "--matches", type=click.IntRange(1, 5000), default=32, show_default=True, help="Played at once."
)
@click.option("--seconds", type=click.FloatRange(0.1, 3600), default=10, show_default=True)
@click.option(
    "--rate", type=click.FloatRange(0.1), help="Actions a second in all. Default: as many as it takes."
)
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def command(
    url: str | None, game: str, matches: int, seconds: float, rate: float | None, as_json: bool
) -> None:
    """Play real matches, and time each action from its POST until the opponent's stream shows it.

    The temporary server keeps its data under the working folder, with fsync on every write and
    rate limits counted.

    \b
    Example:
      wye bench --matches 32 --seconds 20
    """
    from wye_cli.bench.driver import Load, drive
    from wye_cli.bench.stack import temporary_stack
    from wye_cli.bench.wire import BenchFailed

    with contextlib.ExitStack() as cleanup:
        if url:
            urls = [url], [url]
        else:
            stack = cleanup.enter_context(temporary_stack(Path.cwd()))
            urls = stack.command_urls, stack.query_urls
        try:
            result = asyncio.run(drive(Load(*urls, game, matches, seconds, rate, warm_up=min(2, seconds))))
        except BenchFailed as error:
            raise click.ClickException(str(error)) from None
    click.echo(msgspec.json.encode(result) if as_json else str(result))
