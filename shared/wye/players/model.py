"""Who a player is, and who is making a request."""

from typing import Literal

from msgspec import Struct

from wye.core.refusals import Forbidden

TokenKind = Literal["session", "api"]


class Player(Struct, frozen=True):
    id: str
    name: str
    guest: bool = True
    bot: bool = False
    banned: bool = False
    created_at: int = 0

    def require_not_banned(self) -> None:
        if self.banned:
            raise Forbidden("banned", "The operator of this server has banned this account.")


class Token(Struct, frozen=True):
    id: str
    kind: TokenKind
    name: str
    created_at: int


class Caller(Struct):
    """The sender of a request, which a service needs for permissions, rate limits and retries."""

    address: str
    player: Player | None = None
    token: str | None = None
    request_id: str | None = None
    """With an Idempotency-Key: an id that is the same each time that this request is sent."""

    @property
    def id(self) -> str | None:
        return self.player.id if self.player else None

    @property
    def me(self) -> Player:
        assert self.player, "the route must require a token"
        return self.player


def guest_name(player_id: str) -> str:
    return f"Guest {player_id[:4].upper()}"
