"""One request, checked against its endpoint, as a handler is given it."""

import contextlib
import hmac
import ipaddress
from functools import cached_property, lru_cache
from typing import Any
from wsgiref.types import WSGIEnvironment

from marshmallow import Schema
from werkzeug.exceptions import ClientDisconnected, RequestEntityTooLarge
from werkzeug.wrappers import Request
from werkzeug.wsgi import get_content_length, get_input_stream

from wye.core.offload import Payer, payer
from wye.core.refusals import Invalid, TooLarge, Unidentified
from wye.core.services import Services
from wye.core.settings import Settings
from wye.matches.model.chain import canonical
from wye.players.directory import PlayerDirectory
from wye.players.model import Caller
from wye.players.online import Online
from wye.storage.rate_limits import RateLimit, RateLimiter
from wye_http import inputs
from wye_http.endpoint import Endpoint
from wye_http.shares import LoopShares

COMMANDS = RateLimit("commands", each="6000/minute", address="30000/minute", batch=100)
QUERIES = RateLimit("queries", each="12000/minute", address="30000/minute", batch=100)

_MAX_KEY_LENGTH = 255


class Call:
    body: dict[str, Any]
    query: dict[str, Any]

    def __init__(self, services: Services, endpoint: Endpoint, environ: WSGIEnvironment) -> None:
        """Admit a request: find who sent it, wait for their turn, count it, and take its body."""
        self.services, self.endpoint, self._environ = services, endpoint, environ
        self.caller = caller = Caller(_ip_bucket(environ.get("REMOTE_ADDR") or "unknown"))
        caller.user_agent = environ.get("HTTP_USER_AGENT", "")
        try:
            is_closed = services[Settings].members_only and endpoint.auth != "public"
            caller.token = _bearer(environ) if is_closed or endpoint.auth not in ("public", "none") else None
            if caller.token:
                caller.player, token = services[PlayerDirectory].identify(caller.token)
                caller.play_only = token.play_only
        finally:
            # A request that is refused so early counts too, or tokens could be guessed without limit.
            # Signing in has a share of its own, since a whole club may be at the address of a greedy reader.
            stranger = None if endpoint.method == "GET" else f"signing in from {caller.address}"
            payer.set(who := Payer(caller.id or stranger, caller.address))
            services[LoopShares].wait_for_turn(who, endpoint, environ)
            if endpoint.path.startswith("/v1/"):
                limit = QUERIES if endpoint.method == "GET" else COMMANDS
                services[RateLimiter].hit(limit, caller.id, caller.address)
        _require_access(caller, endpoint, is_closed)
        if caller.id and endpoint.method == "GET":
            services[Online].note(caller.id)
        self.raw = _read(environ, endpoint.max_bytes) if endpoint.method != "GET" else b""

    def check(self) -> None:
        """Parse the body and the query string, and refuse what does not fit the endpoint."""
        endpoint = self.endpoint
        self._sent = None if endpoint.body == "file" else inputs.read_json(self.raw)
        self.body = inputs.check(endpoint.body, self._sent) if isinstance(endpoint.body, Schema) else {}
        self.query = inputs.check(endpoint.query, self.request.args) if endpoint.query else {}

    def __getstate__(self) -> dict[str, Any]:
        """Leave the connection behind when the call goes to the side process."""
        texts = {name: value for name, value in self._environ.items() if isinstance(value, str)}
        return vars(self) | {"_environ": texts}

    @cached_property
    def request(self) -> Request:
        return Request(self._environ, populate_request=False)

    @property
    def idempotency_key(self) -> str:
        key: str = self._environ.get("HTTP_IDEMPOTENCY_KEY", "")
        if len(key) > _MAX_KEY_LENGTH:
            raise Invalid("bad_request", f"An Idempotency-Key has at most {_MAX_KEY_LENGTH} characters.")
        return key

    def fingerprint(self) -> bytes:
        """Return bytes that are equal for equal requests, however their JSON is spelt."""
        sent = self.raw if self._sent is None else canonical(self._sent)
        request = f"{self.request.method} {self.request.full_path} ".encode() + sent
        # A plain hash of these bytes is stored, and would be a quick way to test guesses at a password.
        return (
            hmac.digest(str(self.caller.token).encode(), request, "sha256")
            if "password" in self.body
            else request
        )


def _require_access(caller: Caller, endpoint: Endpoint, is_closed: bool) -> None:
    if caller.player is None and is_closed:
        raise Unidentified("members_only", "This server is for members. Sign in, and send your token.")
    if caller.player is None and endpoint.needs_token:
        raise Unidentified(
            "no_token", "Send `Authorization: Bearer TOKEN`. POST /v1/players gives a guest a token."
        )
    if endpoint.auth == "account":
        caller.require_full_token()
    elif endpoint.auth == "moderator" or endpoint.auth == "admin":
        caller.require_role(endpoint.auth)


def _read(environ: WSGIEnvironment, max_bytes: int) -> bytes:
    length = get_content_length(environ)
    if length and length <= max_bytes:
        return _read_exactly(environ, length)
    try:
        # One byte over, since Werkzeug cuts a chunked body off at the limit without a word.
        raw = get_input_stream(environ, max_content_length=max_bytes + 1).read()
    except RequestEntityTooLarge:
        raw = None
    if raw is None or len(raw) > max_bytes:
        raise TooLarge("too_large", f"The body is over this route's limit of {max_bytes // 1024:,} KB.")
    return raw


def _read_exactly(environ: WSGIEnvironment, length: int) -> bytes:
    with contextlib.suppress(OSError, ValueError):
        raw: bytes = environ["wsgi.input"].read(length)
        if len(raw) == length:
            return raw
    raise ClientDisconnected("The body is shorter than its Content-Length.")


@lru_cache(maxsize=4096)
def _ip_bucket(address: str) -> str:
    """Return what counts as one address. A household has a whole IPv6 network."""
    try:
        parsed = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), 64), strict=False))


def _bearer(environ: WSGIEnvironment) -> str | None:
    header = environ.get("HTTP_AUTHORIZATION")
    if not header:
        return None
    scheme, _, token = header.strip().partition(" ")
    if scheme.lower() != "bearer" or not token.strip():
        raise Unidentified("bad_token", "The Authorization header must read `Bearer TOKEN`.")
    return str(token.strip())
