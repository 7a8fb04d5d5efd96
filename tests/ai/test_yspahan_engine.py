import json
import random
import subprocess
import sys
from dataclasses import astuple
from itertools import count, islice

import pytest

from tests.ai.networks import rows_of
from tests.ai.test_yspahan_kernel import GAME, each_table
from tests.games import kit
from tests.games.test_yspahan import empty_deck
from wye import ai
from wye.ai import montecarlo, yspahan
from wye.ai.yspahan import facts, race, weights
from wye.ai.yspahan.kernel_value import Fitted
from wye.ai.yspahan.reading import read

needs_speed = pytest.mark.skipif(not yspahan.COMPILED, reason="takes minutes without the compiled kernel")
TOP_LEVEL = 8 if yspahan.COMPILED else 7
NETWORKS = ("2", "3", "4", "long")


def decisions(options, seed):
    history = kit.random_game(GAME, options, random.Random(seed))
    return [state for state, _ in history if isinstance(state.to_act, int)]


def one_of_each_step(options, seed):
    states = decisions(options, seed)
    random.Random(seed).shuffle(states)
    return list({state.view(None)["step"]: state for state in states}.values())


def position(hand=(), points=(0, 0, 0), gold=0, camels=0, buildings=(), tower=None, options=None, **changes):
    """Three players, with seat 0 to act in the last turn of a day."""
    options = GAME.resolve({"players": 3, **(options or {})})
    view = GAME.new(options).view(0)
    for seat, scored in zip(view["seats"], points, strict=True):
        seat["points"] = scored
    view["seats"][0].update(gold=gold, camels=camels, cards=len(hand), buildings=list(buildings))
    view["tower"] = {row: {"face": face, "white": n, "yellow": 0} for row, (face, n) in (tower or {}).items()}
    view.update(step="choose", order=[1, 2, 0], turn=2, hand=sorted(hand), deck=18 - len(hand))
    return GAME.from_view(options, view | changes, random.Random(0))


def finish_turn(state, level):
    turn, played = state.turn, []
    while state.turn == turn:
        chance = state.to_act == "chance"
        played.append(
            state.sample_chance(random.Random(0)) if chance else yspahan.search(state, level, None, 1).action
        )
        state = state.apply(played[-1])
    return state, played


@each_table
def test_every_kind_of_decision_gets_a_legal_action_and_a_value(options):
    searches = [
        (yspahan.search, 1),
        (yspahan.search, 7),
        (yspahan.search, 8),
        (yspahan.BASELINES["greedy"], 8),
    ]
    for state in one_of_each_step(options, seed=1):
        for search, level in searches:
            advice = search(state, level, 0.003, 1)
            assert advice.action in state.legal_actions()
            assert 0 <= advice.value <= 1


@pytest.mark.parametrize("players", GAME.seat_counts)
def test_other_seats_cards_never_change_the_advice(players):
    rng, compared = random.Random(players), 0
    for state in rng.sample(decisions({"players": players}, seed=2), 100):
        twin = GAME.from_view(state.options, state.view(state.to_act), rng)
        if any(twin.view(seat)["hand"] != state.view(seat)["hand"] for seat in range(players)):
            level = TOP_LEVEL - compared
            assert yspahan.search(state, level, None, 7) == yspahan.search(twin, level, None, 7)
            compared += 1
            if level == 1:
                return
    pytest.fail("too few positions had hidden cards")


def test_a_seed_repeats_whatever_was_searched_before_and_however_much_time_is_left():
    states = one_of_each_step({}, seed=3)
    first = [yspahan.search(state, 7, None, 11) for state in states]
    assert [yspahan.search(state, 7, 600, 11) for state in reversed(states)] == first[::-1]
    assert [yspahan.search(state, 7, None, 12) for state in states] != first


def test_the_search_stops_when_its_time_is_up(monkeypatch):
    state = GAME.new().apply("yellow:0").apply("roll:112334566")
    ticks = count()
    monkeypatch.setattr(race.time, "thread_time", lambda: next(ticks) / 1000)
    short, longer = (yspahan.search(state, 8, seconds, 1) for seconds in (0, 0.03))
    assert short.nodes < longer.nodes < race.EFFORTS[8].playout_nodes / 10
    assert next(ticks) < 50
    assert short.action in state.legal_actions()


