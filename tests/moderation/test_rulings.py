"""Awards, the voiding of a period, and the evidence for it."""

import pytest
from click.testing import CliRunner

from tests.support.people import ok, play, refused, start
from tests.support.staff import WHY
from wye.moderation import arbiter
from wye.records.verify import verify
from wye_cli.main import main


def rule(staff, match, ruling, **more):
    return staff.post(f"/v1/admin/matches/{match['id']}/rulings", WHY | {"ruling": ruling, **more})


def rated(people, seed=0, game="yinsh"):
    return play(start(game, *people, rated=True, private=True), people, 8, seed)


def ratings(people):
    profiles = [ok(one.get("/v1/me"))["ratings"] for one in people]
    return [(own[0]["rating"], own[0]["matches"]) for own in profiles]


def test_an_award_ends_a_match_and_its_record_says_that_it_is_newer(site):
    moderator, people = site.staff(), site.members(2)
    view = rated(people)
    assert ok(moderator.get(f"/v1/matches/{view['id']}/record"))["format"] == "wye-record-1"
    ended = ok(rule(moderator, view, "award", places=[5, 1]))
    assert (ended["end_reason"], ended["winners"], ended["places"]) == ("award", [1], [2, 1])
    assert ended["seats"][1]["rating_change"] > 0
    record = ok(moderator.get(f"/v1/matches/{view['id']}/record"))
    assert record["format"] == "wye-record-4" and verify(record).match.awarded == (2, 1)
    assert record["events"][-2]["by"] == f"moderator {moderator.id}"


@pytest.mark.parametrize("archived", [False, True])
def test_ratings_and_totals_follow_each_correction_and_a_void_undoes_them(site, archived):
    moderator, people, twins = site.staff(), site.members(2), site.members(2)
    view = people[1].resign(rated(people))
    won = ratings(people)
    twins[0].resign(rated(twins))
    settle = site.archive if archived else lambda: site.archive(move=False)
    for places, expected, result in (([2, 1], ratings(twins), "lost"), ([1, 2], won, "won")):
        settle()
        assert ok(rule(moderator, view, "award", places=places))["places"] == places
        settle()
        assert ratings(people) == expected
        assert people[0].view(view)["seats"][0]["rating"] == expected[0][0]
        totals = ok(people[0].get(f"/v1/players/{people[0].id}/stats"))["games"]["yinsh"]
        assert totals["played"] == totals[result] == 1
        assert not list(site.worker.upkeep.audit())
    assert ok(rule(moderator, view, "award", places=[1, 1]))["winners"] == []
    ok(rule(moderator, view, "void"))
    settle()
    site.wipe("wye:{pool:*:standings", "wye:{pool:*:board")
    assert not list(site.worker.upkeep.rebuild()) and not list(site.worker.upkeep.audit())
    assert ratings(people) == [(1500, 0)] * 2
    verify(ok(moderator.get(f"/v1/matches/{view['id']}/record")))


def test_a_ruling_that_does_not_fit_is_refused_and_not_logged(site):
    moderator, (ann, bo) = site.staff(), site.members(2)
    over, own = ann.resign(start("yote", ann, bo)), start("yote", moderator, ann)
    assert refused(rule(moderator, own, "award", places=[1, 2])) == (403, "own_match")
    assert refused(rule(moderator, over, "award", places=[2, 1])) == (409, "same_result")
    assert refused(rule(moderator, ann.create("yote"), "award", places=[1, 2])) == (409, "nothing_to_award")
    for ruling, more in (
        ("award", {}),
        ("award", {"places": []}),
        ("award", {"places": [1]}),
        ("void", {"places": [1, 2]}),
    ):
        assert refused(rule(moderator, over, ruling, **more)) == (422, "bad_ruling")
    assert ok(moderator.get("/v1/admin/log"))["entries"] == []


def test_a_tournaments_standings_follow_an_award(site, tmp_path):
    moderator, (ann, bo) = site.staff(), site.members(2)
    terms = {"name": "Cup", "game": "yote", "format": "swiss", "rounds": 1, "clock": {"days": 1}}
    cup = f"/v1/tournaments/{ok(ann.post('/v1/tournaments', terms))['id']}"
    for person, command in ((ann, "join"), (bo, "join"), (ann, "start")):
        ok(person.post(f"{cup}/{command}"))
    site.organise()
    view = bo.resign({"id": ok(bo.get(cup))["you"]["match"]})
    for places, leader in ((view["places"][::-1], bo), (view["places"], ann)):
        site.organise()
        ok(rule(moderator, view, "award", places=places))
        site.organise()
        assert ok(bo.get(cup))["standings"][0]["player"] == leader.id
    assert not list(site.worker.upkeep.audit())
    (file := tmp_path / "cup.jsonl").write_bytes(bo.get(f"{cup}/records").content)
    checked = CliRunner().invoke(main, ["verify", str(file)])
    assert checked.exit_code == 0 and "agree with their matches" in checked.output, checked.output
    assert "latest standings" not in checked.output


def test_the_evidence_is_shown_and_then_a_period_is_voided(site, monkeypatch):
    monkeypatch.setattr(arbiter, "MAX_VOIDED_AT_ONCE", 2)
    moderator, (cheat, bo) = site.staff(), site.members(2)
    path, people = f"/v1/admin/players/{cheat.id}", [cheat, bo]
    earlier = bo.resign(rated(people))
    before = ratings(people)
    site.clock.advance(1000)
    view = start("yinsh", *people, rated=True)
    site.clock.stop()
    for ply in range(8):
        site.clock.advance(1000 * ply if ply % 2 else 3000)
        view = ok(people[ply % 2].act(view, people[ply % 2].view(view)["legal_actions"][0]))
    since = bo.resign(view)["created_at"]
    site.archive()
    casual, running, own = start("yote", *people), rated(people, 2), rated([cheat, moderator])
    rated(people, 3)
    site.work()

    evidence = ok(moderator.get(f"{path}/evidence", since=since))
    assert (evidence["rated"], [one["analysis"] for one in evidence["matches"]]) == (4, ["none"])
    assert evidence["player"] == {
        "judged": 0,
        "agreement": None,
        "mean_loss": None,
        "median_ms": 3000,
        "spread": 0,
    }
    assert (evidence["opponents"]["median_ms"], evidence["opponents"]["spread"]) == (4000, 0.75)
    ok(moderator.post(f"{path}/evidence", {"since": since}))
    site.sweep()
    judged = [
        one
        for one in ok(bo.get(f"/v1/matches/{view['id']}/analysis"))["analysis"]["decisions"]
        if not one["seat"]
    ]
    figures = ok(moderator.get(f"{path}/evidence", since=since))["player"]
    assert figures["judged"] == len(judged) > 0
    assert figures["agreement"] == round(sum(one["action"] == one["best"] for one in judged) / len(judged), 3)

    replies = [ok(moderator.post(f"{path}/void", WHY | {"since": since})) for _ in range(3)]
    assert [(len(one["voided"]), one["left"]) for one in replies] == [(2, 2), (1, 1), (0, 1)]
    site.work()
    assert [bo.view(one)["void"] for one in (earlier, view, casual, running, own)] == [
        False,
        True,
        False,
        True,
        False,
    ]
    assert ratings(people) == before and len(ok(moderator.get("/v1/admin/log"))["entries"]) == 3
