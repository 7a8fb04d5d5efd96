import contextlib
import json
import random

import pytest

from tests.records import independent
from tests.records.matches import KEY, PEOPLE, TABLES, Played, forge
from tests.support.people import ME, OPEN, ai, ok, play, refused, start
from wye import ai as engines
from wye.core.refusals import Conflict, Refusal
from wye.matches.model import events as ev
from wye.matches.model import play as rules
from wye.matches.model import takebacks
from wye.matches.model.match import standing_plays
from wye.records import importers, text
from wye.records.verify import Unsound, verify


def ask(person, view, **more):
    return person.command(view, "takeback", **more)


def decline(person, view):
    return ok(person.delete(f"/v1/matches/{view['id']}/takeback"))


def kinds(person, view):
    return [event["type"] for event in person.events(view, after=view["version"])]


def test_against_the_ai_it_returns_at_once_to_the_last_decision_with_its_clocks(site):
    site.clock.stop()
    site.live(0)
    ann = site.person()
    before = ann.create("yote", ME, ai(), clock={"initial": 60, "increment": 2}, takebacks=True)
    assert not before["can_take_back"] and refused(ask(ann, before)) == (409, "nothing_to_take_back")
    site.live(5000)
    assert ok(ann.act(before, "c3"))["can_take_back"]
    site.live(3000)
    after = ok(ask(ann, before))
    assert (after["ply"], after["board"], after["legal_actions"]) == (
        3,
        before["board"],
        before["legal_actions"],
    )
    assert after["clocks"]["remaining"] == [60_000, 60_000] and after["clocks"]["at"] == site.clock.now()
    assert (
        kinds(ann, before) == ["acted", "acted", "taken_back"]
        and ann.view(after, ply=2)["board"] != after["board"]
    )
    assert ok(ann.act(after, "d3"))["ply"] == 4


def test_between_people_it_takes_the_consent_of_each(site):
    ann, bo, cy = people = site.people(3)
    before = play(start("yspahan", *people, takebacks=True), people, actions=1)
    view = ok(ann.act(before, next(one for one in before["legal_actions"] if one.startswith("take:"))))
    assert ok(ask(ann, view))["takeback_offer"] == 0 and ok(ask(ann, view))["version"] == view["version"] + 1
    assert ok(ask(bo, view))["takeback_agreed"] == [1]
    assert refused(ask(site.person(), view)) == (403, "not_seated")
    after = ok(ask(cy, view))
    assert (after["takeback_offer"], after["ply"]) == (None, view["ply"] + 1)
    assert ann.view(view)["board"] == before["board"]
    assert kinds(ann, view) == ["takeback_asked", "takeback_agreed", "takeback_agreed", "taken_back"]


def test_a_request_is_declined_withdrawn_or_played_past_and_comes_once_a_ply(site):
    ann, bo = people = site.people(2)
    view = start("yote", ann, bo, takebacks=True)
    for decliner in (bo, ann):
        view = play(view, people, actions=2)
        ok(ask(ann, view))
        assert decline(decliner, view)["takeback_offer"] is None
        assert refused(ask(ann, view)) == (409, "already_asked") and not ann.view(view)["can_take_back"]
    view = play(view, people, actions=1)
    ok(ask(ann, view))
    assert play(view, people, actions=1)["takeback_offer"] is None


def test_only_an_unrated_match_that_was_created_with_them_has_takebacks(site):
    ann, bo = site.people(2)
    plain = ok(ann.act(start("yote", ann, bo), "c3"))
    assert not plain["takebacks"] and refused(ask(ann, plain)) == (409, "no_takebacks")
    rated = ann.post("/v1/matches", {"game": "yote", "seats": [ME, OPEN], "rated": True, "takebacks": True})
    assert refused(rated) == (422, "bad_request")
    over = ann.resign(ok(ann.act(ann.create("yote", ME, ai(), takebacks=True), "c3")))
    assert refused(ask(ann, over)) == (409, "not_playing") and ok(ann.command(over, "rematch"))["takebacks"]
    formats = [ok(ann.get(f"/v1/matches/{one['id']}/record"))["format"] for one in (plain, over)]
    assert formats == ["wye-record-1", "wye-record-2"]


def test_an_ai_reply_that_is_under_way_is_dropped(site, monkeypatch):
    ann = site.person()
    before = ann.create("yote", ME, ai(), takebacks=True)
    ok(ann.act(before, "c3"))
    monkeypatch.setattr(engines, "choose", lambda *_: ok(ask(ann, before)) and "d3")
    site.work()
    assert (
        kinds(ann, before) == ["acted", "taken_back"]
        and site.worker.schedule.oldest_pending_ai_move() is None
    )


def test_a_late_retry_of_the_action_or_of_the_takeback_changes_nothing(site):
    ann, key = site.person(), {"Idempotency-Key": "k"}
    first = play(ann.create("yote", ME, ai(), takebacks=True), [ann], actions=1)
    site.work()
    before = ann.view(first)
    ok(ann.act(before, before["legal_actions"][0]))
    after = ok(ask(ann, before, headers=key))
    assert ok(ann.act(before, before["legal_actions"][0])) == ok(ask(ann, before, headers=key)) == after


