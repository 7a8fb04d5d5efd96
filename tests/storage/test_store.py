import pytest
import redis

from tests.support.clock import ManualClock
from tests.support.people import ME, OPEN, ok, refused, start
from tests.support.processes import StoreServer
from tests.support.site import Site
from wye import wiring
from wye.core.settings import BadSettings, Settings
from wye.storage.store import Store, UnfitStore
from wye_cli.valkey import DURABLE


def test_the_number_of_partitions_stays_with_the_data(site):
    view = site.person().create("yote")
    assert Store(site.store, site.clock, partitions=64).partitions == 2
    assert site.writer.log_key(view["id"]).startswith(("wye:{p0}:", "wye:{p1}:"))


def test_a_slow_reply_does_not_leave_the_estimate_behind_the_store(site):
    class SlowReplies(ManualClock):
        def store_time(self, ask_store):
            answer = super().store_time(ask_store)
            self.advance(40)
            return answer

    clock = SlowReplies()
    clock.stop()
    store = Store(site.store, clock)
    assert 0 <= store.estimate_now() - store.now() <= 40


def test_data_from_a_newer_release_is_refused(site):
    site.store.hset("wye:meta", "layout", 99)
    with pytest.raises(UnfitStore, match="newer Wye"):
        Store(site.store, site.clock)


def test_a_store_that_could_lose_events_is_refused(tmp_path):
    with StoreServer(tmp_path, *DURABLE) as server:
        settings = Settings(store_url=server.url)
        wiring.connect(settings)
        for name, value in (
            ("appendfsync", "everysec"),
            ("appendonly", "no"),
            ("maxmemory-policy", "allkeys-lru"),
        ):
            server.client.config_set(name, value)
            with pytest.raises(UnfitStore, match=name):
                wiring.connect(settings)


def test_a_store_that_is_full_or_down_gets_503_and_loses_nothing(tmp_path):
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
