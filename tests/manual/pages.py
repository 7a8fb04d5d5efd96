"""Follows a page of the manual as a reader would."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

from tests.support.processes import environment

ROOT = Path(__file__).parents[2]
_FILE_NAME = re.compile(r"# (\S+\.py)\n")


def blocks(page):
    """The language and text of each fenced block."""
    return re.findall(r"^```(\w+)\n(.*?)^```", (ROOT / page).read_text("utf-8"), re.MULTILINE | re.DOTALL)


def save_files(page, folder):
    """A Python block that starts with a file's name is that file."""
    for _, text in blocks(page):
        if named := _FILE_NAME.match(text):
            (file := folder / named[1]).parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text, "utf-8")


def follow(page, folder, url):
    """Runs the other blocks in one shell, which stops at the first failure, and gives all that they print.

    Those that call `make` would install Wye and start these tests again, so they are left out.
    """
    save_files(page, folder)
    steps = [
        text if language == "sh" else f"python -c {shlex.quote(text)}"
        for language, text in blocks(page)
        if language in ("sh", "python") and not _FILE_NAME.match(text) and not text.startswith("make ")
    ]
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    done = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", "\n".join(steps)],
        cwd=folder,
        env=environment(url=url) | {"PATH": path, "no_proxy": "127.0.0.1"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert done.returncode == 0 and "Traceback" not in done.stdout, done.stdout
    return done.stdout
