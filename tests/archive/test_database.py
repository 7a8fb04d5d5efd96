"""The archive's tables, its tie to one store, and its outages."""

import shutil
import signal

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from tests.archive.test_moving import rated
from tests.support.people import ME, OPEN, eventually, ok, play, refused, start
from tests.support.postgres import Postgres
from tests.support.site import Site, fake_redis, files_in
from wye.matches.service.feed import MAX_FAILURES
from wye.storage import archive, sql
from wye.storage.connection import ArchiveUnavailable
from wye.storage.store import UnfitStore


def test_the_migrations_give_the_tables_that_the_code_declares(site):
    with site.worker.archive.reading() as connection:
        context = MigrationContext.configure(connection)
        assert context.get_current_revision() == archive.REVISION
        assert compare_metadata(context, sql.metadata) == []


def test_each_commit_is_synced(site):
    with site.worker.archive.reading() as connection:
        ask = "PRAGMA synchronous" if connection.dialect.name == "sqlite" else "SHOW synchronous_commit"
        assert connection.exec_driver_sql(ask).scalar() in (2, "on")


def test_an_archive_of_a_newer_release_is_refused(site):
    with site.worker.archive.writing() as connection:
        connection.execute(sa.text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(UnfitStore, match="newer Wye"):
        site.restart()


def test_a_store_refuses_no_archive_another_and_an_older_copy(make_site, tmp_path):
    site, other = make_site(), make_site()
    file, older = sa.make_url(site.settings.archive_url).database, tmp_path / "older.sqlite"
    site.close()
    shutil.copy(file, older)
    rated(*site.members(2))
    site.archive()
    cases = {
        "": "Set WYE_ARCHIVE_URL",
        other.settings.archive_url: "another store",
        sql.sqlite_url(tmp_path / "new.sqlite"): "is empty",
        sql.sqlite_url(older): "older copy",
    }
    for url, words in cases.items():
        with pytest.raises(UnfitStore, match=words):
            Site(site.store, site.broker, archive_url=url)
    with pytest.raises(UnfitStore, match="another store"):
        make_site(archive_url=site.settings.archive_url)
    site.restart()


@pytest.mark.parametrize(
    "url", ["archive.db", "mysql://ann:secret@host/db", "sqlite://", "postgresql://ann:secret@host:port/db"]
)
def test_an_address_that_cannot_work_is_refused_without_its_password(make_site, url):
    with pytest.raises(UnfitStore, match="WYE_ARCHIVE_URL is not a usable address") as caught:
        make_site(archive_url=url)
    assert "secret" not in str(caught.value)


@pytest.mark.slow
@pytest.mark.parametrize("outage", ["killed", "hung"])
def test_in_an_outage_play_goes_on_and_only_the_archived_gives_503(tmp_path, monkeypatch, outage):
    with Postgres() as server:
        site = Site(fake_redis(), fake_redis(), **{**files_in(tmp_path), "archive_url": server.url()})
        ann, bo = people = site.members(2)
        old = rated(ann, bo)
        site.archive()
        monkeypatch.setattr(sql, "TIMEOUT_SECONDS", 1)
        server.kill() if outage == "killed" else server.signal_all(signal.SIGSTOP)

        for path in ("", "/events", "/record", "/stream", "/analysis"):
            assert refused(ann.get(f"/v1/matches/{old['id']}{path}")) == (503, "archive_unavailable")
        assert refused(ann.command(old, "rematch")) == (503, "archive_unavailable")
        assert refused(ann.get(f"/v1/matches/{'a' * 16}")) == (404, "unknown_match")
        if outage == "killed":
            site.restart(people)
        new, table = rated(ann, bo, 1), ann.create("yote", ME, OPEN)
        for attempt in [site.work] + [site.sweep] * MAX_FAILURES:
            with pytest.raises(ArchiveUnavailable):
                attempt()
        assert [one["id"] for one in ok(bo.get("/v1/matches", status="waiting"))["matches"]] == [table["id"]]
        assert play(start("yote", ann, bo), people, 4)["ply"] == 4 and ann.view(new)["status"] == "finished"
        assert "wye_archive_up 0" in site.stranger.get("/metrics").text

        monkeypatch.undo()
        server.start() if outage == "killed" else server.signal_all(signal.SIGCONT)
        eventually(lambda: all(one.archive.answers() for one in (site.reader, site.writer, site.worker)))
        site.sweep()
        site.archive()
        assert ann.view(new)["seats"][0]["rating_change"] > 0 and not list(site.worker.upkeep.audit())
        assert ok(ann.get(f"/v1/players/{ann.id}/stats"))["games"]["yinsh"]["won"] == 2
        site.close()


def test_an_operator_can_accept_an_older_copy_and_the_audit_names_what_it_lacks(make_site, tmp_path):
    site, older = make_site(), tmp_path / "older.sqlite"
    ann, bo = site.people(2)
    site.close()
    shutil.copy(sa.make_url(site.settings.archive_url).database, older)
    lost = ann.resign(start("yote", ann, bo))
    site.archive()
    site.store.hdel("wye:meta", "archive_writes")
    site = Site(site.store, site.broker, archive_url=sql.sqlite_url(older))
    assert [finding.match_id for finding in site.worker.upkeep.audit()] == [lost["id"]]
