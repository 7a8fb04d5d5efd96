"""Positions that between them have every kind of action of each game."""

from functools import cache

from tests.games.yinsh_positions import ACTIONS as YINSH
from tests.web.harness import kind_of, random_game, start

GAMES = ["yinsh", "yote", "yspahan"]
KINDS = {
    "yinsh": ". .-. x.-. x. pass",
    "yote": ". .-. .x. x. stop draw pass",
    "yspahan": "yellow take walk draw work boost fill put stop to first keep send end pay:gold pay:camels "
    "build build:nocamels build:nogold build:free play:camels play:gold play:caravan play:stall "
    "play:sellcamels play:sellgold play:swap",
}
OPTIONS = {
    "yinsh": [{}, {"blitz": True}],
    "yote": [{}, {"preset": "classic"}, {"jump_own": True, "mandatory_capture": True}],
    "yspahan": [{}, {"players": 2}, {"players": 3, "preset": "long"}],
}
# Random play all but never leaves a side without a move.
BLOCKED = {
    "yinsh": YINSH["pass"] + " f6-b6",
    "yote": "b1 c5 c3 a1 f5 a2 d2 a5 d4 b4 e4 b5 c1 a3 d3 e5 c2 a4 e3 b2 c4 d5 f2 b3 f2-f1",
}
CHAIN = ["a1", "b1", "f5", "d1", "f4", "a5", "a1xc1"]
ROLLED = start("yspahan").after("yellow:0", "roll:111223456")
RINGS = start("yinsh").after("e3", "a5", "b5", "c6", "d6", "e4", "h7", "g2", "g3", "g8")


@cache
def samples(game):
    """A position for each kind of action in each phase."""
    positions = [
        position
        for seed in range(3)
        for given in OPTIONS[game]
        for position in random_game(game, seed, **given)
    ]
    if game in BLOCKED:
        positions.append(start(game).after(*BLOCKED[game].split()))
    found = {}
    for position in positions:
        board = position.state.view(None)
        for action in position.state.legal_actions():
            phase = board.get("phase") or board["step"]
            found[kind_of(game, action), "" if action.startswith(("play", "build")) else phase] = (
                position,
                action,
            )
    assert {kind for kind, _ in found} == set(KINDS[game].split())
    return found.values()
