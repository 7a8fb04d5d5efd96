"""One broken log harms only its own match, and a store that is half restored is not used."""

import io
import random

import pytest

from tests.support.people import ok, play, refused, start
from tests.support.processes import StoreServer, run_wye
from tests.support.site import Site, fake_redis
from wye.core.refusals import Conflict, Invalid
from wye.operations.backup import BackupService
from wye.operations.repair import RepairService
from wye.records.verify import verify
from wye_cli.valkey import DURABLE


def flip(site, view, command, bit=200):
    """Flip one bit in one stored command, and drop the view and the caches that would hide that."""
    key = site.writer.log_key(view["id"])
    entries = site.store.xrange(key)
    damaged = bytearray(entries[command][1][b"e"])
    damaged[bit // 8 % len(damaged)] ^= 1 << bit % 8
    entries[command][1][b"e"] = bytes(damaged)
    site.wipe(key, "wye:*:view:*")
    for entry, fields in entries:
        site.store.xadd(key, fields, entry)


def saved(site):
    file = io.BytesIO()
    return file, site.worker.services[BackupService].save(file, b"[]")[1]


def audit(site):
    return list(site.worker.upkeep.audit())


@pytest.fixture
def site(real_site):
    real_site.clock.stop()
    real_site.live(0)
    return real_site


@pytest.fixture
def people(site):
    return site.members(2)


@pytest.fixture
def view(site, people):
    view = play(start("yspahan", *people, clock={"initial": 60}, rated=True), people, actions=12)
    site.work()
    return view


def test_whichever_bit_is_flipped_the_other_matches_go_on_and_the_audit_names_it(site, people, view):
    ann, rng = people[0], random.Random(0)
    sound = start("yote", *people)
    site.work()
    for _ in range(60):
        where = rng.randrange(14), rng.randrange(4000)
        flip(site, view, *where)
        site.restart(people)
        for path in ("/v1/matches", f"/v1/players/{ann.id}/matches", f"/v1/players/{ann.id}/records"):
            assert sound["id"] in (reply := people[1].get(path)).text and reply.is_success, where
        with ann.stream("/v1/me/stream") as stream:
            assert sound["id"] in [one["id"] for one in next(stream)[1]["matches"]]
        assert {finding.match_id for finding in audit(site)} == {view["id"]}, where
        flip(site, view, *where)


def test_a_player_in_a_broken_match_can_be_erased(site, people, view):
    sound = start("yote", *people)
    site.work()
    flip(site, view, 5)
    site.restart(people)
    assert refused(people[1].get(f"/v1/matches/{view['id']}")) == (500, "broken_log")
    ok(people[0].delete("/v1/me", {"password": "a long secret"}))
    assert people[1].view(sound)["end_reason"] == "resignation"


@pytest.mark.parametrize("set_aside", [False, True])
@pytest.mark.parametrize(("damaged", "lost"), [(5, 0), (-3, 3)])
def test_a_match_comes_back_with_its_sound_later_moves_and_its_time(
    site, people, view, damaged, lost, set_aside
):
    file, _ = saved(site)
    last = play(view, people, actions=8, seed=1)
    site.work()
    flip(site, view, damaged)
    site.restart(people)
    repair = site.worker.services[RepairService]
    if set_aside:
        repair.set_aside(view["id"])
    site.live(90_000)
    assert repair.restore(view["id"], file)[1] == lost
    site.sweep()
    record = ok(people[0].get(f"/v1/matches/{view['id']}/record"))
    assert verify(record, heads=[view["head"] if lost else last["head"]]).match.status == "playing"
    assert audit(site) == [] and people[0].view(view)["clocks"]["remaining"] == [60_000, 60_000]
    assert play(view, people, actions=2)["status"] == "playing"


def test_a_match_that_is_set_aside_is_gone_and_fails_no_audit_or_backup(site, people, view):
    people[0].resign(play(view, people, actions=30))
    site.work()
    flip(site, view, 5)
    site.restart(people)
    assert [finding.match_id for finding in saved(site)[1]] == [view["id"]]
    for _ in range(2):
        site.worker.services[RepairService].set_aside(view["id"])
    assert refused(people[0].get(f"/v1/matches/{view['id']}")) == (404, "unknown_match")
    assert audit(site) == saved(site)[1] == list(site.worker.upkeep.rebuild()) == audit(site) == []


def test_a_sound_log_and_a_broken_copy_are_refused_and_nothing_changes(site, people, view):
    repair, (good, _) = site.worker.services[RepairService], saved(site)
    for act in (repair.set_aside, lambda match_id: repair.restore(match_id, good)):
        with pytest.raises(Conflict, match="sound"):
            act(view["id"])
    flip(site, view, 5)
    before = site.logs()
    with pytest.raises(Invalid, match="broken too"):
        repair.restore(view["id"], saved(site)[0])
    assert site.logs() == before


def test_the_commands_keep_the_older_backup_and_name_the_next_step(tmp_path):
    file = tmp_path / "club.wye"
    with StoreServer(tmp_path / "store", *DURABLE) as server:

        def wye(*arguments, code):
            done = run_wye(*arguments, store_url=server.url, key_file=tmp_path / "keys.json")
            assert done.returncode == code and "Traceback" not in done.stderr, done.stdout + done.stderr
            return done.stdout + done.stderr

        site = Site(server.client, fake_redis())
        people = site.people(2)
        view = play(start("yote", *people), people, actions=4)
        site.work()
        wye("backup", file, code=0)
        good = file.read_bytes()
        flip(site, view, 3)
        assert view["id"] in wye("backup", file, code=1) and file.read_bytes() == good
        assert (tmp_path / "club.wye.broken").exists()
        assert "wye set-aside" in wye("rule", "void", view["id"], "--why", "A test", code=1)
        assert view["head"] in wye("restore", file, "--match", view["id"], code=0)

        server.client.hset("wye:meta", "restoring", 1)  # As a restore that is killed leaves it.
        for command in (
            ["backup", file],
            ["up", "--port", 0, "--data", tmp_path / "up"],
            ["serve", "query", "--port", 0],
        ):
            assert "run `wye restore` again" in wye(*command, code=1)
        assert file.read_bytes() == good
