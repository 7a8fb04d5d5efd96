import pytest
import redis

from tests.support.people import ME, OPEN, ok, play, refused, start
from tests.support.processes import StoreServer
from tests.support.site import Site
from wye.domain import play as rules
from wye.domain.match import walk
from wye.settings import BadSettings, Settings
from wye.store.backend import Backend
from wye.store.log import BrokenLog
from wye.store.store import Store, UnfitStore
from wye_cli.valkey import DURABLE


def test_of_two_appends_at_one_version_the_second_adds_nothing(real_site):
    log = real_site.backend.log
    match = log.load(start("yote", *real_site.people(2))["id"])
    first, second = (walk(match, rules.take_action(match, pit), match.at) for pit in ("a1", "b1"))
    assert log.append(first)
    before = real_site.logs(), real_site.relay()
    assert not log.append(second)
    assert (real_site.logs(), real_site.relay()) == (before[0], 0)


def test_a_version_that_a_failover_gave_to_another_event_is_noticed(real_site):
    ann, bo = real_site.people(2)
    view = start("yote", ann, bo)
    key = real_site.backend.log.key(view["id"])
    replica = real_site.store.dump(key)
    lost = ok(ann.act(view, "a1"))
    assert bo.view(view)["ply"] == 1
    real_site.store.restore(key, 0, replica, replace=True)
    real_site.worker.matches.act(view["id"], ann.id, 0, "b1", None)
    assert "a1" in bo.view(view)["legal_actions"]
    assert refused(bo.act(lost, "b1")) == (422, "illegal_action")
    assert ok(bo.act(lost, "a1"))["ply"] == 2


def test_a_changed_entry_is_found_on_replay(real_site):
    people = real_site.people(2)
    view = play(start("yote", *people), people, actions=4)
    key = real_site.backend.log.key(view["id"])
    entries = real_site.store.xrange(key)
    real_site.store.delete(key)
    for entry_id, fields in entries[:2] + entries[3:]:
        real_site.store.xadd(key, fields, entry_id)
    with pytest.raises(BrokenLog, match="at event 4"):
        real_site.backend.log.history(view["id"])


def test_a_finished_yinsh_match_takes_10_kb_at_most(real_site):
    people, matches = real_site.people(2), 5
    for seed in range(matches):
        assert play(start("yinsh", *people), people, seed=seed)["status"] == "finished"
    real_site.work()
    store = real_site.store
    lasting = [key for key in store.scan_iter() if store.ttl(key) == -1]
    assert sum(store.memory_usage(key, samples=0) for key in lasting) / matches <= 10_000


def test_the_number_of_partitions_stays_with_the_data(site):
    view = site.person().create("yote")
    assert Store(site.store, partitions=64).partitions == 2
    assert site.backend.log.key(view["id"]).startswith(("wye:{p0}:", "wye:{p1}:"))


def test_data_from_a_newer_release_is_refused(site):
    site.store.hset("wye:meta", "layout", 99)
    with pytest.raises(UnfitStore, match="newer Wye"):
        Store(site.store)


def test_a_store_that_could_lose_events_is_refused(tmp_path):
    """Fault 19."""
    with StoreServer(tmp_path, *DURABLE) as server:
        settings = Settings(store_url=server.url)
        Backend.open(settings)
        for name, value in (
            ("appendfsync", "everysec"),
            ("appendonly", "no"),
            ("maxmemory-policy", "allkeys-lru"),
        ):
            server.client.config_set(name, value)
            with pytest.raises(UnfitStore, match=name):
                Backend.open(settings)


def test_a_store_that_is_full_or_down_gets_503_and_loses_nothing(tmp_path):
    """Fault 19."""
    with StoreServer(tmp_path, *DURABLE) as server:
        site = Site(server.client, redis.Redis.from_url(server.url, db=1))
        ann, bo = site.people(2)
        view = start("yote", ann, bo)
        before = site.logs()
        server.client.config_set("maxmemory", 1)
        for response in (ann.act(view, "c3"), ann.post("/v1/matches", {"game": "yote", "seats": [ME, OPEN]})):
            assert refused(response) == (503, "store_full") and response.headers["Retry-After"]
        assert site.logs() == before and bo.view(view) == view
        server.kill()
        for response in (ann.act(view, "c3"), ann.get("/v1/matches"), ann.get("/readyz")):
            assert refused(response) == (503, "store_unavailable")
        server.start()
        assert site.logs() == before and ok(ann.act(view, "c3"))["ply"] == 1


def test_a_bad_setting_is_named():
    assert Settings.read({"WYE_RATE_LIMITS": " Off "}).rate_limits is False
    with pytest.raises(BadSettings, match="WYE_PARTITIONS cannot be '0'"):
        Settings.read({"WYE_PARTITIONS": "0"})
