"""`from_view` refuses what no game reaches. The contract's kit checks that it takes every real view."""

import copy
import json
import random

import pytest

from tests.ai.test_protocol import talk
from tests.games import kit, yinsh_positions
from wye import ai, games

OPENINGS = {
    "yinsh": yinsh_positions.ACTIONS["opening"],
    "yote": "c3 c4",
    "yspahan": "yellow:0 roll:112223456",
}
RINGS = ["e3", "b5", "d6", "h7", "g3"], ["a5", "c6", "e4", "g2", "g8"]
GOODS = {"gold": 2, "camels": 0, "points": 0, "buildings": [], "cards": 0}


@pytest.mark.parametrize(
    ("name", "changes", "words"),
    [
        ("yinsh", {"rings": [[*RINGS[0], "f6"], RINGS[1]]}, "five rings"),
        ("yinsh", {"removed": [1, 0]}, "five rings"),
        ("yinsh", {"markers": [["e3"], []]}, "one piece"),
        ("yinsh", {"markers": [["f2", "f3", "f4", "f5", "f6"], []]}, "row of five"),
        ("yinsh", {"phase": "remove_row"}, "has none"),
        ("yinsh", {"phase": "place"}, "place five rings"),
        ("yinsh", {"phase": "over", "to_act": None}, "no ending"),
        ("yinsh", {"mover": 0}, "in turn"),
        ("yinsh", {"markers": [["z9"], []]}, "not a YINSH board view.*z9"),
        ("yote", {"hands": [12, 11]}, "twelve pieces"),
        ("yote", {"hands": [-1, 11]}, "a hand must be"),
        ("yote", {"rows": ["......"] * 5, "hands": [3, 0]}, "no pieces left"),
        ("yote", {"rows": ["..b..."] * 5}, "B, W or a dot"),
        ("yote", {"phase": "huff", "huffs": 1}, "has taken a piece"),
        ("yote", {"phase": "chain", "huffs": 1, "jumper": "a1", "hands": [5, 5]}, "jump again"),
        ("yote", {"quiet": 100}, "no-progress limit"),
        ("yspahan", {"seats": [GOODS] * 3}, "seat 4 players"),
        ("yspahan", {"seats": [GOODS | {"gold": -1}] * 4}, "gold, camels or points"),
        ("yspahan", {"seats": [GOODS | {"buildings": ["shop", "shop"]}] * 4}, "each building once"),
        ("yspahan", {"seats": [GOODS, *[GOODS | {"cards": 7}] * 3]}, "only 18 cards"),
        ("yspahan", {"discard": ["gold"] * 3}, "two each"),
        ("yspahan", {"hand": ["gold"]}, "size"),
        ("yspahan", {"city": {"sack-a1": 0, "sack-a2": 1}}, "never shared"),
        ("yspahan", {"caravan": [0] * 12}, "full caravan"),
        ("yspahan", {"tower": {"gold": {"face": 6, "white": 10, "yellow": 0}}}, "white dice"),
        ("yspahan", {"tower": {}}, "no dice"),
        ("yspahan", {"day": 22}, "day must be"),
        ("yspahan", {"order": [0, 0, 1, 2]}, "one turn"),
        ("yspahan", {"step": "ransom", "pending": {"visits": ["sack-a1"]}}, "adjacent cubes"),
    ],
)
def test_the_broken_rule_is_named_by_the_library_and_the_engine(name, changes, words):
    state = yinsh_positions.play(games.get(name).new(), OPENINGS[name])
    board = state.view(0) | changes
    with pytest.raises(games.BadView, match=words) as refusal:
        games.get(name).from_view(state.options, board, random.Random(0))
    assert talk(f"game {name}", f"position view {json.dumps(board)}") == [f"error {refusal.value}"]


def places(part):
    """Each list or dict in a view, with each of its keys."""
    for key in list(part) if isinstance(part, dict) else range(len(part)):
        yield part, key
        if isinstance(part[key], dict | list):
            yield from places(part[key])


def damaged(board, other, rng):
    """The view with a field of another position, or with one small change."""
    board = copy.deepcopy(board)
    if rng.random() < 0.5:
        return board | {field: other[field] for field in rng.sample(list(board), 2)}
    part, key = rng.choice(list(places(board)))
    if rng.random() < 0.2:
        del part[key]
    else:
        part[key] = rng.choice([None, -1, 0, 1, 2, 3, 13, 1.0, 10**12, "", "x", [], {}])
    return board


@pytest.mark.parametrize("tries", [60, pytest.param(4000, marks=pytest.mark.slow)])
@pytest.mark.parametrize(
    ("name", "options"), [("yinsh", {}), ("yote", {}), ("yspahan", {}), ("yspahan", {"players": 2})], ids=str
)
def test_a_damaged_view_is_refused_or_else_the_ai_plays_on_from_it(name, options, tries, caplog):
    game, rng, refused = games.get(name), random.Random(tries), 0
    states = [state for state, _ in kit.random_game(game, options, rng) if isinstance(state.to_act, int)]
    for _ in range(tries):
        board = damaged(*(state.view(state.to_act) for state in rng.sample(states, 2)), rng)
        try:
            state = game.from_view(states[0].options, board, rng)
        except games.BadView:
            refused += 1
            continue
        for _ in range(3):
            if state.to_act == games.CHANCE:
                state = state.apply(state.sample_chance(rng))
            elif state.to_act is not None:
                state = state.apply(ai.advise(state, 1, seed=0).action)
        assert not caplog.records, board
    assert 0 < refused < tries
