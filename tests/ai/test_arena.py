import math
import shlex
import sys

import msgspec
import pytest
from click.testing import CliRunner

from wye import games
from wye.ai import arena
from wye.ai.entrants import Entrant
from wye_cli.main import main


def contest(game, *players, **options):
    entrants = tuple(Entrant.parse(player, game) for player in players)
    return arena.Contest(game, games.get(game).resolve(options), entrants)


def wye_arena(*words):
    return CliRunner().invoke(main, ["arena", "--jobs", "1", *map(str, words)], catch_exceptions=False)


@pytest.mark.parametrize(
    ("text", "entrant"),
    [
        ("3", Entrant("level", 3, 2.0)),
        (" 8@.1", Entrant("level", 8, 0.1)),
        ("MonteCarlo:4", Entrant("montecarlo", 4, 2.0)),
        ("material", Entrant("material", 8, 2.0)),
        ("exec@1=./bot --depth=3", Entrant("exec", 8, 1.0, "./bot --depth=3")),
    ],
)
def test_a_player_is_read_and_can_be_written_back(text, entrant):
    assert Entrant.parse(text, "yote", seconds=2.0) == entrant
    assert Entrant.parse(str(entrant), "yote") == entrant


def test_a_round_shares_one_opening_and_rotates_the_seats():
    table = contest("yspahan", "random", "random", "random", players=3)
    results = [arena.play(table, number) for number in range(4)]
    assert [result.seats for result in results] == [[0, 1, 2], [1, 2, 0], [2, 0, 1], [0, 1, 2]]
    openings = [result.actions[:3] for result in results]
    assert openings[0] == openings[1] == openings[2] != openings[3]


def test_a_result_is_that_of_its_actions_and_follows_the_entrant_from_seat_to_seat():
    for number in range(4):
        result = arena.play(contest("yote", "4", "random"), number)
        state = games.get("yote").new()
        for action in result.actions:
            state = state.apply(action)
        assert (state.winners, result.won) == ([number % 2], [True, False])
        assert result.scores[0] == 12 > result.scores[1]


def test_the_games_do_not_depend_on_the_number_of_processes():
    table = contest("yote", "1", "random")
    alone, pooled = ({r.number: r.actions for r in arena.run(table, range(5), jobs)} for jobs in (1, 2))
    assert alone == pooled and len(alone) == 5


def test_an_endless_game_is_called_a_draw(monkeypatch):
    monkeypatch.setattr(arena, "MAX_ACTIONS", 6)
    result = arena.play(contest("yote", "random", "random", no_progress_limit=0), 0)
    assert (len(result.actions), result.won) == (6, [False, False])


def test_draws_and_shared_wins_count_for_their_part_of_the_point():
    table = contest("yote", "1", "1")
    outcomes = [[True, False], [True, False], [False, False], [True, True], [False, True]]
    results = [arena.Result(table, 0, [0, 1], [4, 2], won, [10, 5], [1.0, 0.0], []) for won in outcomes]
    row = arena.standing(results, 0)
    assert (row.wins, row.draws, row.losses, row.score) == (3, 1, 1, 0.6)
    assert (row.mean_points, row.cpu_per_decision) == (4, 0.1)


def test_the_statistics_have_their_textbook_values():
    assert arena.wilson_interval(0.5, 100) == pytest.approx((0.4038, 0.5962), abs=1e-4)
    assert arena.wilson_interval(1, 200) == pytest.approx((0.9812, 1), abs=1e-4)
    assert arena.elo(0.75) == pytest.approx(190.85, abs=0.01)
    assert (arena.elo(0.25, seats=4), arena.elo(0), arena.elo(1)) == (0, -math.inf, math.inf)


def test_the_command_prints_score_elo_and_intervals():
    title, _, first, second = wye_arena(
        "Yote", 4, "random", "-n", 4, "--preset", "Classic"
    ).stdout.splitlines()
    assert title == "Yoté, classic rules: 4 of 4 games"
    assert " ".join(first.split()).startswith("level:4 4 0 0 100.0% 51.0% to 100.0% +inf +7 to +inf")
    assert " ".join(second.split()).startswith("random 0 0 4 0.0%")


def test_a_run_resumes_from_its_results_and_leaves_other_contests_alone(tmp_path):
    file = tmp_path / "run.jsonl"
    wye_arena("yote", "random", "-n", 2, "--results", file)
    file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n\r\n").strip())
    wye_arena("yote", "random", "-n", 1, "--results", file, "-o", "bonus_turn=False")
    assert "2 of 3 games" in wye_arena("yote", "random", "-n", 3, "--results", file, "--minutes", 0).stdout
    assert "3 of 3 games" in wye_arena("yote", "random", "-n", 3, "--results", file).stdout
    assert file.read_text("utf-8").count('"contest"') == 4


def test_a_file_of_something_else_is_not_written_to(tmp_path):
    file = tmp_path / "notes.txt"
    file.write_text("shopping\n")
    assert "line 1 of" in wye_arena("yote", "random", "--results", file).stderr
    assert file.read_text() == "shopping\n"


def test_an_outside_engine_plays_as_the_level_that_it_is_given():
    program = shlex.join([sys.executable, "-m", "wye_cli", "engine"])
    outside, inside = (
        arena.play(contest("yote", first, "random"), 0) for first in (f"exec:2={program}", "2")
    )
    assert outside.actions == inside.actions


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("chess 1 2", "there is no game"),
        ("yote 9 1", "levels run from 1 to 8"),
        ("yote exec 1", "unknown player"),
        ("yote wizard 1", "random, montecarlo, material"),
        ("yote 1 2 3 --seats 3", "seats 2, not 3"),
        ("yspahan 1 2 2 --seats 2", "level:2 is named 2 times"),
        ("yote bot.py@1 1", "leave out @"),
        ("yspahan 1 -o players=4", "--seats"),
        ("yote 1 -o colour=red", "has no option"),
        ("yote 1 --preset new", "must be one of default, classic"),
        ("yote 1 --seconds nan", "seconds must be"),
        ("yote exec=./no-such-engine 1", "cannot start"),
    ],
)
def test_a_mistake_gets_one_line(words, message):
    result = wye_arena(*words.split())
    assert result.exit_code == 1
    assert message in result.stderr.splitlines()[-1]


@pytest.mark.parametrize(("preset", "kept"), [("default", [0, 1]), ("long", [0])])
def test_saved_games_count_only_if_their_rules_play_as_the_newest_do(tmp_path, preset, kept):
    options = games.get("yspahan").resolve({"preset": preset, "players": 3})
    played = arena.Contest("yspahan", options, (Entrant.parse("random", "yspahan"),) * 3)
    result = arena.play(played, 0)
    arena.save(tmp_path / "results", result)
    arena.save(tmp_path / "results", msgspec.structs.replace(result, number=1, rules=1))
    assert list(arena.load(tmp_path / "results", played)) == kept
