"""The verdict on the archive notices each kind of harm."""

import pytest
import sqlalchemy as sa

from tests.chaos.archived import check_archive
from tests.chaos.verdict import Verdict
from tests.support.people import ok, play, start
from wye.history.store.lists import ListStore
from wye.storage.ledger import Ledger


def failures(site, statement=None):
    people = site.members(2)
    view = people[0].resign(play(start("yote", *people, rated=True), people, 6))
    site.archive()
    if statement:
        with site.worker.archive.writing() as connection:
            connection.execute(sa.text(statement))
    verdict = Verdict()
    check_archive(verdict, site.worker, lambda path: ok(site.http.get(path)), {view["id"]: view})
    return {kind for kind, cases in verdict.failures.items() if cases}


def test_a_sound_archive_passes(site):
    assert not failures(site)


@pytest.mark.parametrize(
    ("statement", "kind"),
    [
        ("DELETE FROM logs", "not_archived"),
        ("UPDATE logs SET tip = x'00'", "not_archived"),
        ("DELETE FROM listings", "wrong_searches"),
        ("UPDATE lists SET matches = matches + 1", "wrong_searches"),
    ],
)
def test_a_match_that_is_lost_changed_or_counted_twice_fails(site, statement, kind):
    assert kind in failures(site, statement)


@pytest.mark.parametrize(("owner", "step"), [(ListStore, "drop"), (Ledger, "move_to_archive")])
def test_what_stays_behind_in_the_store_fails(site, monkeypatch, owner, step):
    monkeypatch.setattr(owner, step, lambda *_: None)
    assert failures(site) == {"left_in_the_store"}
