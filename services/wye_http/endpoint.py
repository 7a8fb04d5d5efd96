"""The declaration of one route."""

from dataclasses import KW_ONLY, dataclass
from typing import Literal

from marshmallow import Schema

JSON = "application/json"
EVENT_STREAM = "text/event-stream"
MOST_BODY_BYTES = 64 * 1024


@dataclass(frozen=True, eq=False)
class Endpoint:
    name: str
    method: Literal["GET", "POST", "DELETE"]
    path: str
    summary: str
    reply: object
    """The msgspec type of a JSON reply, or of each message in a stream. None if there is no such thing."""
    _: KW_ONLY
    description: str = ""
    status: int = 200
    media: tuple[str, ...] = (JSON,)
    auth: Literal["none", "optional", "required"] = "optional"
    body: Schema | Literal["file"] | None = None
    most_bytes: int = MOST_BODY_BYTES
    query: Schema | None = None

    @property
    def takes_idempotency_key(self) -> bool:
        return self.method != "GET" and self.auth == "required"

    @property
    def rule(self) -> str:
        """The path as Flask writes it."""
        return self.path.replace("{", "<").replace("}", ">")
