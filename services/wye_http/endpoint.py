"""All that is declared about one route."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from marshmallow import Schema

JSON = "application/json"
EVENT_STREAM = "text/event-stream"
MAX_BODY_BYTES = 64 * 1024

Method = Literal["GET", "POST", "DELETE"]
Auth = Literal["public", "none", "optional", "required", "account", "moderator", "admin"]
Handler = Callable[..., object]
"""Takes a `Call`, the services that its annotations name, and the parts of the path.

It returns a `Response`, something to send as JSON, or None.
"""


@dataclass(frozen=True, eq=False, kw_only=True)
class Endpoint:
    """`Routes.route` explains the fields."""

    handler: Handler
    method: Method
    path: str
    summary: str
    description: str
    reply: object
    status: int
    media: tuple[str, ...]
    auth: Auth
    body: Schema | Literal["file"] | None
    max_bytes: int
    query: Schema | None
    again: Handler | Literal["rerun"] | None
    quick: bool

    @property
    def name(self) -> str:
        return self.handler.__name__

    @cached_property
    def needs_token(self) -> bool:
        return self.auth not in ("public", "none", "optional")

    @property
    def takes_idempotency_key(self) -> bool:
        return self.method != "GET" and self.needs_token

    @property
    def rule(self) -> str:
        """The path as Flask writes it."""
        return self.path.replace("{", "<").replace("}", ">")

    def __reduce__(self) -> tuple[object, tuple[Handler]]:
        """Pickle it as its handler, whose import declares it in the other process too."""
        return _of_handler, (self.handler,)


ENDPOINTS: dict[Handler, Endpoint] = {}


def _of_handler(handler: Handler) -> Endpoint:
    return ENDPOINTS[handler]
