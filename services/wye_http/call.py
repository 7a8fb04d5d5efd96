"""One request, checked against its endpoint: all that a route function is given."""

import contextlib
import ipaddress
from functools import cached_property, lru_cache
from wsgiref.types import WSGIEnvironment

from marshmallow import Schema
from werkzeug.exceptions import ClientDisconnected, RequestEntityTooLarge
from werkzeug.wrappers import Request
from werkzeug.wsgi import get_content_length, get_input_stream

from wye.domain.chain import canonical
from wye.domain.match import Match
from wye.domain.player import Player
from wye.domain.refusals import Invalid, TooLarge, Unidentified
from wye.domain.view import Projection, View
from wye.store import allowances, requests
from wye.store.backend import Backend
from wye.store.connection import STORE_FAULTS
from wye_http import inputs
from wye_http.endpoint import Endpoint

_LONGEST_KEY = 255


class Call:
    def __init__(self, backend: Backend, endpoint: Endpoint, environ: WSGIEnvironment) -> None:
        self.backend, self._environ = backend, environ
        self.raw = _read(environ, endpoint.most_bytes) if endpoint.method != "GET" else b""
        self.token = _bearer(environ) if endpoint.auth != "none" else None
        self.player = backend.players.identify(self.token) if self.token else None
        if endpoint.path.startswith("/v1/"):
            self.spend(allowances.QUERIES if endpoint.method == "GET" else allowances.COMMANDS)
        if endpoint.auth == "required" and self.player is None:
            raise Unidentified(
                "no_token", "Send `Authorization: Bearer TOKEN`. POST /v1/players gives a guest a token."
            )
        self._sent = None if endpoint.body == "file" else inputs.read_json(self.raw)
        self.body = inputs.check(endpoint.body, self._sent) if isinstance(endpoint.body, Schema) else {}
        self.query = inputs.check(endpoint.query, self.request.args) if endpoint.query else {}

    @cached_property
    def request(self) -> Request:
        return Request(self._environ, populate_request=False)

    @property
    def me(self) -> Player:
        assert self.player, "the endpoint must require a token"
        return self.player

    @property
    def viewer(self) -> str | None:
        return self.player.id if self.player else None

    @property
    def address(self) -> str:
        """Where the request came from. One household has a whole IPv6 network."""
        return _household(self._environ.get("REMOTE_ADDR") or "unknown")

    @property
    def idempotency_key(self) -> str | None:
        return self._environ.get("HTTP_IDEMPOTENCY_KEY")

    def spend(self, allowance: allowances.Allowance, cost: int = 1) -> None:
        self.backend.allowances.spend(allowance, self.viewer, self.address, cost)

    def request_id(self) -> str | None:
        """With an Idempotency-Key: an id that is the same each time that this request is sent."""
        key = self.idempotency_key
        if not key:
            return None
        if len(key) > _LONGEST_KEY:
            raise Invalid("bad_request", f"An Idempotency-Key has at most {_LONGEST_KEY} characters.")
        sent = self.raw if self._sent is None else canonical(self._sent)
        request = f"{self.request.method} {self.request.full_path} ".encode() + sent
        return requests.claim(self.backend.store, self.me.id, key, request)

    def view_after(self, match: Match) -> View:
        """The reply to a command, which does not wait for a worker."""
        with contextlib.suppress(*STORE_FAULTS):
            self.backend.ratings.settle(match)  # The projector does it too, should this fail.
        projection = self.backend.views.of(match, only=self.me.id)
        known = self.backend.players.find_recent(projection.players) | {self.me.id: self.me}
        return projection.view(self.me.id, known)

    def views(self, projections: list[Projection]) -> list[View]:
        known = self.backend.players.find(player for one in projections for player in one.players)
        return [projection.view(self.viewer, known) for projection in projections]


def _read(environ: WSGIEnvironment, most_bytes: int) -> bytes:
    length = get_content_length(environ)
    if length and length <= most_bytes:
        return _read_exactly(environ, length)
    try:
        # One byte over, since Werkzeug cuts a chunked body off at the limit without a word.
        raw = get_input_stream(environ, max_content_length=most_bytes + 1).read()
    except RequestEntityTooLarge:
        raw = None
    if raw is None or len(raw) > most_bytes:
        raise TooLarge("too_large", f"The body is over this route's limit of {most_bytes // 1024:,} KB.")
    return raw


def _read_exactly(environ: WSGIEnvironment, length: int) -> bytes:
    with contextlib.suppress(OSError, ValueError):
        raw: bytes = environ["wsgi.input"].read(length)
        if len(raw) == length:
            return raw
    raise ClientDisconnected("The body is shorter than its Content-Length.")


@lru_cache(maxsize=4096)
def _household(address: str) -> str:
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
