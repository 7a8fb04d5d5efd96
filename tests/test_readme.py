"""The README's commands and code are run as they stand, and the manual's links lead somewhere."""

import re
import subprocess
import sys
from pathlib import Path

import msgspec
import pytest

from tests.support.processes import environment
from wye.settings import Settings

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


def blocks(heading, language):
    section = (ROOT / "README.md").read_text().partition(f"\n## {heading}")[2].partition("\n## ")[0]
    found = re.findall(f"```{language}\n(.*?)```", section, re.DOTALL)
    assert found, f"the README has no {language} under {heading!r}"
    return found


def run(command, folder, **more):
    env = environment() | more
    env["PATH"] = f"{Path(sys.executable).parent}:{env['PATH']}"
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_curl_commands_play_a_match_whose_record_verifies(up, tmp_path):
    printed = run(["bash", "-e", "-c", "".join(blocks("Play with curl", "sh"))], tmp_path, WYE=up.url)
    assert '"code"' not in printed and '"end_reason":"resignation"' in printed


def test_the_python_plays_a_game_out(tmp_path):
    (code,) = blocks("Use the rules", "python")
    assert re.fullmatch(r"\[[01]?\] \w+\n", run([sys.executable, "-c", code], tmp_path))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_leads_somewhere(page):
    prose = re.sub("```.*?```", "", page.read_text(), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        headings = re.findall("^#+ (.*)", target.read_text(), re.MULTILINE) if anchor else []
        slugs = [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
        assert not anchor or anchor in slugs, f"{path}#{anchor}"


def test_every_setting_is_explained():
    explained = set(re.findall(r"^\| `WYE_(\w+)`", (ROOT / "docs/operating.md").read_text(), re.MULTILINE))
    assert explained == {field.name.upper() for field in msgspec.structs.fields(Settings)}
