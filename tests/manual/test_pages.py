"""The commands and code in the manual, against a real server."""

import gzip
import os
import re
import shutil
import subprocess
import sys

import pytest

from tests.manual.pages import ROOT, blocks, follow, save_files
from tests.support.people import ok, refused
from tests.support.processes import Up, run_wye
from tests.support.tools import need

RESULT = re.compile(r"(won|lost|drawn), \d+ to \d+\. Its head is [0-9a-f]{64}")


def test_the_readme(up, tmp_path):
    need("curl")
    said = follow("README.md", tmp_path, up.url)
    assert '"code":' not in said, "no request was refused"
    assert "Sound: YINSH match" in said and re.search(r"^\[[01]?\] [a-z_]+$", said, re.MULTILINE)
    assert len(RESULT.findall(said)) == 1 and "the bot failed" not in said


def test_the_readmes_make_targets_start_the_server_and_the_tests():
    [commands] = [text for _, text in blocks("README.md") if text.startswith("make ")]
    dry_run = [need("make"), "--dry-run", *re.findall(r"^make (\w+)", commands, re.MULTILINE)]
    said = subprocess.run(dry_run, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    assert "wye up" in said and "pytest" in said


def test_the_page_on_bots(up, tmp_path):
    said = follow("docs/bots.md", tmp_path, up.url)
    assert len(RESULT.findall(said)) == 2 and "the bot failed" not in said
    assert re.search(
        r"^resignation [0-9a-f]{64}\nScores: \[\d, \d\]\n(player_\d \S+\n){3}", said, re.MULTILINE
    )
    assert ok(up.stranger.get("/v1/players", name="Voter"))["players"][0]["bot"]
    assert re.search(r"Games won by each seat: \[ ?[1-9]", said)


def test_the_page_on_study(up, tmp_path):
    assert follow("docs/study.md", tmp_path, up.url) == "0 position True\n"


@pytest.mark.slow
def test_the_page_on_the_arena(tmp_path):
    said = follow("docs/arena.md", tmp_path, "")
    assert "60 of 60 games at 6 tables" in said and "bestaction" in said
    assert len((tmp_path / "league.jsonl").read_text("utf-8").splitlines()) == 60


@pytest.mark.slow
def test_the_page_on_tournaments(up, tmp_path):
    need("curl")
    said = follow("docs/tournaments.md", tmp_path, up.url)
    assert said.count("The tournament is over: rank") == 2 and "All 1 counted results agree" in said


def test_a_fourth_game_needs_no_change_to_any_service(tmp_path, monkeypatch):
    page = "docs/adding-a-game.md"
    shutil.copytree(ROOT / "shared/wye", tmp_path / "shared/wye")
    for name in ("tests", "pyproject.toml"):
        (tmp_path / name).symlink_to(ROOT / name)
    save_files(page, tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "shared"), prepend=os.pathsep)
    with Up(tmp_path, ai_processes=1) as server:
        said = follow(page, tmp_path, server.url)
        assert "TictactoeBoard" in server.http.get("/docs").text
        assert refused(server.stranger.get("/v1/lessons/tictactoe")) == (404, "unknown_lesson")
        assert ok(server.stranger.get("/v1/leaderboards/tictactoe"))["game"] == "tictactoe"
    assert re.search(r"\b[1-9]\d+ passed", said) and "Sound: Tic-tac-toe match" in said
    code = "from pettingzoo.test import api_test; from wye import envs; api_test(envs.env('tictactoe'))"
    assert "Passed" in subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout


@pytest.mark.slow
def test_a_feature_takes_one_package_one_api_module_and_one_line_of_wiring(tmp_path, monkeypatch):
    need("curl")
    page, roots = "docs/architecture.md", ("shared", "services")
    for root in roots:
        shutil.copytree(ROOT / root, tmp_path / root)
    save_files(page, tmp_path)
    [added] = [text.removeprefix("+") for language, text in blocks(page) if language == "diff"]
    wiring = tmp_path / "shared/wye/wiring.py"
    wired = wiring.read_text().replace("    return services\n", added + "    return services\n", 1)
    wiring.write_text("from wye.mottos.service import MottoService\n" + wired)
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(str(tmp_path / root) for root in roots))
    with Up(tmp_path, ai_processes=1) as server:
        assert follow(page, tmp_path, server.url) == '{"motto":"Rings first"}\n'
        assert "set_motto" in server.http.get("/docs").text
        ann = server.person()
        ok(ann.post("/v1/me/motto", {"motto": "Soon gone"}))
        assert run_wye("backup", tmp_path / "copy.wye", "--data", server.data).returncode == 0
        assert b"Soon gone" in gzip.decompress((tmp_path / "copy.wye").read_bytes())
        ok(ann.delete("/v1/me"))
        assert len(server.server().keys("*:motto")) == 1
