"""The Yoté kernels against the plain rules, which are the referee."""

import itertools
import json
import random
import subprocess
import sys
from array import array
from dataclasses import replace

import pytest

from tests.ai.networks import ROUNDING, forward
from tests.games import kit
from wye import games
from wye.ai import network, yote
from wye.ai.yote import codes, features, kernel_judge, levels
from wye.games.yote.board import NAMES

GAME = games.get("yote")
CHOICES = {
    option.name: (0, 6) if option.span else option.choices or (False, True) for option in GAME.option_list
}
EVERY_VARIANT = [dict(zip(CHOICES, values, strict=True)) for values in itertools.product(*CHOICES.values())]


def check_same(position, state):
    if state.to_act is None:
        result = 0 if not state.winners else 1 if state.winners == [position.seat] else -1
        assert (position.phase, position.result) == (codes.OVER, result)
        return
    assert sorted(codes.ACTIONS[code] for code in position.legal()) == state.legal_actions()
    loaded = levels.position_of(state)
    for field in ("seat", "mine", "theirs", "my_hand", "their_hand", "my_count", "their_count"):
        assert getattr(position, field) == getattr(loaded, field), field
    assert (position.phase, position.jumper, position.huffs) == (loaded.phase, loaded.jumper, loaded.huffs)
    assert not state.rules.no_progress_limit or position.patience == loaded.patience


def follow(state, actions):
    position = levels.position_of(state)
    for action in actions:
        position, state = position.play(codes.CODES[action]), state.apply(action)
        check_same(position, state)
    return state


def test_the_kernel_follows_the_vectors():
    for vector in kit.vectors("yote"):
        assert follow(GAME.new(vector["options"]), vector["actions"]).to_act is None


def crowded(options, rng):
    """Random games from the start seldom block anybody, so pack the pieces into one end of the board."""
    squares = sorted(NAMES)[: rng.randint(12, 16)]
    mine = rng.sample(squares[:6], len(squares) - 12 or 1)
    theirs = [square for square in squares if square not in mine][:12]
    return replace(GAME.new(options), seat=1, mine=sum(theirs), theirs=sum(mine), my_hand=0, their_hand=0)


def test_the_kernel_follows_random_games_under_every_combination_of_options():
    rng, endings, passes = random.Random(1), set(), 0
    for options in EVERY_VARIANT:
        for start in (GAME.new(options), crowded(options, rng)):
            state, actions = start, []
            while state.to_act is not None and len(actions) < 150:
                actions.append(rng.choice(state.legal_actions()))
                state = state.apply(actions[-1])
            endings.add(follow(start, actions).end_reason)
            passes += actions.count("pass")
    assert endings >= set(GAME.endings) and passes


@pytest.mark.parametrize(
    "change", [{"my_hand": 13}, {"their_hand": -1}, {"mine": 1}, {"mine": 1, "theirs": 1}, {"seat": -1}]
)
def test_a_position_that_no_game_reaches_is_refused_before_it_indexes_a_table(change):
    with pytest.raises(ValueError, match="no game of Yoté reaches"):
        yote.search(replace(GAME.new(), **change), 1, None, 0)


@pytest.mark.parametrize("preset", GAME.presets)
def test_the_judge_scores_as_the_network_that_the_fit_sees_and_mirror_images_share_rows(preset):
    judge, weights = levels.fitted_judge(preset), network.read(features.path(preset))
    seen, owners = array("i", [0]) * kernel_judge.SEEN, [slot // 2 for slot in range(60)]
    for state, _ in kit.random_game(GAME, {"preset": preset, "no_progress_limit": 0}, random.Random(2)):
        if state.phase == "move":
            judge.describe(levels.position_of(state), seen)
            score = judge.evaluate(levels.position_of(state))
            assert score == pytest.approx(forward(weights, seen, owners), abs=ROUNDING)
            view, rows_seen = state.view(0), sorted(seen[:60])
            for rows in (view["rows"][::-1], [row[::-1] for row in view["rows"]]):
                image = GAME.from_view(state.options, {**view, "rows": rows}, random.Random())
                judge.describe(levels.position_of(image), seen)
                assert sorted(seen[:60]) == rows_seen


ANSWERS = """
import json, random, sys
from importlib import machinery
if sys.argv[1] == "source":
    def only_source(path):
        if not path.replace("\\\\", "/").endswith("ai/yote"):
            raise ImportError
        return machinery.FileFinder(path, (machinery.SourceFileLoader, [".py"]))
    sys.path_hooks.insert(0, only_source)
from tests.games import kit
from wye import games
from wye.ai import yote
game, rng, answers = games.get("yote"), random.Random(3), []
for number in range(20):
    played = list(kit.random_game(game, kit.random_options(game, rng), rng))
    advice = yote.search(rng.choice(played[:-1])[0], 1 + number % 5, None, number)
    answers.append([advice.action, advice.value, advice.nodes])
print(json.dumps([yote.COMPILED, answers]))
"""


@pytest.mark.skipif(not yote.COMPILED, reason="the kernels are not compiled")
def test_the_source_gives_the_same_answers_as_the_machine_code(pytestconfig):
    source, machine = (
        json.loads(subprocess.check_output([sys.executable, "-c", ANSWERS, mode], cwd=pytestconfig.rootpath))
        for mode in ("source", "machine")
    )
    assert (source[0], machine[0]) == (False, True)
    assert source[1] == machine[1]
