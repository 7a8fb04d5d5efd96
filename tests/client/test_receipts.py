"""A server that goes back on its word is caught."""

import json
import random

import httpx
import pytest

from tests.client.meddling import play, rewrite, start, take_back
from wye.client import BrokenHistory, sample_state


@pytest.fixture
def table(connect):
    clients = [connect(), connect()]
    return *clients, start("yspahan", *clients)


@pytest.mark.parametrize(
    ("swap", "words"),
    [
        ({"nonce": "to-suit-the-server"}, "nonce"),
        ({"nonce": None}, "nonce"),
        ({"action": "yellow:1"}, "action"),
    ],
)
@pytest.mark.parametrize("look", ["get_match", "follow_match", "resign"])
def test_a_swapped_action_or_nonce_is_caught_in_the_next_view(table, swap, words, look):
    def meddle(request, onward):
        if request.url.path.endswith("/actions"):
            body, token = json.loads(request.content) | swap, request.headers["Authorization"]
            request = httpx.Request("POST", request.url, json=body, headers={"Authorization": token})
        return onward(request)

    ann, _, view = table
    ann.wire.meddle = meddle
    reply = ann.act(view, "yellow:0")
    with pytest.raises(BrokenHistory, match=f"the {words} that was accepted for ply 0") as raised:
        seen = getattr(ann, look)(view)
        next(seen)
    assert (raised.value.match, raised.value.head) == (view.id, reply.head)


def test_history_that_is_taken_back_is_caught_once_and_play_can_go_on(site, table):
    ann, _, view = table
    head = ann.act(view, "yellow:0").head
    take_back(site, view, 1)
    with pytest.raises(BrokenHistory, match=f"taken back.*{head}"):
        ann.get_match(view)
    assert ann.act(ann.get_match(view), "yellow:1").head == ann.get_match(view).head == ann.head(view)


@pytest.mark.parametrize("more", [0, 2])
def test_history_that_is_replaced_is_caught_even_if_it_is_anothers_action(site, connect, table, more):
    ann, bo, view = table
    ann.act(view, "yellow:0")
    seen = bo.get_match(view)
    take_back(site, view, 1)
    again = connect(ann.token)
    play(again.act(view, "yellow:1"), [again], more)
    with pytest.raises(BrokenHistory) as raised:
        bo.get_match(view)
    assert raised.value.head == seen.head


def test_a_stream_that_starts_again_is_caught(site, table):
    ann, bo, view = table
    seen = bo.get_match(ann.act(view, "yellow:0"))
    take_back(site, view, 1)
    with pytest.raises(BrokenHistory, match="taken back"):
        next(bo.follow_match(view, after=seen.version))


def test_an_event_that_does_not_match_its_hash_is_caught_and_not_reported_for_ever(connect, table):
    ann, bo, view = table
    ann.act(view, "yellow:0")
    late = connect(bo.token)
    late.wire.meddle = rewrite(lambda reply: json.loads(json.dumps(reply).replace("yellow:0", "yellow:1")))
    with pytest.raises(BrokenHistory, match="event 4 does not follow"):
        late.get_match(view)
    assert late.get_match(view).id == view.id


def test_honest_repeats_and_late_views_raise_no_alarm(connect, table):
    ann, bo, view = table
    first = ann.act(view, "yellow:0")
    assert ann.act(view, " YELLOW:0 ").head == first.head
    latest = play(first, [ann, bo], 20)
    assert ann.get_match(view, ply=2).ply == 2
    ann._receipts.check(first)
    restarted = connect(ann.token)
    restarted.get_match(view)
    assert restarted.act(view, "yellow:0").head == latest.head == restarted.get_match(view).head


def test_only_games_of_chance_get_a_nonce_and_a_spectator_keeps_nothing(connect):
    ann, bo, watcher = connect(), connect(), connect()
    view = play(start("yote", ann, bo), [ann, bo], 1)
    assert "nonce" not in ann.list_events(view)[-1]
    assert watcher.get_match(view).head == ann.head(view) and watcher.head(view) is None


def test_a_sampled_state_keeps_what_is_seen_and_varies_what_is_not(table):
    ann, bo, view = table
    while min(seat["cards"] for seat in view.board["seats"]) == 0:
        client = (ann, bo)[view.to_act]
        view = client.get_match(view)
        draws = [action for action in view.legal_actions if action.startswith("draw:")]
        view = client.act(view, (draws or [one for one in view.legal_actions if "play" not in one])[0])
    view, rng = (ann, bo)[view.to_act].get_match(view), random.Random(0)
    states = [sample_state(view, rng) for _ in range(20)]
    assert all(
        one.view(view.you) == view.board and one.legal_actions() == view.legal_actions for one in states
    )
    assert len({tuple(one.view(1 - view.you)["hand"]) for one in states}) > 3
