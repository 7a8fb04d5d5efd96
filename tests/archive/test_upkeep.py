"""Audit, rebuild, backup, restore and repair, over the store and the archive together."""

import io

import pytest
import sqlalchemy as sa

from tests.archive.test_moving import VOID, analyse, rated, seen
from tests.support.people import ok, play, refused, start
from tests.support.site import Site, fake_redis, files_in
from wye.history.store.archived import listings, lists
from wye.matches.store.archived_logs import logs
from wye.operations import backup_file
from wye.operations.backup import BackupService
from wye.operations.repair import RepairService
from wye.storage.ledger_archive import facts


class Club:
    """Matches that have moved, one that has only been copied, and one in play."""

    def __init__(self, site):
        self.site, self.people = site, site.members(2)
        ann, bo = self.people
        self.views = [rated(ann, bo, seed) for seed in (0, 1, 1, 2)]
        self.views.append(ok(ann.request("POST", "/v1/imports", content="e7 e8 e9 f7 resign")))
        analyse(site, ann, self.views[0])
        site.writer.matches.rule(self.views[3]["id"], VOID)
        site.archive()
        self.views.append(rated(bo, ann, 3))
        self.running = play(start("yote", ann, bo), self.people, 2)
        site.archive(move=False)
        self.first = self.views[0]["id"]

    def seen(self, site=None):
        for person in self.people:
            person.http = (site or self.site).http
        return seen(self.people, self.views), self.people[0].get("/v1/imports").text

    def change(self, statement):
        with self.site.worker.archive.writing() as connection:
            connection.execute(statement)

    def flip(self, byte):
        own = logs.c.match == self.first
        with self.site.worker.archive.reading() as connection:
            data = bytearray(connection.scalar(sa.select(logs.c.entries).where(own)))
        data[byte] ^= 0x10
        self.change(logs.update().where(own).values(entries=bytes(data), view=None))
        self.site.restart(self.people)


@pytest.fixture
def club(site):
    return Club(site)


def audit(site):
    return [f"{finding.subject}: {finding.fault}" for finding in site.worker.upkeep.audit()]


def saved(site, progress=iter):
    file = io.BytesIO()
    return file, site.worker.services[BackupService].save(file, b"[]", progress)[1]


def restored(file, folder, **settings):
    site = Site(fake_redis(), fake_redis(), partitions=5, **{**files_in(folder / "new"), **settings})
    site.worker.services[BackupService].archive_batch = 150
    assert list(site.worker.services[BackupService].restore(file)) == []
    list(site.worker.archiver.work_off())
    return site


def test_whatever_is_derived_is_audited_and_rebuilt(club):
    before, site = club.seen(), club.site
    damage = {
        "stored view is damaged": lambda: club.change(logs.update().values(view=b"?")),
        "keeps with its log differs": lambda: club.change(logs.update().values(importer=None)),
        "lists differ from the log": lambda: club.change(listings.delete()),
        "count for yinsh is wrong": lambda: club.change(lists.update().values(matches=7)),
        "in the archive's lists differ": lambda: club.change(lists.delete()),
        "no log accounts": lambda: club.change(
            listings.insert().values(list=1, position="1" * 13 + "a" * 16)
        ),
        "facts[": lambda: club.change(facts.delete()),
        "standings[": lambda: site.wipe("wye:{pool:*}:standings", "wye:{pool:*}:facts"),
        "the store does not know": lambda: site.wipe("*:archived"),
        "not on its way": lambda: site.wipe("*:to-archive"),
    }
    assert audit(site) == []
    for words, harm in damage.items():
        harm()
        assert words in " ".join(audit(site))
        assert list(site.worker.upkeep.rebuild()) == []
        assert (audit(site), club.seen()) == ([], before), words


def test_a_backup_moves_everything_to_either_kind_of_archive(club, postgres, tmp_path):
    before, (file, broken) = club.seen(), saved(club.site)
    assert broken == [] and backup_file.inspect(file)[1] == 7
    is_sqlite = club.site.settings.archive_url.startswith("sqlite")
    other = restored(file, tmp_path, **({"archive_url": postgres.new_database()} if is_sqlite else {}))
    assert (audit(other), club.seen(other), len(other.logs())) == ([], before, 2)
    assert rated(*club.people)["unrated_reason"] == "repeat" and rated(*club.people, 9)["rated"]
    other.archive()
    assert audit(other) == []
    other.close()


def test_a_backup_restores_into_a_store_with_no_archive(club, tmp_path):
    def released(replies):
        return [one for one in replies[0] if "stats" not in one[0]]

    before, other = club.seen(), restored(saved(club.site)[0], tmp_path, archive_url="")
    assert (audit(other), released(club.seen(other)), len(other.logs())) == ([], released(before), 7)


def test_a_backup_misses_no_match_that_moves_while_it_is_made(club, tmp_path):
    before = club.seen()
    for moment in range(3):

        def moving(match_ids, moment=moment):
            for number, match_id in enumerate(match_ids):
                yield match_id
                if number == moment:
                    club.site.archive()

        file, broken = saved(club.site, moving)
        assert broken == [] and backup_file.inspect(file)[1] == 7
        other = restored(file, tmp_path / str(moment))
        assert (audit(other), club.seen(other)) == ([], before)


@pytest.mark.parametrize("damage", [0, 2, 300, "lost"])
def test_a_damaged_archived_log_harms_only_its_match_and_comes_back_from_a_backup(club, damage):
    before, (file, _), site = club.seen(), saved(club.site), club.site
    if damage == "lost":
        club.change(logs.delete().where(logs.c.match == club.first))
    else:
        club.flip(damage)
        assert [one.match_id for one in saved(site)[1]] == [club.first]
    ann = club.people[0]
    assert refused(ann.get(f"/v1/matches/{club.first}")) == (500, "broken_log")
    for path in ("/v1/matches", f"/v1/players/{ann.id}/matches?result=won", f"/v1/players/{ann.id}/records"):
        assert club.views[1]["id"] in ann.get(path).text
    assert {one.match_id for one in site.worker.upkeep.audit()} == {club.first}
    site.worker.services[RepairService].set_aside(club.first)
    assert refused(ann.get(f"/v1/matches/{club.first}")) == (404, "unknown_match")
    assert audit(site) == saved(site)[1] == []
    site.worker.services[RepairService].restore(club.first, file)
    site.archive()
    assert (audit(site), club.seen()) == ([], before)
