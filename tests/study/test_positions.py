"""The analysis board's positions and evaluations."""

import pytest

from tests.support.people import ME, OPEN, ok, play, refused, start
from wye import games
from wye.study import service

TRAP = {"game": "yote", "actions": ["a1", "f5", "a5"]}


def evaluate(site, person, **place):
    asked = ok(person.post("/v1/evaluations", place))
    site.work()
    return ok(person.get(f"/v1/evaluations/{asked['id']}"))


def test_any_seat_can_be_moved_for_without_a_token(site):
    shown = ok(site.stranger.post("/v1/positions", {"game": "yote", "actions": [" C3", "c4", "c3xc5"]}))
    state = games.get("yote").new().apply("c3").apply("c4").apply("c3xc5")
    assert (shown["board"], shown["legal_actions"]) == (state.view(None), state.legal_actions())
    assert [(one["ply"], one["seat"]) for one in shown["events"]] == [(0, 0), (1, 1), (2, 0)]
    assert (shown["ply"], shown["chance"]) == (3, None)


def test_dice_are_rolled_afresh_each_time_or_can_be_chosen(site):
    place = {"game": "yspahan", "options": {"players": 3}, "actions": ["yellow:1"]}
    rolls = {ok(site.stranger.post("/v1/positions", place))["chance"] for _ in range(5)}
    assert len(rolls) > 1
    for roll in (rolls.pop(), "roll:111111111:6"):
        shown = ok(site.stranger.post("/v1/positions", place | {"actions": ["yellow:1", roll]}))
    assert shown["board"]["tower"]["camel"] == {"face": 1, "white": 9, "yellow": 0}


@pytest.mark.parametrize(
    ("place", "code", "words"),
    [
        ({}, "bad_request", "`game`"),
        ({"game": "yote", "ply": 2}, "bad_request", "`match`"),
        ({"game": "go"}, "unknown_game", "go"),
        ({"game": "yote", "options": {"x": 1}}, "bad_options", "'x'"),
        ({"game": "yote", "actions": ["c3", "c3"]}, "illegal_action", "c3 is taken"),
        ({"game": "yote", "actions": ["c3", "c3", "a1"]}, "illegal_action", "Action 2"),
        ({"game": "yote", "actions": ["a1"] * 2001}, "bad_request", "2000"),
    ],
)
def test_a_position_that_does_not_exist_is_refused_with_the_cause(site, place, code, words):
    reply = site.stranger.post("/v1/positions", place)
    assert refused(reply) == (422, code) and words in reply.json()["detail"]


def test_a_match_can_be_opened_at_any_ply_once_it_is_over_and_never_before(site):
    ann, bo = people = site.people(2)
    view = play(start("yspahan", ann, bo), people, 25)
    waiting = ann.create("yote")
    for match, person in ((view, ann), (view, site.person()), (waiting, ann)):
        place = {"match": match["id"], "ply": 0}
        assert refused(person.post("/v1/positions", place)) == (409, "not_over")
        assert refused(person.post("/v1/evaluations", place)) == (409, "not_over")
        assert refused(person.post("/v1/matches", {"seats": [ME, OPEN], "start": place})) == (409, "not_over")
    ann.resign(view)
    site.archive()
    for ply in (0, 7, view["ply"]):
        shown = ok(site.stranger.post("/v1/positions", {"match": view["id"], "ply": ply}))
        assert shown["board"] == people[shown["you"]].view(view, ply=ply)["board"]
    too_far = {"match": view["id"], "ply": view["ply"] + 1}
    assert refused(ann.post("/v1/positions", too_far)) == (422, "unknown_ply")


def test_an_evaluation_has_three_actions_each_with_a_chance_and_a_legal_line(site):
    found = evaluate(site, site.person(), game="yote", actions=[*TRAP["actions"], "b1"])
    assert (found["status"], found["progress"], found["verdict"]) == ("done", 1, None)
    values = [one["value"] for one in found["candidates"]]
    assert len(values) == 3 and values == sorted(values, reverse=True) and values[0] > 0.7
    assert found["candidates"][0]["action"] == "a1xc1"
    for one in found["candidates"]:
        actions = [*TRAP["actions"], "b1", one["action"], *one["line"]]
        assert one["line"] and ok(site.stranger.post("/v1/positions", {"game": "yote", "actions": actions}))


def test_a_new_try_is_judged_beside_the_best(site):
    ann = site.person()
    assert evaluate(site, ann, **TRAP, action="b1")["verdict"]["label"] in ("mistake", "blunder")
    best = evaluate(site, ann, **TRAP)["candidates"][0]["action"]
    assert evaluate(site, ann, **TRAP, action=best)["verdict"]["label"] in ("best", "good")
    assert refused(ann.post("/v1/evaluations", TRAP | {"action": "a1"})) == (422, "illegal_action")
    rolling = {"game": "yspahan", "actions": ["yellow:0"]}
    assert refused(ann.post("/v1/evaluations", rolling)) == (409, "nobody_to_act")


def test_a_position_is_evaluated_once_however_it_is_reached(site):
    ann, bo = site.people(2)
    first = evaluate(site, ann, **TRAP)
    assert ok(bo.post("/v1/evaluations", {"game": "yote", "actions": ["a5", "f5", "a1"]})) == first
    assert refused(site.stranger.post("/v1/evaluations", TRAP))[0] == 401


def test_the_engine_sees_no_card_but_its_own_seats(site):
    def id_with(card):
        actions = ["yellow:0", "roll:111222333", "draw:camel", f"card:{card}", "end"]
        return ok(site.person().post("/v1/evaluations", {"game": "yspahan", "actions": actions}))["id"]

    assert id_with("gold") == id_with("swap")


def test_work_pauses_when_nobody_reads_it_and_is_asked_for_again_if_the_broker_is_lost(site):
    ann = site.person()
    path = f"/v1/evaluations/{ok(ann.post('/v1/evaluations', TRAP))['id']}"
    site.broker.delete(*site.broker.keys("*:wanted"))
    site.work()
    paused = ok(ann.get(path))
    assert (paused["status"], paused["progress"], len(paused["candidates"])) == ("pending", 0.33, 3)
    site.work()
    assert ok(ann.get(path))["status"] == "done"
    site.broker.flushdb()
    assert refused(ann.get(path)) == (404, "unknown_evaluation")
    assert evaluate(site, ann, **TRAP)["status"] == "done"


def test_a_player_with_many_evaluations_does_not_keep_another_waiting(site):
    greedy, bo = site.people(2)
    for square in ("a1", "a2", "a3", "a4", "a5"):
        ok(greedy.post("/v1/evaluations", {"game": "yote", "actions": [square]}))
    path = f"/v1/evaluations/{ok(bo.post('/v1/evaluations', TRAP))['id']}"
    for _ in range(2):
        site.run("analyse", [])
    assert ok(bo.get(path))["progress"] > 0


def test_only_new_evaluations_count_against_the_limit(make_site, monkeypatch):
    monkeypatch.setattr(service, "EVALUATIONS", service.RateLimit("evaluations", each="1/hour"))
    ann = make_site(rate_limits=True).person()
    assert [ann.post("/v1/evaluations", TRAP).status_code for _ in "ab"] == [202, 202]
    assert ann.post("/v1/evaluations", {"game": "yote"}).status_code == 429
