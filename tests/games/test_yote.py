import random

import pytest

from wye import games

YOTE = games.get("yote")
CLASSIC = {"preset": "classic"}
A = "d5 b4 e4 c2 f1 e3 f3 e1 d2"
B = "f1 a3 a5 d5 f2 c5 f3 e4 a1 e2 b2 f5 b1 d3 b5 d2 a4 b4 c1 c2 c4 f4 d1 b3"
C = (
    "c5 b3 a4 f1 d4 a3 a4xa2 xf1 e5 a4 b4 b3xb5 b5xd5 d5xd3 xa2 xe5 b4 c4 b2 e3 a5 e3xc3 xa5 e3 e4 "
    "e3xe5 xa4 e3 b4xd4 xe5 c2 c3xc1 xb2 e4 d4xf4 xe3 e4 f3 a4"
)
D = (
    "c1 c2 c1xc3 d3 b1 d3xb3 xb1 f2 d4 a5 a2 c2 f5 f4 e3 c1 b5 a5xc5 xd4 f5xf3 xc1 f2xf4 xe3 e3 f2 "
    "f5 c1 f5xf3 xc2 f2xf4 xb3 b1 e2 b1xd1 xf4 e2xe4 xa2 f5 c1"
)
TWO_JUMPS = "a1 b1 f5 d1 f4 a5"


def play(actions, state=None, **options):
    state = state or YOTE.new(options)
    for action in actions.split():
        state = state.apply(action)
    return state


def position(rows, hands=(0, 0), **options):
    """Black to move on a board drawn from row 5 down."""
    start = YOTE.new(options)
    board = {**start.view(None), "rows": rows.split(), "hands": list(hands)}
    return YOTE.from_view(start.options, board, random.Random(0))


def perft(state, depth):
    actions = state.legal_actions()
    return len(actions) if depth == 1 else sum(perft(state.apply(action), depth - 1) for action in actions)


@pytest.mark.parametrize(
    ("actions", "options", "counts"),
    [
        ("", {}, [30, 870, 27180, 824102]),
        ("", CLASSIC, [30, 870, 27180]),
        ("", {"mandatory_capture": True, "jump_own": True}, [30, 870, 24874]),
        (A, {}, [34, 1159, 35138]),
        (A, CLASSIC, [34, 1160, 35115]),
        (B, {}, [9, 126, 1248, 16562]),
        (B, CLASSIC, [9, 134, 1421, 17405]),
        (C, {}, [31, 964, 11752, 171852]),
        (D, CLASSIC, [30, 987, 10472, 168045]),
    ],
)
def test_perft(actions, options, counts):
    state = play(actions, **options)
    assert [perft(state, depth + 1) for depth in range(len(counts))] == counts


@pytest.mark.parametrize(
    ("actions", "options", "action", "words"),
    [
        ("", {}, "g1", "squares run from a1 to f5"),
        ("", {}, "C3", "not a Yoté action"),
        ("", {}, None, "not a Yoté action"),
        ("", {}, ["c3"], "not a Yoté action"),
        ("c3", {}, "c3", "c3 is taken"),
        ("c3", {}, "c3-c4", "White has no piece on c3"),
        ("c3 a1", {}, "c3-d4", "never diagonally"),
        ("c3 a1", {}, "c3-c5", "one square, not two"),
        ("c3 c4", {}, "c3-c5", "written c3xc5"),
        ("c3 c4", {}, "c3xc4", "over one square to the next"),
        ("c3 a1", {}, "c3xc5", "c4 holds none"),
        ("c3 c4 c5 a1", {}, "c3xc5", "c5 is taken"),
        ("c3 a1 c4 a2", {}, "c3-c5", "may not hop over its own colour"),
        ("c3 c4", {"mandatory_capture": True}, "a1", "mandatory: the piece on c3 must jump"),
        ("c3 c4", {}, "xc4", "earned by a jump"),
        ("", {}, "stop", "no chain"),
        ("", {}, "pass", "only a player who cannot"),
        ("", {}, "draw", "three pieces or fewer"),
        ("", CLASSIC, "draw", "automatic"),
        (B, {}, "e1", "Black has no piece left in hand"),
        (TWO_JUMPS + " a1xc1", {}, "xa5", "jump again with the piece on c1, or stop"),
        ("f5 d1 a1 b1 a1xc1", {"mandatory_capture": True}, "stop", "must jump again"),
        (TWO_JUMPS + " a1xc1 stop", {}, "c1xe1", "a huff is due"),
        (TWO_JUMPS + " a1xc1 stop", {}, "xf5", "White has no piece on f5"),
        (TWO_JUMPS + " a1xc1", CLASSIC, "c1xe1", "a single jump in a turn"),
        (TWO_JUMPS + " a1xc1", CLASSIC, "stop", "huffing is mandatory"),
        (C + " a1 b1 c1-c2 b1-b2 a1-a2", {"no_progress_limit": 3}, "b2-b1", "the game is over"),
    ],
)
def test_a_refusal_names_the_rule(actions, options, action, words):
    state = play(actions, **options)
    with pytest.raises(games.IllegalAction, match=words):
        state.apply(action)


