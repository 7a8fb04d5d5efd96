"""Named YINSH positions, and the number of action sequences of each length from them."""

from functools import reduce

from wye import games

ACTIONS = {
    "empty": "",
    "opening": "e3 a5 b5 c6 d6 e4 h7 g2 g3 g8",
    # e3-e5 makes two crossing rows for the mover and one for the opponent.
    "rows": """
        a5 i4 f7 i9 g3 e5 e8 j9 c4 k10 a5-a4 j9-j6 a4-b4 j6-j7 f7-f8 j7-h5 f8-f10 i4-h3 f10-b6
        i9-i6 g3-g11 e5-h8 b6-e6 k10-k9 g11-g7 k9-c1 g7-d4 c1-f4 e6-g6 h5-d1 g6-b1 h8-h9 e8-c8
        h9-f9 c8-e10 f9-f6 e10-g10 f4-i7 g10-g5 i7-h7 g5-h6 i6-g4 h6-e3 g4-h4 e3-e7 d1-d2 e7-e4
        h7-k7 e4-f5 xe3-e7 xf5 d2-j8 c4-d5 f6-c6 xf6-j6 xh4 d5-i5 j8-i8 b4-b2 h3-f3 d4-d6 f3-b3
        d6-h6 b3-d3 b2-c3 d3-e4 i5-j6 e4-e3 h6-g6""",
    # Black can leave White without a move.
    "pass": """
        i11 j11 h11 i10 g11 h10 f10 g10 f9 f8 f9-e9 g10-e8 e9-e10 j11-j10 e10-c8 e8-c6 c8-d8 c6-d7
        d8-d9 f8-g9 f10-c7 j10-f6 c7-b7""",
    # Three markers are left in the pool.
    "pool": """
        f8 e8 e1 c5 f6 g6 c6 j5 i10 c8 e1-e4 c5-a3 f8-e7 a3-a5 f6-g7 c8-e10 e7-e5 g6-h7 i10-d5
        j5-j11 e4-d3 e8-g10 d3-h3 j11-j6 e5-d4 j6-g3 c6-f9 a5-a2 d4-c3 a2-b3 c3-c2 g10-g11 f9-h11
        g3-e3 h11-h10 h7-j9 c2-d2 j9-f5 d5-b5 f5-f3 b5-a4 e10-e9 d2-f2 b3-b4 h3-h4 b4-c4 h10-j10
        e9-b6 j10-k10 e3-f4 k10-i8 g11-d8 h4-i5 f4-c1 f2-b2 f3-d1 i5-k7 d1-g4""",
}
PERFT = {
    "empty": (85, 7140, 592620, 48594840),
    "opening": (86, 6258, 486978, 31988400),
    "rows": (15, 228, 2589, 34142, 400016),
    "pass": (67, 419, 26278, 336865, 19917474),
    "pool": (25, 121, 2502, 4608, 69044, 1175122),
}


def play(state, actions):
    return reduce(lambda state, action: state.apply(action), actions.split(), state)


def position(name):
    return play(games.get("yinsh").new(), ACTIONS[name])


def arranged(rings, markers=("", ""), removed=(0, 0), seat=0, blitz=False):
    """A position with `seat` to move. Each pair has White's points, then Black's."""
    board = {
        "phase": "move",
        "to_act": seat,
        "mover": 1 - seat,
        "turn": 20 + seat,
        "rings": [points.split() for points in rings],
        "markers": [points.split() for points in markers],
        "removed": removed,
    }
    return games.get("yinsh").from_view({"blitz": blitz}, board, None)
