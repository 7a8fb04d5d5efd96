"""What an imported file says besides its actions: players, result and headings."""

import contextlib
import json

import pytest

from tests.records.matches import PEOPLE, Played, actions_of
from tests.records.test_import import (
    PLACED,
    SAMPLES,
    YINSH,
    exported_text,
    imported,
    moves_of,
    numbered,
    result_of,
    sgf,
)
from wye import games
from wye.core.refusals import Refusal
from wye.games.yinsh.board import ROWS
from wye.matches.model import takebacks
from wye.matches.model.match import standing_plays
from wye.players import names
from wye.records.reading import Unreadable

OPEN = "White: Ann Lee\nBlack: Bob\n1.e3 2.a5 3.b5 4.c6\n"
"""White is to act."""
RESIGNED = OPEN + "resign\n"


def ending(source, game=None):
    result = result_of(imported(source, game))
    return result["reason"], result["winners"]


def refusal(source):
    with pytest.raises(Unreadable) as caught:
        imported(source)
    return caught.value


@pytest.mark.parametrize(
    ("source", "game"),
    [
        ("Game: yote\nBlack: Awa\nWhite: Moussa\nc3 d3\nresign", None),
        ("WHITE: Moussa\nblack : Awa\nc3 d3 resign", "yote"),
        ("White: Moussa, Black: Awa\nc3 d3 c3-c2 d3-d2 resign", None),
        ('[White "Moussa"]\n[Black "Awa"]\nc3 d3 resign', "yote"),
        ("Seat 0: Awa\nWhite: Moussa\nc3 d3 resign\nGame: Yoté", None),
        ("Player 1: Awa\nPlayer 2: Moussa\nc3 d3 resign", "yote"),
        ('{"white": "Moussa", "black": "Awa", "actions": ["c3", "d3", "resign"]}', "yote"),
        ('{"names": ["Awa", "Moussa"], "actions": ["c3", "d3", "resign"]}', "yote"),
        ("Black: Moussa\nWhite: Awa\nc3 d3 resign", "yinsh"),
    ],
)
def test_colours_follow_each_games_rules(source, game):
    record = imported(source, game)
    assert (record["names"], result_of(record)["winners"]) == (["Awa", "Moussa"], [1])


@pytest.mark.parametrize(
    "name",
    ["علی\u200cرضا", "ශ්\u200dරී", "Ann 👩\u200d🚀", "Ann \U0001fae8", " A\xa0 b"],  # noqa: RUF001
)
def test_a_name_is_kept_as_an_account_keeps_it(name):
    for source in (f"White: {name}\n1.e3", sgf(PLACED).replace("Zoë", name)):
        record = imported(source)
        assert record["names"][0] == imported(json.dumps(record))["names"][0] == names.normalize(name)
        assert (record["format"] == "wye-record-1") == record["names"][0].isprintable()


def test_a_name_is_composed_as_an_accounts_is_and_is_otherwise_only_text():
    for name in ("Zoe\u0308", "#1 <b>", "won by seat 0", "Result: 1-0", "e3", "draw", "White"):
        record = imported(f"Seat 0: {name}\nSeat 1: {name}!\n1.e3 resign\nResult: resignation; won by seat 0")
        assert record["names"][0] == name.replace("e\u0308", "ë")
    assert imported(sgf(PLACED).replace("Zoë", 'Ann "Rings"'))["names"][0] == 'Ann "Rings"'


@pytest.mark.parametrize(
    ("stated", "reason", "winners"),
    [
        ("Result: timeout; won by seat 1", "timeout", [1]),
        ("Result: resignation; won by seat 0; scores 0-0", "resignation", [0]),
        ("Result: 1-0", "resignation", [0]),
        ("RESULT: 0 \u2013 1  # a rout", "resignation", [1]),
        ("Result: 0:1 (time)", "timeout", [1]),
        ("Result: 1-0\nTermination: time forfeit", "timeout", [0]),
        ("Result: 0-1\nTermination: normal", "resignation", [1]),
        ("Result: White wins on time.", "timeout", [0]),
        ("Result: Black won by resignation", "resignation", [1]),
        ("Result: Bob resigned", "resignation", [0]),
        ("Result: Ann lost to Bob", "resignation", [1]),
        ("Result: Bob beat Ann", "resignation", [1]),
        ("Result: Bob 1-0 Ann Lee", "resignation", [1]),
        ("Result: Bob ran out of time", "timeout", [0]),
        ("Result: B+T", "timeout", [1]),
        ("Result: timeout", "timeout", [1]),
        ("Winner: Ann Lee", "resignation", [0]),
        ('[Result "0-1"]', "resignation", [1]),
        ("1-0", "resignation", [0]),
        ("Black resigns", "resignation", [0]),
        ("Result: draw", "agreement", []),
        ("Result: ½-½", "agreement", []),
        ("Result: agreement", "agreement", []),
        ("Result: *", "unfinished", []),
        ("Result:", "unfinished", []),
        ("Result: aborted; void", "unfinished", []),
    ],
)
def test_a_stated_result_ends_a_game_that_is_open(stated, reason, winners):
    assert ending(OPEN + stated) == (reason, winners)


