import pytest

from tests.games import kit
from tests.games.yinsh_positions import PERFT, arranged, play, position
from wye import games
from wye.games.yinsh import board

YINSH = games.get("yinsh")
QUICK_PERFT = 600_000
RINGS = ("e5 a2 a3 a4 a5", "k7 k8 k9 k10 j11")


@pytest.mark.parametrize("name", PERFT)
def test_perft(name):
    expected = [count for count in PERFT[name] if count < QUICK_PERFT]
    assert [kit.perft(position(name), depth + 1) for depth in range(len(expected))] == expected


def test_the_board_has_85_points_and_123_rows():
    assert (len(board.POINTS), len(board.ROWS)) == (85, 123)
    neighbours = sum(ray[0] for ray in board.RAYS[board.POINTS["f6"]])
    assert board.names(neighbours) == ["e5", "e6", "f5", "f7", "g6", "g7"]


@pytest.mark.parametrize("name", ["opening", "rows", "pass", "pool"])
def test_of_all_actions_that_can_be_written_only_the_legal_ones_apply(name):
    written = [*board.POINTS, *board.MOVES, *board.ROWS, *(f"x{point}" for point in board.POINTS), "pass"]
    state = position(name)
    for action in ("e3-e5", *[None] * 2) if name == "rows" else (None,):
        assert sorted(other for other in written if kit.accepts(state, other)) == state.legal_actions()
        state = state.apply(action or state.legal_actions()[0])
    assert sorted(other for other in written if kit.accepts(state, other)) == state.legal_actions()


CROWDED = arranged(("e2 a2 a3 a4 a5", "e5 k8 k9 k10 j11"), ("f3", "g4"))
ROW_DUE = arranged(RINGS, ("e1 e2 e3 e4", "")).apply("e5-f5")


@pytest.mark.parametrize(
    ("state", "action", "reason"),
    [
        (YINSH.new(), "a1", "there is no point 'a1' on the board"),
        (YINSH.new(), "e2-e5", "White must place a ring, written like 'e2', not 'e2-e5'"),
        (YINSH.new(), "pass", "White must place a ring, written like 'e2', not 'pass'"),
        (YINSH.new(), None, "an action is text, such as 'e2-e5'"),
        (YINSH.new().apply("e2"), "e2", "a ring must be placed on an empty point, and e2 holds a ring"),
        (CROWDED, "e2-e6", "a ring cannot pass over the ring on e5"),
        (CROWDED, "e2-e5", "a ring must stop on an empty point, and e5 holds a ring"),
        (CROWDED, "e2-g4", "a ring must stop on an empty point, and g4 holds a marker"),
        (CROWDED, "e2-i6", "a ring that jumps markers must stop on the first empty point, h5"),
        (CROWDED, "e2-d3", "a ring moves along a line, and no line joins e2 and d3"),
        (CROWDED, "e2-e2", "a ring must leave its point"),
        (CROWDED, "e2-e11", "there is no point 'e11' on the board"),
        (CROWDED, "e5-e6", "a player moves one of their own rings, and the ring on e5 belongs to Black"),
        (CROWDED, "f6-f7", "a player moves one of their own rings, and there is no ring on f6"),
        (CROWDED, "pass", "a player may pass only when none of their rings can move"),
        (CROWDED, "xe2", "White must move a ring, written like 'e2-e5', not 'xe2'"),
        (ROW_DUE, "xf5", "White must remove a row, written like 'xe2-e6', not 'xf5'"),
        (ROW_DUE, "xe5-e1", "a row's ends are written in ascending order: 'xe1-e5'"),
        (ROW_DUE, "xe1-e4", "a row is exactly five points in a line, and e1 to e4 is not"),
        (ROW_DUE, "xe2-e6", "a row is five white markers, and there is none on e6"),
        (
            ROW_DUE.apply("xe1-e5"),
            "xk7",
            "a player removes one of their own rings, and the ring on k7 belongs to Black",
        ),
        (
            ROW_DUE.apply("xe1-e5"),
            "f5",
            "White must remove one of their rings, written like 'xf5', not 'f5'",
        ),
    ],
)
def test_a_refusal_names_the_rule(state, action, reason):
    with pytest.raises(games.IllegalAction) as refusal:
        state.apply(action)
    assert str(refusal.value) == reason


def test_a_jump_flips_what_it_crosses_but_not_the_new_marker():
    assert CROWDED.apply("e2-h5").view(None)["markers"] == [["e2", "g4"], ["f3"]]


