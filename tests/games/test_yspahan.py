"""Yspahan's special cases, its refusals and its words."""

import random
import re

import pytest

from tests.games.yspahan_positions import empty_deck, play
from wye import games

GAME = games.get("yspahan")
SIX_ROWS = "roll:112223456"


def position(players=3, *, me=(), others=(), hand=(), options=(), roll=SIX_ROWS, **board):
    """Seat 0 is to choose on day 1, but for the changes given."""
    state = GAME.new({"players": players, **dict(options)})
    seen = play(state, f"yellow:0 {roll[:-1] if players == 2 else roll}").view(0) | board
    seen["hand"] = sorted(hand)
    seen["seats"][0].update(me, cards=len(hand))
    seen["seats"][1].update(others)
    return GAME.from_view(state.options, seen, random.Random(0))


def goods(state, seat=0):
    return state.view(None)["seats"][seat]


@pytest.mark.parametrize(
    ("roll", "rows"),
    [
        ("444444444", {"camel": 4}),
        ("222255555", {"camel": 2, "gold": 5}),
        ("113334466", {"camel": 1, "sack": 3, "barrel": 4, "gold": 6}),
    ],
)
def test_groups_fill_the_tower_from_both_ends(roll, rows):
    tower = position(roll=f"roll:{roll}").view(None)["tower"]
    assert {row: group["face"] for row, group in tower.items()} == rows


def test_yellow_dice_leave_with_the_rollers_pick():
    state = play(GAME.new({"players": 3}), "yellow:1 roll:112223556:4 take:sack fill:sack-a")
    assert "chest" not in state.view(None)["tower"]
    state = play(state, "take:camel build:paddock walk:barrel to:s1")
    assert state.scores == [2, 0, 0]
    assert (state.to_act, state.legal_actions()) == (1, ["yellow:0", "yellow:1", "yellow:2"])


def test_with_two_players_yellow_dice_stay_and_count_for_the_roller_alone():
    state = play(GAME.new({"players": 2}), "yellow:2 roll:11122666:46 take:camel")
    with pytest.raises(games.IllegalAction, match="only yellow dice"):
        state.apply("take:barrel")
    state = state.apply("take:gold")
    assert goods(state, 1)["gold"] == 2 + 3
    assert {"take:barrel", "work:barrel"} <= set(state.legal_actions())
    assert play(state, "work:barrel build:paddock").view(None)["day"] == 2


def test_an_empty_tower_gives_a_card():
    state = position(roll="roll:444444444").apply("take:camel").apply("end")
    assert (state.to_act, state.private_to, state.turn_seat) == (games.CHANCE, 1, 1)


def test_the_owner_answers_the_supervisor_out_of_turn_and_draws_in_secret():
    state = position(city={"barrel-b1": 1}, others={"camels": 1, "buildings": ["caravanserai"]})
    state = play(state, "walk:barrel to:s3")
    assert (state.to_act, state.turn_seat, state.turn) == (1, 0, 0)
    assert state.view(None)["pending"] == {"visits": ["barrel-b1"]}
    state = state.apply("keep")
    assert [state.mask("card:gold", seat) for seat in (0, 1, None)] == ["card:?", "card:gold", "card:?"]
    assert state.view(None)["city"] == {"barrel-b1": 1}


def test_a_full_caravan_is_scored_and_the_second_cube_starts_the_next():
    state = position(city={"sack-a1": 1, "barrel-a1": 2}, caravan=[0, 0, 0, 2, 2, 1, 0, 0])
    state = play(state, "walk:camel to:s1 first:sack-a1")
    assert state.scores == [5 * 3, 2 * 3, 2 * 2 + 2]
    assert state.view(None)["caravan"] == [2]


def test_a_week_scores_full_souks_and_the_caravan_then_clears_the_city():
    city = {"vase-a1": 0, "vase-b1": 1}
    state = position(day=7, order=[1, 2, 0], turn=2, city=city, caravan=[1], me={"buildings": ["bazaar"]})
    seen = state.apply("take:gold").view(None)
    assert [seat["points"] for seat in seen["seats"]] == [4 + 2, 1, 0]
    assert (seen["city"], seen["caravan"], seen["week"]) == ({}, [1], 2)


