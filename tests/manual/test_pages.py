"""The commands and code in the manual, against a real server."""

import os
import re
import shutil
import subprocess
import sys

from tests.manual.pages import ROOT, blocks, follow, save_files
from tests.support.people import ok
from tests.support.processes import Up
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
        assert ok(server.stranger.get("/v1/leaderboards/tictactoe"))["game"] == "tictactoe"
    assert re.search(r"\b[1-9]\d+ passed", said) and "Sound: Tic-tac-toe match" in said
    code = "from pettingzoo.test import api_test; from wye import envs; api_test(envs.env('tictactoe'))"
    assert "Passed" in subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
