import itertools
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import click

from wye_cli.files import blocks, contents, echo, file_argument

if TYPE_CHECKING:
    from wye.records.verify import Verdict
    from wye.tournaments.records.verify import Verdict as TournamentVerdict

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
@click.argument("more", nargs=-1, type=click.File("rb", lazy=True), metavar="[MORE]...")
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
def command(file: BinaryIO, more: tuple[BinaryIO, ...], heads: list[str], keys: list[str]) -> None:
    """Check the record of a match or a tournament offline, and say what that proves.

    Each file holds one record, or any number as JSON Lines; - is standard input. A tournament is checked
    against those of its matches that are given too. Exits with 0 if all is sound, with 1 if it is not, naming
    the first bad event, and with 2 if a file cannot be read.

    \b
    Examples:
      wye verify match.json --key keys.json
      wye verify tournament.json matches.jsonl
    """
    from wye.records import splitting, verify

    try:
        checker = _Checker(keys, heads)
        for one in (file, *more):
            with one, blocks(one) as data:
                documents = splitting.records(data)
                opening = list(itertools.islice(documents, 2))
                if len(opening) == 1 and not more:
                    return checker.check_alone(opening[0])
                checker.check_each(itertools.chain(opening, documents))
        checker.conclude()
    except verify.Unsound as error:
        echo(f"NOT SOUND: {error}.")
        sys.exit(1)


class _Checker:
    """Reports on each record as it comes. Of a match it keeps only what a tournament is checked against."""

    def __init__(self, keys: list[str], heads: list[str]) -> None:
        from wye.tournaments.records.verify import Evidence

        self._keys, self._unseen, self._evidence = keys, heads, Evidence()
        self._tournaments: list[TournamentVerdict] = []
        self._count = self._failed = 0

    def check_alone(self, document: Any) -> None:
        from wye.records import verify
        from wye.tournaments.records import verify as tournaments

        if tournaments.is_record(document):
            self._check(document)
            self._conclude_tournaments()
        else:
            verdict = verify.verify(document, self._keys, self._unseen)
            _report(_title(verdict), verdict.proved, verdict.unproved)

    def check_each(self, documents: Iterable[Any]) -> None:
        from wye.records import reading, verify

        for number, document in enumerate(documents, 1):
            self._count += 1
            try:
                echo(f"Record {self._count} is sound: {self._check(document)}")
            except verify.Unsound as error:
                self._failed += 1
                echo(f"Record {self._count} is NOT SOUND: {error}.")
            except reading.Unreadable as error:
                raise reading.Unreadable(f"record {number}: {error}") from None

    def conclude(self) -> None:
        from wye.records import verify

        if self._failed:
            raise verify.Unsound(f"{self._failed} of {self._count} records failed")
        self._conclude_tournaments()
        if not self._tournaments:
            echo(f"All {self._count} records are sound. Verify one alone to see what it proves.")
            if not self._keys:
                echo("Not proved: whose key signed them, since no --key was given.")

    def _check(self, document: Any) -> str:
        """Check one record by itself, and return its title."""
        from wye.records import verify
        from wye.tournaments.records import verify as tournaments

        verdict: Verdict | TournamentVerdict
        if tournaments.is_record(document):
            self._tournaments.append(verdict := tournaments.verify(document, self._keys))
            title = _tournament_title(verdict)
        else:
            self._evidence.add(verdict := verify.verify(document, self._keys))
            title = _title(verdict)
        self._unseen = [head for head in self._unseen if not verdict.version_of(head)]
        return title

    def _conclude_tournaments(self) -> None:
        from wye.records import verify

        if self._unseen:
            raise verify.missing_head(self._unseen[0])
        for verdict in self._tournaments:
            self._evidence.check(verdict)
        for verdict in self._tournaments:
            _report("\n".join([_tournament_title(verdict), "", *_table(verdict)]), *verdict[2:])


def _report(title: str, proved: list[str], unproved: list[str]) -> None:
    echo(f"Sound: {title}")
    for heading, findings in {"Proved:": proved, "Not proved:": unproved}.items():
        echo("\n".join(["", heading, *(f"  - {finding}" for finding in findings)]))


def _title(verdict: "Verdict") -> str:
    from wye.records.text import outcome

    match = verdict.match
    void = ", voided by an operator" if match.void else ""
    return f"{match.game.title} match {match.id} ({outcome(match)}){void}."


def _tournament_title(verdict: "TournamentVerdict") -> str:
    from wye import games

    tournament, terms = verdict.tournament, verdict.tournament.terms
    return f'{games.get(terms.game).title} tournament {tournament.id}, "{terms.name}" ({tournament.status}).'


def _table(verdict: "TournamentVerdict") -> Iterator[str]:
    from wye.records.verify import printable

    yield "Rank   Points  Buchholz  Sonneborn-Berger  Player"
    for one in verdict.record.standings:
        who = printable(f"{one.player}  {one.name or ''}").rstrip()
        yield f"{one.rank:4} {one.points:>8} {one.buchholz:>9} {one.sonneborn_berger:>17}  {who}"
