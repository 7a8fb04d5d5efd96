"""Each release's client, bot and verifier, run from its own sources, work against today's server."""

import json
import tarfile
from pathlib import Path

import pytest

from tests.frozen.programs import Programs
from tests.support.people import ok, start

ARCHIVES = sorted(Path(__file__).parent.glob("interface/*/programs.tar.gz"))


@pytest.fixture(scope="module", params=ARCHIVES, ids=lambda archive: archive.parent.name)
def released(request, up, tmp_path_factory):
    """A release's programs, after its client has toured the server."""
    sources = tmp_path_factory.mktemp("released")
    with tarfile.open(request.param) as tar:
        tar.extractall(sources, filter="data")
    programs = Programs([sources], up, tmp_path_factory.mktemp("tour"))
    programs.tour()
    return programs


@pytest.mark.parametrize("game", ["yinsh", "yote", "yspahan"])
def test_the_released_verifier_accepts_what_the_released_client_played(released, game):
    assert released.verify(game).startswith("Sound: ")


def test_the_released_verifier_does_not_call_newer_rules_forged(released):
    answer = released.verify("wider-caravanserai", status=None)
    assert answer.startswith("Sound: ") or ("newer" in answer and "NOT SOUND" not in answer)


def test_the_released_verifier_refuses_a_changed_record(released):
    record = json.loads((released.folder / "yote.json").read_text("utf-8"))
    del record["events"][5]
    (released.folder / "changed.json").write_text(json.dumps(record))
    assert released.verify("changed", status=1).startswith("NOT SOUND")


def test_the_released_bot_plays_a_match_to_its_end(released):
    match, output = released.bot()
    assert match["end_reason"] in ("rings", "markers", "blocked")
    assert f"Its head is {match['head']}" in output
    assert released.verify("bot").startswith("Sound: ")


def test_a_program_that_imports_other_sources_than_those_given_fails(up, tmp_path):
    with pytest.raises(AssertionError, match="imported from outside"):
        Programs([tmp_path], up, tmp_path).wye("--version")


def test_the_released_verifier_calls_a_record_with_takebacks_newer(released, up):
    ann, bo = up.person(), up.person()
    view = ok(ann.act(start("yote", ann, bo, takebacks=True), "c3"))
    for person in (ann, bo):
        ok(person.command(view, "takeback"))
    (released.folder / "undone.json").write_bytes(ann.get(f"/v1/matches/{view['id']}/record").content)
    assert "newer Wye" in released.verify("undone", status=2)
