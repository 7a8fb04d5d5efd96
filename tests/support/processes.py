"""Real servers on loopback, started and ended by the tests."""

import contextlib
import os
import re
import signal
import subprocess
from pathlib import Path

import httpx

from tests.support.people import Person, Stranger, eventually
from wye.storage.connection import answers, connect
from wye_cli import valkey
from wye_cli.supervisor import wye


def environment(**settings):
    """This process's variables, with only the given `WYE_*` settings."""
    clean = {name: value for name, value in os.environ.items() if not name.startswith("WYE_")}
    settings = {"rate_limits": "off", **settings}
    return clean | {f"WYE_{name.upper()}": str(value) for name, value in settings.items()}


def run_wye(*arguments, **settings):
    command = wye(*map(str, arguments))
    return subprocess.run(command, env=environment(**settings), capture_output=True, text=True, timeout=120)


def descendants(pid):
    """Each live process under `pid`, with its command line."""
    listed = subprocess.run(["ps", "-ww", "-eo", "pid=,ppid=,stat=,args="], capture_output=True, text=True)
    rows = [line.split(None, 3) for line in listed.stdout.splitlines()]
    found, parents = {}, {pid}
    while children := {int(r[0]): r[3] for r in rows if int(r[1]) in parents and r[2][0] != "Z"}:
        found |= children
        parents = set(children)
    return found


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout
    return state.strip()[:1] not in ("", "Z")


class Process:
    def __init__(self, argv, log, **more):
        self.argv, self.log, self.more = argv, Path(log), more
        self.start()

    def start(self):
        if self.log.exists():  # Only the latest start is in the log, and the rest is kept beside it.
            with self.log.with_suffix(".earlier").open("ab") as earlier:
                earlier.write(self.log.read_bytes())
        with self.log.open("w") as output:
            self.process = subprocess.Popen(
                self.argv, stdout=output, stderr=output, process_group=0, **self.more
            )
        self.pid = self.process.pid

    def kill(self):
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.pid, signal.SIGKILL)
        self.process.wait()

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        return self.process.wait(30)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()


class StoreServer(Process):
    def __init__(self, folder, *settings):
        folder.mkdir(parents=True, exist_ok=True)
        self.url = valkey.configure(folder / "store.conf", *settings)
        self.client = connect(self.url)
        super().__init__([valkey.find(), "./store.conf"], folder / "output.log", cwd=folder)

    def start(self):
        super().start()
        eventually(lambda: answers(self.url))


class WebProcess(Process):
    def connect(self, url):
        self.url = url
        self.http = httpx.Client(base_url=url, timeout=30, trust_env=False)
        self.stranger = Stranger(self.http)

    def person(self, **account):
        return Person(self.http, **account)

    def answers(self, path="/readyz"):
        assert self.process.poll() is None, self.log.read_text()
        try:
            return self.http.get(path).status_code == 200
        except httpx.TransportError:
            return False


class Service(WebProcess):
    """`wye serve command` or `wye serve query`. `ready` waits for it, so several can start at once."""

    def __init__(self, name, folder, **settings):
        self.port = port = valkey.free_port()
        self.connect(f"http://127.0.0.1:{port}")
        command = wye("serve", name, "--port", str(port))
        super().__init__(command, folder / f"{name}-{port}.log", env=environment(**settings))

    def ready(self):
        eventually(lambda: self.answers("/healthz"), 90)
        return self


class Worker(Process):
    def __init__(self, role, folder, **settings):
        log = folder / f"{role}-{os.urandom(3).hex()}.log"
        super().__init__(wye("serve", "worker", "--role", role), log, env=environment(**settings))


class Up(WebProcess):
    """`wye up`, which keeps its port and data over a restart."""

    def __init__(self, folder, **settings):
        self.data, self.port = folder / "data", valkey.free_port()
        self.connect(f"http://127.0.0.1:{self.port}")
        command = wye("up", "--port", str(self.port), "--data", str(self.data))
        super().__init__(command, folder / "up.log", env=environment(**settings))

    def start(self):
        super().start()
        eventually(lambda: self.process.poll() is not None or self.url in self.log.read_text(), 120)
        eventually(self.answers, 120)  # On a busy machine it may still be catching up.

    def child(self, words):
        """The first of its processes whose command line has these words."""
        return next(pid for pid, command in descendants(self.pid).items() if words in command)

    def server(self, name="store"):
        """A client for its `store` or its `broker`."""
        settings = (self.data / f"{name}.conf").read_text()
        port, password = re.search(r"port (\d+)\nrequirepass (\w+)", settings).groups()
        return connect(f"redis://:{password}@127.0.0.1:{port}")
