"""No request scans the store, and only primary data stays in it."""

import re
from collections import Counter

import pytest

import wye_api
from tests.faults.tour import take_the_tour
from tests.support.people import ME, OPEN, ai, ok, start
from tests.support.processes import StoreServer
from tests.support.site import Site, fake_redis
from tests.tournaments.cup import Cup
from wye.lobby.store import KEPT_MS
from wye.puzzles.catalogue import shipped

LASTING = {
    "wye:meta",
    *(f"wye:{{club}}:{name}" for name in ("moderation", "reports", "invitations")),
    "wye:{n*}:name",
    "wye:{n*}:index",
    "wye:{u*}:player",
    "wye:{u*}:matches",
    "wye:{u*}:blocks",
    "wye:{u*}:alerts",
    "wye:{u*}:puzzles:yote",
    "wye:{alerts}:key",
    "wye:{p*}:log:*",
    "wye:{p*}:analysis:*",
    "wye:{p*}:to-archive",
    *(f"wye:{{pool:*}}:{table}" for table in ("events", "standings", "facts", "board")),
    *(f"wye:{{tournaments}}:{name}" for name in ("*:events", "summaries", "list:*", "due")),
}
"""Primary data, and the indexes over it."""
BOUNDED = {
    "wye:{p*}:outbox": 0,
    "wye:{p*}:feed": 0,
    "wye:{p*}:pulse": 3,
    "wye:{lists}:finished:*": 2,
    "wye:{lobby}:events": 1,
    **{f"wye:{{lobby}}:{table}": 1 for table in ("waiting", "held", "closed", "unseated")},
}
"""The most entries that each holds when nobody is playing."""


def kind_of(key):
    key = re.sub(r"\{(pool:|p(?=\d)|u|n)[^}]*\}", r"{\1*}", key.decode())
    key = re.sub(r":[a-z2-7]{16}:events", ":*:events", key)
    return re.sub(r":(log|analysis|finished|list):.*", r":\1:*", key)


def size_of(store, key):
    return {b"stream": store.xlen, b"hash": store.hlen, b"zset": store.zcard}[store.type(key)](key)


def test_all_but_primary_data_is_trimmed_or_expires(real_site):
    site, store = real_site, real_site.store
    site.worker.history.lists.finished_kept = 2
    (ann, bo), _ = take_the_tour(site)
    for number in range(5):
        view = start("yote", ann, bo)
        view = ok(bo.act(ok(ann.act(view, "a1")), "b1"))
        ok(ann.command(view, "resign", headers={"Idempotency-Key": f"resign {number}"}))
    for view in ok(ann.get(f"/v1/players/{ann.id}/matches", status="active"))["matches"]:
        ann.resign(view)
    site.reader.heartbeat.mark_query_alive()
    site.writer.heartbeat.beat()
    site.sweep()
    site.sweep()
    site.worker.lobby.tickets.trim(site.worker.store.now() + KEPT_MS + 1000)

    kept = [key for key in store.scan_iter() if store.ttl(key) == -1 and kind_of(key) not in LASTING]
    assert set(map(kind_of, kept)) == set(BOUNDED)
    assert [key for key in kept if size_of(store, key) > BOUNDED[kind_of(key)]] == []
    assert not any(store.xpending(key, "relay")["pending"] for key in store.scan_iter("*:outbox"))
    expiring = {key.split(b":")[2] for key in store.scan_iter("wye:{*") if 0 < store.ttl(key) <= 86_400}
    assert expiring >= {b"view", b"done", b"request", b"hint"}
    assert {key for key in site.broker.scan_iter() if site.broker.ttl(key) == -1} <= {
        b"wye:present",
        b"wye:timings",
    }
    site.archive()
    assert not {"wye:{p*}:log:*", "wye:{p*}:to-archive", "wye:{u*}:matches"} & set(
        map(kind_of, store.scan_iter())
    )


def calls(store):
    return Counter({name: stats["calls"] for name, stats in store.info("commandstats").items()})


def test_no_request_or_worker_scans_the_keys(real_site):
    before = calls(real_site.store)
    take_the_tour(real_site)
    used = calls(real_site.store) - before
    assert used["cmdstat_xadd"] and not used.keys() & {"cmdstat_scan", "cmdstat_keys"}


@pytest.fixture
def quiet_site(tmp_path):
    """A site with a store to itself, so that the bytes that it sends are those of one request."""
    with StoreServer(tmp_path) as server:
        yield Site(server.client, fake_redis(), key_file=str(tmp_path / "keys.json"))


def test_a_query_reads_no_more_when_there_are_more_matches(quiet_site):
    site = quiet_site
    ann, bo, crowd = site.people(3)
    parts = {"match_id": start("yote", ann, bo)["id"], "player_id": ann.id, "game": "yote"}
    parts["ticket_id"] = ok(ann.post("/v1/tickets", {"game": "yote"}))["id"]
    parts["tournament_id"] = Cup(site, people=[ann, bo]).start().id
    parts |= {
        "puzzle_id": shipped()["yote"][0].id,
        "evaluation_id": ok(ann.post("/v1/evaluations", {"game": "yote"}))["id"],
    }
    queries = [
        one.path for one in wye_api.endpoints() if one.method == "GET" and not one.path.endswith("stream")
    ]

    def bytes_read(more_matches):
        for _ in range(more_matches):
            crowd.create("yote", ME, OPEN, clock={"initial": 60})
            crowd.create("yote", ME, ai())
        site.work()
        read = {}
        for path in queries:
            site.restart()
            ann.http = site.http
            before = site.store.info("stats")["total_net_output_bytes"]
            assert ann.get(path.format_map(parts)).status_code < 500 or path == "/readyz"
            read[path] = site.store.info("stats")["total_net_output_bytes"] - before
        return read

    few, many = bytes_read(60), bytes_read(240)
    assert {path for path in queries if many[path] > 1.2 * few[path] + 500} == set()