def test_the_score_rises_with_the_ring_and_the_turn_ends_there():
    row_gone = ROW_DUE.apply("xe1-e5")
    assert (row_gone.scores, row_gone.pool, row_gone.turn) == ([0, 0], 51, 20)
    ring_gone = row_gone.apply("xa2")
    assert (ring_gone.scores, ring_gone.to_act, ring_gone.turn) == ([1, 0], 1, 21)


def test_the_choice_within_a_long_line_decides_whether_a_crossing_row_survives():
    state = arranged(RINGS, ("e2 e3 e4 f7 g7 h7 i7", "e6 e7")).apply("e5-e8")
    assert state.legal_actions() == ["xe2-e6", "xe3-e7", "xe7-i7"]
    assert play(state, "xe2-e6 xa2").legal_actions() == ["xe7-i7"]
    assert play(state, "xe3-e7 xa2").to_act == 1


def test_a_player_who_is_given_a_row_removes_it_and_moves_in_one_turn():
    given = arranged(RINGS, ("f5", "f2 f3 f4 f6")).apply("e5-g5")
    assert (given.to_act, given.legal_actions()) == (1, ["xf2-f6"])
    after = play(given, "xf2-f6 xk7")
    assert (after.to_act, after.phase, after.turn) == (1, "move", given.turn)


def test_the_mover_wins_when_both_get_their_last_row():
    state = arranged(RINGS, ("e1 e2 e3 e4 f5", "f2 f3 f4 f6"), blitz=True)
    end = play(state, "e5-g5 xe1-e5 xa2")
    assert (end.winners, end.scores, end.end_reason) == ([0], [1, 0], "rings")
    with pytest.raises(games.IllegalAction, match="the game is over"):
        end.apply("xf2-f6")


def test_giving_away_the_last_row_loses_even_if_the_mover_scores():
    state = arranged((RINGS[0], "k7 k8 k9"), ("e1 e2 e3 e4 f5", "f2 f3 f4 f6"), removed=(0, 2))
    end = play(state, "e5-g5 xe1-e5 xa2 xf2-f6 xk7")
    assert (end.winners, end.scores) == ([1], [1, 3])


def test_a_blocked_player_passes_and_nothing_changes():
    state = position("pass")
    blocked = next(s for s in map(state.apply, state.legal_actions()) if s.legal_actions() == ["pass"])
    after = blocked.apply("pass")
    assert blocked.forced_action() == "pass"
    assert (after.rings, after.markers, after.to_act) == (blocked.rings, blocked.markers, 1)


def test_the_vectors_hold_each_ending_and_a_row_made_with_the_last_marker():
    endings, refills = set(), 0
    for vector in kit.vectors("yinsh"):
        state = YINSH.new(vector["options"])
        for action in vector["actions"]:
            refills += state.pool == 0 and state.phase == "remove_row"
            state = state.apply(action)
        endings.add(state.end_reason)
        assert (state.winners == []) == (state.scores[0] == state.scores[1])
    assert endings == set(YINSH.endings)
    assert refills


def test_actions_in_words():
    assert [CROWDED.describe(action) for action in ("f6", "e2-e3", "e2-h5", "xe2-e6", "xe2", "pass")] == [
        "places a ring on f6",
        "moves a ring from e2 to e3",
        "moves a ring from e2 to h5 and flips 2 markers",
        "removes the row from e2 to e6",
        "removes the ring on e2",
        "passes",
    ]


def test_the_view():
    assert play(position("opening"), "e3-f4 e4-e2").view(0) == {
        "phase": "move",
        "to_act": 0,
        "mover": 1,
        "turn": 12,
        "rings": [["b5", "d6", "f4", "g3", "h7"], ["a5", "c6", "e2", "g2", "g8"]],
        "markers": [[], ["e3", "e4"]],
        "pool": 49,
        "removed": [0, 0],
        "target": 3,
        "diagram": [
            "11             . . . .",
            "10         . . . . . . .",
            " 9       . . . . . . . .",
            " 8     . . . . B . . . .",
            " 7   . . . . . . W . . .",
            " 6   . B W . . . . . .",
            " 5 B W . . . . . . . .",
            " 4 . . . . b W . . .",
            " 3 . . . . b . W .",
            " 2 . . . . B . B",
            " 1   . . . .",
            "   a b c d e f g h i j k",
        ],
    }
