"""The servers that are measured: today's Wye and the release, in both forms, and boardgame.io."""

import asyncio
import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import httpx
import msgspec

from tests.support.processes import descendants
from wye.core.settings import ROLES
from wye_cli import valkey
from wye_cli.bench.driver import Load, Result, drive
from wye_cli.bench.stack import NEVER_REFUSING, Stack, temporary_stack
from wye_cli.listening import answers_ok
from wye_cli.supervisor import Child, Supervisor, wye

MATCHES, SECONDS = 32, 8
RELEASE, RELEASED_ROLES = "ca5bc6e", ("project", "tend", "think", "analyse")
PEER = ["boardgame.io@0.50.2", "node-persist@3.1.0"]
DEFAULT_LIMITS, NO_LIMITS = {"WYE_RATE_LIMITS": "on"}, {"WYE_RATE_LIMITS": "off"}


class Server:
    def __init__(self, stack):
        self.stack, self.load = stack, Load(stack.command_urls, stack.query_urls, "yinsh", MATCHES, SECONDS)
        self.http, self.queries = (
            httpx.Client(base_url=urls[0], trust_env=False, timeout=60)
            for urls in (stack.command_urls, stack.query_urls)
        )

    def pids(self, name):
        own = [child.process.pid for child in self.stack.children if child.name == name]
        return [*own, *(pid for one in own for pid in descendants(one))]

    def cpu(self):
        """Seconds so far, for each part."""
        return {child.name: sum(map(cpu_of, self.pids(child.name))) for child in self.stack.children}

    def run(self, **changes):
        """The result, and each part's microseconds of CPU for one action."""
        load, before, own = replace(self.load, **{"warm_up": 0, **changes}), self.cpu(), time.process_time()
        result = asyncio.run(drive(load))
        spent = {name: now - before[name] for name, now in self.cpu().items()}
        spent["(the load itself)"] = time.process_time() - own
        return result, {name: round(1e6 * seconds / result.actions) for name, seconds in spent.items()}

    def memory(self, name):
        return sum(int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * 4096 for pid in self.pids(name))


def cpu_of(pid):
    """Seconds by Linux's clock for a process, which counts threads that have ended too."""
    try:
        return time.clock_gettime(~pid << 3 | 2)
    except OSError:
        return 0


@contextmanager
def server(form="separate", variables=NEVER_REFUSING, *, release=False, copies=1):
    command, roles = (released_wye, RELEASED_ROLES) if release else (wye, ROLES)
    with (
        up(command, variables)
        if form == "up"
        else temporary_stack(Path.cwd(), variables, copies=copies, command=command, roles=roles)
    ) as stack:
        running = Server(stack)
        running.run(seconds=2, matches=8, rate=200)
        yield running


@contextmanager
def up(command, variables):
    with tempfile.TemporaryDirectory(prefix="wye-bench-", dir=Path.cwd()) as data, Supervisor() as supervisor:
        url = f"http://127.0.0.1:{(port := valkey.free_port())}"
        supervisor.start(Child("up", command("up", f"--port={port}", f"--data={data}"), variables))
        supervisor.watch(until=lambda: answers_ok(url, "/readyz"), restart=False)
        yield Stack([url], [url], "", "", supervisor.children)


def released_wye(*arguments):
    """The command line of the release, which is installed from this repository's history on first use."""
    home = Path(tempfile.gettempdir(), f"wye-bench-{RELEASE}")
    if not (home / ".venv/bin/wye").exists():
        home.mkdir(exist_ok=True)
        subprocess.run(
            ["tar", "-x"], input=subprocess.check_output(["git", "archive", RELEASE]), cwd=home, check=True
        )
        subprocess.run([sys.executable, "-m", "venv", ".venv"], cwd=home, check=True)
        subprocess.run(
            [home / ".venv/bin/pip", "install", "-q", "-c", "requirements.lock", "."], cwd=home, check=True
        )
    return [str(home / ".venv/bin/wye"), *arguments]


def peer(flat_file):
    home = Path(tempfile.gettempdir(), "wye-bench-peer")
    if not (home / "node_modules").is_dir():
        subprocess.run(
            ["npm", "install", "--silent", "--ignore-scripts", "--prefix", home, *PEER], check=True
        )
    with tempfile.TemporaryDirectory(prefix="wye-bench-", dir=Path.cwd()) as folder:
        arguments = [valkey.free_port(), MATCHES, SECONDS, *([folder] if flat_file else [])]
        env = {**os.environ, "NODE_PATH": str(home / "node_modules"), "NODE_ENV": "production"}
        script = Path(__file__).with_name("boardgame_io.cjs")
        printed = subprocess.check_output(["node", script, *map(str, arguments)], env=env)
    return msgspec.json.decode(printed, type=Result)
