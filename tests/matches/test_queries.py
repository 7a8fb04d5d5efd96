import re
import threading

import jsonschema
import pytest
from openapi_spec_validator import validate

import wye_api
from tests.support.people import ok, play, refused, start
from wye import games
from wye.matches.service.queries import MatchQueries


def test_each_earlier_position_is_a_replay_of_the_actions_before_it(site):
    people = site.people(3)
    last = play(start("yspahan", *people), people, actions=25)
    state = games.get("yspahan").new(last["options"])
    people[0].resign(last), people[1].resign(last)
    for event in site.stranger.events(last):
        if "action" in event:
            past = people[2].view(last, ply=event["ply"])
            assert (past["ply"], past["board"]) == (event["ply"], state.view(2))
            state = state.apply(event["action"])
    assert refused(people[0].get(f"/v1/matches/{last['id']}", ply=9999)) == (422, "unknown_ply")


def test_history_comes_in_pages_without_gap(site):
    people = site.people(2)
    last = play(start("yote", *people), people, actions=12)
    versions, after = [], 0
    while after is not None:
        page = ok(site.stranger.get(f"/v1/matches/{last['id']}/events", after=after, limit=5))
        versions, after = versions + [event["version"] for event in page["events"]], page["next"]
    assert versions == list(range(1, last["version"] + 1))


@pytest.mark.parametrize("damage", [None, b"", b"\x00\x00\x00\x00junk", "stale"])
def test_a_missing_damaged_or_stale_projection_falls_back_to_replay(site, damage):
    people = site.people(2)
    match = start("yinsh", *people)
    site.work()
    (key,) = site.store.keys("wye:*:view:*")
    stale = site.store.get(key)
    last = play(match, people, actions=14, between=site.work)
    site.work()
    expected = people[0].view(last)
    site.store.delete(key) if damage is None else site.store.set(key, stale if damage == "stale" else damage)
    assert people[0].view(last) == expected


def test_min_version_waits_for_the_next_command(real_site):
    ann, bo = real_site.people(2)
    view = start("yote", ann, bo)
    real_site.reader.services[MatchQueries].wait_seconds = 60
    mover = threading.Timer(0.1, lambda: (ann.act(view, "c3"), real_site.work()))
    mover.start()
    assert bo.view(view, min_version=view["version"] + 1)["ply"] == 1
    mover.join()


def test_a_stream_resumes_after_any_event_without_gap_or_repeat(real_site):
    people = real_site.people(2)
    last = people[0].resign(play(start("yspahan", *people), people, actions=15))
    for after in range(last["version"]):
        with people[1].follow(last, after) as stream:
            ((cursor, message),) = stream
        assert [event["version"] for event in message["events"]] == list(range(after + 1, cursor + 1))
        assert message["end"] and message["winners"] == [1]
    ended = people[1].request(
        "GET", f"/v1/matches/{last['id']}/stream", headers={"Last-Event-ID": str(cursor)}
    )
    assert ended.status_code == 204


@pytest.mark.parametrize("lost", [False, True])
def test_each_pushed_view_is_a_whole_command(real_site, lost):
    """Also when the announcements of some commands never arrive."""
    real_site.reader.pubsub.quiet_seconds = 0.02
    ann, bo = real_site.people(2)
    view, versions = start("yspahan", ann, bo), []
    with bo.follow(view) as stream:
        for turn in range(41):
            _, message = next(stream)
            versions += [event["version"] for event in message.pop("events")]
            assert message.pop("end") == (turn == 40)
            assert message == bo.view(view)
            play(view, [ann, bo], actions=1, seed=turn) if turn < 39 else ann.resign(view)
            if not (lost and turn % 3):
                real_site.work()
        assert next(stream, None) is None
    assert versions == list(range(1, message["version"] + 1))


def test_the_description_is_valid_and_covers_every_route_that_is_served(site):
    document = ok(site.stranger.get("/openapi.json"))
    validate(document)
    described = {(method.upper(), path) for path, item in document["paths"].items() for method in item}
    assert described == {(endpoint.method, endpoint.path) for endpoint in wye_api.endpoints()}
    for method, path in described:
        response = site.stranger.request(method, re.sub("[{}]", "", path), params={"watch": "no stream"})
        assert response.status_code not in (405, 500) and "unknown_route" not in response.text, path


@pytest.mark.parametrize("game", games.names())
def test_a_view_fits_its_games_schemas_and_no_others(site, game):
    people = site.people(2)
    view = play(start(game, *people), people, actions=20)
    schema = {**ok(site.stranger.get("/openapi.json")), "$ref": "#/components/schemas/View"}
    jsonschema.validate(view, schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({**view, "board": {}}, schema)


def test_readiness_names_what_is_missing(site):
    response = site.stranger.get("/readyz")
    assert refused(response) == (503, "not_ready")
    assert "`think` worker" in response.text and "command service" in response.text
    assert ok(site.stranger.get("/healthz")) == {"status": "ok"}
