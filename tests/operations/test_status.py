"""Backups on a schedule, lost keys, and what the operator is told of them."""

import os
from pathlib import Path

import pytest

from tests.support.people import ok, refused, start
from wye.core.clock import DAY
from wye.operations import backup_file
from wye.operations.backup_keeper import BackupKeeper
from wye.operations.disk import Disk
from wye.operations.status import StatusService


@pytest.fixture
def site(make_site, tmp_path):
    return make_site(backup_hours=24, backups_kept=2, backup_dir=str(tmp_path / "backups"), club_code="")


def a_day_later(site):
    """Gives the files in the folder of backups."""
    folder = Path(site.settings.backup_dir)
    site.clock.advance(DAY + 1000)
    site.worker.services[BackupKeeper].keep_schedule()
    for file in folder.iterdir():  # The disk does not know the test's clock.
        os.utime(file, (site.clock.now() / 1000,) * 2)
    return sorted(folder.iterdir())


def warnings(site):
    return site.reader.services[StatusService].warnings()


def test_the_last_few_are_kept_and_a_bad_one_pushes_none_out(site, monkeypatch):
    view = start("yote", *site.people(2))
    site.sweep()
    site.sweep()  # The second trims the feed.
    (first,) = a_day_later(site)
    site.worker.services[BackupKeeper].keep_schedule()
    (own := first.with_name("mine.backup")).write_text("Not the schedule's")
    assert len(a_day_later(site)) == 3
    kept = a_day_later(site)
    assert own in kept and first not in kept and len(kept) == 3 and not warnings(site)
    with kept[-1].open("rb") as newest:
        assert backup_file.inspect(newest)[1] == 1

    with monkeypatch.context() as patch:
        patch.setattr(Disk, "of", lambda path: Disk(str(path), 5 << 20, 1 << 30))
        assert a_day_later(site) == kept and "nearly fill the disk" in warnings(site)["backup"]
    site.store.xadd(site.writer.log_key(view["id"]), {"h": b"", "e": b"damaged"}, "9-0")
    assert a_day_later(site)[:3] == kept and "logs are broken" in warnings(site)["backup"]
    site.store.xdel(site.writer.log_key(view["id"]), "9-0")
    a_day_later(site)
    assert not warnings(site) and "wye_backup_age_seconds" in site.stranger.get("/metrics").text
    site.clock.advance(3 * DAY)
    assert "overdue" in warnings(site)["backup"]


@pytest.mark.parametrize(
    ("harm", "words"), [(Path.unlink, "is missing"), (lambda file: file.write_text("{"), "is damaged")]
)
def test_keys_that_are_lost_or_damaged_are_named_and_never_replaced(site, harm, words):
    keys, file = ok(site.stranger.get("/v1/keys")), Path(site.settings.key_file)
    saved = file.read_bytes()
    assert "wye_keys_usable 1" in site.stranger.get("/metrics").text
    harm(file)
    site.restart()
    assert refused(site.stranger.get("/v1/keys")) == (503, "no_signing_key")
    assert words in warnings(site)["keys"] and "wye keys --restore" in warnings(site)["keys"]
    assert "wye_keys_usable 0" in site.stranger.get("/metrics").text
    assert a_day_later(site) == [] and words in warnings(site)["backup"]
    file.write_bytes(saved)
    assert ok(site.stranger.get("/v1/keys")) == keys
