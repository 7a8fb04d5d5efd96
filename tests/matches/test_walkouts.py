"""Claiming a timed match from somebody who has left."""

import pytest

from tests.support.people import ok, play, refused, start
from wye.core.clock import SECOND
from wye.core.refusals import Conflict
from wye.matches.model import timing
from wye.players.online import Online
from wye.records.verify import verify

NOT_YET = (409, "not_claimable")


@pytest.fixture
def site(real_site):
    real_site.clock.stop()
    return real_site


def wait(site, seconds, *, without=None):
    for _ in range(seconds // 3):
        site.reader.services[Online].flush()
        site.worker.services[Online].keep_track()
        site.live(3 * SECOND, without=without)


def begin(site, *people, game="yote", clock=None):
    wait(site, 3)
    return play(start(game, *people, clock=clock or {"initial": 1800}), people, 2 if game == "yote" else 40)


def absences(person, match):
    return ok(person.get(f"/v1/matches/{match['id']}/absences"))["absences"]


def test_the_one_who_stayed_sees_the_absence_and_then_claims_a_match_that_verifies(site):
    ann, bo, cy = site.people(3)
    match = begin(site, ann, bo)
    assert absences(bo, match) == [] and refused(cy.get(f"/v1/matches/{match['id']}/absences"))[0] == 403
    with pytest.raises(Conflict):
        timing.walkout(loaded := site.writer.log.load(match["id"]), loaded.at + 59 * SECOND)
    wait(site, 45)
    assert [one["seat"] for one in absences(bo, match)] == [0] and refused(
        bo.command(match, "claim")
    ) == NOT_YET
    wait(site, 48)
    assert refused(cy.command(match, "claim"))[0] == 403 and refused(ann.command(match, "claim")) == NOT_YET
    ended = ok(bo.command(match, "claim"))
    assert (ended["end_reason"], ended["winners"]) == ("walkout", [1])
    record = ok(bo.get(f"/v1/matches/{match['id']}/record"))
    assert record["format"] == "wye-record-4" and verify(record).match.ending.reason == "walkout"
    text = bo.get(f"/v1/matches/{match['id']}/record", format="text").content
    assert ok(bo.post("/v1/imports", content=text))["end_reason"] == "walkout"


@pytest.mark.parametrize("excuse", ["stream", "return", "outage", "broker", "bot", "days"])
def test_a_match_cannot_be_claimed_from_somebody_with_an_excuse(site, excuse):
    ann, bo = site.person(bot=excuse == "bot"), site.person()
    match = begin(site, ann, bo, clock={"days": 1} if excuse == "days" else None)
    if excuse == "stream":
        site.reader.services[Online].note(ann.id, streams=1)
    wait(site, 60, without="query" if excuse == "outage" else None)
    if excuse == "return":
        ann.view(match)
    if excuse == "broker":
        site.broker.flushdb()
    wait(site, 42)
    assert refused(bo.command(match, "claim")) == NOT_YET
    wait(site, 66)
    assert bo.command(match, "claim").is_success == (excuse in ("return", "outage", "broker"))


def test_at_a_table_of_three_the_ai_plays_on_for_the_one_who_left(site):
    people = site.people(3)
    match = begin(site, *people, game="yspahan")
    wait(site, 96)
    after = ok(people[match["to_act"] - 1].command(match, "claim"))
    assert (after["status"], after["seats"][match["to_act"]]["forfeited"]) == ("playing", "walkout")
