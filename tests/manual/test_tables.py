"""The manual's tables of what is shipped, held to the data."""

from collections import Counter

import pytest

from tests.manual.pages import ROOT
from wye.ai import LEVELS, ladder
from wye.ai.yspahan import weights
from wye.puzzles import catalogue


def page(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def test_the_ladder():
    for rungs in zip(*map(ladder.rungs, ("yinsh", "yote", "yspahan")), strict=True):
        cells = (f"{rung.score:.1%} of {rung.games}, rated {round(rung.rating, -1)}" for rung in rungs)
        assert f"| {rungs[0].level} | {' | '.join(cells)} |" in page("ai.md")


def test_the_games_behind_yspahans_networks():
    two, three, four = (weights.read_weights(table).games for table in "234")
    assert f"{two:,} at two seats, {three:,} at three and {four:,} at four" in page("ai.md")


@pytest.mark.parametrize(("game", "title"), [("yinsh", "YINSH"), ("yote", "Yoté")])
def test_the_puzzles_by_level(game, title):
    puzzles = catalogue.shipped()[game]
    by_level = Counter(puzzle.level for puzzle in puzzles)
    counts = [*(by_level[level] for level in LEVELS), sum(puzzle.turns == 3 for puzzle in puzzles)]
    assert f"| {title} | {' | '.join(map(str, counts))} |" in page("study.md")
