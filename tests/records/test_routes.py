import json
import re

import pytest

from tests.records.matches import actions_of
from tests.records.test_import import SAMPLES, YINSH
from tests.support.people import ME, OPEN, ok, play, refused, start
from wye.records import reading
from wye.records.imports import IMPORTS
from wye.records.keys import KeyFile
from wye.records.service import DOWNLOADS
from wye.records.verify import verify


def record_of(person, match):
    return ok(person.get(f"/v1/matches/{match['id']}/record"))


def published(site):
    return [key["public_key"] for key in ok(site.stranger.get("/v1/keys"))["keys"]]


def upload(person, source, **more):
    return person.request("POST", "/v1/imports", content=source, **more)


def test_a_record_is_signed_and_holds_the_heads_that_players_saw(site):
    people = site.people(3)
    match = start("yspahan", *people, clock={"initial": 600})
    midway = play(match, people, 120)
    public = record_of(site.stranger, match)
    cards = {event["action"] for event in public["events"] if event["type"] == "dealt"}
    assert cards == {"card:?"}
    assert all(record_of(person, match)["events"] == public["events"] for person in people)
    assert verify(public, published(site), [midway["head"]]).match.status == "playing"

    last = play(match, people)
    verdict = verify(record_of(site.stranger, match), published(site), [match["head"], midway["head"]])
    assert (verdict.match.head, list(verdict.match.ending.winners)) == (last["head"], last["winners"])
    assert verdict.record.names == [person.name for person in people]


def test_a_rotated_key_is_used_at_once_and_the_old_one_stays_published(site):
    match = start("yote", *site.people(2))
    old = record_of(site.stranger, match)
    KeyFile(site.settings.key_file).rotate()
    new = record_of(site.stranger, match)
    assert published(site) == [new["public_key"], old["public_key"]]
    assert verify(old, published(site)).match.head == verify(new, published(site)).match.head
    assert "private" not in site.stranger.get("/v1/keys").text


def test_without_a_key_file_only_the_text_is_served(make_site):
    site = make_site(key_file="")
    match = start("yote", *site.people(2))
    assert refused(site.stranger.get(f"/v1/matches/{match['id']}/record")) == (503, "no_signing_key")
    assert site.stranger.get(f"/v1/matches/{match['id']}/record", format="text").is_success


def test_the_text_of_a_match_can_be_imported(site):
    people = site.people(2)
    last = play(start("yote", *people), people, 30)
    response = site.stranger.get(f"/v1/matches/{last['id']}/record", format="text")
    assert response.headers["content-type"] == "text/plain; charset=utf-8"
    again = ok(upload(people[0], response.content))
    assert again["board"] == last["board"]
    assert [seat["name"] for seat in again["seats"]] == [person.name for person in people]


def test_the_events_and_the_text_account_for_every_point_and_the_record_stays_bare(site):
    people = site.people(2)
    last = play(start("yspahan", *people), people, between=site.work)
    notes = [note for event in people[0].events(last) for note in event.get("notes", ())]
    for seat, score in enumerate(last["scores"]):
        assert sum(int(note.split()[3]) for note in notes if note.startswith(f"Seat {seat} ")) == score
    path = f"/v1/matches/{last['id']}/record"
    text = site.stranger.get(path, format="text")
    assert re.findall(r"^# +[\d:.]+  (.*)", text.text, re.MULTILINE) == notes
    assert ok(upload(people[0], text.content))["scores"] == last["scores"]
    assert not any("notes" in event for event in ok(site.stranger.get(path))["events"])


def test_a_players_matches_stream_out_as_json_lines(site):
    site.reader.history.lists.batch = 2
    ann, bob = site.people(2)
    public = {ann.create(game, ME, OPEN)["id"] for game in ("yinsh", "yote", "yspahan")}
    private = {start("yinsh", ann, bob, private=True)["id"], start("yote", bob, ann, private=True)["id"]}
    bob.create("yinsh")
    site.work()
    for viewer, expected in [(site.stranger, public), (ann, public | private), (bob, public | private)]:
        lines = viewer.get(f"/v1/players/{ann.id}/records").text.splitlines()
        assert sorted(verify(json.loads(line), published(site)).match.id for line in lines) == sorted(
            expected
        )


