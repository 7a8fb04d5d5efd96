import contextlib
import tempfile
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, BinaryIO, cast

import click

from wye_cli.data import data_option, opened_services


def _time(_: click.Context, __: click.Parameter, text: str | None) -> int | None:
    if text is None or (text.isascii() and text.isdigit() and len(text) != len("YYYYMMDD")):
        return None if text is None else min(int(text), 10**13 - 1)
    try:
        moment = datetime.fromisoformat(text.strip())
    except ValueError:
        raise click.BadParameter("write a date like 2027-03-01, or milliseconds since 1970.") from None
    return min(max(0, round(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() * 1000)), 10**13 - 1)


@click.command("export")
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path))
@click.option("--player", metavar="NAME", help="One player's matches. Without it, all finished matches.")
@click.option("--opponent", metavar="NAME", help="Only that player's matches against this one.")
@click.option("--result", type=click.Choice(["won", "drawn", "lost"], False), help="For that player.")
@click.option("--game", help="Only this game.")
@click.option("--rated/--unrated", default=None, help="Only rated matches, or only unrated ones.")
@click.option("--since", callback=_time, metavar="DATE", help="Only those created then or later, in UTC.")
@click.option("--until", callback=_time, metavar="DATE", help="Only those created before then.")
@click.option("--private", is_flag=True, help="Include private matches.")
@click.option("--csv", "as_csv", is_flag=True, help="Write only the results. A FILE named *.csv implies it.")
@data_option
def command(file: Path, private: bool, as_csv: bool, data: Path | None, **filters: Any) -> None:
    """Write a selection of matches as signed records, one on each line, newest first.

    Play can go on. FILE is replaced once it is complete, and - is standard output. `wye verify` checks it.

    \b
    Example:
      wye export march.jsonl --player Ann --opponent Bo --result lost --rated --since 2027-03-01 --data club
    """
    import msgspec

    from wye.history.model.search import Search
    from wye.players.directory import PlayerDirectory
    from wye.records.keys import BadKeyFile
    from wye.records.service import RecordService
    from wye_cli import reporting

    with opened_services(data) as services, _replacing(file) as output:
        for who in ("player", "opponent"):
            if filters[who] is not None:
                filters[who] = services[PlayerDirectory].get_by_name_or_id(filters[who]).id
        filters["game"] = filters["game"] and filters["game"].strip().lower()
        search, status = Search(everything=private, **filters), None if filters["player"] else "finished"
        try:
            if as_csv or file.suffix.lower() == ".csv":
                lines: Iterator[bytes] = map(str.encode, services[RecordService].results(search, status))
                output.write(next(lines))
            else:
                lines = (
                    msgspec.json.encode(one) + b"\n"
                    for one in services[RecordService].records(search, status)
                )
        except BadKeyFile as error:
            raise click.ClickException(str(error)) from None
        count = sum(bool(output.write(line)) for line in reporting.bar("Exporting", None, lines))
    left_out = "" if private else " Private matches are left out, unless you add --private."
    click.echo(f"Exported {reporting.counted(count)}.{left_out}", err=True)


@contextlib.contextmanager
def _replacing(file: Path) -> Iterator[BinaryIO]:
    """Give a file that takes the place of `file` only if the block ends without an error."""
    if str(file) == "-" or (file.exists() and not file.is_file()):
        with click.open_file(file, "wb") as stream:
            yield cast(BinaryIO, stream)
        return
    try:
        with tempfile.TemporaryDirectory(dir=file.parent) as aside:
            with (draft := Path(aside, "export")).open("wb") as output:
                yield output
            draft.replace(file)
    except OSError as error:
        raise click.ClickException(f"{file} cannot be written: {error.strerror}.") from None
