"""One player cannot crowd others out of the lobby, their inbox or the AI."""

from tests.support.people import ME, ai, invite, ok, refused, start
from wye.lobby.hosting import Hosting
from wye.storage.fair_queue import FairQueues


def test_one_player_fills_few_rows_of_the_lobby(site):
    ann, pest = site.people(2)
    real = ann.create("yote")
    for _ in range(30):
        pest.create("yote")
    site.work()
    listed = ok(site.stranger.get("/v1/matches", status="waiting", per_creator=3, limit=10))["matches"]
    assert [one["creator"] for one in listed] == [pest.id] * 3 + [ann.id] and listed[-1]["id"] == real["id"]


def test_tables_are_limited_until_some_are_cancelled(site, monkeypatch):
    monkeypatch.setattr(Hosting, "max_tables", 2)
    ann, bo = site.people(2)
    first, _ = ann.create("yote"), ann.create("yote", ME, invite(bo))
    site.work()
    third = {"game": "yote", "seats": [ME, invite(bo)]}
    assert refused(ann.post("/v1/matches", third)) == (429, "too_many_tables")
    assert ann.create("yote", ME, ai()) and bo.create("yote")
    ok(ann.command(first, "leave"))
    site.work()
    assert ok(ann.post("/v1/matches", third))


def test_a_players_own_matches_come_before_a_flood_of_invitations(site):
    ann, bo, friend, pest = site.people(4)
    running, welcome = start("yote", ann, bo), friend.create("yote", ME, invite(ann))
    for _ in range(40):
        pest.create("yote", ME, invite(ann))
    site.work()
    with ann.stream("/v1/me/stream") as messages:
        shown = [one["id"] for one in next(messages)[1]["matches"]]
    assert shown[0] == running["id"] and welcome["id"] in shown and len(shown) == 5


def test_a_sender_waits_after_five_declines(make_site):
    ann, bo, pest = make_site(rate_limits=True).people(3)
    for _ in range(5):
        ok(ann.command(pest.create("yote", ME, invite(ann)), "leave"))
    assert refused(pest.post("/v1/matches", {"game": "yote", "seats": [ME, invite(ann)]}))[0] == 429
    assert pest.create("yote", ME, invite(bo)) and ann.create("yote", ME, invite(pest))


def test_level_1_replies_before_anothers_backlog_at_level_8(site):
    ann, pest = site.people(2)
    for seats in [(ai(8), ME)] * 10 + [(ai(8), ai(8))] * 10:
        pest.create("yote", *seats)
    view = ann.create("yote", ai(1), ME)
    while site.relay():
        site.run(*site.tasks.popleft())
    site.worker.services[FairQueues].run_next("think")
    assert ann.view(view)["ply"] == 1


def test_only_its_creator_can_stop_an_exhibition(site):
    ann, bo = site.people(2)
    view = ann.create("yote", ai(8), ai(8))
    assert refused(bo.command(view, "leave"))[0] in (403, 409)
    stopped = ok(ann.command(view, "leave"))
    assert stopped["status"] == "aborted" and ok(ann.command(view, "leave")) == stopped
    site.work()
    assert ann.view(view)["ply"] == 0
