"""The table of four against two, held to the plain rules."""

import itertools
import math
import random
from dataclasses import replace

import pytest

from wye import ai, games
from wye.ai import yote
from wye.ai.yote import levels
from wye.ai.yote.kernel_endgame import Endgame
from wye.games.yote.board import NAMES

pytestmark = pytest.mark.skipif(not yote.COMPILED, reason="the table is built only by compiled kernels")
GAME = games.get("yote")


def four_against_two(rng, **options):
    """Black has four pieces, and is to move."""
    squares = rng.sample(sorted(NAMES), 6)
    return replace(GAME.new(options), mine=sum(squares[:4]), theirs=sum(squares[4:]), my_hand=0, their_hand=0)


def turns_to_win(state):
    """Return what the table says, with no win as infinity."""
    table = levels.endgame_for(state, levels.EFFORTS[6], math.inf)
    return table.turns_to_win(levels.position_of(state)) or math.inf


def longest_defence(state):
    return max(state.legal_actions(), key=lambda a: math.inf if "x" in a else turns_to_win(state.apply(a)))


def play_out(state, level):
    """Let a level play the four against the best defence, which must never get to jump."""
    while state.to_act is not None:
        action = longest_defence(state) if state.to_act else ai.choose(state, level, seed=state.turn)
        assert not (state.to_act and "x" in action)
        state = state.apply(action)
    return state


def test_each_entry_follows_from_those_after_it_by_the_plain_rules():
    rng, lengths = random.Random(1), set()
    for _ in range(400):
        four = four_against_two(rng)
        two = replace(four, seat=1, mine=four.theirs, theirs=four.mine)
        for state, best, after_a_jump in ((four, min, 0), (two, max, math.inf)):
            later = (
                after_a_jump if "x" in a else turns_to_win(state.apply(a)) for a in state.legal_actions()
            )
            assert turns_to_win(state) == 1 + best(later)
            lengths.add(turns_to_win(state))
    assert {1, 2, 41, math.inf} <= lengths


@pytest.mark.parametrize("preset", GAME.presets)
@pytest.mark.parametrize("level", [6, 7, 8])
def test_a_win_is_converted_with_no_quiet_turn_to_spare(level, preset):
    rng = random.Random(f"{level} {preset}")
    states = (four_against_two(rng, preset=preset) for _ in itertools.count())
    state = next(state for state in states if 50 < turns_to_win(state) < math.inf)
    state = replace(state, quiet=state.rules.no_progress_limit - turns_to_win(state))
    assert ai.advise(state, level, seed=1).value == 1
    assert play_out(state, level).winners == [0]
    assert ai.advise(replace(state, quiet=state.quiet + 1), 6, seed=1).value < 1


def test_the_longest_of_many_wins_are_converted():
    rng = random.Random(2)
    states = [four_against_two(rng) for _ in range(20_000)]
    won = sorted((state for state in states if turns_to_win(state) < math.inf), key=turns_to_win)
    for state, level in zip(won[-30:] + won[::200], itertools.cycle((6, 7, 8))):
        end = play_out(state, level)
        assert (end.winners, end.turn) == ([0], turns_to_win(state))


def test_the_two_hold_out_as_long_as_they_can():
    rng = random.Random(3)
    for _ in range(30):
        four = four_against_two(rng)
        two = replace(four, seat=1, mine=four.theirs, theirs=four.mine)
        if turns_to_win(two) < math.inf:
            assert turns_to_win(two.apply(ai.choose(two, 6, seed=1))) == turns_to_win(two) - 1


def test_building_stops_when_time_is_up_and_goes_on_at_the_next_decision(monkeypatch):
    table, ticks, state = Endgame(), itertools.count(), four_against_two(random.Random(4))
    monkeypatch.setattr(levels, "_endgame", lambda: table)
    monkeypatch.setattr(levels.time, "thread_time", lambda: next(ticks))
    grown = []
    for _ in range(2):
        levels.endgame_for(state, levels.EFFORTS[8], next(ticks) + 6)
        grown.append(table.turns)
    assert 0 < grown[0] < grown[1] and not table.finished


def test_the_table_is_left_alone_by_low_levels_and_where_pieces_may_hop():
    rng = random.Random(5)
    assert levels.endgame_for(four_against_two(rng), levels.EFFORTS[5], math.inf) is None
    assert levels.endgame_for(four_against_two(rng, jump_own=True), levels.EFFORTS[8], math.inf) is None
