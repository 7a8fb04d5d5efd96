"""A server to measure: the processes of a deployment, on loopback, with fsync on every write."""

import contextlib
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from wye.core.settings import ROLES, Settings
from wye_cli import valkey
from wye_cli.data import DataFolder
from wye_cli.listening import answers_ok
from wye_cli.supervisor import Child, Supervisor, wye


@dataclass(frozen=True)
class Stack:
    command_url: str
    query_url: str
    store_url: str
    archive_url: str
    children: list[Child]


@contextlib.contextmanager
def temporary_stack(near: Path) -> Iterator[Stack]:
    """Run a server with its data in a folder under `near`, since that disk's fsync is part of the measure."""
    with (
        tempfile.TemporaryDirectory(prefix="wye-bench-", dir=near) as path,
        Supervisor(patience=1) as supervisor,
    ):
        folder, program = DataFolder(Path(path)), valkey.find()
        with folder.locked():
            settings = folder.start_store(supervisor, program, Settings())
            env = {
                "WYE_STORE_URL": settings.store_url,
                "WYE_ARCHIVE_URL": settings.archive_url,
                "WYE_BROKER_URL": folder.start_broker(supervisor, program),
                "WYE_KEY_FILE": str(folder.key_file),
                "WYE_RATE_LIMITS": "off",
                "WYE_LOG_LEVEL": "warning",
            }
            urls = []
            for service in ("command", "query"):
                port = valkey.free_port()
                supervisor.start(Child(service, wye("serve", service, f"--port={port}"), env))
                urls.append(f"http://127.0.0.1:{port}")
            for role in ROLES:
                supervisor.start(Child(role, wye("serve", "worker", "--role", role), env))
            supervisor.watch(until=lambda: answers_ok(urls[1], "/readyz"), restart=False)
            yield Stack(urls[0], urls[1], settings.store_url, settings.archive_url, supervisor.children)
