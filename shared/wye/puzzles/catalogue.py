"""The puzzles that ship with Wye: a file for each game, with a line for each puzzle.

A line has the level, the turns, the actions and the solution, with tabs between. `tools/make_puzzles.py`
makes the files.
"""

import lzma
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from wye.puzzles.model import Puzzle

_FOLDER = Path(__file__).with_name("data")


@cache
def files() -> dict[str, Path]:
    return {file.stem: file for file in sorted(_FOLDER.glob("*.xz"))}


@cache
def shipped() -> dict[str, list[Puzzle]]:
    """Return the puzzles of each game that has some, in the order of their ids."""
    return {game: _read(file) for game, file in files().items()}


def write(game: str, puzzles: Iterable[Puzzle]) -> None:
    lines = [
        f"{one.level}\t{one.turns}\t{' '.join(one.actions)}\t{' '.join(one.solution)}\n"
        for one in sorted(puzzles, key=lambda one: one.id)
    ]
    (_FOLDER / f"{game}.xz").write_bytes(lzma.compress("".join(lines).encode()))


def _read(file: Path) -> list[Puzzle]:
    rows = (line.split("\t") for line in lzma.decompress(file.read_bytes()).decode().splitlines())
    return [
        Puzzle.of(file.stem, actions.split(), solution.split(), int(turns), int(level))
        for level, turns, actions, solution in rows
    ]
