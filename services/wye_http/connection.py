"""Serves a WSGI app on one HTTP/1.1 connection, which llhttp parses.

gunicorn's own parser and response writer would cost nearly as much as the move that a request carries.
"""

import contextlib
import io
import logging
import socket
import time
from collections import deque
from collections.abc import Callable, Iterable
from email.utils import formatdate
from functools import lru_cache
from typing import Any
from urllib.parse import unquote
from wsgiref.types import WSGIApplication, WSGIEnvironment

import httptools

from wye_http import problems
from wye_http.endpoint import MAX_BODY_BYTES

MAX_TARGET_BYTES, MAX_HEAD_BYTES, MAX_HEADERS = 4096, 32 * 1024, 100
IDLE_SECONDS = 75
"""How long a client may send or accept nothing. It is longer than nginx keeps a connection."""

_READ_BYTES = 16 * 1024
_DISCARD_BYTES, _DISCARD_SECONDS = 256 * 1024, 5
_PAUSE_SECONDS = 0.001
_UNPREFIXED = ("CONTENT_TYPE", "CONTENT_LENGTH")

logger = logging.getLogger(__name__)


class _Unreadable(OSError):
    """The client has sent what is not HTTP, or too much of it."""

    def __init__(self, status: int, detail: str) -> None:
        super().__init__(detail)
        self.reply = problems.problem(status, "bad_request" if status == 400 else "too_large", detail)


class _Request(io.RawIOBase):
    """One request as it arrives. It is its own `wsgi.input`."""

    def __init__(self, environ: WSGIEnvironment, receive: Callable[[], None]) -> None:
        self.environ, self._receive = environ, receive
        self.target, self.body, self.headers = b"", bytearray(), 0
        self.has_head = self.is_complete = self.keeps_alive = False

    def read(self, size: int = -1, /) -> bytes:
        while not (self.is_complete or 0 <= size <= len(self.body)):
            self._receive()
        taken = bytes(self.body if size < 0 or size >= len(self.body) else self.body[:size])
        del self.body[: len(taken)]
        return taken

    def readinto(self, buffer: Any, /) -> int:
        taken = self.read(len(buffer))
        buffer[: len(taken)] = taken
        return len(taken)


