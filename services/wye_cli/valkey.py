"""Finds a Valkey or Redis server to run, and writes its settings."""

import asyncio
import random
import re
import secrets
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import click
import platformdirs

_PACKAGE = "valkey-server"
_FETCH_SECONDS = 180
_PORTS = range(20_000, 32_000)
"""Below the ports that the system hands out, so nothing takes one while its server restarts."""

DURABLE = (
    "appendonly yes",
    "appendfsync always",
    # Plain commands, so that Redis and Valkey of any version can read each other's folder.
    "aof-use-rdb-preamble no",
)


def find() -> str:
    """Return a server program from PATH, or else fetch one from conda-forge into the user's cache."""
    for name in ("valkey-server", "redis-server"):
        if (program := shutil.which(name)) and _is_recent(program):
            return program
    home = platformdirs.user_cache_path("wye") / "valkey"
    program = str(home / "bin" / _PACKAGE)
    if not _is_recent(program):
        _fetch(home)
    return program


def free_port() -> int:
    while True:
        port = random.SystemRandom().choice(_PORTS)
        with socket.socket() as probe:
            try:
                probe.bind(("127.0.0.1", port))
            except OSError:
                continue
            return port


def configure(path: Path, *settings: str) -> str:
    """Write the settings of a server on loopback that keeps its files beside them. Returns its URL."""
    port, password = free_port(), secrets.token_hex(24)
    lines = [
        "bind 127.0.0.1",
        f"port {port}",
        f"requirepass {password}",
        "maxmemory-policy noeviction",
        'save ""',
        f"dbfilename {path.stem}.rdb",
        f"logfile {path.stem}.log",
        *settings,
    ]
    path.touch(0o600)
    path.write_text("\n".join(lines) + "\n")
    return f"redis://:{password}@127.0.0.1:{port}/0"


def _is_recent(program: str) -> bool:
    try:
        said = subprocess.run([program, "--version"], capture_output=True, text=True, check=False).stdout
    except OSError:
        return False
    version = re.search(r"v=(\d+)", said)
    return version is not None and int(version[1]) >= 7


def _fetch(home: Path) -> None:
    click.echo(f"No Valkey or Redis 7 is on PATH. Fetching Valkey from conda-forge into {home} ...", err=True)
    try:
        home.parent.mkdir(parents=True, exist_ok=True)
        # Built aside and moved in whole, so that an interrupted fetch leaves nothing that looks finished.
        with tempfile.TemporaryDirectory(dir=home.parent) as scratch:
            asyncio.run(asyncio.wait_for(_install(Path(scratch)), _FETCH_SECONDS))
            if not _is_recent(str(home / "bin" / _PACKAGE)):
                shutil.rmtree(home, ignore_errors=True)
                Path(scratch, "valkey").rename(home)
    except Exception as error:
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise click.ClickException(
            f"Valkey could not be fetched ({cause}). The first run needs a network. Connect and try again, "
            "or install `valkey-server` or `redis-server` 7 or later, or set WYE_STORE_URL to your own."
        ) from None


async def _install(scratch: Path) -> None:
    import rattler

    records = await rattler.solve(
        ["conda-forge"],
        [_PACKAGE],
        gateway=rattler.Gateway(cache_dir=scratch / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, scratch / "valkey", cache_dir=scratch / "packages", show_progress=False)
