"""Getting puzzles, trying them, and the puzzle rating."""

import pytest

from tests.support.people import ok, refused
from wye.core.clock import DAY
from wye.puzzles import catalogue, model
from wye.puzzles.model import Attempt
from wye.puzzles.proofs import Line, judge


def own_actions(puzzle):
    """The solver's part of the solution, up to where the goal is reached."""
    line, own = Line(start := puzzle.position, start, puzzle.turns), []
    for action in puzzle.solution:
        if line.is_reached:
            break
        own += [action] if line.is_solvers else []
        line = line.after(action)
    return own


def attempt(person, puzzle, actions, **more):
    return person.post(f"/v1/puzzles/{puzzle.id}/attempts", {"actions": actions, **more})


def wrong_action(puzzle):
    return next(one for one in puzzle.position.legal_actions() if one != puzzle.solution[0])


def test_the_list_is_paged_and_needs_no_token(site):
    ids, page = [], {"next": None}
    while not ids or page["next"]:
        cursor = {"cursor": page["next"]} if page["next"] else {}
        page = ok(site.stranger.get("/v1/puzzles", game="yote", limit=400, **cursor))
        ids += [one["id"] for one in page["puzzles"]]
    assert len(set(ids)) == len(ids) == 1000
    assert page["puzzles"][0].keys() >= {"id", "game", "options", "actions", "solution", "rating"}
    assert refused(site.stranger.get("/v1/puzzles", game="yspahan")) == (404, "no_puzzles")
    assert refused(site.stranger.get("/v1/puzzles/nothing")) == (404, "unknown_puzzle")


def test_everybody_has_one_puzzle_of_the_day_and_tomorrow_another(site):
    def today(person):
        return ok(person.get("/v1/puzzles/daily", game="yinsh"))["puzzle"]["id"]

    first = today(site.stranger)
    assert today(site.person()) == first
    site.clock.advance(DAY)
    assert today(site.stranger) != first


@pytest.mark.parametrize("game", ["yinsh", "yote"])
def test_a_puzzle_is_solved_step_by_step_and_counts_once(site, game):
    ann, puzzle = site.person(), catalogue.shipped()[game][0]
    own = own_actions(puzzle)
    begun = ok(attempt(ann, puzzle, own[:1]))
    assert (begun["result"], begun["standing"]["tried"]) == ("right", 0)
    assert len(begun["line"]) > 1 and begun["line"] == puzzle.solution[: len(begun["line"])]
    done = ok(attempt(ann, puzzle, own))
    assert (done["result"], done["line"]) == ("solved", puzzle.solution)
    assert done["standing"]["rating"] > model.FIRST_RATING
    assert ok(attempt(ann, puzzle, own)) == done
    assert ok(attempt(ann, puzzle, [wrong_action(puzzle)]))["standing"] == done["standing"]
    assert ok(ann.get(f"/v1/puzzles/{puzzle.id}"))["was_solved"] is True
    assert refused(attempt(ann, puzzle, [*own, "a1"])) == (422, "illegal_action")


def test_a_wrong_action_and_giving_up_count_as_failing_and_an_illegal_one_does_not(site):
    ann, (first, second) = site.person(), catalogue.shipped()["yote"][:2]
    assert refused(attempt(ann, first, ["z9"])) == (422, "illegal_action")
    assert ok(ann.get(f"/v1/puzzles/{first.id}"))["was_solved"] is None
    assert ok(attempt(ann, first, [wrong_action(first)]))["result"] == "wrong"
    shown = ok(attempt(ann, second, [], give_up=True))
    assert (shown["result"], shown["line"]) == ("given_up", second.solution)
    assert shown["standing"]["rating"] < model.FIRST_RATING and shown["standing"]["solved"] == 0
    assert ok(attempt(ann, first, own_actions(first)))["standing"] == shown["standing"]


@pytest.mark.parametrize("game", ["yinsh", "yote"])
def test_any_action_that_still_forces_the_goal_is_right_and_any_other_is_refuted(game):
    results = set()
    for puzzle in catalogue.shipped()[game][:6]:
        own = own_actions(puzzle)
        for played in range(len(own)):
            before = judge(puzzle, own[:played], give_up=False)[1]
            for action in before.state.legal_actions()[::7]:
                result, line = judge(puzzle, [*own[:played], action], give_up=False)
                results.add((result, action == own[played]))
                assert (result != "wrong") == before.after(action).is_forced()
                if result == "wrong":
                    assert not line.is_forced() and (line.is_solvers or line.state.to_act is None)
                elif result == "right":
                    assert judge(puzzle, [*own[:played], action], give_up=True)[1].actions
    assert ("wrong", False) in results and (game == "yinsh" or ("right", False) in results)


def test_the_next_puzzle_is_new_and_follows_the_rating(site):
    ann, seen = site.person(), []
    by_id = {one.id: one for one in catalogue.shipped()["yinsh"]}
    for _ in range(6):
        offer = ok(ann.get("/v1/puzzles/next", game="yinsh"))
        seen.append(puzzle := by_id[offer["puzzle"]["id"]])
        assert abs(puzzle.rating - offer["standing"]["rating"]) <= 100
        ok(attempt(ann, puzzle, own_actions(puzzle)))
    assert len({one.id for one in seen}) == 6 and seen[-1].rating > seen[0].rating


def test_the_rating_moves_fast_at_first_and_then_settles():
    assert model.rating_after([Attempt(1, 1000, True)]) == 1080
    even = [Attempt(at, 1000, at % 2 == 0) for at in range(100)]
    assert model.rating_after([*even, Attempt(100, 1000, True)]) - model.rating_after(even) in (16, 17)


def test_erasing_an_account_erases_its_attempts(site):
    ann, puzzle = site.person(), catalogue.shipped()["yote"][0]
    ok(attempt(ann, puzzle, [], give_up=True))
    assert site.store.keys("*puzzles*")
    ok(ann.delete("/v1/me"))
    assert not site.store.keys("*puzzles*")