class Connection:
    def __init__(self, client: socket.socket, address: str, app: WSGIApplication) -> None:
        self._client, self._app = client, app
        host, port = client.getsockname()[:2]
        self._environ: WSGIEnvironment = {
            "REMOTE_ADDR": address,
            "SERVER_NAME": host,
            "SERVER_PORT": str(port),
            "SCRIPT_NAME": "",
            "wsgi.url_scheme": "http",
            "wsgi.input_terminated": True,
        }
        self._parser = httptools.HttpRequestParser(self)
        self._requests: deque[_Request] = deque()
        self._unparsed = 0
        """How many bytes have come since the last that were part of a body or ended a head."""
        self._owes_continue = self._is_skipping_head = self._is_closing = False

    def serve(self) -> None:
        """Answer requests until either side closes the connection."""
        self._client.settimeout(IDLE_SECONDS)
        try:
            while self._answer(self._next_request()):
                self._requests.popleft()
                if self._requests:  # A client that sends many at once must not have the loop to itself.
                    time.sleep(_PAUSE_SECONDS)
            if not self._requests[0].is_complete:
                self._discard_the_rest()
        except _Unreadable as error:
            with contextlib.suppress(OSError):
                self._respond(error.reply.status, error.reply.headers, [error.reply.data], "GET", "", False)
                self._discard_the_rest()
        except OSError:
            pass  # The client has gone.
        except Exception:
            logger.exception("a response failed")

    def close_when_idle(self) -> None:
        self._is_closing = True
        if not self._requests:
            with contextlib.suppress(OSError):
                self._client.shutdown(socket.SHUT_RD)

    def hang_up(self) -> None:
        with contextlib.suppress(OSError):
            self._client.shutdown(socket.SHUT_RDWR)

    def _next_request(self) -> _Request:
        requests = self._requests
        while not (requests and requests[0].has_head):
            self._receive()
        request, environ = requests[0], requests[0].environ
        if not request.is_complete:
            self._owes_continue = environ.get("HTTP_EXPECT", "").lower() == "100-continue"
            # A small body is always read, so that a refusal need not end the connection.
            if 0 < int(environ.get("CONTENT_LENGTH", 0)) <= MAX_BODY_BYTES:
                while not request.is_complete:
                    self._receive()
        return request

    def _receive(self) -> None:
        if self._owes_continue:
            self._owes_continue = False
            self._client.sendall(b"HTTP/1.1 100 Continue\r\n\r\n")
        if not (data := self._client.recv(_READ_BYTES)):
            raise ConnectionResetError
        self._unparsed += len(data)
        self._parse(data)
        if self._unparsed > MAX_HEAD_BYTES:
            raise _Unreadable(431, f"The headers are over the limit of {MAX_HEAD_BYTES // 1024} KB.")
        if len(data) == _READ_BYTES:  # More is waiting, and other clients come first.
            time.sleep(_PAUSE_SECONDS)

    def _parse(self, data: bytes) -> None:
        try:
            self._parser.feed_data(data)
        except httptools.HttpParserUpgrade as upgrade:
            self._decline_upgrade(data[upgrade.args[0] :])
        except httptools.HttpParserError as error:
            cause = error.__context__
            raise (
                cause
                if isinstance(cause, _Unreadable)
                else _Unreadable(400, f"This is not HTTP/1.1: {error}.")
            ) from None

    def _decline_upgrade(self, rest: bytes) -> None:
        """Go on in HTTP/1.1. The parser has skipped the body, so a new one is told to expect it."""
        request = self._requests[-1]
        framing = "Transfer-Encoding: chunked"
        if "HTTP_TRANSFER_ENCODING" not in request.environ:
            framing = f"Content-Length: {request.environ.get('CONTENT_LENGTH', 0)}"
        self._parser, self._is_skipping_head = httptools.HttpRequestParser(self), True
        request.is_complete = False
        self._parse(f"POST / HTTP/1.1\r\n{framing}\r\n\r\n".encode() + rest)

    def on_message_begin(self) -> None:
        if not self._is_skipping_head:
            self._requests.append(_Request(self._environ.copy(), self._receive))

    def on_url(self, part: bytes) -> None:
        request = self._requests[-1]
        request.target += part
        if len(request.target) > MAX_TARGET_BYTES:
            raise _Unreadable(414, f"The address is over the limit of {MAX_TARGET_BYTES:,} characters.")

    def on_header(self, name: bytes, value: bytes) -> None:
        request = self._requests[-1]
        request.headers += 1
        if request.headers > MAX_HEADERS:
            raise _Unreadable(431, f"There are more than {MAX_HEADERS} headers.")
        if not request.has_head and (key := _environ_key(name)):
            text, environ = value.decode("latin-1").strip(" \t"), request.environ
            environ[key] = f"{environ[key]},{text}" if key in environ else text

    def on_headers_complete(self) -> None:
        request, parser, self._unparsed = self._requests[-1], self._parser, 0
        if self._is_skipping_head:
            self._is_skipping_head = False
            return
        url, environ = httptools.parse_url(request.target), request.environ
        environ["REQUEST_METHOD"] = parser.get_method().decode()
        environ["SERVER_PROTOCOL"] = f"HTTP/{parser.get_http_version()}"
        environ["PATH_INFO"] = unquote((url.path or b"/").decode("latin-1"), "latin-1")
        environ["QUERY_STRING"] = (url.query or b"").decode("latin-1")
        request.has_head, request.keeps_alive = True, parser.should_keep_alive()

    def on_body(self, part: bytes) -> None:
        self._requests[-1].body += part
        self._unparsed = 0

    def on_message_complete(self) -> None:
        self._requests[-1].is_complete = True

    def _answer(self, request: _Request) -> bool:
        """Run the app and send its response. Returns whether the connection can be used again."""
        environ: WSGIEnvironment = request.environ | {"wsgi.input": request}
        started: list[tuple[str, list[tuple[str, str]]]] = []
        body = self._app(environ, lambda status, headers, _=None: started.append((status, headers)))  # type: ignore[arg-type]
        try:
            stays = request.keeps_alive and request.is_complete and not self._is_closing
            method, protocol = environ["REQUEST_METHOD"], environ["SERVER_PROTOCOL"]
            return self._respond(*started[-1], body, method, protocol, stays) and not self._is_closing
        finally:
            if hasattr(body, "close"):
                body.close()

    def _respond(
        self,
        status: str,
        headers: Iterable[tuple[str, str]],
        body: Iterable[bytes],
        method: str,
        protocol: str,
        stays: bool,
    ) -> bool:
        head = "".join([f"{name}: {value}\r\n" for name, value in headers])
        is_sized = "\nContent-Length: " in f"\n{head}" or method == "HEAD" or status[:3] in ("204", "304")
        is_chunked = not is_sized and protocol == "HTTP/1.1"
        stays = stays and (is_sized or is_chunked)
        head += "Transfer-Encoding: chunked\r\n" if is_chunked else ""
        head += f"Connection: {'keep-alive' if stays else 'close'}\r\nDate: {_date(int(time.time()))}\r\n"
        unsent = f"HTTP/1.1 {status}\r\n{head}\r\n".encode("latin-1")
        for chunk in filter(None, body):
            self._send(b"%b%x\r\n%b\r\n" % (unsent, len(chunk), chunk) if is_chunked else unsent + chunk)
            unsent = b""
        if last := unsent + (b"0\r\n\r\n" if is_chunked else b""):
            self._send(last)
        return stays

    def _send(self, data: bytes) -> None:
        # One call nearly always takes it all, and gevent's `sendall` costs another.
        if (sent := self._client.send(data)) < len(data):
            self._client.sendall(memoryview(data)[sent:])

    def _discard_the_rest(self) -> None:
        """Let a client go on sending for a while, since closing at once would destroy the reply."""
        self._client.shutdown(socket.SHUT_WR)
        self._client.settimeout(_DISCARD_SECONDS)
        until = time.monotonic() + _DISCARD_SECONDS
        while self._client.recv(_DISCARD_BYTES) and time.monotonic() < until:
            time.sleep(_PAUSE_SECONDS)


@lru_cache(maxsize=256)
def _environ_key(name: bytes) -> str | None:
    """Return a header's name in WSGI. One with an underscore is dropped, or it could pass for another."""
    key = name.decode("latin-1").upper().replace("-", "_")
    return None if b"_" in name else key if key in _UNPREFIXED else f"HTTP_{key}"


@lru_cache(maxsize=1)
def _date(second: int) -> str:
    return formatdate(second, usegmt=True)
