"""The kernels against the plain rules, and compiled against uncompiled."""

import importlib.util
import random
import sys
from array import array
from pathlib import Path

import pytest

from tests.ai.networks import ROUNDING, forward
from tests.games import kit
from tests.games import yinsh_positions as named
from wye import games
from wye.ai import yinsh
from wye.ai.yinsh import features, kernel_board, kernel_judge, kernel_search, lines
from wye.ai.yinsh.kernel_board import Position
from wye.games.yinsh import board
from wye.games.yinsh.state import YinshState

GAME = games.get("yinsh")
WEIGHTS = features.fitted()
NETWORK = kernel_judge.Network(WEIGHTS)


def loaded(state, kernel=kernel_board):
    position = kernel.Position()
    position.load(state)
    return position


def random_states(blitz, seed):
    return [state for state, _ in kit.random_game(GAME, {"blitz": blitz}, random.Random(seed))]


def follow(options, actions):
    """Play on both boards, and compare all that the kernel shows after each action."""
    state, judge = GAME.new(options), kernel_judge.Judge(NETWORK)
    position = loaded(state)
    for action in actions:
        spelt = {lines.spell(code, position.phase): code for code in position.legal_actions()}
        assert sorted(spelt) == state.legal_actions()
        assert len(spelt) == len(position.legal_actions())
        assert (position.seat, position.key()) == (state.to_act, loaded(state).key())
        if position.phase <= lines.MOVE:
            assert judge.score(position) == judge.score(loaded(state))
        position.play(spelt[action])
        state = state.apply(action)
        assert (position.pool, position.needs) == (state.pool, [state.target - n for n in state.scores])
    assert (state.to_act, position.legal_actions()) == (None, [])
    assert position.lead() == state.scores[position.seat] - state.scores[1 - position.seat]
    return state.end_reason


def test_the_kernel_follows_the_vectors():
    endings = {follow(vector["options"], vector["actions"]) for vector in kit.vectors("yinsh")}
    assert endings == set(GAME.endings)


@pytest.mark.parametrize("blitz", [False, True])
def test_the_kernel_follows_random_games(blitz):
    for seed in range(60):
        game = kit.random_game(GAME, {"blitz": blitz}, random.Random(seed))
        follow({"blitz": blitz}, [action for _, action in game if action])


@pytest.mark.parametrize("name", named.PERFT)
def test_perft(name):
    position = loaded(named.play(GAME.new(), named.ACTIONS[name]))
    for depth, count in enumerate((1, *named.PERFT[name])):
        if count < (2_000_000 if yinsh.COMPILED else 30_000):
            assert kernel_board.perft(position, depth) == count


def test_playouts_credit_the_right_seat():
    for vector in kit.vectors("yinsh")[:40]:
        end = named.play(GAME.new(vector["options"]), " ".join(vector["actions"]))
        assert kernel_board.playouts(end, 1, 0).index(1) == [*end.winners, 2][0]
    assert min(kernel_board.playouts(GAME.new(), 60, 1)) > 5


def test_a_position_that_would_not_fit_the_arrays_is_refused():
    points = list(board.NAMES)
    six_rings = YinshState(False, "move", rings=(sum(points[:6]), sum(points[6:11])))
    for state in (
        six_rings,
        YinshState(False, "place", rings=(sum(points[:5]), 0)),
        YinshState(False, "move", rings=(sum(points[:5]), sum(points[5:10])), removed=(4, 0)),
        YinshState(False, "move", rings=(sum(points[:5]), sum(points[5:10])), markers=(sum(points[10:]), 0)),
        YinshState(False, "move", rings=(sum(points[:5]), sum(points[5:10])), markers=(points[0], 0)),
        YinshState(False, "place", seat=2),
    ):
        with pytest.raises(ValueError, match="no game of YINSH"):
            Position().load(state)


def test_a_judge_that_remembers_lines_scores_as_the_network_that_the_fit_sees():
    judge = kernel_judge.Judge(NETWORK)
    owners = judge.owners()
    seen = array("i", [0]) * (len(owners) + len(board.POINTS) + 2)
    for state in random_states(False, 1) + random_states(True, 2):
        if state.phase in ("place", "move"):
            judge.describe(loaded(state), seen)
            assert judge.score(loaded(state)) == pytest.approx(forward(WEIGHTS, seen, owners), abs=ROUNDING)


@pytest.mark.parametrize("image", [lambda x, y: (y, x), lambda x, y: (x - y, x)], ids=["mirror", "turn"])
def test_the_score_ignores_colour_and_the_way_the_board_lies(image):
    def moved(points):
        spots = (image(board.COLUMNS.index(name[0]) - 5, int(name[1:]) - 6) for name in board.names(points))
        return board.named(f"{board.COLUMNS[x + 5]}{y + 6}" for x, y in spots)

    judge = kernel_judge.Judge(NETWORK)
    for state in random_states(False, 3):
        if state.phase == "move":
            rings, markers = (tuple(map(moved, pair[::-1])) for pair in (state.rings, state.markers))
            twin = YinshState(False, "move", state.mover, state.seat, 0, rings, markers, state.removed[::-1])
            assert judge.score(loaded(twin)) == judge.score(loaded(state))


@pytest.mark.skipif(not yinsh.COMPILED, reason="there is no compiled kernel to compare with")
def test_the_uncompiled_source_gives_the_same_answers(monkeypatch):
    compiled, plain = (kernel_board, kernel_judge, kernel_search), []
    for module in compiled:
        stem = module.__name__.rpartition(".")[2]
        spec = importlib.util.spec_from_file_location(stem, Path(lines.__file__).with_name(f"{stem}.py"))
        plain.append(importlib.util.module_from_spec(spec))
        spec.loader.exec_module(plain[-1])
        monkeypatch.setitem(sys.modules, module.__name__, plain[-1])
        monkeypatch.setattr(yinsh, stem, plain[-1])
    assert not plain[0].COMPILED

    networks = {judging: judging.Network(WEIGHTS) for judging in (plain[1], kernel_judge)}

    def answers(rules, judging, searching, state):
        position = loaded(state, rules)
        searcher = searching.Searcher(judging.Judge(networks[judging]), 200, float("inf"))
        actions = position.legal_actions()
        best = searcher.run(position, actions, [code % 7 for code in actions], searching.MAX_DEPTH)
        return best, searcher.nodes, position.key(), rules.playouts(state, 2, 2**63)

    game = random_states(False, 4)[:-1]
    removals = [state for state in game if state.phase.startswith("remove")]
    assert removals
    for state in game[5::16] + game[-5:] + removals[:2] + random_states(True, 5)[-4:-1]:
        assert answers(*plain, state) == answers(*compiled, state)
