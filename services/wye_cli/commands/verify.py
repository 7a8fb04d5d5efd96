import itertools
import re
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import click

from wye_cli.files import blocks, contents, echo, file_argument

if TYPE_CHECKING:
    from wye.records.verify import Verdict

_HASH = re.compile(r"\b[0-9a-f]{64}\b")


def _heads(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> list[str]:
    heads = [head.strip().lower() for head in given]
    if not all(map(_HASH.fullmatch, heads)):
        raise click.BadParameter("a head is 64 hexadecimal digits, as in a view's `head`.")
    return heads


def _keys(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> list[str]:
    return [key for one in given for key in _keys_in(one)]


def _keys_in(given: str) -> list[str]:
    from wye.records import reading

    if _HASH.fullmatch(key := given.strip().lower()):
        return [key]
    try:
        with Path(given).open("rb") as file, contents(file) as data:
            text = reading.decode(data).strip().lower()
    except OSError:
        text = ""
    keys = [text] if _HASH.fullmatch(text) else re.findall(r'"public_key"\s*:\s*"([0-9a-f]{64})"', text)
    # A record names its own key, which is no reason to trust it.
    if not keys or '"events"' in text:
        raise click.BadParameter("give a public key's 64 hexadecimal digits, or a file saved from /v1/keys.")
    return keys


@click.command("verify")
@file_argument
@click.option(
    "--head",
    "heads",
    multiple=True,
    callback=_heads,
    metavar="HASH",
    help="A head that you kept from play. It must be in the chain.",
)
@click.option(
    "--key",
    "keys",
    multiple=True,
    callback=_keys,
    metavar="KEY",
    help="The server's public key, or a file saved from its /v1/keys.",
)
def command(file: BinaryIO, heads: list[str], keys: list[str]) -> None:
    """Check a record offline, and say what that proves.

    FILE holds one record, or any number as JSON Lines; - is standard input. Exits with 0 if it is sound,
    with 1 if it is not, naming the first bad event, and with 2 if it cannot be read.

    \b
    Example:
      wye verify match.json --key keys.json
    """
    from wye.records import splitting, verify

    with blocks(file) as data:
        documents = splitting.records(data)
        opening = list(itertools.islice(documents, 2))
        try:
            if len(opening) == 1:
                _report(verify.verify(opening[0], keys, heads))
            else:
                _check_many(itertools.chain(opening, documents), keys, heads)
        except verify.Unsound as error:
            echo(f"NOT SOUND: {error}.")
            sys.exit(1)


def _report(verdict: "Verdict") -> None:
    echo(f"Sound: {_title(verdict)}")
    for heading, findings in {"Proved:": verdict.proved, "Not proved:": verdict.unproved}.items():
        echo("\n".join(["", heading, *(f"  - {finding}" for finding in findings)]))


def _check_many(documents: Iterable[Any], keys: list[str], heads: list[str]) -> None:
    """Report on each record as it comes, and keep only counts and the heads that have yet to be seen."""
    from wye.records import reading, verify

    number, failed, unseen = 0, 0, heads
    for number, document in enumerate(documents, 1):
        try:
            verdict = verify.verify(document, keys)
        except verify.Unsound as error:
            failed += 1
            echo(f"Record {number} is NOT SOUND: {error}.")
        except reading.Unreadable as error:
            raise reading.Unreadable(f"record {number}: {error}") from None
        else:
            unseen = [head for head in unseen if not verdict.version_of(head)]
            echo(f"Record {number} is sound: {_title(verdict)}")
    if failed:
        raise verify.Unsound(f"{failed} of {number} records failed")
    if unseen:
        raise verify.missing_head(unseen[0])
    echo(f"All {number} records are sound. Verify one alone to see what it proves.")
    if not keys:
        echo("Not proved: whose key signed them, since no --key was given.")


def _title(verdict: "Verdict") -> str:
    from wye.records.text import outcome

    match = verdict.match
    void = ", voided by an operator" if match.void else ""
    return f"{match.game.title} match {match.id} ({outcome(match)}){void}."
