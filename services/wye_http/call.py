"""One request, checked against its endpoint: all that a route function is given."""

import contextlib
import ipaddress
from functools import cached_property, lru_cache

from flask import Request
from marshmallow import Schema
from werkzeug.exceptions import RequestEntityTooLarge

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
    def __init__(self, backend: Backend, endpoint: Endpoint, request: Request) -> None:
        self.backend, self.request = backend, request
        self.raw = _read(request, endpoint.most_bytes) if endpoint.method != "GET" else b""
        self.token = _bearer(request) if endpoint.auth != "none" else None
        self.player = backend.players.identify(self.token) if self.token else None
        if endpoint.path.startswith("/v1/"):
            self.spend(allowances.QUERIES if endpoint.method == "GET" else allowances.COMMANDS)
        if endpoint.auth == "required" and self.player is None:
            raise Unidentified(
                "no_token", "Send `Authorization: Bearer TOKEN`. POST /v1/players gives a guest a token."
            )
        self._sent = None if endpoint.body == "file" else inputs.read_json(self.raw)
        self.body = inputs.check(endpoint.body, self._sent) if isinstance(endpoint.body, Schema) else {}
        self.query = inputs.check(endpoint.query, request.args) if endpoint.query else {}

    @property
    def me(self) -> Player:
        assert self.player, "the endpoint must require a token"
        return self.player

    @property
    def viewer(self) -> str | None:
        return self.player.id if self.player else None

    @cached_property
    def address(self) -> str:
        """Where the request came from. One household has a whole IPv6 network."""
        return _household(self.request.remote_addr or "unknown")

    def spend(self, allowance: allowances.Allowance, cost: int = 1) -> None:
        self.backend.allowances.spend(allowance, self.viewer, self.address, cost)

    def request_id(self) -> str | None:
        """With an Idempotency-Key: an id that is the same each time that this request is sent."""
        key = self.request.headers.get("Idempotency-Key")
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


def _read(request: Request, most_bytes: int) -> bytes:
    # One byte over, since Werkzeug cuts a chunked body off at the limit without a word.
    request.max_content_length = most_bytes + 1
    try:
        raw = request.get_data()
    except RequestEntityTooLarge:
        raw = None
    if raw is None or len(raw) > most_bytes:
        raise TooLarge("too_large", f"The body is over this route's limit of {most_bytes // 1024:,} KB.")
    return raw


@lru_cache(maxsize=4096)
def _household(address: str) -> str:
    try:
        parsed = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), 64), strict=False))


def _bearer(request: Request) -> str | None:
    header = request.environ.get("HTTP_AUTHORIZATION")
    if not header:
        return None
    scheme, _, token = header.strip().partition(" ")
    if scheme.lower() != "bearer" or not token.strip():
        raise Unidentified("bad_token", "The Authorization header must read `Bearer TOKEN`.")
    return str(token.strip())