@pytest.mark.parametrize("level", [1, 7])
def test_a_huge_hand_and_purse_stay_within_the_levels_work(level):
    hand = ["camels", "caravan", "gold", "nocamels", "nogold", "sellcamels", "sellgold", "stall", "swap"] * 2
    state = position(hand, gold=300, camels=200, tower={"camel": (1, 2), "sack": (2, 5), "gold": (6, 2)})
    advice = yspahan.search(state, level, None, 1)
    assert advice.action in state.legal_actions()
    assert advice.nodes < race.EFFORTS[level].planning_nodes + 2000


def test_a_full_hand_leaves_most_of_a_short_time_to_the_race(monkeypatch):
    hand = ["camels", "caravan", "gold", "sellcamels", "stall", "swap"]
    state = position(hand, gold=6, camels=5, tower={"camel": (1, 2), "sack": (2, 5), "gold": (6, 2)})
    planned = []
    monkeypatch.setattr(race.time, "thread_time", lambda: 0.0)
    monkeypatch.setattr(
        race.Race, "run", lambda self, plans, *_: planned.append(self.planner.nodes) or plans[0]
    )
    for seconds in (0.01, 0.1):
        yspahan.search(state, 8, seconds, 1)
    assert planned[0] < 0.01 * race.NODES_A_SECOND / 3 and planned[1] > 0.01 * race.NODES_A_SECOND


@pytest.mark.parametrize("level", [6, 7, 8])
def test_it_finds_the_only_cards_that_win_the_last_turn(level):
    # 3 gold and 1 from the dice, swapped for 4 camels, sell for 8 points.
    state = position(["gold", "sellcamels", "swap"], (50, 57, 40), tower={"gold": (6, 1)}, day=21)
    assert yspahan.search(state, level, None, 1).value == 1
    end, _ = finish_turn(state, level)
    assert (end.scores, end.winners) == ([58, 57, 40], [0])


def test_it_sends_the_supervisor_after_the_leader_when_only_that_wins():
    city = {"vase-c1": 1, "vase-c2": 1, "vase-c3": 1}
    state = position(points=(50, 45, 0), tower={"vase": (3, 2)}, city=city, day=21)
    end, played = finish_turn(state, 8)
    assert (played, end.winners) == (["walk:vase", "to:e3"], [0])


def test_it_pays_a_camel_out_of_turn_to_save_a_full_souk():
    city = {"vase-c1": 0, "vase-c2": 0, "vase-c3": 0}
    state = position(
        camels=1,
        city=city,
        supervisor="e3",
        day=7,
        order=[0, 2, 1],
        step="ransom",
        pending={"visits": ["vase-c1"]},
    )
    assert {yspahan.search(state, level, None, 1).action for level in range(1, TOP_LEVEL + 1)} == {"keep"}


def test_a_beginner_grabs_a_small_souk_where_a_good_player_takes_camels_to_build():
    state = position(gold=2, tower={"camel": (1, 4), "sack": (2, 3)}, day=2)
    assert finish_turn(state, 4)[1] == ["take:sack", "fill:sack-a"]
    assert finish_turn(state, 7)[1][0] == "take:camel"


def test_level_1_can_overlook_the_dice_that_fill_a_souk_and_the_scorer_cannot():
    state = position(tower={"camel": (1, 4), "vase": (2, 3)}, day=2)
    beginner, scorer = (
        {search(state, 1, None, seed).action for seed in range(12)}
        for search in (yspahan.search, yspahan.BASELINES["scorer"])
    )
    assert beginner > scorer == {"take:vase"}


def test_a_caravan_card_that_always_comes_back_is_not_played_for_ever():
    state = position(
        ["caravan"], buildings=["caravanserai"], options={"caravanserai_always": True}, step="close"
    )
    view = state.view(0)
    view["seats"][1]["cards"], view["deck"] = 17, 0
    hoarded, mended = (
        game.from_view(state.options, view, random.Random(0)) for game in kit.versions("yspahan")
    )
    assert hoarded.apply("play:caravan").apply("card:caravan").legal_actions() == ["end", "play:caravan"]
    assert [yspahan.search(each, 2, None, 1).action for each in (state, hoarded)] == ["play:caravan", "end"]
    assert [ai.choose(each, 2, seed=1) for each in (hoarded, mended)] == ["end", "play:caravan"]


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("level", [1, TOP_LEVEL])
def test_a_turn_with_every_card_in_a_hand_is_finished(version, level):
    state, _ = empty_deck(version)
    turn, rng = state.turn, random.Random(0)
    for _ in range(60):
        chance = state.to_act == "chance"
        state = state.apply(state.sample_chance(rng) if chance else ai.choose(state, level, seed=1))
        if state.turn > turn:
            return
    pytest.fail("the turn goes on")


