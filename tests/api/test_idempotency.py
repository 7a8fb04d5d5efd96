"""Every command that needs a token enforces its Idempotency-Key."""

import re

import pytest

import wye_api
from tests.support.people import ME, OPEN, ok, refused, start
from tests.support.staff import STAFF_BODIES

KEY = {"Idempotency-Key": "k"}
SECRET = "a long secret"
BODIES = {
    "act": {"action": "c3", "ply": 0},
    "block": {"player": "a" * 16},
    "change_password": {"new_password": SECRET},
    "correct_result": {"match": "a" * 16, "places": [1, 1], "why": "Agreed"},
    "create_match": {"game": "yote", "seats": [ME, OPEN]},
    "create_ticket": {"game": "yote"},
    "create_token": {"name": "mine"},
    "create_tournament": {"name": "Cup", "game": "yote", "format": "swiss", "clock": {"days": 1}},
    "report": {"player": "a" * 16, "match": "a" * 16, "reason": "abuse"},
    "say": {"text": "Hello"},
    "say_in_lobby": {"text": "Hello"},
    "set_email": {"email": "ann@wye.test"},
    "subscribe_browser": {"endpoint": "", "p256dh": "", "auth": ""},
    "unsubscribe_browser": {"endpoint": ""},
    "take_name": {"name": "Ann", "password": SECRET},
}
KEYED = [endpoint for endpoint in wye_api.endpoints() if endpoint.takes_idempotency_key]


@pytest.mark.parametrize("endpoint", KEYED, ids=lambda endpoint: endpoint.name)
def test_a_key_that_went_with_another_request_is_refused(site, endpoint):
    ann = site.staff("admin") if endpoint.name in STAFF_BODIES else site.person()
    match = ok(ann.post("/v1/matches", {"game": "yinsh", "seats": [ME, OPEN]}, headers=KEY))
    path = re.sub(r"{\w+}", match["id"], endpoint.path)
    reply = ann.request(endpoint.method, path, (BODIES | STAFF_BODIES).get(endpoint.name), headers=KEY)
    assert refused(reply) == (422, "idempotency_key_reused")


@pytest.mark.parametrize("offered_before", [False, True])
@pytest.mark.parametrize("outcome_lost", [False, True])
def test_a_rematch_that_is_retried_after_a_decline_makes_no_second_match(site, offered_before, outcome_lost):
    ann, bo = site.people(2)
    old = ann.resign(start("yote", ann, bo))
    if offered_before:
        ok(ann.command(old, "rematch"))
    offer = ok(ann.command(old, "rematch", headers=KEY))
    if outcome_lost and not offered_before:  # As if the process had died between its append and its reply.
        (key,) = site.store.keys("*:request:*")
        site.store.set(key, site.store.get(key).rpartition(b" ")[0])
    ok(bo.command(offer, "leave"))
    again = ok(ann.command(old, "rematch", headers=KEY))
    assert (again["id"], again["end_reason"], len(site.logs())) == (offer["id"], "declined", 2)


def test_a_command_that_had_nothing_to_do_has_nothing_to_do_when_it_is_retried(site):
    ann, bo = site.people(2)
    match = start("yote", ann, bo)
    path = f"/v1/matches/{match['id']}/draw"
    ok(ann.request("DELETE", path, headers=KEY))
    ok(bo.post(path))
    assert ok(ann.request("DELETE", path, headers=KEY))["draw_offer"] == 1


def test_a_retry_does_not_bring_back_a_revoked_token_or_an_old_password(site):
    ann = site.person(name="Ann", password=SECRET)
    first, second = (ok(ann.post("/v1/me/tokens", {"name": "mine"}, headers=KEY)) for _ in "ab")
    assert first["id"] == second["id"] and first["token"] != second["token"]
    ok(ann.delete(f"/v1/me/tokens/{first['id']}"))
    assert refused(ann.post("/v1/me/tokens", {"name": "mine"}, headers=KEY)) == (404, "unknown_token")

    change, other_key = {"password": SECRET, "new_password": "x" * 8}, {"Idempotency-Key": "another"}
    ok(ann.post("/v1/me/password", change, headers=other_key))
    ok(ann.post("/v1/me/password", {"password": "x" * 8, "new_password": SECRET}))
    ok(ann.post("/v1/me/password", change, headers=other_key))
    ok(site.stranger.post("/v1/sessions", {"name": "Ann", "password": SECRET}))


def test_a_refused_request_keeps_nothing_and_leaves_its_key_free(site):
    ann = site.person()
    assert refused(ann.post("/v1/matches", {"game": "chess", "seats": []}, headers=KEY))[0] == 422
    assert not site.store.keys("*:request:*")
    ok(ann.post("/v1/matches", BODIES["create_match"], headers=KEY))


def test_what_is_stored_for_a_key_cannot_be_used_to_guess_a_password(site):
    change = {"password": SECRET, "new_password": SECRET}
    for person in site.members(2):
        ok(person.post("/v1/me/password", change, headers=KEY))
    assert len({site.store.get(key).split()[0] for key in site.store.keys("*:request:*")}) == 2