def test_a_chain_earns_huffs_and_one_bonus_turn():
    chain = play(TWO_JUMPS + " a1xc1")
    assert chain.legal_actions() == ["c1xe1", "stop"]
    assert chain.view(None) == {
        "rows": ["W....B", ".....B", "......", "......", "..BW.."],
        "hands": [9, 9],
        "seat": 0,
        "phase": "chain",
        "jumper": "c1",
        "huffs": 1,
        "quiet": 0,
        "turn": 6,
        "result": None,
    }
    assert play("c1xe1", chain).legal_actions() == ["stop", "xa5"]
    bonus = play("c1xe1 xa5", chain)
    assert (bonus.to_act, bonus.turn, bonus.scores, bonus.view(0)["huffs"]) == (0, 7, [3, 0], 0)
    assert bonus.apply("a1").to_act == 1
    assert play("stop stop", chain).scores == [1, 0]


def test_a_hop_is_the_whole_turn_and_takes_nothing():
    state = play("a1 d1 b1 f5 a1-c1", jump_own=True)
    assert (state.to_act, state.scores, state.view(0)["rows"][4]) == (1, [0, 0], ".BBW..")


@pytest.mark.parametrize(("rule", "winners"), [("loses", [0]), ("most_pieces", [0]), ("pass", [])])
def test_a_blocked_player(rule, winners):
    state = position("...... ...... B..... B..... WB.B..", blocked_player=rule).apply("d1-c1")
    assert state.winners == winners
    assert state.legal_actions() == ([] if winners else ["pass"])


def test_a_blocked_game_goes_to_most_pieces_whoever_is_blocked():
    level = position("WWWWWW WWWWWW BBBBBB BBBBB. .....B", blocked_player="most_pieces").apply("f1-f2")
    assert (level.end_reason, level.winners) == ("blocked", [])
    ahead = position("WWWBB. WWWBB. WWWBB. WWWB.B BBB...", blocked_player="most_pieces")
    assert ahead.apply("f2-e2").winners == [1]


def test_three_pieces_draw_by_claim_or_at_the_end_of_a_turn():
    rows = "W.W.W. ...... ...... ...... BW...B"
    claim = play("a1xc1 stop", position(rows))
    assert claim.apply("draw").end_reason == "draw_claimed"
    midway = position(rows, **CLASSIC).apply("a1xc1")
    assert midway.to_act == 0
    assert (midway.apply("xa5").end_reason, midway.apply("xa5").winners) == ("three_pieces", [])


def test_the_last_piece_wins_before_the_three_piece_draw_but_a_hand_keeps_the_game_alive():
    rows = "...... ...... ...... ...... BW...."
    assert position(rows, **CLASSIC).apply("a1xc1").winners == [0]
    assert position(rows, (0, 1)).apply("a1xc1").to_act == 0


def test_a_drop_resets_the_quiet_count_and_zero_lifts_the_limit():
    assert play("a1 f5 a1-a2 f5-f4 a2-a1", no_progress_limit=3).end_reason == "no_progress"
    assert play("a1 f5 a1-a2 f5-f4 c3 f4-f5 a2-a1", no_progress_limit=3).to_act == 1
    assert play("a1 f5" + " a1-a2 f5-f4 a2-a1 f4-f5" * 30, no_progress_limit=0).to_act == 0


def test_actions_in_words():
    chain = play(TWO_JUMPS + " a1xc1")
    assert chain.describe("c1xe1") == "jumps from c1 to e1, taking d1"
    assert chain.describe("stop") == "stops jumping"
    assert chain.apply("stop").describe("stop") == "declines to huff"


def test_a_position_cannot_be_changed():
    state = YOTE.new()
    state.options["bonus_turn"] = False
    with pytest.raises(AttributeError):
        state.mine = 1
    assert state == YOTE.new()