@pytest.mark.parametrize("version", [1, 2])
def test_the_generic_player_searches_by_the_version_of_the_position(version, monkeypatch):
    state, _ = empty_deck(version)
    apply, versions = type(state).apply, set()
    monkeypatch.setattr(
        type(state), "apply", lambda s, action: versions.add(s.rules_version) or apply(s, action)
    )
    montecarlo.search(state, 1, None, 0)
    assert versions == {version}


def test_the_value_follows_the_score():
    tower = {"camel": (1, 2)}
    behind, level, ahead = (
        yspahan.search(position(points=(points, 50, 50), tower=tower, day=17), 7, None, 1).value
        for points in (10, 50, 90)
    )
    assert behind < 0.05 < 0.2 < level < 0.5 < 0.9 < ahead


@needs_speed
def test_the_plain_judge_beats_the_greedy_baseline_on_points():
    leads = []
    for seed in range(12):
        state, dice, seat = GAME.new(), random.Random(seed), seed % 4
        while (actor := state.to_act) is not None:
            search = yspahan.search if actor == seat else yspahan.BASELINES["greedy"]
            state = state.apply(
                state.sample_chance(dice) if actor == "chance" else search(state, 7, None, 1).action
            )
        leads.append(state.scores[seat] - (sum(state.scores) - state.scores[seat]) / 3)
    assert sum(leads) / len(leads) > 10


def test_sums_kept_up_to_date_give_what_a_fresh_judge_gives():
    network, _ = weights.load("4")
    judge = Fitted(network)
    for state in islice(decisions({}, seed=4), 0, None, 10):
        seen = read(state, state.to_act)
        assert judge.lead(seen, state.to_act) == Fitted(network).lead(seen, state.to_act)


@pytest.mark.parametrize("table", NETWORKS)
def test_no_position_can_overflow_the_compiled_network(table):
    fitted = weights.read_weights(table)
    rows = iter(rows_of(fitted.first, facts.WIDTH).tolist())
    by_fact = [list(zip(*islice(rows, fact.size), strict=True)) for fact in facts.FACTS]
    assert next(rows, None) is None
    for unit in range(facts.WIDTH):
        assert all(abs(sum(extreme(fact[unit]) for fact in by_fact)) < 2**15 for extreme in (min, max))
    for row, bias in zip(rows_of(fitted.second, facts.WIDTH).tolist(), fitted.biases, strict=True):
        assert abs(bias) + facts.CEILING * sum(map(abs, row)) < 2**31


UNCOMPILED = """
import json, sys
from importlib.machinery import FileFinder, SourceFileLoader

def source_only(folder):
    if not folder.endswith("yspahan"):
        raise ImportError
    return FileFinder(folder, (SourceFileLoader, [".py"]))

sys.path_hooks.insert(0, source_only)
from tests.ai.test_yspahan_engine import answers, yspahan
print(json.dumps([yspahan.COMPILED, answers()]))
"""


def answers():
    tables = ({"players": 2}, {"players": 4}, {"players": 3, "preset": "long"})
    states = [state for options in tables for state in one_of_each_step(options, seed=5)[:2]]
    searches = ((yspahan.search, 2), (yspahan.search, 7), (yspahan.BASELINES["greedy"], 1))
    return [list(astuple(search(state, level, None, 9))) for state in states for search, level in searches]


@pytest.mark.skipif(not yspahan.COMPILED, reason="there is nothing to compare without the compiled kernel")
def test_the_source_gives_the_same_answers_uncompiled(request):
    run = subprocess.run(
        [sys.executable, "-c", UNCOMPILED], cwd=request.config.rootpath, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stderr
    assert json.loads(run.stdout) == [False, answers()]


def test_choose_uses_this_engine():
    state = GAME.new().apply("yellow:0").apply("roll:112334566")
    assert ai.advise(state, 7, seed=3) == yspahan.search(state, 7, None, 3)