@pytest.mark.parametrize("stated", ["0-1", "Bob", "White resigned", "resignation", "*", "Schwarz gewinnt"])
def test_a_result_that_the_actions_bear_out_changes_nothing(stated):
    assert imported(f"{RESIGNED}Result: {stated}") == imported(RESIGNED)


@pytest.mark.parametrize(
    "stated", ["1-0", "Ann wins", "Black resigns", "draw", "timeout; won by seat 1", "unfinished", "3-2"]
)
def test_a_result_that_the_actions_contradict_is_refused_with_its_line(stated):
    error = refusal(f"{RESIGNED}Result: {stated}")
    assert (error.line, "another result: resignation; won by seat 1" in str(error)) == (5, True)


def test_a_game_that_the_rules_ended_is_held_to_its_winner_and_scores():
    (winner,), scores = result_of(YINSH)["winners"], result_of(YINSH)["scores"]
    colours, source = ("White", "Black"), SAMPLES["notation"] + "Result: "
    for right in (f"{scores[0]}-{scores[1]}", f"{colours[winner]} wins 3-{min(scores)}", "rings"):
        assert ending(source + right) == ("rings", [winner])
    for wrong in (f"{scores[1]}-{scores[0]}", f"{colours[1 - winner]} wins", "resignation"):
        assert "another result" in str(refusal(source + wrong))


def test_a_result_is_read_by_the_colours_and_seats_of_its_game():
    assert ending("c3 d3\nResult: Black wins", "yote") == ending("c3 d3 1-0", "yote") == ("resignation", [0])
    assert ending('{"actions": ["c3"], "result": "White wins on time"}', "yote") == ("timeout", [1])
    assert ending("Options: players=3\nyellow:0\nResult: seat 2 resigned") == ("resignation", [0, 1])


def test_boardspace_gives_wins_on_time_and_stated_winners():
    for seat in (0, 1):
        assert ending(sgf([*PLACED, (seat, "WinOnTime"), (seat, "Done")])) == ("timeout", [seat])
    black_first = [(1, "Start Black"), (1, "place br E 5"), (0, "winontime")]
    assert ending(sgf(black_first, "RE[Game won by Zoë]")) == ("timeout", [1])
    assert ending(sgf(PLACED, "RE[Partie gagnée par Björn.]")) == ("resignation", [1])
    assert ending(sgf(PLACED, "RE[Partie ajournée]")) == ("unfinished", [])


@pytest.mark.parametrize(
    "source",
    [
        "White\tBlack\n1.f6\t2.b4\n3.c5",
        "Event: Club night\nSite: Köln\nTime control: 10+5\nTable: B2\n1.f6 2.b4 3.c5\nNotes: a quiet start",
        "Club night, round 3\n===========\n2024-05-01\n\n1.f6 2.b4\nWhite Black\n3.c5",
        "(A friendly)\n```\nMoves: 1.f6 2.b4\n3.c5 *\n```",
        "| White | Black |\n|---|---|\n| 1.f6 | 2.b4 |\n| 3.c5 | |",
        'No,White,Black\n1,"f6","b4"\n2,"c5",',
        '[Event "Club night"]\n[Date "2024.05.01"]\n\n1. f6 2. b4 3. c5',
        "Saved from Boardspace\n" + sgf([(0, "place wr F 6"), (1, "place br B 4"), (0, "place wr C 5")]),
    ],
)
def test_headings_are_skipped(source):
    assert actions_of(imported(source)) == ["f6", "b4", "c5"]


@pytest.mark.parametrize("header", ["Variant: YINSH Blitz", "Blitz: yes", "Option: blitz=true"])
def test_a_header_that_changes_the_rules_is_not_skipped(header):
    assert imported(f"{header}\n1.f6")["events"][0]["options"] == {"blitz": True}


