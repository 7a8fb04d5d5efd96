import hashlib
import json
import pickle
import random
import subprocess
import sys

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

from tests.games import kit
from wye import envs, games
from wye.envs import environment

TABLES = [
    pytest.param("yinsh", {}, id="yinsh"),
    pytest.param("yote", {}, id="yote"),
    pytest.param("yote", {"preset": "classic", "jump_own": True}, id="yote-classic"),
    pytest.param("yspahan", {"players": 2}, id="yspahan-2"),
    pytest.param("yspahan", {"players": 3, "preset": "long"}, id="yspahan-3-long"),
    pytest.param("yspahan", {}, id="yspahan-4"),
]
each_table = pytest.mark.parametrize(("game", "options"), TABLES)


def turns(env, seed):
    """Plays at random, and stops at each decision."""
    env.reset(seed=seed)
    rng = random.Random(seed)
    while env.unwrapped.position.to_act is not None and not any(env.truncations.values()):
        yield env.unwrapped.position
        env.step(rng.choice(np.flatnonzero(env.last()[0]["action_mask"])))


def observations(env):
    return [[part.tolist() for part in env.observe(agent).values()] for agent in env.possible_agents]


@each_table
@pytest.mark.filterwarnings("error")
def test_pettingzoos_own_tests_pass_without_a_warning(game, options):
    api_test(envs.env(game, options), num_cycles=1000)
    seed_test(lambda: envs.env(game, options), num_cycles=100)


@each_table
def test_the_mask_is_the_legal_actions_and_the_rewards_are_the_result(game, options):
    env = envs.env(game, options)
    for position in turns(env, seed=1):
        allowed = [env.unwrapped.actions[n] for n in np.flatnonzero(env.last()[0]["action_mask"])]
        assert allowed == position.legal_actions()
        assert env.agent_selection == f"player_{position.to_act}" and not any(env.rewards.values())
    rewards, winners = list(env.rewards.values()), env.unwrapped.position.winners
    assert [seat for seat, reward in enumerate(rewards) if reward > 0] == winners
    assert sum(rewards) == pytest.approx(0) and (len(winners) != 1 or max(rewards) == 1)


@pytest.mark.parametrize("players", [2, 4])
def test_nobody_observes_anothers_cards(players):
    env, rules, rng, differed = (
        envs.env("yspahan", {"players": players}),
        games.get("yspahan"),
        random.Random(0),
        0,
    )
    for position in turns(env, seed=2):
        seat = rng.randrange(players)
        seen = observations(env)
        env.unwrapped.position = rules.from_view(position.options, position.view(seat), rng)
        twin = observations(env)
        env.unwrapped.position = position
        assert twin[seat] == seen[seat]
        differed += twin != seen
    assert differed > 20, "the twins must differ for those who hold the cards"


def test_the_seed_decides_the_dice():
    first, again, other = ([one.view(None) for one in turns(envs.env("yspahan"), seed)] for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize(
    ("game", "options", "actions", "size", "digest"),
    [
        ("yinsh", {}, 2142, 614, "9c0fb2ea7be2"),
        ("yote", {}, 313, 98, "a68815eb15f4"),
        ("yspahan", {"players": 2}, 409, 337, "14c02ec879a1"),
        ("yspahan", {"players": 3}, 409, 413, "1602962000c4"),
        ("yspahan", {"players": 4}, 409, 495, "5062f3c56218"),
    ],
)
def test_the_numbers_that_trained_models_depend_on_stay(game, options, actions, size, digest):
    env = envs.env(game, options)
    env.reset()
    seen = hashlib.sha256(json.dumps(env.unwrapped.actions).encode())
    for env.unwrapped.position, _ in kit.random_game(games.get(game), options, random.Random(0)):
        seen.update(env.observe("player_1")["observation"].astype("<f4").tobytes())
    shape = env.observation_space("player_0")["observation"].shape
    assert (env.action_space("player_0").n, *shape, seen.hexdigest()[:12]) == (actions, size, digest)


@pytest.mark.parametrize("action", [-1, 10**6, None, "c3", 1.5, "masked"])
def test_an_illegal_action_is_refused_and_changes_nothing(action):
    env = envs.env("yote")
    env.reset()
    before = observations(env)
    with pytest.raises(games.IllegalAction):
        env.step(env.unwrapped.actions.index("stop") if action == "masked" else action)
    assert observations(env) == before


def test_an_endless_game_is_truncated(monkeypatch):
    monkeypatch.setattr(environment, "MAX_PLIES", 5)
    env = envs.env("yote")
    assert len(list(turns(env, seed=0))) == 5
    for _ in env.agent_iter():
        assert env.last()[1:4] == (0, False, True)
        env.step(None)


def test_an_environment_can_be_sent_to_another_process_and_shown():
    env = envs.env("yspahan", render_mode="ansi")
    env.reset(seed=1)
    assert observations(pickle.loads(pickle.dumps(env))) == observations(env)
    assert json.loads(env.render())["hand"] is None


def test_without_the_extra_the_error_says_how_to_get_it():
    code = "import sys; sys.modules['pettingzoo'] = None; import wye.envs"
    said = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
    assert "pip install '.[pettingzoo]'" in said.splitlines()[-1]
