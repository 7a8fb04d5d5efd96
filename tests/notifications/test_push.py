"""What is told to a player who is away, and what a push service's answers bring about."""

import io

import pytest
from py_vapid import Vapid02

from tests.support.people import ME, ai, invite, ok, play, refused, start
from tests.support.post import PushService
from tests.support.site import Site, fake_redis, files_in
from wye.core.clock import DAY, MINUTE
from wye.core.settings import Settings
from wye.notifications.courier import PATIENCE_MS, RETRY_MS
from wye.notifications.push import Pusher
from wye.operations.backup import BackupService
from wye.players.online import Online

DAYS, HOUR = {"days": 3}, 60 * MINUTE
TURN, WARNING = "Your turn in Yoté", "Your time is running out in Yoté"


@pytest.fixture
def ann(site, push):
    ok((person := site.person()).post("/v1/me/push", push.subscription))
    return person


def test_each_thing_is_told_once_signed_and_encrypted(site, push, ann):
    (bo,) = site.members(1)
    match = bo.create("yote", ME, invite(ann), clock=DAYS)
    site.alert()
    match = ok(bo.act(ann.join(match), "c3"))
    site.alert()
    for again in (2 * DAY, 11 * HOUR, 2 * HOUR, HOUR):
        site.worker.feed.consumers["alerts"].consume(site.worker.log.load(match["id"]))
        site.alert(again)
    bo.resign(match)
    site.alert()
    assert push.titles == ["You are invited to Yoté", TURN, WARNING, "You won in Yoté"]
    headers, message = push.requests[1]
    assert message == {"title": TURN, "body": f"Yoté with {bo.name}.", "path": f"#/match/{match['id']}"}
    assert Vapid02.verify(headers["Authorization"]) and match["id"] not in str(headers)
    assert headers["Authorization"].endswith(ok(ann.get("/v1/me/alerts"))["push_key"])
    assert not site.store.zcard("wye:{alerts}:due")


def test_a_turn_of_several_actions_is_told_once_and_shows_no_card(site, push, ann):
    people = [ann, *site.people(2)]
    match, turns = start("yspahan", *people, clock=DAYS), set()

    def go_away():
        site.reader.services[Online].flush()
        site.broker.flushdb()
        site.alert()
        if (now := site.worker.log.load(match["id"])).to_act == 0:
            turns.add(now.state.turn)

    play(match, people, 30, between=go_away)
    assert 1 < len(push.requests) == len(turns)
    assert {message["body"] for _, message in push.requests} == {
        f"Yspahan with {people[1].name}, {people[2].name}."
    }


@pytest.mark.parametrize("stays", [True, False])
def test_a_player_who_is_here_is_told_only_of_the_deadline(site, push, ann, stays):
    online = site.reader.services[Online]
    online.note(ann.id, streams=int(stays))
    start("yote", ann, site.person(), clock=DAYS)
    site.alert()
    assert push.titles == []
    for _ in range(4):
        site.alert(20_000)
    site.alert(61 * HOUR)
    assert push.titles == ([WARNING] if stays else [TURN, WARNING])


def test_only_what_was_asked_for_is_told_and_nothing_after_signing_out(site, push, ann):
    bo = site.person()
    ann.create("yote", ME, ai())
    ok(ann.post("/v1/me/alerts", {"kinds": ["turn"]}))
    bo.create("yote", ME, invite(ann))
    site.alert()
    start("yote", ann, bo)
    ok(ann.delete("/v1/sessions/current"))
    site.alert()
    assert push.titles == [] and b"a-browser" not in b"".join(site.store.hvals(f"wye:{{u{ann.id}}}:alerts"))


@pytest.mark.parametrize(
    ("answer", "tries", "kept"), [(410, 1, 0), (403, 1, 1), (307, 1, 1), ("hang", 1, 1), (503, 13, 1)]
)
def test_a_service_that_fails(site, push, ann, answer, tries, kept):
    push.answer, site.worker.services[Pusher].timeout_seconds = answer, 0.3 if answer == "hang" else 30
    site.clock.stop()
    start("yote", ann, site.person())
    site.alert()
    for _ in range(PATIENCE_MS // RETRY_MS + 3):
        site.alert(RETRY_MS)
    assert (len(push.requests), len(ok(ann.get("/v1/me/alerts"))["browsers"])) == (tries, kept)


def test_only_a_listed_service_is_accepted_with_sound_keys_and_few_browsers(site, push, ann):
    with PushService() as other:
        tricks = (
            other.subscription["endpoint"],
            f"{push.origin}@{other.origin[7:]}/a",
            f"{push.origin}/a\r\nb",
        )
        for endpoint in tricks:
            reply = ann.post("/v1/me/push", push.subscription | {"endpoint": endpoint})
            assert refused(reply) == (422, "unknown_push_service")
    for keys in ({"auth": "é"}, {"auth": "AAAA"}, {"p256dh": "A" * 87}):
        assert refused(ann.post("/v1/me/push", push.subscription | keys)) == (422, "bad_request")
    for number in range(7):
        ok(ann.post("/v1/me/push", push.subscription | {"endpoint": f"{push.origin}/{number}"}))
    assert len(ok(ann.get("/v1/me/alerts"))["browsers"]) == 5


def test_a_star_in_the_list_stands_only_for_part_of_a_host():
    origin_of = Pusher(Settings(push_services="https://*.push.test"), bytes, int).origin_of
    assert origin_of("https://a.push.test/1") == "https://a.push.test"
    others = (
        "https://b.test/.push.test/",
        "https://a.push.test.b.test/",
        "https://a.push.test:8/",
        "http://a.push.test/",
    )
    assert not any(map(origin_of, others))


def test_a_flood_of_invitations_is_cut_short(make_site, push):
    site = make_site(push_services=push.origin, rate_limits=True)
    ann, bo = site.people(2)
    ok(ann.post("/v1/me/push", push.subscription))
    for _ in range(14):
        bo.create("yote", ME, invite(ann))
    site.alert()
    assert len(push.requests) == 10


def test_a_warning_outlives_a_rebuild_and_a_restore(site, push, ann, tmp_path):
    start("yote", ann, site.person(), clock=DAYS)
    site.alert()
    site.wipe("wye:{alerts}:due")
    assert not list(site.worker.upkeep.rebuild())
    site.worker.services[BackupService].save(file := io.BytesIO(), b"[]")
    restored = Site(fake_redis(), fake_redis(), push_services=push.origin, **files_in(tmp_path / "new"))
    assert not list(restored.worker.services[BackupService].restore(file))
    restored.alert(61 * HOUR)
    assert push.titles == [TURN, WARNING]
    assert len({headers["Authorization"].rpartition("k=")[2] for headers, _ in push.requests}) == 1


def test_turns_cost_no_task_until_a_player_of_the_match_asks_for_alerts(site, push):
    ann, bo = site.people(2)
    match = start("yote", ann, bo)
    site.work()
    match = ok(ann.act(match, "c3"))
    assert not site.relay_feed()
    ok(ann.post("/v1/me/push", push.subscription))
    site.alert()
    ok(bo.act(match, "c4"))
    site.alert()
    assert push.titles == [TURN]