def test_a_weeks_points_each_have_a_line():
    city = {"vase-a1": 0, "vase-b1": 1}
    state = position(day=7, order=[1, 2, 0], turn=2, city=city, caravan=[1] * 4, me={"buildings": ["bazaar"]})
    assert state.explain_scores("take:gold") == [
        "Week 1 is scored.",
        "Seat 0 scores 4 points for the souk vase-a.",
        "Seat 0 scores 2 points for the Bazaar's bonus on 1 souk.",
        "Seat 1 scores 8 points for 4 cubes on the caravan, times row 2.",
        "Week 2, day 1 begins.",
    ]


@pytest.mark.parametrize(
    ("players", "order", "points", "last_day"),
    [(4, [3, 1, 2, 0], 0, [2, 1, 0, 3]), (4, [3, 1, 2, 0], 5, [2, 1, 3, 0]), (2, [0, 1, 0], 5, [1, 0, 1])],
)
def test_the_last_day_goes_from_the_lowest_score(players, order, points, last_day):
    state = position(players, day=20, order=order, turn=len(order) - 1, me={"points": points})
    assert state.apply("take:gold").view(None)["order"] == last_day


def test_an_empty_deck_is_remade_from_the_discard_pile():
    pile = sorted(["camels", "caravan", "gold", "nocamels", "nogold", "sellcamels", "sellgold", "stall"] * 2)
    state = position(hand=["swap", "swap"], discard=pile).apply("draw:camel")
    assert (state.view(None)["deck"], state.view(None)["discard"]) == (16, [])
    with pytest.raises(games.IllegalAction, match="the deck holds no swap"):
        state.apply("card:swap")


def test_nothing_is_drawn_when_every_card_is_in_a_hand():
    assert position(others={"cards": 18}).apply("draw:camel").to_act == 1


@pytest.mark.parametrize("always", [False, True])
def test_the_caravan_card_earns_a_card_only_under_the_option(always):
    state = position(
        hand=["caravan"], me={"buildings": ["caravanserai"]}, options={"caravanserai_always": always}
    )
    assert state.apply("play:caravan").to_act == (games.CHANCE if always else 0)


def test_version_1_draws_the_caravan_card_back_and_version_2_does_not():
    old, new = empty_deck(1)[0], empty_deck(2)[0]
    looped = play(old, "play:caravan card:caravan " * 50)
    assert (looped.turn, looped.legal_actions()) == (old.turn, old.legal_actions())
    seen = new.apply("play:caravan").view(None)
    assert (seen["step"], seen["deck"], seen["discard"]) == ("close", 0, ["caravan"])


@pytest.mark.parametrize(("version", "then"), [(1, "card:? end"), (2, "end")])
def test_views_and_masked_records_follow_their_version_when_the_deck_is_empty(version, then):
    game, (state, actions) = games.get("yspahan", version), empty_deck(version)
    twin = game.from_view(state.options, state.view(state.to_act), random.Random(0))
    assert twin.apply("play:caravan").view(None) == state.apply("play:caravan").view(None)
    masked = re.sub(r"card:\w+", "card:?", f"{actions} play:caravan {then}").split()
    replayed = play(game.new(state.options), " ".join(game.unmask(state.options, masked)))
    assert replayed.turn == state.turn + 1


def test_only_the_wider_caravanserai_needs_version_2():
    assert [GAME.oldest_rules(GAME.resolve({"preset": preset})) for preset in ("default", "long")] == [1, 2]
    assert GAME.oldest_rules(GAME.resolve({"long_days": True})) == 1
    assert games.get("yspahan", 1).oldest_rules(GAME.resolve({"preset": "long"})) == 1


def test_only_the_hoists_cube_may_be_declined():
    state = position(me={"buildings": ["hoist"]}, hand=["stall"])
    assert "stop" in play(state, "take:sack fill:sack-a").legal_actions()
    assert "stop" not in state.apply("play:stall").legal_actions()


def test_long_days_need_three_players():
    with pytest.raises(games.BadOptions, match="long_days"):
        GAME.new({"players": 2, "preset": "long"})