def test_unknown_ids_and_formats_are_refused(site):
    match = site.person().create("yinsh")
    assert refused(site.stranger.get(f"/v1/matches/{'a' * 16}/record")) == (404, "unknown_match")
    assert refused(site.stranger.get("/v1/players/nobody/records")) == (404, "unknown_player")
    assert refused(site.stranger.get(f"/v1/matches/{match['id']}/record", format="pdf"))[0] == 422


def test_an_import_is_a_private_unrated_match_that_replays_like_any_other(site):
    ann = site.person()
    response = upload(ann, SAMPLES["sgf with done"].encode("latin-1"))
    view = response.json()
    site.work()
    assert response.status_code == 201
    assert (view["imported"], view["rated"], view["unrated_reason"]) == (True, False, "imported")
    assert [(seat["kind"], seat["name"]) for seat in view["seats"]] == [
        ("imported", "Zoë"),
        ("imported", "Björn"),
    ]
    assert site.stranger.view(view) == view
    assert site.stranger.view(view, ply=1)["board"]["rings"] == [actions_of(YINSH)[:1], []]
    assert actions_of({"events": site.stranger.events(view)}) == actions_of(YINSH)
    assert verify(record_of(ann, view), published(site)).record.imported
    assert ok(site.stranger.get("/v1/matches"))["matches"] == []
    assert refused(ann.command(view, "join"))[0] == 409


def test_an_import_with_dice_and_cards_shows_them_all(site):
    people = site.people(3)
    last = play(start("yspahan", *people), people)
    actions = actions_of(record_of(site.stranger, last))
    view = ok(upload(people[0], " ".join(actions), params={"game": "yspahan", "options": "players=3"}))
    assert (view["scores"], view["winners"]) == (last["scores"], last["winners"])
    assert actions_of(record_of(site.stranger, view)) == actions


@pytest.mark.parametrize("source", ["1.e3 2.a5 3.b5 resign", "yellow:0 roll:123344445 draw:gold card:gold"])
def test_an_import_can_be_analysed(site, source):
    ann = site.person()
    path = f"/v1/matches/{ok(upload(ann, source))['id']}/analysis"
    ok(ann.post(path))
    site.sweep()
    assert ok(ann.get(path))["analysis"]["decisions"]


def test_imports_and_whole_downloads_are_limited(make_site):
    site = make_site(rate_limits=True)
    ann = site.person()
    for limit in (IMPORTS, DOWNLOADS):
        site.writer.limiter.hit(limit, ann.id, "elsewhere", limit.each.amount - 1)
    assert [upload(ann, "e7").status_code for _ in "ab"] == [201, 429]
    assert [ann.get(f"/v1/players/{ann.id}/records").status_code for _ in "ab"] == [200, 429]


def test_a_retried_import_is_stored_once(site):
    ann = site.person()
    first, second = (ok(upload(ann, "e7", headers={"Idempotency-Key": "k"})) for _ in "ab")
    assert first == second
    assert len(site.logs()) == 1


@pytest.mark.parametrize(
    ("source", "params", "problem", "words"),
    [
        ("e7\ne7", {}, (422, "unreadable_file"), "line 2"),
        ("", {}, (422, "unreadable_file"), "empty"),
        ("e7", {"game": "chess"}, (422, "unreadable_file"), "no game 'chess'"),
        ("e7", {"options": "blitz"}, (422, "unreadable_file"), "like players=3"),
        ('["\\ud800"]', {}, (422, "unreadable_file"), "line 1"),
        ("e7".ljust(reading.MAX_BYTES + 1), {}, (413, "too_large"), "limit"),
    ],
    ids=range(6),
)
def test_a_bad_import_is_refused_and_stores_nothing(site, source, params, problem, words):
    response = upload(site.person(), source, params=params)
    assert refused(response) == problem
    assert words in response.json()["detail"]
    assert refused(upload(site.stranger, "e7")) == (401, "no_token")
    assert not site.logs()
