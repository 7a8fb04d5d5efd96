"""Requests and streams that outlast an outage, by the rules on retries in docs/api.md."""

import contextlib
import random
import secrets
import threading
import time
from collections.abc import Generator, Iterator, Mapping
from typing import Any, TypeVar

import httpx
import msgspec

from wye import __version__
from wye.client.errors import ClientError, Refused, Unreachable

_T = TypeVar("_T")

FIRST_PAUSE, LONGEST_PAUSE = 0.05, 2.0
"""The longest is short, since clocks run again as soon as the server is back."""
_TIMEOUT = httpx.Timeout(20, connect=5, pool=None)
_STREAM_TIMEOUT = httpx.Timeout(45, connect=5, pool=None)
"""A server writes to a quiet stream every 15 seconds."""
_DOWN = (502, 503, 504)
_LOOPBACK = ("127.0.0.1", "::1", "localhost")


class Connection:
    def __init__(self, url: str, token: str | None, patience: float) -> None:
        address = _address(url)
        self.url, self.token, self.patience = str(address).rstrip("/"), token, patience
        self.http = httpx.Client(
            base_url=address,
            headers={"User-Agent": f"wye/{__version__}"},
            limits=httpx.Limits(max_connections=None, max_keepalive_connections=32, keepalive_expiry=2),
            # A proxy that the environment names would look for the server on its own machine.
            trust_env=address.host not in _LOOPBACK,
        )
        self._closed = threading.Event()

    def close(self) -> None:
        self._closed.set()
        self.http.close()

    def send(
        self,
        method: str,
        path: str,
        body: Mapping[str, object] | bytes | None = None,
        query: Mapping[str, object] | None = None,
        *,
        keyed: bool = True,
        done_if: str | None = None,
        patient: bool = True,
    ) -> bytes:
        """Send a request, and return the body of the reply.

        `keyed` is off for a command that is safe to repeat by itself. `done_if` is the code with which the
        server refuses to repeat one: after a try whose outcome is unknown, that gives an empty reply.
        """
        headers = {"Idempotency-Key": secrets.token_urlsafe(16)} if keyed and method != "GET" else {}
        content = body if isinstance(body, bytes | None) else msgspec.json.encode(_given(body))
        tries = _Tries(self, self.patience if patient else 0)
        while True:
            try:
                with tries.attempt(), self._open(method, path, query, headers, _TIMEOUT, content) as reply:
                    return reply.read()
            except Refused as refusal:
                if tries.in_doubt and refusal.code == done_if:
                    return b""
                raise

    def lines(self, path: str, query: Mapping[str, object]) -> Iterator[bytes]:
        """Yield each line of a download, which is retried only until its first line has come."""
        tries = _Tries(self, self.patience)
        while True:
            with tries.attempt(), self._open("GET", path, query, {}, _STREAM_TIMEOUT) as reply:
                for line in _lines(reply):
                    tries.patience = 0
                    yield line
                return

    def follow(self, path: str, query: Mapping[str, object]) -> Generator[bytes, None, None]:
        """Yield the data of each server-sent event. A cut stream resumes with `query` as it then is."""
        tries = _Tries(self, self.patience)
        while True:
            with tries.attempt(), self._open("GET", path, query, {}, _STREAM_TIMEOUT) as reply:
                if reply.status_code == 204:
                    return
                data: list[bytes] = []
                for line in _lines(reply):
                    if line.startswith((b"data:", b":")):
                        tries.reset()
                    if line.startswith(b"data:"):
                        data.append(line[5:])
                    elif data and not line:
                        yield b"\n".join(data)
                        data.clear()
                raise httpx.ReadError("the stream was cut off")

    def pause(self, seconds: float) -> None:
        self._closed.wait(seconds)

    @contextlib.contextmanager
    def _open(
        self,
        method: str,
        path: str,
        query: Mapping[str, object] | None,
        headers: dict[str, str],
        timeout: httpx.Timeout,
        content: bytes | None = None,
    ) -> Iterator[httpx.Response]:
        if self._closed.is_set():
            raise ClientError("The client is closed.")
        if self.token:
            headers = {**headers, "Authorization": f"Bearer {self.token}"}
        with self.http.stream(
            method, path, params=_given(query or {}), headers=headers, content=content, timeout=timeout
        ) as reply:
            if not reply.is_success:
                reply.read()
                reply.raise_for_status()
            yield reply


