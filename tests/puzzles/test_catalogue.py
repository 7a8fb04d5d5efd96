"""The shipped puzzles, and the compiled proofs, held against the plain rules."""

import random

import pytest

from tools import make_puzzles
from wye.puzzles import catalogue
from wye.puzzles.proofs import Line

GAMES = ("yinsh", "yote")


def lead(state, seat):
    return state.scores[seat] - state.scores[1 - seat]


def keeps(state, seat, wanted):
    """In Yoté: whether a lead outlasts every capture that the other seat can make now."""
    if lead(state, seat) < wanted or state.to_act in (seat, None):
        return lead(state, seat) >= wanted
    captures = [one for one in state.legal_actions() if "x" in one or one == "stop"]
    return all(keeps(state.apply(one), seat, wanted) for one in captures)


def is_reached(start, state):
    seat = start.to_act
    if start.game == "yinsh":
        return state.scores[seat] > start.scores[seat] or (state.to_act, state.phase) == (seat, "remove_row")
    if state.to_act is None:
        return state.winners == [seat]
    return state.to_act != seat and keeps(state, seat, lead(start, seat) + 2)


def plainly_forces(start, state, turns):
    if (reached := is_reached(start, state)) or state.to_act is None or not turns:
        return reached
    following = map(state.apply, state.legal_actions())
    if state.to_act != start.to_act:
        return all(plainly_forces(start, after, turns) for after in following)
    # In Yoté, a last turn that gains nothing by its first action gains nothing at all.
    if start.game == "yote" and turns == 1 and lead(state, start.to_act) < lead(start, start.to_act) + 2:
        following = (after for after in following if after.to_act in (start.to_act, None))
    return any(plainly_forces(start, after, turns - (after.to_act != start.to_act)) for after in following)


@pytest.mark.parametrize("game", GAMES)
def test_every_shipped_solution_reaches_its_goal_in_time_by_the_plain_rules(game):
    puzzles = catalogue.shipped()[game]
    assert len({one.id for one in puzzles}) == len(puzzles) == 1000
    for puzzle in puzzles:
        start = state = puzzle.position
        turns, last = 0, None
        for action in puzzle.solution:
            turns += state.to_act == start.to_act != last and state.phase == "move"
            last, state = state.to_act, state.apply(action)
        assert is_reached(start, state) and state.scores[start.to_act] > start.scores[start.to_act], puzzle.id
        assert turns <= puzzle.turns and puzzle.turns in (2, 3) and 1 <= puzzle.level <= 8, puzzle.id


@pytest.mark.parametrize("game", GAMES)
def test_just_one_action_forces_the_goal_and_the_plain_rules_agree(game):
    puzzles = random.Random(0).sample(catalogue.shipped()[game], 30)
    for puzzle in puzzles:
        start = puzzle.position
        line = Line(start, start, puzzle.turns)
        assert [one for one in start.legal_actions() if line.after(one).is_forced()] == puzzle.solution[:1]
        assert not line.is_forced(spare=1)
    for puzzle in [one for one in puzzles if one.turns == 2][:3]:
        start = puzzle.position
        for action in start.legal_actions():
            after = Line(start, start, 2).after(action)
            assert plainly_forces(start, after.state, after.turns) == (action == puzzle.solution[0])


@pytest.mark.parametrize("game", GAMES)
def test_no_puzzle_is_nearly_another_even_when_the_board_is_turned(game):
    positions = [one.position for one in catalogue.shipped()[game]]
    known = [make_puzzles.orientations(state)[0] for state in positions]
    for index in random.Random(0).sample(range(len(known)), 40):
        assert make_puzzles.is_new(positions[index], known[:index] + known[index + 1 :])
    assert not make_puzzles.is_new(positions[0], make_puzzles.orientations(positions[0])[-1:])
