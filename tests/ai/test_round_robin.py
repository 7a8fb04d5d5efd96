"""The arena with bots' files, and with more players than seats."""

import json
import math
import random
from itertools import combinations
from pathlib import Path

import pytest

from tests.ai.test_arena import contest, wye_arena
from wye.ai import arena, bot_files, elo, round_robin
from wye.ai.entrants import Entrant

SPY = """\ufeffimport json, random\r
from beside import NOTES\r
from wye.client import sample_state\r
print("bestaction loaded")\r
def pick(view):\r
    print("bestaction printed")\r
    assert sample_state(view).legal_actions() == view.legal_actions and view.scores[view.you] >= 0\r
    NOTES.write(json.dumps([view.id, view.ply, view.you, view.board["seat"], view.rules]) + "\\n")\r
    random.shuffle(view.legal_actions)\r
    return view.legal_actions.pop().upper()\r
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved():
    return list(arena.read(Path("run.jsonl")))


def rows(result):
    return [line.split() for line in result.stdout.splitlines()[2:]]


def test_a_bots_file_is_loaded_once_sees_its_own_view_and_repeats_under_a_seed():
    Path("my bots").mkdir()
    Path("my bots/spy.py").write_text(SPY, "utf-8")
    Path("my bots/beside.py").write_text("NOTES = open('notes', 'w', buffering=1)")
    first, again = arena.run(contest("yspahan", "my bots/spy.py:pick", "random", players=2), [1, 1])
    assert first.actions == again.actions and not first.forfeits and not bot_files._idle
    notes = [json.loads(line) for line in Path("notes").read_text().splitlines()]
    assert len(notes) == 2 * first.decisions[0] and len({note[0] for note in notes}) == 2
    assert {tuple(note[2:]) for note in notes} == {(1, 1, 2)}
    assert not any(first.actions[note[1]].startswith(("roll", "card")) for note in notes)


@pytest.mark.parametrize(
    ("body", "report"),
    [
        ("return 1 / 0", "it raised ZeroDivisionError at bad.py, line 3"),
        ("return 'z9'", "it chose 'z9', which is not among the legal actions"),
        ("os._exit(1)", "the process of bad.py ended"),
        ("time.sleep(600)", "bad.py did not choose within 0.1 s"),
    ],
)
def test_a_bot_that_fails_forfeits_and_the_other_games_go_on(body, report, monkeypatch):
    monkeypatch.setattr(round_robin, "MAX_FORFEITS", 1)
    monkeypatch.setattr("wye.ai.outside.QUIT_SECONDS", 0.01)
    monkeypatch.setattr(Entrant, "check", lambda _: None)  # It would only double the time.
    Path("bad.py").write_text(f"import os, time\ndef choose(view):\n    {body}\n")
    patience = 0.1 if "sleep" in body else 30
    result = wye_arena(
        "yote", "bad.py", "random", 1, "-n", 2, "--results", "run.jsonl", "--patience", patience
    )
    assert "game 0 of bad.py v random, at ply 2: " in result.stderr and report in result.stderr
    assert result.exit_code == 1 and "bad.py forfeited 1 game, and was withdrawn" in result.stderr
    assert "3 of 6 games" in result.stdout
    assert [row[1:4] for row in rows(result) if row[0] == "bad.py"] == [["0", "0", "1"]]
    assert [(len(one.forfeits), len(one.actions) > 2) for one in saved()] == [
        (1, False),
        (0, True),
        (0, True),
    ]
    assert arena.load(Path("run.jsonl"), saved()[0].contest) == {}, "a forfeit is played again"


def test_at_a_large_table_a_stand_in_plays_on_and_cannot_win():
    result = arena.play(contest("yspahan", "exec=false", "random", "random", players=3), 0)
    assert list(result.forfeits) == [0] and result.scores[0] > max(result.scores[1:])
    assert result.won == [False, *(score == max(result.scores[1:]) for score in result.scores[1:])]


def test_saved_games_do_not_count_for_a_bot_that_has_been_edited():
    Path("bot.py").write_text("choose = min")
    before = Entrant.parse("bot.py", "yote")
    assert before == Entrant.parse(str(before), "yote")
    Path("bot.py").write_text("choose = max")
    assert before != Entrant.parse("bot.py", "yote")
    assert Entrant.parse("exec=python bot.py", "yote").name == "exec"


def test_a_round_robin_ranks_its_players_and_builds_on_saved_games():
    wye_arena("yote", "random", 4, "-n", 4, "--results", "run.jsonl")
    result = wye_arena("yote", "random", 4, 2, "-n", 4, "--results", "run.jsonl")
    assert result.stdout.startswith("Yoté, default rules: 12 of 12 games at 3 tables")
    assert len(saved()) == 12 and result.exit_code == 0
    assert rows(result)[-1][0] == "random" and len(rows(result)) == 3
    ratings = [int(row[8]) for row in rows(result)]
    assert ratings == sorted(ratings, reverse=True) and abs(sum(ratings)) <= 1
    for row in rows(result):
        assert sum(map(int, row[1:4])) == 8 and int(row[9]) < int(row[8]) < int(row[11])


def test_each_group_of_players_gets_a_table():
    players = [f"random:{level}" for level in range(1, 6)]
    assert "5 of 5 games at 5 tables" in wye_arena("yspahan", *players, "-n", 1).stdout
    assert "0 of 10 games" in wye_arena("yspahan", *players, "-n", 1, "--seats", 3, "--minutes", 0).stdout


@pytest.mark.parametrize("seats", [2, 3])
def test_the_intervals_cover_known_ratings(seats):
    truth = {Entrant("level", level, None): elo for level, elo in enumerate([-200, -50, 50, 200], 1)}
    rng, errors = random.Random(0), []
    for _ in range(40):
        results = []
        for table in combinations(truth, seats):
            for winner in rng.choices(table, [10 ** (truth[one] / 400) for one in table], k=60):
                won = [one == winner for one in table]
                results.append(arena.Result(arena.Contest("", {}, table), 0, [], [], won, [], [], []))
        fitted = zip(elo.ratings(list(truth), results), truth.values(), strict=True)
        errors += [abs(rating.elo - true) / rating.margin for rating, true in fitted]
    assert 0.88 < sum(error < 1 for error in errors) / len(errors) < 0.995


def test_two_players_are_as_far_apart_as_elos_formula_says_and_a_clean_sweep_stays_finite():
    pair = contest("yote", "1", "2")
    won, lost = (arena.Result(pair, 0, [], [], [first, not first], [], [], []) for first in (True, False))
    better, worse = elo.ratings(pair.entrants, [won] * 74 + [lost] * 25)
    assert better.elo - worse.elo == pytest.approx(arena.elo(0.745))
    better, worse = elo.ratings(pair.entrants, [won] * 999)
    assert better.elo - worse.elo == pytest.approx(400 * math.log10(1999))