class _Tries:
    """The attempts at one request. One that may succeed later is swallowed, after a pause."""

    def __init__(self, connection: Connection, patience: float) -> None:
        self._connection, self.patience = connection, patience
        self.in_doubt = False
        """Whether an earlier attempt may have been carried out."""
        self.reset()

    def reset(self) -> None:
        self._failing_since: float | None = None
        self._pause = FIRST_PAUSE

    @contextlib.contextmanager
    def attempt(self) -> Iterator[None]:
        url = self._connection.url
        try:
            yield
        except httpx.RequestError as fault:
            self.in_doubt |= not isinstance(fault, httpx.ConnectError | httpx.ConnectTimeout)
            self._wait(0, Unreachable(f"{url} does not answer: {str(fault) or type(fault).__name__}."))
        except httpx.HTTPStatusError as fault:
            reply, error = fault.response, _explain(url, fault.response)
            if reply.status_code in _DOWN:
                self.in_doubt = True
                error = Unreachable(f"{url} is not serving: {error}")
            elif not (isinstance(error, Refused) and (error.status == 429 or error.code == "busy")):
                raise error from None
            asked = reply.headers.get("Retry-After", "")
            self._wait(int(asked) if asked.isdecimal() else 0, error)

    def _wait(self, at_least: float, error: ClientError) -> None:
        now = time.monotonic()
        if self._failing_since is None:
            self._failing_since = now
        # Uneven pauses keep all the clients of a server from coming back at the same instant.
        pause = max(at_least, self._pause * random.SystemRandom().uniform(0.5, 1))
        if now + pause > self._failing_since + self.patience:
            raise error from None
        self._pause = min(2 * self._pause, LONGEST_PAUSE)
        self._connection.pause(pause)


class _Problem(msgspec.Struct):
    code: str
    detail: str


def read(raw: bytes | msgspec.Raw, kind: type[_T]) -> _T:
    try:
        return msgspec.json.decode(raw, type=kind)
    except msgspec.DecodeError as fault:
        raise ClientError(f"The reply is not one that a Wye server gives: {fault}.") from None


def _explain(url: str, reply: httpx.Response) -> ClientError:
    with contextlib.suppress(ClientError):
        problem = read(reply.content, _Problem)
        return Refused(reply.status_code, problem.code, problem.detail)
    status = f"{reply.status_code} {reply.reason_phrase}"
    if reply.status_code in (429, 500, *_DOWN):  # A proxy's own page.
        return Refused(reply.status_code, "proxy_error", f"{reply.reason_phrase}.")
    if moved := reply.headers.get("Location"):
        return ClientError(f"{url} answers {status}, and points to {moved}. Give the server's own address.")
    return ClientError(f"{url} answers {status}, and not as a Wye server does.")


def _address(url: str) -> httpx.URL:
    with contextlib.suppress(httpx.InvalidURL):
        address = httpx.URL(url.strip())
        if address.scheme in ("http", "https") and address.host and 0 < (address.port or 1) < 2**16:
            return address
    raise ValueError(f"a server's address is like http://127.0.0.1:8000, not {url!r:.80}")


def _given(fields: Mapping[str, object]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


def _lines(reply: httpx.Response) -> Iterator[bytes]:
    """httpx's own `iter_lines` gives half a line if cut off, and splits at separators that JSON can hold."""
    rest = b""
    for chunk in reply.iter_bytes():
        *lines, rest = (rest + chunk).split(b"\n")
        yield from (line.removesuffix(b"\r") for line in lines)