@pytest.mark.parametrize(("waited", "last"), [(59_999, "taken_back"), (60_000, "ended")])
def test_a_takeback_that_races_a_flag_has_one_outcome(site, waited, last):
    site.clock.stop()
    site.live(0)
    ann, bo = people = site.people(2)
    view = play(start("yote", ann, bo, clock={"initial": 60}, takebacks=True), people, actions=2)
    ok(ask(ann, view))
    site.live(waited)
    assert ask(bo, view).status_code == (200 if last == "taken_back" else 409)
    site.live(1000)
    site.sweep()
    assert kinds(ann, view)[-1] == last


def test_time_that_an_operator_added_is_kept():
    played = Played("yote", ai=1, takebacks=True).play(2).rule("add_time", 0, 7000)
    assert played.command(takebacks.ask_or_agree, PEOPLE[0].id).match.clocks.remaining[0] == 307_000


def test_an_analysis_judges_the_moves_that_stand_by_their_plies_in_the_log(site):
    ann = site.person()
    view = ok(ask(ann, ok(ann.act(ann.create("yote", ME, ai(), takebacks=True), "a1"))))
    ok(ann.command(ann.resign(ok(ann.act(view, "c3"))), "analysis"))
    site.sweep()
    decisions = ok(ann.get(f"/v1/matches/{view['id']}/analysis"))["analysis"]["decisions"]
    assert [(one["ply"], one["action"]) for one in decisions] == [(2, "c3")]


def with_takebacks(game, seats, seed, actions):
    """A random match in which people often ask for takebacks, and mostly get them."""
    played, rng = Played(game, seats, seed=seed, ai=seed % 2, takebacks=True), random.Random(seed)
    for _ in range(actions):
        played.play(1)
        for person in rng.sample(PEOPLE, 4) if rng.random() < 0.25 else ():
            with contextlib.suppress(Refusal):
                played.command(takebacks.ask_or_agree if rng.random() < 0.9 else takebacks.decline, person.id)
    return played


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(("game", "seats"), TABLES)
def test_a_match_with_takebacks_verifies_in_play_and_after_and_imports_as_it_stands(game, seats, seed):
    played = with_takebacks(game, seats, seed, 400 if game == "yspahan" else 50)
    assert sum(isinstance(step.event, ev.TakenBack) for step in played.steps) > 2
    assert verify(played.record()).match.head == played.match.head
    for person in PEOPLE:
        with contextlib.suppress(Refusal):
            played.command(rules.resign, person.id)
    record, stands = played.record(), standing_plays(step.event for step in played.steps)
    assert verify(record).match.head == played.match.head
    independent.check(record, KEY.public_key)
    for source in (json.dumps(record), text.write(played.steps, {})):
        steps = importers.read(source.encode()).steps()
        assert [one.action for one in standing_plays(step.event for step in steps)] == [
            one.action for one in stands
        ]
        assert steps[-1].after.state.view(0) == played.match.state.view(0)


def test_in_yspahan_nothing_hidden_is_crossed_but_ones_own_card():
    own_cards = 0
    for seed in range(6):
        played = with_takebacks("yspahan", 2 + seed % 3, seed, 500)
        assert verify(played.record()).match.head == played.match.head
        for step in played.steps:
            if isinstance(event := step.event, ev.TakenBack):
                crossed = [
                    one.event for one in played.steps if event.to <= getattr(one.event, "ply", -1) < event.ply
                ]
                assert not any(isinstance(one, ev.Rolled | ev.Dealt) for one in crossed)
                cards = [one for one in crossed if isinstance(one, ev.Acted) and spends_a_card(one.action)]
                assert {one.seat for one in cards} <= {event.seat}
                assert step.after.state.to_act == event.seat and step.after.state.forced_action() is None
                own_cards += len(cards)
    assert own_cards


def spends_a_card(action):
    return action.startswith(("play:", "boost:")) or action.endswith((":nogold", ":nocamels", ":free"))


def test_a_takeback_that_the_server_would_not_have_made_is_unsound():
    played = Played("yote", takebacks=True).play(4)
    with pytest.raises(Conflict):
        takebacks.ask_or_agree(Played("yote").play(4).match, PEOPLE[0].id)
    with pytest.raises(Unsound, match="`takeback_asked` belongs here"):
        verify(played.append(ev.TakenBack(4, 0, 2)).record())
    too_far = Played("yote", ai=1, takebacks=True).play(4).append(ev.TakenBack(4, 0, 0))
    with pytest.raises(Unsound, match="`to` should be 2"):
        verify(too_far.record())
    with pytest.raises(Unsound, match="format"):
        verify(forge(Played("yote", takebacks=True).record() | {"format": "wye-record-1"}))