@pytest.mark.parametrize(
    ("source", "line", "cause"),
    [
        ("Game: yote\nSeat 0: Awa\nBlack: Moussa\nc3", 3, "seat 0 is black in Yoté"),
        ("Seat 1: Ann\nSeat 2: Bob\n1.e3", 2, "seats count from 0"),
        ("Blue: Ann\nyellow:0", 1, "give no seat the colour blue"),
        (OPEN + "White: Cy", 4, "already has another name"),
        (OPEN + "Result: Schwarz gewinnt", 4, "is unclear"),
        (OPEN + "Result: rings; won by seat 0", 4, "another result: unfinished"),
        (OPEN + "Result: won by seat 2", 4, "another result"),
        (OPEN + "Result: 1-0\nWinner: Bob", 5, "another result"),
        ("1.c3 2.d3 resign\nResult: White wins", 2, "another result"),
        ("Game: yote\nWhite: Moussa\nBlack: Awa\nc3\nResult: 1-0", 5, "is unclear"),
        ("Options: players=3\nyellow:0\nResult: won by seat 1", 3, "say who"),
        (sgf([*PLACED, (0, "resign")], "RE[Game won by Zoë]"), 3, "another result"),
        ("Optins: blitz=true\n1.e3", 1, "begins with `Options:`"),
        ("blitz=true\n1.e3", 1, "begins with `Options:`"),
        ("Result 1-0\n1.e3", 1, "needs a colon"),
        ("Event: Club night\n1.z9", 2, "no point 'z9'"),
        ("Event: Club night\nee\ne3", 2, "with 'ee'"),
        ("Opening moves: e3 a5\nb5", 1, "actions follow it"),
        ("Options: players=3\nyellow: 0", 2, "in Yspahan"),
        ("Options: players=7\nyellow:0", 1, "'players' must be"),
        ("Options: jump_own=maybe\nc3", 1, "'jump_own' must be"),
        ("Game: yinsh\nRules: 2\ne3", 2, "newer Wye"),
        ("Options: " + "a=1 " * 300, 1, "longer than"),
        ("Wye match\n0 0:00 0 e3\n1 0:00 0 takeback:1\nResult: playing", 3, "earlier ply"),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_a_refusal_names_the_real_cause(source, line, cause):
    error = refusal(source)
    assert cause in str(error)
    assert error.line == line


@pytest.mark.parametrize(
    ("source", "start"),
    [
        (sgf(PLACED[:3]), 2),
        (json.dumps({"options": {"blitz": False}, "actions": ["e3"]}, indent=1), 1),
        (exported_text(Played("yinsh").play(2)).partition("Result")[0] + "Result", 26),
    ],
    ids=["sgf", "json", "text"],
)
def test_a_file_that_is_cut_off_anywhere_is_called_incomplete(source, start):
    for end in range(start, len(source.rstrip())):
        assert "incomplete" in str(refusal(source[:end])), source[:end]


def test_the_short_form_leaves_out_any_row_that_is_no_choice():
    seen = set()
    for seed in range(60):
        record = Played("yinsh", seed=seed).play().record()
        state, short = games.get("yinsh").new(), []
        for seat, action in moves_of(record):
            rows = state.legal_actions() if action in ROWS else []
            if len(rows) > 1 and ROWS[rows[0]] & ROWS[rows[1]] and "choice" not in seen:
                error = refusal(numbered([*short, (seat, state.apply(action).legal_actions()[0])]))
                assert f"choice of rows, so name one first: {rows[0]} or {rows[1]}" in str(error)
                seen.add("choice")
            if len(rows) == 1:
                seen.add("own" if short[-1][0] == seat else "given")
            else:
                short.append((seat, action))
            state = state.apply(action)
        assert imported(numbered(short)) == imported(numbered(moves_of(record)))
        if len(seen) == 3:
            break
    assert seen == {"choice", "own", "given"}


def test_the_text_export_comes_back_with_takebacks_rules_and_notes():
    played = Played("yspahan", 3, options={"preset": "long"}, takebacks=True)
    while not played.match.ending:
        seat = played.match.to_act
        if played.play(1).match.ply % 25 == 0:
            with contextlib.suppress(Refusal):
                for person in (PEOPLE[seat], *(one for one in PEOPLE[:3] if one != PEOPLE[seat])):
                    played.command(takebacks.ask_or_agree, person.id)
    source = exported_text(played)
    assert all(part in source for part in ("\nRules: 2\n", " takeback:", " points for "))
    record = imported(source)
    assert actions_of(record) == [one.action for one in standing_plays(step.event for step in played.steps)]
    assert (record["events"][0]["rules"], result_of(record)) == (2, result_of(played.record()))
