"""Installs the committed tree in a new environment, runs `wye up` there and plays a match.

python -m tests.package.check [wheel | sdist | git] [--no-compiler]
"""

import argparse
import re
import subprocess
import sys
import tempfile
import time
import venv
from pathlib import Path
from urllib.parse import urljoin

from tests.support.people import eventually, ok
from tests.support.processes import WebProcess, environment
from wye_cli import valkey

ROOT = Path(__file__).parents[2]
BOT = "def choose(view):\n    return view.legal_actions[0]\n"


def run(*command, **more):
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **more)
    assert done.returncode == 0, f"{' '.join(map(str, command))} failed:\n{done.stdout}"
    return done.stdout


def install(way, scratch, settings):
    """Gives the new environment's folder."""
    source, home, built = scratch / "source", scratch / "venv", scratch / "dist"
    run("git", "clone", "--quiet", ROOT, source)
    venv.create(home)
    pip = (sys.executable, "-m", "pip", "--python", home / "bin/python", "--disable-pip-version-check")
    if way == "wheel":
        run(*pip, "wheel", "--no-deps", "--wheel-dir", built, source, env=settings)
    elif way == "sdist":
        build = f"from setuptools import build_meta; build_meta.build_sdist({str(built)!r})"
        run(sys.executable, "-c", build, cwd=source)
    package = f"git+{source.as_uri()}" if way == "git" else next(built.iterdir())
    run(*pip, "install", "--no-compile", "--constraint", source / "requirements.lock", package, env=settings)
    return home


def check_files(source, home):
    """Whatever the packages hold, of any kind, must have been installed."""
    [installed] = home.glob("lib/*/site-packages")
    tracked = run("git", "ls-files", "shared", "services", cwd=source).splitlines()
    missing = [name for name in tracked if not (installed / name.partition("/")[2]).exists()]
    assert not missing, f"not installed: {missing}"


def check_server(home, scratch, settings, compiled):
    wye, port = home / "bin/wye", valkey.free_port()
    with WebProcess(
        [wye, "up", "--port", str(port)], scratch / "up.log", cwd=scratch, env=settings
    ) as server:
        server.connect(f"http://127.0.0.1:{port}")
        eventually(lambda: server.answers() and server.url in server.log.read_text(), 120)
        about = ok(server.http.get("/v1/server"))
        assert set(about["compiled"].values()) == {compiled}, about
        for said in (server.log.read_text(), " ".join(about["notes"])):
            assert ("Install a C compiler" in said) != compiled, said

        parts = re.findall(r'(?:src|href)="([^"#]+\.(?:js|css|svg))"', server.http.get("/").text)
        assert any(part.endswith(".js") for part in parts), "the web page has no script"
        for path in ("/docs", *parts):
            assert server.http.get(urljoin("/", path)).status_code == 200, path

        (scratch / "bot.py").write_text(BOT)
        terms = ("--queue", "yinsh:blitz", "--ai-after", "0", "--matches", "1")
        said = run(wye, "bot", "bot.py", "--url", server.url, *terms, cwd=scratch, env=settings, timeout=120)
        ended = re.search(r"yinsh (\w+): (?:won|lost|drawn), .* head is (\w+)", said)
        assert ended, said
        (scratch / "match.json").write_bytes(server.http.get(f"/v1/matches/{ended[1]}/record").content)
        run(wye, "verify", "match.json", "--head", ended[2], cwd=scratch, env=settings)
        assert server.stop() == 0 and "Traceback" not in server.log.read_text(), server.log.read_text()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    # The sdist is the usual way, since pip makes a wheel of it, which tries both.
    parser.add_argument("way", nargs="?", choices=("sdist", "wheel", "git"), default="sdist")
    parser.add_argument("--no-compiler", action="store_true")
    asked, began = parser.parse_args(), time.monotonic()
    settings = environment(ai_processes=1) | ({"CC": "/bin/false"} if asked.no_compiler else {})
    settings.pop("PYTHONPATH", None)
    with tempfile.TemporaryDirectory(prefix="wye-package-") as folder:
        scratch = Path(folder)
        home = install(asked.way, scratch, settings)
        check_files(scratch / "source", home)
        check_server(home, scratch, settings, compiled=not asked.no_compiler)
    kernels = "uncompiled" if asked.no_compiler else "compiled"
    print(f"Installed from {asked.way}, {kernels}: it serves and plays. {time.monotonic() - began:.0f} s.")


if __name__ == "__main__":
    main()
