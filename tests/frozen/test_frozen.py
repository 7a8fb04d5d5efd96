"""What each release wrote must open for ever. `python -m tools.freeze` adds one, and none is edited."""

import contextlib
import json
import tarfile
from pathlib import Path

import pytest

from tests.records import independent
from tests.records.matches import actions_of
from tests.support.people import eventually, ok, play
from tests.support.processes import StoreServer, run_wye
from tests.support.site import Site, files_in
from wye.records import importers
from wye.records.verify import verify
from wye.storage.connection import connect
from wye.tournaments.records import verify as tournaments
from wye_cli import valkey

HERE = Path(__file__).parent
RELEASES = sorted(path.parent for path in HERE.glob("*/expected.json"))
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


def load(path):
    return json.loads(path.read_text(encoding="utf-8"))


def published(release):
    return [key["public_key"] for key in load(release / "keys.json")["keys"]]


def unpacked(release, folder):
    with tarfile.open(release / "data.tar.gz") as tar:
        tar.extractall(folder, filter="data")
    return folder


def wye(*arguments, **settings):
    done = run_wye(*arguments, **settings)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def kept(old, new):
    """A later release may add to a view, but not change what was there."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {field: kept(value, new.get(field)) for field, value in old.items()}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(kept, old, new))
    return new


@each_release
def test_each_record_verifies_and_replays_to_the_same_position(release):
    signers, kinds = set(), set()
    for name, view in load(release / "expected.json")["matches"].items():
        record = load(release / "records" / f"{name}.json")
        match = verify(record, published(release), [view["head"]]).match
        assert kept(view["board"], match.state.view(None)) == view["board"]
        assert (match.status, match.state.scores) == (view["status"], view["scores"])
        signers.add(record["public_key"])
        kinds |= {event["type"] for event in record["events"]}
    assert len(signers) == 2
    assert kinds >= {"rolled", "dealt", "credited", "ruled", "draw_declined", "forfeited"}


@pytest.mark.parametrize("file", sorted(HERE.glob("*/tournaments/*.json")), ids=lambda path: path.stem)
def test_each_tournament_verifies_against_its_matches(file):
    release = file.parents[1]
    verdict, evidence = tournaments.verify(load(file), published(release)), tournaments.Evidence()
    for path in release.glob("records/tournament-*.json"):
        evidence.add(verify(load(path)))
    evidence.check(verdict)
    assert verdict.record.head == load(release / "expected.json")["tournaments"][file.stem]["head"]
    assert not any("not given" in line for line in verdict.unproved)


@each_release
def test_a_verifier_written_from_the_docs_agrees(release):
    records = [load(path) for path in release.glob("records/*.json")]
    assert sum(independent.check(record, record["public_key"]) for record in records) > 25


@each_release
def test_the_text_export_still_imports(release):
    steps = importers.read((release / "records" / "yspahan.txt").read_bytes()).steps()
    played = [step.event.action for step in steps if hasattr(step.event, "action")]
    assert played == actions_of(load(release / "records" / "yspahan.json"))


@each_release
def test_the_data_folder_opens_passes_the_audit_and_plays_on(release, tmp_path):
    expected = load(release / "expected.json")
    with StoreServer(unpacked(release, tmp_path), *valkey.DURABLE) as server:
        broker = connect(server.url.removesuffix("0") + "1")
        site = Site(server.client, broker, **files_in(tmp_path))
        assert list(site.worker.upkeep.audit()) == []
        for _ in ("as it was stored", "once all that is over has been archived"):
            for view in expected["matches"].values():
                assert kept(view, site.stranger.view(view)) == view
            for view in expected.get("tournaments", {}).values():
                assert kept(view, ok(site.stranger.get(f"/v1/tournaments/{view['id']}"))) == view
            site.worker.archiver.queue_earlier_matches()
            site.archive(move=False)
        assert ok(site.stranger.get("/v1/keys")) == load(release / "keys.json")

        imported = expected["matches"]["imported"]["id"]
        assert ok(site.stranger.get(f"/v1/matches/{imported}/analysis"))["analysis"]["decisions"]

        people = [returning(site, profile) for profile in expected["people"][:2]]
        ok(site.stranger.post("/v1/sessions", {"name": "zoë", "password": expected["password"]}))
        last = play(expected["matches"]["yspahan-in-play"], people)
        assert last["end_reason"] == "last_day"
        verify(ok(site.stranger.get(f"/v1/matches/{last['id']}/record")), published(release))


def returning(site, profile):
    person = site.person()
    person.token = profile.pop("token")
    assert kept(profile, ok(person.get("/v1/me"))) == profile
    return person


def test_the_tools_work_on_a_folder_in_which_nothing_runs(tmp_path):
    old, new, file = unpacked(RELEASES[0], tmp_path / "old"), tmp_path / "new", tmp_path / "copy.wye"
    matches = load(RELEASES[0] / "expected.json")["matches"]
    wye("rule", "void", matches["yinsh"]["id"], "--why", "A test", "--data", old)
    wye("backup", file, "--data", old)
    wye("restore", file, "--data", new)
    assert wye("audit", "--data", new) == f"Audited {len(matches)} matches: no faults.\n"
    assert (new / "keys.json").read_text() == (old / "keys.json").read_text()


@pytest.fixture
def cluster(tmp_path):
    """Three primaries."""
    with contextlib.ExitStack() as stack:
        ports = [valkey.free_port() for _ in range(3)]
        settings = [(*valkey.DURABLE, "cluster-enabled yes", f"cluster-port {port}") for port in ports]
        nodes = [stack.enter_context(StoreServer(tmp_path / str(n), *settings[n])) for n in range(3)]
        for node, bus, slots in zip(nodes, ports, [(0, 5460), (5461, 10922), (10923, 16383)], strict=True):
            node.client.execute_command("CLUSTER", "ADDSLOTSRANGE", *slots)
            port = node.client.connection_pool.connection_kwargs["port"]
            nodes[0].client.execute_command("CLUSTER", "MEET", "127.0.0.1", port, bus)
        eventually(lambda: all(is_whole(node) for node in nodes))
        for node in nodes:
            node.client.config_set(
                "requirepass", nodes[0].client.connection_pool.connection_kwargs["password"]
            )
        yield nodes


def is_whole(node):
    return b"cluster_state:ok" in node.client.execute_command("CLUSTER", "INFO")


@pytest.mark.slow
@each_release
def test_the_backup_restores_onto_a_cluster_and_comes_back_from_it(release, cluster, tmp_path):
    settings = {"store_url": cluster[0].url, "key_file": tmp_path / "keys.json", "partitions": 7}
    passed = f"Audited {len(load(release / 'expected.json')['matches'])} matches: no faults.\n"
    wye("restore", release / "backup.wye", **settings)
    assert all(node.client.dbsize() for node in cluster)
    assert wye("audit", **settings) == passed
    wye("backup", tmp_path / "again.wye", **settings)
    wye("restore", tmp_path / "again.wye", "--data", tmp_path / "single")
    assert wye("audit", "--data", tmp_path / "single") == passed
