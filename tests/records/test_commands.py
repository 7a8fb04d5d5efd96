"""`wye verify`, `wye import` and `wye keys`."""

import json

import pytest
from click.testing import CliRunner

from tests.records.matches import KEY, OTHER_KEY, Played, actions_of, finished, forge
from tests.records.test_import import SAMPLES, YINSH
from wye.records.keys import KeyFile
from wye_cli.main import main


@pytest.fixture
def wye(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("WYE_KEY_FILE", raising=False)

    def run(*arguments, file=None):
        if file is not None:
            (tmp_path / "file").write_text(file if isinstance(file, str) else json.dumps(file))
        return CliRunner().invoke(main, arguments, catch_exceptions=False)

    return run


def test_a_sound_record_exits_with_0_and_says_what_is_not_proved(wye):
    result = wye("verify", "file", file=Played("yspahan", 3).play(30).record())
    _, unproved = result.stdout.split("Not proved:")
    assert result.exit_code == 0
    assert "no --key was given" in unproved
    assert "secret is not yet revealed" in unproved


def test_an_unsound_record_exits_with_1_and_names_the_event(wye):
    record = finished("yinsh")
    record["events"][6]["at"] += 1
    result = wye("verify", "file", file=record)
    assert (result.exit_code, result.stdout[:19]) == (1, "NOT SOUND: event 7:")


@pytest.mark.parametrize(
    "contents", ["", "{", "[]", '{"events": []}', "[" * 100_000, " " * 5_300_000], ids=len
)
def test_what_is_not_a_record_exits_with_2_and_one_line(wye, contents):
    result = wye("verify", "file", file=contents)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)


def test_keys_and_heads_are_checked(wye, tmp_path):
    record = finished("yinsh")
    (tmp_path / "keys").write_text(
        json.dumps({"keys": [{"public_key": k.public_key} for k in (OTHER_KEY, KEY)]})
    )
    for arguments, code in [
        (["--key", KEY.public_key.upper(), "--head", record["events"][5]["hash"].upper()], 0),
        (["--key", "keys"], 0),
        (["--key", OTHER_KEY.public_key], 1),
        (["--head", "1" * 64], 1),
        (["--head", "abc"], 2),
        (["--key", "missing"], 2),
        (["--key", "file"], 2),
    ]:
        assert wye("verify", "file", *arguments, file=record).exit_code == code, arguments


def test_each_of_several_records_is_checked(wye):
    records = [finished("yinsh"), finished("yote")]

    def code(*arguments):
        return wye("verify", "file", *arguments, file="\n".join(map(json.dumps, records))).exit_code

    assert (code("--head", records[1]["head"]), code("--head", "1" * 64)) == (0, 1)
    assert wye("verify", "file", file=records).exit_code == 0
    records[0] = forge(records[0], OTHER_KEY)
    assert (code(), code("--key", KEY.public_key)) == (0, 1)


def test_import_prints_a_record_that_verifies(wye):
    printed = wye("import", "file", file=SAMPLES["sgf of 2005"]).stdout
    assert actions_of(json.loads(printed)) == actions_of(YINSH)
    assert wye("verify", "file", file=printed).exit_code == 0


def test_import_takes_the_game_and_options_and_gives_a_mistake_one_line(wye):
    result = wye("import", "file", "--game", "Yote", "--options", "preset=classic", file="c3 d3")
    assert json.loads(result.stdout)["game"] == "yote"
    result = wye("import", "file", file="e7\ne7")
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert result.stderr.startswith("Error: file: line 2:")


def test_keys_lists_and_rotates(wye, tmp_path):
    assert wye("keys").exit_code == 1
    (first,) = wye("keys", "--data", ".").stdout.splitlines()
    new, old = wye("keys", "--rotate", "--data", ".").stdout.splitlines()
    assert old == first.replace("signing", "retired")
    assert new.split()[2:] == ["signing", KeyFile(tmp_path / "keys.json").signing_key().public_key]


def test_a_record_of_a_game_that_this_wye_lacks_exits_with_2(wye):
    record = finished("yinsh")
    record["game"] = record["events"][0]["game"] = "tzaar"
    tampered, honest = wye("verify", "file", file=record), wye("verify", "file", file=forge(record))
    assert (tampered.exit_code, honest.exit_code) == (1, 2) and "'tzaar'" in honest.stderr
