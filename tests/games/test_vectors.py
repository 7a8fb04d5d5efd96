"""Recorded games, against which any change in the rules shows.

`legal[i]` describes the position before `actions[i]`: null for chance, else the seat to act, the
number of legal actions, and the first 8 hex digits of the SHA-1 of those actions joined by spaces.
"""

import hashlib

import pytest

from tests.games import kit
from wye import games


def digest(state):
    if state.to_act == games.CHANCE:
        return None
    legal = state.legal_actions()
    return f"{state.to_act}:{len(legal)}:{hashlib.sha1(' '.join(legal).encode()).hexdigest()[:8]}"


@pytest.mark.parametrize(
    "game",
    [game for name in games.names() for game in kit.versions(name)],
    ids=lambda game: f"{game.name}-{game.rules_version}",
)
def test_the_rules_agree_with_the_vectors(game):
    vectors = kit.vectors(game.name, game.rules_version)
    assert vectors
    for line, vector in enumerate(vectors, 1):
        state = game.new(vector["options"])
        for ply, (action, expected) in enumerate(zip(vector["actions"], vector["legal"], strict=True)):
            assert digest(state) == expected, f"line {line}, ply {ply}"
            state = state.apply(action)
        ending = (state.to_act, state.scores, state.winners)
        assert ending == (None, vector["scores"], vector["winners"]), f"line {line}"
