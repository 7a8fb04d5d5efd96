import pytest

import wye_api
from tests.support.people import ME, OPEN, ai, invite, ok, play, refused, start
from wye import games
from wye_command.app import create_app
from wye_http.app import make_app


def test_a_match_starts_when_its_last_seat_is_taken(site):
    ann, bo, cy = site.people(3)
    match = ann.create("yspahan", OPEN, ME, OPEN)
    assert (match["status"], match["you"], match["options"]["players"]) == ("waiting", 1, 3)
    assert bo.join(match)["status"] == "waiting"
    assert (cy.join(match)["status"], cy.view(match)["you"]) == ("playing", 2)
    assert bo.view(match)["legal_actions"] and not cy.view(match)["legal_actions"]
    assert refused(site.person().command(match, "join")) == (409, "not_waiting")


def test_an_invited_seat_is_kept_for_its_player(site):
    ann, bo, cy = site.people(3)
    match = ann.create("yote", ME, invite(bo))
    assert refused(cy.command(match, "join")) == (403, "not_invited")
    assert bo.join(match)["you"] == 1


def test_shuffled_seats_come_in_either_order(site):
    ann = site.person()
    assert {ann.create("yote", ME, OPEN, shuffle=True)["you"] for _ in range(40)} == {0, 1}


def test_a_token_is_stored_only_as_a_hash(site):
    ann = site.person()
    assert ann.token[-40:] not in str([site.store.hgetall(key) for key in site.store.keys("*:player")])
    assert ok(ann.get("/v1/me"))["id"] == ann.id


def test_an_action_is_forgiven_its_case_and_spaces(site):
    ann, bo = site.people(2)
    view = start("yote", ann, bo)
    ok(ann.act(view, " C3\r\n"))
    assert ann.events(view)[-1]["action"] == "c3"


def test_a_refused_action_says_why_and_adds_nothing(site):
    ann, bo, cy = site.people(3)
    view = ok(ann.act(start("yinsh", ann, bo), "e5"))
    before = site.logs()
    assert refused(cy.act(view, "e6")) == (403, "not_seated")
    assert refused(ann.act(view, "e6")) == (403, "not_your_turn")
    assert refused(bo.act({**view, "ply": 0}, "e6")) == (409, "wrong_ply")
    assert refused(bo.act({**view, "ply": 2}, "e6")) == (409, "wrong_ply")
    illegal = bo.act(view, "e5")
    assert refused(illegal) == (422, "illegal_action") and "e5" in illegal.json()["detail"]
    assert refused(cy.command(view, "resign")) == (403, "not_seated")
    assert site.logs() == before


def test_resigning_gives_the_other_seat_the_win(site):
    ann, bo = site.people(2)
    view = ann.resign(start("yote", ann, bo))
    assert (view["status"], view["winners"], view["end_reason"]) == ("finished", [1], "resignation")
    assert ann.resign(view) == view
    assert refused(bo.command(view, "resign")) == (409, "not_playing")
    assert refused(ann.act(view, "c3")) == (409, "not_playing")


@pytest.mark.parametrize("game", games.names())
def test_every_action_can_be_sent_again_at_any_time(site, game):
    """With seats that act twice running and with the match over."""
    people = site.people(2)
    last = play(start(game, *people), people, actions=70)
    last = last if last["status"] == "finished" else people[0].resign(last)
    acted = [event for event in people[0].events(last) if event["type"] == "acted"]
    before = site.logs()
    site.restart()
    for event in acted:
        person = people[event["seat"]]
        person.http = site.http
        again = ok(person.act({**last, "ply": event["ply"]}, event["action"], nonce="another"))
        assert again["head"] == last["head"]
    assert site.logs() == before


def test_another_players_action_is_no_retry(site):
    ann, bo = site.people(2)
    view = start("yote", ann, bo)
    ok(ann.act(view, "c3"))
    assert refused(bo.act(view, "c3")) == (409, "wrong_ply")
    assert refused(ann.act(view, "c4")) == (409, "wrong_ply")


def test_an_idempotency_key_stands_for_one_request_of_one_player(site):
    ann, bo = site.people(2)
    body, key = {"game": "yote", "seats": [ME, OPEN]}, {"Idempotency-Key": "{k} 1"}
    first = ok(ann.post("/v1/matches", body, headers=key))
    assert ok(ann.post("/v1/matches", dict(reversed(body.items())), headers=key)) == first
    assert ok(bo.post("/v1/matches", body, headers=key))["id"] != first["id"]
    other = ann.post("/v1/matches", {**body, "game": "yinsh"}, headers=key)
    assert refused(other) == (422, "idempotency_key_reused")
    assert len(site.logs()) == 2


NEW = '{"game": "yote", "seats": [{"kind": "me"}, {"kind": "open"}], %s}'


