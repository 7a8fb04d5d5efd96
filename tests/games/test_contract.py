import itertools
import json
import random

import jsonschema
import pytest

from tests.games import kit, turn_measures
from wye import games

GAMES = [games.get(name) for name in games.names()]
RANDOM_OPTION_SETS = 8
each_game = pytest.mark.parametrize("game", GAMES, ids=games.names())


def setups():
    for game in GAMES:
        for preset in game.presets:
            tables = [{"players": count} for count in game.seat_counts] if len(game.seat_counts) > 1 else [{}]
            allowed = [table for table in tables if kit.allows(game, {"preset": preset, **table})]
            assert allowed, f"nobody can play {game.name} with the preset {preset}"
            for table in allowed:
                label = f"{game.name}-{preset}-{game.seat_count(table)}"
                yield pytest.param(game, {"preset": preset, **table}, id=label)


@pytest.mark.parametrize(("game", "options"), list(setups()))
def test_random_play_keeps_the_contract_under_each_preset(game, options):
    assert game.preset_of(game.resolve(options)) == options["preset"]
    assert len(game.new(options).scores) == options.get("players", game.seat_counts[0])
    for seed in range(2):
        kit.check_random_game(game, options, seed)


@each_game
@pytest.mark.parametrize("seed", range(RANDOM_OPTION_SETS))
def test_random_play_keeps_the_contract_under_random_options(game, seed):
    options = kit.random_options(game, random.Random(seed))
    jsonschema.validate(options, game.options_schema())
    assert dict(game.new(options).options) == options
    kit.check_random_game(game, options, f"options {seed}")


@each_game
def test_older_rules_keep_the_contract_and_play_alike_where_they_are_said_to(game):
    for preset in game.presets:
        options = game.resolve({"preset": preset})
        for older in kit.versions(game.name)[:-1]:
            kit.check_random_game(older, options, 0)
        oldest = games.get(game.name, game.oldest_rules(options))
        twin = oldest.new(options)
        for state, action in kit.random_game(game, options, random.Random(0), turn_measures.player(game)):
            assert kit.snapshot(oldest, twin) == kit.snapshot(game, state)
            twin = action and twin.apply(action)


@each_game
def test_every_turn_ends_under_every_set_of_options(game):
    option_sets = kit.option_sets(game)
    assert all(game.resolve({"preset": preset}) in option_sets for preset in game.presets)
    seeds = range(max(len(option_sets), 20))
    for seed, options in zip(seeds, itertools.cycle(option_sets)):
        kit.check_turns_end(game, options, seed, turn_measures.measure(game), turn_measures.player(game))


def test_the_check_of_turns_finds_the_loop_in_version_1_of_yspahan():
    game = games.get("yspahan", 1)
    looping = [options for options in kit.option_sets(game) if options["caravanserai_always"]]
    assert looping
    for options in looping:
        with pytest.raises(AssertionError, match="play:caravan may prolong the turn"):
            kit.check_turns_end(game, options, 0, turn_measures.measure(game), turn_measures.player(game))


@each_game
def test_the_same_dice_give_the_same_game(game):
    first, second = ([action for _, action in kit.random_game(game, {}, random.Random(1))] for _ in range(2))
    assert first == second


@each_game
def test_schemas_are_sound_and_documented(game):
    for schema in (game.board_schema, game.options_schema()):
        jsonschema.Draft202012Validator.check_schema(schema)
        assert "$ref" not in json.dumps(schema)
        assert [name for name, field in schema["properties"].items() if not field.get("description")] == []
    assert not jsonschema.Draft202012Validator(game.board_schema).is_valid({})


@each_game
def test_bad_options_are_refused_by_name(game):
    for option in game.option_list:
        wrong = [None, [], 1.5, 1 if isinstance(option.default, bool) else True]
        if option.span:
            wrong += [option.span[0] - 1, option.span[1] + 1]
        if option.choices:
            wrong += ["no such choice", 10**9]
        for value in wrong:
            with pytest.raises(games.BadOptions, match=option.name):
                game.new({option.name: value})
    with pytest.raises(games.BadOptions, match="colour_scheme"):
        game.new({"colour_scheme": True})
    with pytest.raises(games.BadOptions, match="preset"):
        game.new({"preset": "no such preset"})
    with pytest.raises(games.BadOptions, match="names to values"):
        game.new(["preset"])


@each_game
def test_an_option_overrides_the_preset_beside_it(game):
    defaults = game.resolve()
    for preset, values in game.presets.items():
        for name in values:
            assert game.resolve({"preset": preset, name: defaults[name]}) == {
                **defaults,
                **values,
                name: defaults[name],
            }


@each_game
def test_rules_are_found_by_name_and_version(game):
    assert games.get(game.name, game.rules_version) is game
    with pytest.raises(games.UnknownGame, match="newer Wye"):
        games.get(game.name, game.rules_version + 1)
    with pytest.raises(games.UnknownGame, match=game.name):
        games.get("no such game")
