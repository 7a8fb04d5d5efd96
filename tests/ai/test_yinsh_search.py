"""What the levels promise. Their strength is measured in tests/benchmarks."""

import random
from itertools import count

import pytest

from tests.games import kit
from tests.games import yinsh_positions as named
from wye import ai, games
from wye.ai import arena, yinsh
from wye.ai.entrants import Entrant
from wye.ai.montecarlo import share
from wye.ai.yinsh import kernel_search, levels

GAME = games.get("yinsh")
OPENING = named.play(GAME.new(), named.ACTIONS["opening"])
needs_speed = pytest.mark.skipif(not yinsh.COMPILED, reason="too slow uncompiled")


def games_of(blitz, number):
    for seed in range(number):
        yield [state for state, _ in kit.random_game(GAME, {"blitz": blitz}, random.Random(seed))]


def outcome(state, seat, moves):
    """What `seat` can force within so many ring moves, by the plain rules. An open game counts a half."""
    if state.to_act is None:
        return share(state, seat)
    moves -= state.phase == "move"
    if moves < 0:
        return 0.5
    best = max if state.to_act == seat else min
    return best(outcome(state.apply(action), seat, moves) for action in state.legal_actions())


@pytest.mark.parametrize("blitz", [False, True])
def test_from_level_5_a_win_that_is_one_turn_away_is_taken(blitz):
    last_turns = [state for game in games_of(blitz, 25) for state in game[-4:-1]]
    wins = [state for state in last_turns if outcome(state, state.to_act, 1) == 1]
    assert {state.phase for state in wins} == {"move", "remove_row", "remove_ring"}
    for seed, state in enumerate(wins):
        advice = yinsh.search(state, 5 + seed % 4, None, seed)
        assert advice.value == pytest.approx(1)
        assert outcome(state.apply(advice.action), state.to_act, int(state.phase != "move")) == 1


@needs_speed
def test_a_result_that_is_two_moves_away_is_found_exactly():
    results = []
    for game in games_of(False, 16):
        state = [state for state in game if state.phase == "move"][-2]
        result = outcome(state, state.to_act, 2)
        if result != 0.5:
            advice = yinsh.search(state, 7, None, 0)
            assert advice.value == pytest.approx(result, abs=1e-9)
            assert outcome(state.apply(advice.action), state.to_act, 1) == result
            results.append(result)
    assert set(results) == {0, 1}


@needs_speed
def test_a_threat_to_win_is_parried_from_level_5_but_level_1_can_overlook_it():
    overlooked = threats = 0
    for game in games_of(True, 20):
        state = [state for state in game if state.phase == "move"][-2]
        losing = [a for a in state.legal_actions() if outcome(state.apply(a), state.to_act, 1) == 0]
        if 0 < len(losing) < len(state.legal_actions()):
            threats += 1
            assert yinsh.search(state, 5, None, 0).action not in losing
            overlooked += yinsh.search(state, 1, None, 0).action in losing
    assert 0 < overlooked < threats


def test_a_low_level_overlooks_more_of_its_own_wins():
    wins = [game[-4] for game in games_of(True, 12) if outcome(game[-4], game[-4].to_act, 1) == 1]
    low, high = (
        sum(yinsh.search(state, level, None, seed).value > 0.9999 for state in wins for seed in range(10))
        for level in (1, 4)
    )
    assert 0 < low < high


def test_the_scorer_takes_a_row_if_it_can_and_otherwise_turns_the_most_markers():
    def lead(state, seat):
        return state.markers[seat].bit_count() - state.markers[1 - seat].bit_count()

    rows = 0
    for state in (state for state in next(games_of(False, 1)) if state.phase == "move"):
        seat, chosen = state.to_act, state.apply(yinsh.BASELINES["scorer"](state, 8, None, 0).action)
        options = [state.apply(action) for action in state.legal_actions()]
        if any(option.to_act == seat for option in options):
            assert chosen.to_act == seat
            rows += 1
        else:
            assert lead(chosen, seat) == max(lead(option, seat) for option in options)
    assert rows


def test_a_seed_repeats_and_other_seeds_vary_the_opening():
    for level in (1, 4):
        assert yinsh.search(OPENING, level, None, 7) == yinsh.search(OPENING, level, None, 7)
    assert len({yinsh.search(GAME.new(), 3, None, seed).action for seed in range(6)}) > 2


@pytest.mark.parametrize("seat", [0, 1])
def test_chosen_rings_stand_better_than_random_ones(seat):
    state, rng = GAME.new(), random.Random(seat)
    while state.phase == "place":
        chosen = yinsh.search(state, 3, None, state.turn).action
        state = state.apply(chosen if state.to_act == seat else rng.choice(state.legal_actions()))
    assert (yinsh.search(state, 3, None, 0).value > 0.5) == (seat == state.to_act)


@pytest.mark.parametrize("level", [5, 6, 7])
def test_a_level_keeps_to_its_nodes(level):
    assert 86 < yinsh.search(OPENING, level, None, 0).nodes <= levels.EFFORTS[level].nodes + 300


def test_the_search_stops_when_its_cpu_clock_says_so(monkeypatch):
    ticks = count()
    monkeypatch.setattr(kernel_search.time, "thread_time", lambda: next(ticks))
    advice = yinsh.search(OPENING, 8, 3, 0)
    assert advice.action in OPENING.legal_actions()
    assert advice.nodes < 5000


def test_no_time_still_gives_a_legal_action_in_every_phase():
    for vector in kit.vectors("yinsh"):
        state = GAME.new(vector["options"])
        for ply, action in enumerate(vector["actions"]):
            if action == "pass" or ply >= len(vector["actions"]) - 2 or (ply % 40 == 0 and yinsh.COMPILED):
                advice = yinsh.search(state, 5, 0, ply)
                assert advice.action in state.legal_actions()
                assert 0 <= advice.value <= 1
            state = state.apply(action)


def test_a_finished_game_is_refused():
    with pytest.raises(ValueError, match="the game is over"):
        yinsh.search(next(games_of(False, 1))[-1], 1, None, 0)


@needs_speed
@pytest.mark.parametrize("blitz", [False, True])
@pytest.mark.parametrize("players", [("1", "random"), ("4", "1"), ("5", "markers:5"), ("4", "scorer")])
def test_the_stronger_player_wins_a_seeded_match(players, blitz):
    contest = arena.Contest("yinsh", {"blitz": blitz}, tuple(Entrant.parse(p, "yinsh") for p in players))
    assert arena.standing(list(arena.run(contest, range(12))), 0).score > 0.7


def test_the_public_functions_reach_this_engine():
    assert ai.advise(OPENING, 3, seed=1) == yinsh.search(OPENING, 3, None, 1)
