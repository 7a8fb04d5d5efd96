"""Imports go to disk within a quota, and guests who never play do not stay."""

import pytest

from tests.archive.test_moving import analyse, traces
from tests.support.people import ME, invite, ok, refused, start
from wye.players.store import GUEST_SECONDS
from wye.records.imports import ImportService


def add(person):
    return person.request("POST", "/v1/imports", content="e7 e8 e9 f7 resign")


def listed(person, **query):
    return [view["id"] for view in ok(person.get("/v1/imports", **query))["matches"]]


def test_an_import_is_listed_for_its_owner_at_once_and_leaves_the_store_without_waiting(site):
    ann, bo = site.people(2)
    made = []
    for _ in range(3):
        site.clock.advance(1)
        made.insert(0, ok(add(ann))["id"])
    assert (listed(ann), listed(bo)) == (made, [])
    site.clock.advance(1000)
    site.archive(move=False)
    assert not site.logs() and listed(ann, cursor=ok(ann.get("/v1/imports", limit=1))["next"]) == made[1:]
    assert refused(site.stranger.get("/v1/imports"))[0] == 401


@pytest.mark.parametrize("stage", ["unprojected", "archived"])
def test_only_its_owner_deletes_an_import_and_nothing_of_it_is_left(site, stage):
    ann, bo = site.people(2)
    view, played = ok(add(ann)), ann.resign(start("yote", ann, bo))
    if stage == "archived":
        site.archive()
        analyse(site, ann, view)
    for person, match_id in ((bo, view["id"]), (ann, played["id"]), (ann, "%00")):
        assert refused(person.delete(f"/v1/imports/{match_id}")) == (404, "unknown_import")
    ok(ann.delete(f"/v1/imports/{view['id']}"))
    assert refused(ann.delete(f"/v1/imports/{view['id']}")) == (404, "unknown_import")
    site.archive()
    site.sweep()
    assert refused(ann.get(f"/v1/matches/{view['id']}")) == (404, "unknown_match")
    assert listed(ann) == list(site.worker.advice.archived_keys()) == list(site.worker.upkeep.audit()) == []
    assert set(traces(site, view)) <= {"feed", "outbox"}


@pytest.mark.parametrize("limit", [{"max_imports": 2}, {"max_bytes": 700}])
def test_past_the_quota_an_import_is_refused_until_one_is_deleted(site, limit):
    vars(site.writer.services[ImportService]).update(limit)
    ann, bo = site.people(2)
    first, _ = ok(add(ann)), ok(add(ann))
    assert refused(add(ann)) == (409, "import_quota") and add(bo).is_success
    ok(ann.delete(f"/v1/imports/{first['id']}"))
    assert add(ann).is_success


def test_erasing_an_account_deletes_its_imports(site):
    ann, bo = site.people(2)
    views = [ok(add(person)) for person in (ann, bo)]
    site.archive()
    ok(ann.delete("/v1/me"))
    assert [bo.get(f"/v1/matches/{view['id']}").status_code for view in views] == [404, 200]


def test_only_a_guest_who_has_neither_played_nor_taken_a_name_expires(make_site):
    site = make_site()
    idle, invited, host, joiner, importer, named = people = site.people(6)
    host.create("yote", ME, invite(invited))
    start("yote", host, joiner)
    ok(add(importer))
    ok(named.post("/v1/me/account", {"name": "Ann", "password": "a long secret"}))
    ok(idle.post("/v1/me/tokens", {"name": "a script"}))
    site.work()
    left = [site.store.ttl(f"wye:{{u{person.id}}}:player") for person in (*people, *site.members(1))]
    assert left == [pytest.approx(GUEST_SECONDS, abs=300)] * 2 + [-1] * 5
