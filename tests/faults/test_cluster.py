"""Both services and the workers in this process, on a real cluster of three primaries with replicas."""

import contextlib
import time

import pytest

from tests.chaos.stores import Cluster, soon
from tests.faults.tour import take_the_tour
from tests.support.people import ok, play, refused, start
from tests.support.processes import run_wye
from tests.support.site import Site
from wye import wiring
from wye.core.settings import Settings
from wye.matches.store.announcements import match_channel
from wye.matches.store.heartbeat import GAP_MS
from wye.storage.connection import connect, connect_store
from wye.storage.store import NotReplicated, UnfitStore, player_key


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("cluster")) as servers:
        yield servers


@pytest.fixture
def site(cluster, tmp_path):
    cluster.wait_until_healthy()
    store, broker = connect_store(cluster.settings["store_url"]), connect(cluster.settings["broker_url"])
    return Site(store, broker, partitions=8, replica_wait=1, key_file=str(tmp_path / "keys.json"))


def holder(cluster, site, key):
    port = site.store.get_node_from_key(key).port
    return next(node for node in cluster.nodes if node.port == port)


@contextlib.contextmanager
def impatient(site):
    """Have the site give up on replicas quickly, and try them afresh for each request."""
    stores = [process.store for process in (site.writer, site.reader, site.worker)]
    for store in stores:
        store.replica_timeout_ms, store.refusing_seconds = 50, 0
    yield
    for store in stores:
        del store.replica_timeout_ms, store.refusing_seconds


def accepted(send):
    """The first reply that is not a 503."""
    return ok(soon(lambda: (reply := send()).status_code != 503 and reply))


def test_every_feature_works(cluster, site):
    take_the_tour(site)
    assert all(primary.client.keys("wye:{p*") for primary in cluster.primaries())
    audit = run_wye("audit", store_url=cluster.settings["store_url"], replica_wait=1)
    assert audit.returncode == 0 and "no faults" in audit.stdout, audit.stdout + audit.stderr


def test_nothing_is_acknowledged_or_shown_before_a_replica_has_it(cluster, site):
    ann, bo = site.people(2)
    view = start("yote", ann, bo)
    site.work()
    key, path = site.writer.log_key(view["id"]), f"/v1/matches/{view['id']}"
    primary = holder(cluster, site, key)
    news = holder(cluster, site, match_channel(view["id"])).client.pubsub(ignore_subscribe_messages=True)
    news.ssubscribe(match_channel(view["id"]))
    with cluster.cut(primary), impatient(site):
        assert refused(ann.act(view, "c3")) == (503, "not_replicated")
        assert primary.client.xlen(key) == 3, "the primary has the move"
        for reply in (ann.act(view, "c3"), *(bo.get(path + part) for part in ("", "/events", "/stream"))):
            assert refused(reply) == (503, "not_replicated")
        with pytest.raises(NotReplicated):
            site.work()
        assert not any(news.get_message(timeout=0.1) for _ in range(2))
    assert accepted(lambda: ann.act(view, "c3"))["ply"] == 1 and primary.client.xlen(key) == 3
    site.sweep()
    assert news.get_message(timeout=5)


def test_a_pairing_makes_no_match_before_a_replica_has_it(cluster, site, monkeypatch):
    people = site.people(2)
    tickets = [ok(person.post("/v1/tickets", {"game": "yinsh"})) for person in people]
    lobby, before = site.worker.lobby.tickets, site.logs()
    with monkeypatch.context() as patch, impatient(site), contextlib.ExitStack() as stack:
        commit = site.worker.store.run

        def cut_first(*args):
            stack.enter_context(cluster.cut(holder(cluster, site, lobby.ledger.stream)))
            return commit(*args)

        patch.setattr(site.worker.store, "run", cut_first)
        for step in (site.pair, lobby.unseated):
            with pytest.raises(NotReplicated):
                step()
        assert refused(people[0].get(f"/v1/tickets/{tickets[0]['id']}"))[0] == 503
        assert site.logs() == before
    cluster.wait_until_healthy()
    site.sweep()
    assert ok(people[0].get(f"/v1/tickets/{tickets[0]['id']}"))["status"] == "matched"


