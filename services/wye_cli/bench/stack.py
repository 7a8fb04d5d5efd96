"""A server to measure: the processes of a deployment, on loopback, with fsync on every write."""

import contextlib
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from wye.core.settings import ROLES, Settings
from wye_cli import valkey
from wye_cli.data import DataFolder
from wye_cli.listening import answers_ok
from wye_cli.supervisor import Child, Supervisor, wye

NEVER_REFUSING = {"WYE_RATE_LIMITS": "on", "WYE_RATE_LIMIT_SCALE": "1000"}
"""Limits are counted, which has its cost, but the load does not reach them."""


@dataclass(frozen=True)
class Stack:
    command_urls: list[str]
    query_urls: list[str]
    store_url: str
    archive_url: str
    children: list[Child]


@contextlib.contextmanager
def temporary_stack(
    near: Path,
    variables: Mapping[str, str] = NEVER_REFUSING,
    *,
    copies: int = 1,
    command: Callable[..., list[str]] = wye,
    roles: Sequence[str] = ROLES,
) -> Iterator[Stack]:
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
                "WYE_LOG_LEVEL": "warning",
                **variables,
            }
            urls: dict[str, list[str]] = {"command": [], "query": []}
            for service in [*urls] * copies:
                port = valkey.free_port()
                supervisor.start(Child(service, command("serve", service, f"--port={port}"), env))
                urls[service].append(f"http://127.0.0.1:{port}")
            for role in [*roles] * copies:
                supervisor.start(Child(role, command("serve", "worker", "--role", role), env))
            checks = [(url, "/healthz") for url in urls["command"]] + [
                (url, "/readyz") for url in urls["query"]
            ]
            supervisor.watch(until=lambda: all(answers_ok(*check) for check in checks), restart=False)
            yield Stack(
                urls["command"], urls["query"], settings.store_url, settings.archive_url, supervisor.children
            )