@pytest.mark.parametrize(
    ("body", "status", "named"),
    [
        ("{", 400, "JSON"),
        (b"\xff\xfe", 400, "UTF-8"),
        ('{"game": "\\ud800"}', 400, "JSON"),
        pytest.param("[" * 60_000, 400, "nested", id="deep"),
        pytest.param(" " * 66_000 + "{}", 413, "64 KB", id="large"),
        ("", 422, "game"),
        ("[]", 422, "object"),
        ("null", 422, "object"),
        ('{"game": 1, "seats": {}}', 422, "seats"),
        ('{"game": "chess", "seats": []}', 422, "chess"),
        ('{"game": "yote", "seats": [{"kind": "me"}]}', 422, "2 seats"),
        ('{"game": "yote", "seats": [{"kind": "me"}, {"kind": "me"}]}', 422, "one seat"),
        ('{"game": "yote", "seats": [null, 3]}', 422, "seats.0"),
        ('{"game": "yote", "seats": [{"kind": "me"}, {"kind": "ai", "level": 9}]}', 422, "seats.1.level"),
        ('{"game": "yote", "seats": [{"kind": "me"}, {"kind": "ai", "level": true}]}', 422, "level"),
        ('{"game": "yote", "seats": [{"kind": "me"}, {"kind": "invite"}]}', 422, "player"),
        (
            '{"game": "yote", "seats": [{"kind": "me"}, {"kind": "invite", "player": "aaaaaaaaaaaaaaaa"}]}',
            422,
            "aaaa",
        ),
        (NEW % '"options": {"multijump": true}', 422, "multijump"),
        (NEW % '"options": {"multi_jump": 1}', 422, "multi_jump"),
        (NEW % '"options": {"preset": ["classic"]}', 422, "preset"),
        (NEW % '"options": []', 422, "options"),
        (NEW % '"clock": {"initial": 60, "days": 1}', 422, "clock"),
        (NEW % '"clock": {"initial": 1e400}', 400, "JSON"),
        (NEW % '"rated": "yes"', 422, "rated"),
        (NEW % '"shufle": true', 422, "shufle"),
    ],
)
def test_a_bad_body_is_refused_by_name(site, body, status, named):
    response = site.person().post("/v1/matches", content=body)
    assert refused(response)[0] == status
    assert named in response.json()["detail"]
    assert not site.logs()


@pytest.mark.parametrize(
    "more", [{"ply": "0"}, {"ply": -1}, {"ply": 2**70}, {"action": None}, {"nonce": "a b"}, {"nonce": "a\n"}]
)
def test_an_action_of_the_wrong_shape_is_refused(site, more):
    ann = site.person()
    view = ann.create("yote", ME, ai())
    assert refused(ann.command(view, "actions", {"action": "c3", "ply": 0, **more})) == (422, "bad_request")


def test_a_body_saved_with_a_bom_is_read(site):
    assert site.person().post("/v1/matches", content="\ufeff" + NEW % '"clock": null\r\n').status_code == 201


@pytest.mark.parametrize(
    "header", ["", "Bearer", "Basic abc", "Bearer wye_aaaaaaaaaaaaaaaa_00", "Bearer {*}"]
)
def test_a_command_needs_a_good_token(site, header):
    response = site.stranger.post("/v1/matches", {}, headers={"Authorization": header})
    assert refused(response)[0] == 401 and response.headers["WWW-Authenticate"] == "Bearer"


@pytest.mark.parametrize("unknown", ["a" * 16, "nope", "{p1}", "%00", "é" * 16])
def test_unknown_ids_are_not_found(site, unknown):
    ann = site.person()
    for tail in ("", "/events", "/stream"):
        assert refused(ann.get(f"/v1/matches/{unknown}{tail}")) == (404, "unknown_match")
    assert refused(ann.post(f"/v1/matches/{unknown}/join")) == (404, "unknown_match")
    assert refused(ann.get(f"/v1/players/{unknown}/matches")) == (404, "unknown_player")


def test_a_wrong_method_is_told_the_right_one(site):
    response = site.stranger.get(f"/v1/matches/{'a' * 16}/actions")
    assert refused(response) == (405, "wrong_method") and response.headers["Allow"] == "POST"
    assert refused(site.stranger.post("/v1/nothing")) == (404, "unknown_route")


@pytest.mark.parametrize("body", [{"action": "c3", "ply": 0}, {"action": "z9", "ply": 0}, {"ply": "one"}])
def test_an_action_gets_the_same_reply_past_flask_as_through_it(site, body):
    ann, bo = site.people(2)
    path = f"/v1/matches/{start('yote', ann, bo)['id']}/actions"
    headers = {"Authorization": f"Bearer {ann.token}", "X-Request-Id": "the-same"}

    def reply(app):
        response = app.test_client().post(path, json=body, headers=headers)
        return response.status.lower(), {**response.headers, "Wye-Time": ""}, response.json

    services = site.writer.services
    assert reply(create_app(services)) == reply(
        make_app(services, [routes.commands for routes in wye_api.features()], [])
    )


def test_a_body_that_is_cut_short_is_refused(site):
    ann, bo = site.people(2)
    view, before = start("yote", ann, bo), site.logs()
    cut = ann.command(view, "actions", {"action": "c3", "ply": 0}, headers={"Content-Length": "500"})
    assert refused(cut) == (400, "bad_request")
    assert site.logs() == before
