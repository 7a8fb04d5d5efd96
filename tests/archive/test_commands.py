"""The archive from the shell: the released folder's migration, `wye export` and `wye audit`."""

import csv
import json

import pytest

from tests.archive.test_moving import rated
from tests.frozen.test_frozen import RELEASES, kept, load, unpacked
from tests.support.people import eventually, ok, start
from tests.support.processes import StoreServer, Up, run_wye
from tests.support.site import Site, fake_redis, files_in
from wye.matches.store.archive_queue import ArchiveQueue
from wye.storage.store import LAYOUT
from wye_cli.valkey import DURABLE


def test_the_released_folder_migrates_by_itself_with_progress_shown(tmp_path):
    views = load(RELEASES[0] / "expected.json")["matches"].values()
    unpacked(RELEASES[0], tmp_path / "data")
    with Up(tmp_path, archive_after=0) as up:
        over = [view for view in views if view["status"] in ("finished", "aborted")]
        eventually(lambda: not any(up.server().keys(f"*:log:{view['id']}") for view in over))
        eventually(lambda: "Archiving: 100%" in up.log.read_text())
        assert [kept(view, up.stranger.view(view)) for view in over] == over
        assert int(up.server().hget("wye:meta", "layout")) == LAYOUT > 1
        done = run_wye("audit", "--data", up.data, "--jobs", 2)
        assert done.stdout == f"Audited {len(views)} matches: no faults.\n", done.stderr


@pytest.mark.parametrize("step", ["add", "mark_filled", "evict"])
def test_a_migration_that_is_killed_goes_on(make_site, tmp_path, monkeypatch, step):
    before = make_site(archive_url="")
    ann, bo = before.members(2)
    views = [rated(ann, bo, seed) for seed in range(5)]
    before.work()
    site = Site(before.store, before.broker, **files_in(tmp_path), archive_after=0)
    site.worker.archiver.batch, real, calls = 2, getattr(ArchiveQueue, step), []

    def killed(*arguments):
        calls.append(step)
        return real(*arguments) if len(calls) < 2 and step != "mark_filled" else 1 / 0

    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(ArchiveQueue, step, killed)
        list(site.worker.archiver.work_off())
    site.restart([ann])
    site.archive()
    assert not site.logs() and not list(site.worker.upkeep.audit())
    assert ok(ann.get(f"/v1/players/{ann.id}/stats"))["games"]["yinsh"]["won"] == len(views)


def test_a_selection_is_exported_and_verified_and_a_fault_is_found_by_any_number_of_processes(tmp_path):
    with StoreServer(tmp_path / "store", *DURABLE) as server:
        site, settings = Site(server.client, fake_redis(), **files_in(tmp_path)), files_in(tmp_path)

        def wye(*arguments, code=0):
            done = run_wye(*arguments, store_url=server.url, **settings)
            assert done.returncode == code and "Traceback" not in done.stderr, done.stdout + done.stderr
            return done.stdout + done.stderr

        def exported(*filters):
            wye("export", file, *filters)
            return [json.loads(line)["match"] for line in file.read_text().splitlines()]

        ann, bo = site.members(2)
        file, loss, win = tmp_path / "out.jsonl", rated(bo, ann), rated(ann, bo)
        site.archive()
        private = ann.resign(start("yote", ann, bo, private=True))
        site.archive(move=False)
        assert exported() == [win["id"], loss["id"]]
        filters = ("--player", ann.name, "--opponent", bo.id, "--result", "lost", "--since", "2020-03-01")
        assert exported(*filters, "--private") == [private["id"], loss["id"]]
        assert "All 2 records are sound" in wye("verify", file)
        assert "needs a player" in wye("export", file, "--result", "won", code=1) and file.stat().st_size
        wye("export", table := tmp_path / "Results.CSV", "--rated", "--game", "YINSH")
        assert [row["name_1"] for row in csv.DictReader(table.read_text("utf-8-sig").splitlines())] == [
            ann.name,
            bo.name,
        ]

        site.wipe("*:to-archive")
        assert f"match {private['id']}: it is over" in wye("audit", "--jobs", 2, code=1)
