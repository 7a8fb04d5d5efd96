"""A match takes the oldest rules that give its behaviour, and keeps them wherever it goes."""

import json
from pathlib import Path

import pytest

from tests.support.people import ME, ai, ok
from wye.records import export, importers, text
from wye.records.reading import Unreadable
from wye.records.verify import verify

LOOP = (Path(__file__).parents[1] / "games" / "yspahan-card-loop.txt").read_bytes()
"""A turn that only version 1 allows."""


def rules_of(data):
    return importers.read(data).steps()[0].event.rules


@pytest.mark.parametrize(
    ("options", "rules"),
    [({}, 1), ({"long_days": True}, 1), ({"caravanserai_always": True}, 2), ({"preset": "long"}, 2)],
)
def test_a_new_match_and_its_exports_have_the_same_rules(site, options, rules):
    ann = site.person()
    view = ann.resign(ann.create("yspahan", ME, ai(), ai(), options=options))
    ticket = ok(ann.post("/v1/tickets", {"game": "yspahan", "options": options, "ai_after": 0}))
    [[paired]] = site.worker.lobby.pair()
    site.worker.lobby.seat([paired])
    assert ok(ann.get(f"/v1/tickets/{ticket['id']}"))["match"] == paired
    assert (
        view["rules"]
        == ann.view({"id": paired})["rules"]
        == ok(ann.command(view, "rematch"))["rules"]
        == rules
    )
    for kind in ("json", "text"):
        assert rules_of(ann.get(f"/v1/matches/{view['id']}/record", format=kind).content) == rules


def test_a_game_from_version_1_still_imports_verifies_and_replays(site):
    steps = importers.read(LOOP).steps()
    record = export.pretty(export.export(steps, {}))
    assert verify(json.loads(record)).match.setup.rules == 1
    assert rules_of(record) == rules_of(text.write(steps, {}).encode()) == 1
    view = ok(site.person().post("/v1/imports", content=LOOP))
    assert site.stranger.view(view)["ply"] == steps[-1].after.ply


@pytest.mark.parametrize(
    ("stated", "cause"), [("2", "cannot be action"), ("3", "newer Wye"), ("new", "number")]
)
def test_the_rules_that_a_file_states_are_held_to(stated, cause):
    with pytest.raises(Unreadable, match=cause):
        importers.read(f"Rules: {stated}\n".encode() + LOOP)
