from tests.support.people import ME, OPEN, ai, ok, play, refused, start
from wye.advice import service


def test_a_hint_is_a_legal_action_in_words(site):
    ann = site.person()
    view = ann.create("yspahan", ME, ai(), ai())
    assert ok(ann.command(view, "hint"))["status"] == "pending"
    site.sweep()
    hint = ok(ann.get(f"/v1/matches/{view['id']}/hint"))
    assert hint["action"] in view["legal_actions"] and hint["text"] and 0 <= hint["value"] <= 1
    assert refused(site.person().get(f"/v1/matches/{view['id']}/hint")) == (403, "not_seated")


def test_there_are_no_hints_against_people_or_out_of_turn(site):
    ann, bo = site.people(2)
    mixed = bo.join(ann.create("yspahan", ME, OPEN, ai()))
    assert refused(ann.command(mixed, "hint")) == (403, "no_hints")
    assert refused(ann.command(ann.create("yote", ai(), ME), "hint")) == (409, "not_your_turn")


def test_an_analysis_is_made_once_for_a_match_that_is_over(site, monkeypatch):
    ann, bo, cy = site.people(3)
    view = play(start("yote", ann, bo), [ann, bo], actions=10)
    path = f"/v1/matches/{view['id']}/analysis"
    assert refused(cy.post(path)) == (409, "not_over")
    ann.resign(view)
    assert refused(site.stranger.post(path))[0] == 401 and ok(cy.get(path))["status"] == "none"
    assert [ok(person.post(path))["status"] for person in (cy, bo)] == ["pending"] * 2
    site.sweep()
    done = ok(site.stranger.get(path))
    assert done["analysis"]["decisions"][0].keys() >= {"best", "loss"} and done["analysis"]["graph"]
    monkeypatch.setattr(service, "analyse", lambda *_: 1 / 0)
    site.run("analyse", [view["id"]])
    assert ok(bo.post(path)) == done
