"""What the operator's commands print while they go through every match."""

import sys
from collections.abc import Iterable
from typing import Any

import click
from tqdm import tqdm

from wye.core.services import Finding
from wye.operations.service import Progress

ON_BROKEN_LOGS = (
    "`wye restore FILE --match ID` brings a match back, and `wye set-aside ID` takes it out of use."
)


def bar(doing: str, total: int | None, items: Iterable[Any] | None = None) -> "tqdm[Any]":
    """Make a bar on standard error. In a log file it moves only twice a minute."""
    return tqdm(items, doing, total, unit=" matches", mininterval=0.1 if sys.stderr.isatty() else 30)


def progress(doing: str, total: int) -> Progress:
    return lambda items: bar(doing, total, items)


def report(findings: Iterable[Finding]) -> int:
    """Print each finding as it comes, and return their number."""
    found = 0
    for finding in findings:
        with tqdm.external_write_mode():
            click.echo(f"{finding.subject}: {finding.fault}.")
        found += 1
    return found


def counted(count: int, one: str = "match", many: str = "matches") -> str:
    return f"{count:,} {one if count == 1 else many}"