def test_chance_draws_exactly_as_documented():
    class Scripted:
        def __init__(self, *answers):
            self.answers, self.asked = list(answers), []

        def randrange(self, n):
            self.asked.append(n)
            return self.answers.pop(0)

    dice = Scripted(5, 0, 3, 3, 1, 0, 2, 5, 4, 4, 1)
    assert GAME.new().apply("yellow:2").sample_chance(dice) == "roll:112344566:25"
    assert dice.asked == [6] * 11
    dice = Scripted(2)
    assert position(hand=["camels"]).apply("draw:gold").sample_chance(dice) == "card:caravan"
    assert dice.asked == [17]


@pytest.mark.parametrize(
    ("changes", "actions", "rule"),
    [
        ({}, "take:silk", "no row 'silk'"),
        ({}, "yellow:1", "pick a row of the tower"),
        ({}, "roll:111111111", "only chance rolls"),
        ({}, "end:", "not a Yspahan action"),
        ({}, "work:camel", "for 2 players"),
        ({}, "play:gold", "you hold no gold card"),
        ({}, "build:paddock", "at the close of a turn"),
        ({"players": 2}, "work:camel", "cannot pay for any building"),
        ({"players": 2, "hand": ["nocamels"]}, "take:camel build:paddock", "uses up a group"),
        ({"hand": ["nogold"]}, "play:nogold", "spent in a build action"),
        ({"hand": ["sellcamels"]}, "play:sellcamels", "no camels to sell"),
        ({"hand": ["sellgold"]}, "play:sellgold pay:camels:1", "paid in gold"),
        ({"hand": ["sellgold"], "me": {"gold": 12}}, "play:sellgold pay:gold:11", "at most 10 gold"),
        ({"hand": ["swap"]}, "play:swap pay:gold:3", "you have 2"),
        ({"hand": ["swap"]}, "play:swap pay:gold:01", "looks like pay:gold:3"),
        ({"hand": ["swap", "gold"]}, "boost:swap boost:gold", "must be followed by taking a row"),
        ({"city": {"vase-a1": 1, "vase-b1": 1, "vase-c1": 2}}, "take:vase", "no souk in the vase"),
        ({"city": {"sack-b1": 0}}, "take:sack fill:sack-a", "must finish sack-b"),
        ({"city": {"sack-b1": 1}}, "take:sack put:sack-b2", "another player's cubes"),
        ({"city": {"sack-d1": 0}}, "take:sack put:sack-d1", "already holds a cube"),
        ({}, "take:sack fill:vase-a", "go in the sack neighbourhood"),
        ({}, "take:sack fill:sack-b", "takes 4 cubes and you have 3"),
        ({}, "take:sack put:sack-a1", "use fill:sack-a"),
        ({}, "take:barrel stop", "only the Hoist's extra cube"),
        ({}, "walk:camel to:w4", "costs 3 gold; you have 2"),
        ({}, "take:camel build:hoist", "costs 4 camels, and you have 2"),
        ({"hand": ["nogold"]}, "take:camel build:paddock:nogold", "costs no gold"),
        ({"me": {"buildings": ["paddock"]}}, "take:camel build:paddock", "already have the Paddock"),
    ],
)
def test_a_refusal_names_the_rule(changes, actions, rule):
    before, _, last = actions.rpartition(" ")
    state = play(position(**changes), before)
    with pytest.raises(games.IllegalAction, match=rule):
        state.apply(last)


@pytest.mark.parametrize(
    ("changes", "actions", "words"),
    [
        ({"me": {"buildings": ["paddock"]}, "hand": ["swap"]}, "boost:swap take:camel", "takes 4 camels"),
        ({}, "take:vase", "takes 1 cube for the vase neighbourhood"),
        ({}, "take:sack fill:sack-a", "completes sack-a, worth 3 points, with 3 cubes"),
        (
            {"city": {"chest-a1": 1}},
            "walk:camel to:w2",
            "moves the supervisor to w2 for 1 gold, to visit chest-a1",
        ),
        ({}, "draw:camel card:?", "draws a card"),
        ({"hand": ["swap"]}, "play:swap pay:gold:2", "swaps 2 gold for 2 camels"),
        (
            {"hand": ["nocamels"], "me": {"buildings": ["paddock", "hoist"]}},
            "take:gold build:shop:nocamels",
            "builds the Shop for 2 gold and the card Build Without Camels, scoring 5 points",
        ),
    ],
)
def test_words_give_effects_and_prices(changes, actions, words):
    before, _, last = actions.rpartition(" ")
    assert play(position(**changes), before).describe(last) == words
