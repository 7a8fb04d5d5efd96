"""A real PostgreSQL on loopback, started and ended by the tests."""

import contextlib
import os
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

import psycopg

from tests.support.people import eventually
from tests.support.processes import Process, descendants
from tests.support.tools import lacking
from wye_cli.valkey import free_port


def program(name):
    """Debian keeps the server's programs off the PATH."""
    found = shutil.which(name) or max(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), default=None)
    return str(found) if found else lacking("PostgreSQL is not installed")


class Postgres(Process):
    def __init__(self, *settings):
        initdb, postgres = program("initdb"), program("postgres")
        self.folder, self.port = Path(tempfile.mkdtemp(prefix="wye-postgres-")), free_port()
        who = {"user": "nobody"} if os.geteuid() == 0 else {}  # It refuses to run as root.
        if who:
            shutil.chown(self.folder, **who)
        data = ["-D", str(self.folder / "data")]
        setup = [
            initdb,
            *data,
            "--no-sync",
            "--auth=trust",
            "--username=wye",
            "--encoding=UTF8",
            "--no-locale",
        ]
        subprocess.run(setup, check=True, capture_output=True, cwd=self.folder, **who)
        settings = (f"port={self.port}", "listen_addresses=127.0.0.1", "unix_socket_directories=", *settings)
        argv = [postgres, *data, *(f"--{one}" for one in settings)]
        super().__init__(argv, self.folder / "output.log", cwd=self.folder, **who)

    def url(self, database="postgres"):
        return f"postgresql://wye@127.0.0.1:{self.port}/{database}"

    def new_database(self, template="template1"):
        name = f"wye_{os.urandom(4).hex()}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        return self.url(name)

    def start(self):
        super().start()
        eventually(self._answers, 120)

    def signal_all(self, which):
        """Signal the server and its children, each of which has a process group of its own."""
        with contextlib.suppress(ProcessLookupError):
            os.kill(self.pid, signal.SIGSTOP)  # So that it starts no more.
        for pid in [*descendants(self.pid), self.pid]:
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, which)

    def kill(self):
        if self.process.poll() is None:
            self.signal_all(signal.SIGKILL)
        self.process.wait()

    def __exit__(self, *_):
        self.signal_all(signal.SIGCONT)
        self.stop(signal.SIGQUIT)  # Which, unlike a kill, frees its shared memory.
        shutil.rmtree(self.folder)

    def _answers(self):
        if self.process.poll() is not None:  # A killed server's children can hold its lock for a moment.
            Process.start(self)
        with contextlib.suppress(psycopg.OperationalError), psycopg.connect(self.url(), connect_timeout=2):
            return True
        return False