def test_a_command_is_not_done_with_before_a_replica_has_its_place_in_the_lists(cluster, site):
    ann = site.person()
    primary = holder(cluster, site, player_key(ann.id, "player"))
    while holder(cluster, site, site.writer.log_key((view := ann.create("yote"))["id"])) is primary:
        pass
    site.sweep()
    ok(ann.command(view, "leave"))
    with cluster.cut(primary), impatient(site), pytest.raises(NotReplicated):
        site.work()
    cluster.wait_until_healthy()
    assert site.writer.outbox.oldest()
    site.sweep()
    assert site.writer.outbox.oldest() is None


def test_a_full_primary_still_answers_reads(cluster, site):
    ann, bo = site.people(2)
    view = start("yote", ann, bo)
    with cluster.full(holder(cluster, site, site.writer.log_key(view["id"]))):
        assert refused(ann.act(view, "c3")) == (503, "store_full")
        assert len(bo.events(view)) == view["version"]


def test_a_failover_loses_no_move_and_costs_no_time_on_any_node(cluster, site):
    """The node that fails holds the token of the player to act, and only some of the matches."""
    ann, bo = site.people(2)
    primary = holder(cluster, site, player_key(ann.id, "player"))
    replica, views, holders = cluster.replica_of(primary), [], set()
    while len(holders) < 3:
        views.append(play(start("yote", ann, bo, clock={"initial": 600}), [ann, bo], actions=2))
        holders.add(holder(cluster, site, site.writer.log_key(views[-1]["id"])))
    site.work()
    site.writer.heartbeat.beat()
    primary.kill()
    began = time.monotonic()

    def beat():
        site.writer.heartbeat.beat()
        return True

    soon(lambda: replica.is_primary or not beat())
    assert soon(
        lambda: connect_store(f"{primary.url},127.0.0.1:{replica.port}").exists(player_key(ann.id, "player"))
    )
    primary.start()
    soon(beat)
    down_ms = (time.monotonic() - began) * 1000
    for view in views:
        mine = accepted(lambda one=view: ann.get(f"/v1/matches/{one['id']}"))
        assert mine["head"] == view["head"]
        accepted(lambda one=mine: ann.act(one, one["legal_actions"][0]))
        credits = [event["ms"] for event in ann.events(view) if event["type"] == "credited"]
        assert sum(credits) > down_ms - GAP_MS > 0


def test_a_replica_that_could_lose_writes_is_refused_by_name(cluster):
    cluster.wait_until_healthy()
    replica = cluster.replica_of(cluster.primaries()[0])
    replica.client.config_set("maxmemory-policy", "allkeys-lru")
    try:
        with pytest.raises(UnfitStore, match=f"replica 127.0.0.1:{replica.port}.*evicts"):
            wiring.connect(Settings(**cluster.settings))
    finally:
        replica.client.config_set("maxmemory-policy", "noeviction")


def test_a_slot_that_is_moving_to_an_empty_node_gives_no_500(tmp_path):
    with Cluster(tmp_path) as cluster:
        site = Site(connect_store(cluster.settings["store_url"]), connect(cluster.settings["broker_url"]))
        ann, bo = site.people(2)
        view, empty = start("yote", ann, bo), cluster.add_empty_node()
        for key in (site.writer.log_key(view["id"]), player_key(ann.id, "player")):
            source, slot = holder(cluster, site, key), site.store.keyslot(key)
            ids = [node.client.execute_command("CLUSTER", "MYID") for node in (source, empty)]
            soon(lambda: empty.client.execute_command("CLUSTER", "SETSLOT", slot, "IMPORTING", ids[0]))  # noqa: B023
            soon(lambda: source.client.execute_command("CLUSTER", "SETSLOT", slot, "MIGRATING", ids[1]))  # noqa: B023
            source.client.migrate("127.0.0.1", empty.port, key, 0, 5000, auth=cluster.password)
        assert ok(ann.get("/v1/me"))["id"] == ann.id
        for reply in (
            ann.act(view, "c3"),
            bo.get(f"/v1/matches/{view['id']}"),
            bo.get(f"/v1/players/{ann.id}"),
        ):
            assert reply.status_code in (200, 503), reply.text
