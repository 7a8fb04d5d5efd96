"""The batched environment against the plain rules, as the PettingZoo environments show them."""

import hashlib
import random
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest

from wye import envs, games
from wye.envs import batched, environment, kernel_batch

TABLES = [
    (game.name, {"preset": preset} | ({"players": seats} if len(game.seat_counts) > 1 else {}))
    for game in map(games.get, ("yinsh", "yote", "yspahan"))
    for preset in game.presets
    for seats in game.seat_counts
    if (preset, seats) != ("long", 2)
] + [
    ("yote", {"jump_own": True, "mandatory_capture": True, "blocked_player": "loses"}),
    ("yote", {"no_progress_limit": 4}),
    ("yote", {"no_progress_limit": 0}),
]
each_table = pytest.mark.parametrize(("game", "options"), TABLES, ids=str)


def at_random(names, mask, rng):
    return rng.choice(np.flatnonzero(mask))


def compare(game, options, count, choose=at_random, size=2):
    """Plays `count` games in a batch and in an environment for each table. Counts what was played."""
    batch, rng, played = envs.Batch(game, size, options), random.Random(count), Counter()
    twins, step = [envs.env(game, options).unwrapped for _ in range(size)], batch.reset(seed=count)
    for twin, table in zip(twins, batch._tables, strict=True):
        twin._rng = kernel_batch.Dice(table.first_dice)
        twin.reset()
    while played["games"] < count:
        actions = [choose(batch.actions, mask, rng) for mask in step.action_mask]
        for row, twin in enumerate(twins):
            seen = twin.observe(twin.agent_selection)
            assert step.seat[row] == twin.position.to_act
            assert np.array_equal(step.observation[row], seen["observation"])
            assert np.array_equal(step.action_mask[row], seen["action_mask"])
            twin.step(actions[row])
            played[batch.actions[actions[row]]] += 1
        step = batch.step(actions)
        for row, twin in enumerate(twins):
            ended = twin.terminations["player_0"], twin.truncations["player_0"]
            assert (step.terminated[row], step.truncated[row]) == ended
            assert np.array_equal(step.rewards[row], np.float32(list(twin.rewards.values())))
            if any(ended):
                played["games"] += 1
                played[twin.position.end_reason] += 1
                twin.reset()
    for row, twin in enumerate(twins):
        assert batch.position(row).view(0) == twin.position.view(0)
    return played


@each_table
def test_each_step_is_that_of_the_plain_rules(game, options):
    compare(game, options, 1, size=1 + (game == "yote"))


@pytest.mark.slow
@each_table
def test_each_step_of_many_games_is_that_of_the_plain_rules(game, options):
    compare(game, options, 15, size=5)


def preferring(*starts):
    def choose(names, mask, rng):
        legal = np.flatnonzero(mask)
        liked = ([number for number in legal if names[number].startswith(start)] for start in starts)
        return rng.choice(next(filter(None, liked), legal))

    return choose


def test_a_hoarder_is_offered_larger_swaps_than_the_search_considers():
    def hoard(names, mask, rng):
        if mask[large := names.index("pay:gold:41")]:
            return large
        return preferring("yellow:0", "take:gold", "play:swap", "pay:camels", "draw", "end")(names, mask, rng)

    assert compare("yspahan", {"players": 3, "preset": "long"}, 2, hoard, size=1)["pay:gold:41"]


def test_the_caravan_keeps_its_order_when_the_supervisor_visits_two_shops():
    crowd = preferring("to:e1", "to:s1", "fill:barrel-a", "fill:sack-a", "fill:vase-a", "take:b", "walk:g")
    played = compare("yspahan", {"players": 4}, 4, crowd)
    assert sum(count for action, count in played.items() if str(action).startswith("first:")) > 3


@pytest.mark.parametrize("game", ["yote", "yspahan"])
def test_an_endless_game_is_truncated(game, monkeypatch):
    for module in (batched, environment):
        monkeypatch.setattr(module, "MAX_PLIES", 9)
    assert compare(game, {}, 4)[None] >= 4


def test_nobody_observes_anothers_cards():
    batch, env, rng = envs.Batch("yspahan", 1), envs.env("yspahan").unwrapped, random.Random(0)
    step, differed = batch.reset(seed=3), 0
    for _ in range(12):
        for _ in range(15):
            step = batch.step([at_random(batch.actions, step.action_mask[0], rng)])
        position, seat = batch.position(0), int(step.seat[0])
        env.position = games.get("yspahan").from_view(position.options, position.view(seat), rng)
        assert np.array_equal(step.observation[0], env.observe(f"player_{seat}")["observation"])
        differed += any(env.position.view(other) != position.view(other) for other in range(4))
    assert differed > 5, "the twins must differ in the cards of the others"


def digest(game, size=1, seed=1):
    """Of what the first table shows over more than one game."""
    batch, rng, seen = envs.Batch(game, size), random.Random(0), hashlib.sha256()
    step = batch.reset(seed)
    for _ in range(400):
        step = batch.step([at_random((), step.action_mask[0], rng), *step.action_mask[1:].argmax(axis=1)])
        seen.update(b"".join(part[0].tobytes() for part in step))
    return seen.hexdigest()


def test_the_seed_decides_a_tables_dice_whatever_the_size_of_the_batch():
    assert digest("yspahan") == digest("yspahan", size=3) != digest("yspahan", seed=2)
    batch = envs.Batch("yspahan", 2)
    batch.reset(seed=1)
    first, second = batch.step([batch.actions.index("yellow:0")] * 2).observation
    assert not np.array_equal(first, second)


UNCOMPILED = """
import sys
from importlib.machinery import FileFinder, SourceFileLoader

def source_only(folder):
    if not any(part in folder for part in ("/wye/ai", "/wye/envs")):
        raise ImportError
    return FileFinder(folder, (SourceFileLoader, [".py"]))

sys.path_hooks.insert(0, source_only)
from tests.client.test_batch import digest, envs
print(envs.Batch.compiled, *map(digest, sys.argv[1:]))
"""


@pytest.mark.skipif(not envs.Batch.compiled, reason="there is no compiled kernel to compare with")
def test_the_uncompiled_source_gives_the_same_steps(request):
    names = ["yinsh", "yote", "yspahan"]
    command = [sys.executable, "-c", UNCOMPILED, *names]
    run = subprocess.run(command, cwd=request.config.rootpath, capture_output=True, text=True)
    assert run.stdout.split() == ["False", *map(digest, names)], run.stderr


@pytest.mark.parametrize(
    ("second", "words"),
    [([0.5], "2 integers"), ([], "2 integers"), ([-1], "table 1"), ([2**40], "table 1"), ([1], r"\(a1-a2\)")],
)
def test_an_illegal_action_is_refused_and_changes_no_table(second, words):
    batch = envs.Batch("yote", 2)
    batch.reset().action_mask.fill(1)
    with pytest.raises(games.IllegalAction, match=words):
        batch.step([batch.actions.index("c3"), *second])
    assert batch.step(np.zeros(4, np.int64)[::2]).seat.tolist() == [1, 1]
    assert batch.position(0) == games.get("yote").new().apply("a1")


def test_mistakes_in_setting_up_are_named():
    with pytest.raises(ValueError, match="number of tables"):
        envs.Batch("yote", 0)
    with pytest.raises(games.BadOptions):
        envs.Batch("yote", 1, {"players": 3})
    with pytest.raises(RuntimeError, match="reset"):
        envs.Batch("yote", 1).step([0])
