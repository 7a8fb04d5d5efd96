import io
import json
import random
import shlex
import sys

import pytest

from tests.games import kit
from tests.games.test_yspahan import empty_deck
from wye import ai, games
from wye.ai import protocol
from wye.ai.outside import EngineError, OutsideEngine

WYE_ENGINE = [sys.executable, "-m", "wye_cli", "engine"]


def talk(*lines):
    replies = io.StringIO()
    protocol.serve(io.StringIO("".join(line + "\n" for line in lines)), replies)
    return replies.getvalue().splitlines()


def middle_game(name):
    """A position with a choice in it, and the actions that led there."""
    history = list(kit.random_game(games.get(name), {}, random.Random(1)))
    for ply in range(20, len(history)):
        state = history[ply][0]
        if isinstance(state.to_act, int) and not state.forced_action():
            return state, [action for _, action in history[:ply]]
    pytest.fail("the game was too short")


def test_the_greeting_names_the_games_and_quit_ends_the_talk():
    replies = talk("wye", "isready", "quit", "isready")
    assert replies[1:] == ["id games " + " ".join(games.names()), "id accepts rules", "wyeok", "readyok"]


@pytest.mark.parametrize("name", games.names())
def test_actions_and_a_view_both_get_the_answer_of_the_library(name):
    state, actions = middle_game(name)
    advice = ai.advise(state, 1, seed=4)
    for position in ("actions " + " ".join(actions), "view " + json.dumps(state.view(state.to_act))):
        assert talk(f"game {name}", f"position {position}", "go level 1 seed 4") == [
            f"info value {advice.value:.3f} nodes {advice.nodes}",
            f"bestaction {advice.action}",
        ]


def test_a_script_saved_on_windows_reads_like_a_clean_one():
    clean = talk("game yote", "position actions c3 c4", "go level 2 seed 1")
    assert talk("\ufeffGame Yote\r", "\r", "  POSITION  Actions C3 C4 \r", "Go Level 2 Seed 1\r") == clean


def test_a_forced_action_comes_without_a_value():
    replies = talk('game yote {"mandatory_capture": true}', "position actions a1 b1", "go")
    assert replies == ["bestaction a1xc1"]


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (["dance"], "unknown command"),
        (["game chess"], "there is no game"),
        (["game yote {"], "expected a JSON object"),
        (["game yote " + "[" * 100_000], "expected a JSON object"),
        (['game yote {"bonus_turn": 3}'], "must be true or false"),
        (["position actions c3"], "name a game first"),
        (["rules 1"], "name a game first"),
        (["game yote", "rules new"], "write rules"),
        (["game yote", "rules 99"], "needs a newer Wye"),
        (["go"], "there is no position"),
        (["game yote", "position c3"], "write position actions"),
        (["game yote", "position actions c3 c3"], "action 2, c3:"),
        (["game yote", "position view {}"], "not a Yoté board view"),
        (["game yote", "go level"], "write go"),
        (["game yote", "go level 9"], "level must be"),
        (["game yote", "go seconds nan"], "seconds must be"),
        (["game yote", "go seat 1"], "seat 1 is not to act"),
        (['game yote {"no_progress_limit": 1}', "position actions a1 f5 a1-a2", "go"], "the game is over"),
        (["x" * (protocol.MAX_LINE + 5)], "at most"),
    ],
)
def test_a_mistake_gets_one_error_line_and_the_talk_goes_on(lines, words):
    error, ready = talk(*lines, "isready")
    assert error.startswith("error ") and words in error
    assert ready == "readyok"


def test_go_does_not_answer_for_an_older_position_than_the_one_refused():
    replies = talk("game yote", "position actions c3", "position actions z9", "go level 1")
    assert [reply.split()[0] for reply in replies] == ["error", "error"]


@pytest.mark.parametrize("name", games.names())
def test_a_damaged_view_never_stops_the_engine(name):
    state, _ = middle_game(name)
    board = state.view(state.to_act)
    for field in board:
        for junk in (None, "over", -1, []):
            damaged = json.dumps({**board, field: junk})
            replies = talk(f"game {name}", f"position view {damaged}", "go level 1 seconds 0")
            assert replies[-1].startswith(("error ", "bestaction ")), (field, junk)


def test_wye_engine_can_be_driven_as_an_outside_engine_through_several_games():
    with OutsideEngine(shlex.join(WYE_ENGINE)) as engine:
        for name in games.names():
            state, _ = middle_game(name)
            expected, found = ai.advise(state, 1, seed=4), engine(state, 1, None, 4)
            assert (found.action, found.nodes) == (expected.action, expected.nodes)
            assert found.value == pytest.approx(expected.value, abs=0.001)


def test_the_rules_are_version_1_unless_another_is_named():
    state, actions = empty_deck(1)
    game, loop = (
        f"game yspahan {json.dumps(state.options)}",
        f"position actions {actions} play:caravan card:?",
    )
    assert talk(game, loop) == talk(game, "rules 2", game, loop) == []
    assert "card:?" in talk(game, "rules 2", loop)[0]


def test_an_outside_engine_is_told_the_rules_version_if_it_accepts_one():
    hoarded, _ = empty_deck(1)
    seat, options = hoarded.to_act, hoarded.options
    board = hoarded.view(seat) | {"step": "close", "hand": ["caravan"]}
    board["seats"][seat - 1]["cards"] += board["seats"][seat]["cards"] - 1
    board["seats"][seat]["cards"] = 1
    states = [game.from_view(options, board, random.Random(0)) for game in kit.versions("yspahan")]
    with OutsideEngine(WYE_ENGINE) as engine:
        assert [engine(state, 1, None, 4).action == "play:caravan" for state in states] == [False, True]


def test_an_engine_that_knows_no_rules_versions_is_not_told_of_them():
    command = scripted("print('bestaction end', flush=True)")
    command[-1] += "    if line.startswith('rules'): print('error unknown command', flush=True)"
    with OutsideEngine(command) as engine:
        assert engine(empty_deck(2)[0], 1, None, 0).action == "end"


def scripted(on_go):
    source = f"""
import sys
for line in sys.stdin:
    if line.startswith("wye"): print("wyeok", flush=True)
    if line.startswith("go"): {on_go}
"""
    return [sys.executable, "-c", source]


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (["./no-such-engine"], "cannot start"),
        (scripted("sys.exit()"), "stopped before it said bestaction"),
        (scripted("print('bestaction z9', flush=True)"), "not a legal action"),
        (scripted("print('error no idea', flush=True)"), "no idea"),
    ],
)
def test_the_fault_of_an_outside_engine_is_named(command, words):
    with OutsideEngine(command) as engine, pytest.raises(EngineError, match=words):
        engine(games.get("yote").new(), 1, None, 0)


def test_a_silent_engine_is_given_up_on():
    with OutsideEngine(scripted("pass")) as engine:
        engine.start()
        engine.patience = 0.05
        with pytest.raises(EngineError, match="does it flush"):
            engine(games.get("yote").new(), 1, None, 0)


@pytest.mark.parametrize("value", ["high", "nan", "350"])
def test_chatter_and_a_senseless_value_do_not_spoil_an_answer(value):
    with OutsideEngine(
        scripted(f"print('hm\\n\\ninfo value {value}\\nBestAction C3', flush=True)")
    ) as engine:
        assert engine(games.get("yote").new(), 1, None, 0) == ai.Advice("c3", 0.5, 0)
