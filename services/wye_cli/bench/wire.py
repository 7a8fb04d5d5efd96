"""The least HTTP that the benchmark needs. A full client would cost more CPU than the server it measures."""

import asyncio
import re
import time
from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

import msgspec

_KEPT_SECONDS = 50
"""After longer, the server could close a connection just as it is used."""
_LENGTH = re.compile(rb"content-length: *(\d+)", re.IGNORECASE)


class BenchFailed(Exception):
    """The server refused a request or hung up."""


class Address:
    def __init__(self, url: str) -> None:
        mistake = BenchFailed(f"{url!r} is not an address such as http://127.0.0.1:8000.")
        try:
            parts = urlsplit(url)
            port = parts.port
        except ValueError:
            raise mistake from None
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise mistake
        self.host, self.netloc, self.tls = parts.hostname, parts.netloc, parts.scheme == "https"
        self.port = port or (443 if self.tls else 80)

    def head(self, request: str, token: str | None) -> bytes:
        bearer = f"Authorization: Bearer {token}\r\n" if token else ""
        return f"{request}\r\nHost: {self.netloc}\r\n{bearer}".encode()


class Commands:
    """One connection, with one request at a time."""

    def __init__(self, address: Address) -> None:
        self._address, self._used_at = address, 0.0
        self._pipe: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None

    async def send(self, path: str, body: object, token: str | None = None) -> bytes:
        at, content = self._address, msgspec.json.encode(body)
        idle, self._used_at = time.monotonic() - self._used_at, time.monotonic()
        if self._pipe is None or self._pipe[0].at_eof() or idle > _KEPT_SECONDS:
            self.close()
            self._pipe = await asyncio.open_connection(at.host, at.port, ssl=at.tls or None)
        reader, writer = self._pipe
        writer.write(
            at.head(f"POST {path} HTTP/1.1", token)
            + b"Content-Length: %d\r\n\r\n%b" % (len(content), content)
        )
        head = await reader.readuntil(b"\r\n\r\n")
        reply = await reader.readexactly(int(length[1]) if (length := _LENGTH.search(head)) else 0)
        if head[9:10] != b"2":
            raise BenchFailed(
                f"POST {path} was answered {head[9:12].decode()}: {reply[:300].decode().strip()}"
            )
        return reply

    async def ask(self, path: str, body: object, token: str | None = None) -> Any:
        return msgspec.json.decode(await self.send(path, body, token))

    def close(self) -> None:
        if self._pipe:
            self._pipe[1].close()


class _Events(asyncio.Protocol):
    def __init__(self, on_data: Callable[[bytes | None], None]) -> None:
        self._on_data, self._rest = on_data, b""

    def data_received(self, data: bytes) -> None:
        *lines, self._rest = (self._rest + data).split(b"\n")
        for line in lines:
            if line.startswith(b"data: "):
                self._on_data(line[6:])

    def connection_lost(self, exc: Exception | None) -> None:
        self._on_data(None)


async def follow(
    at: Address, path: str, token: str | None, on_data: Callable[[bytes | None], None]
) -> asyncio.BaseTransport:
    """Open a stream. `on_data` gets each message, and None at the end. HTTP/1.0 avoids chunked encoding."""
    loop = asyncio.get_running_loop()
    transport, _ = await loop.create_connection(
        lambda: _Events(on_data), at.host, at.port, ssl=at.tls or None
    )
    transport.write(at.head(f"GET {path} HTTP/1.0", token) + b"\r\n")
    return transport
