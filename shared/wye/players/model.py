"""Who a player is, and who is making a request."""

from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct

from wye.core.refusals import Forbidden

TokenKind = Literal["session", "api"]
Role = Literal["member", "moderator", "admin"]
ROLES: tuple[Role, ...] = get_args(Role)
"""From the least power to the most."""


class Player(Struct, frozen=True):
    id: str
    name: str
    guest: bool = True
    bot: bool = False
    banned: bool = False
    created_at: int = 0
    role: Role = "member"

    @property
    def rank(self) -> int:
        return ROLES.index(self.role)

    def require_not_banned(self) -> None:
        if self.banned:
            raise Forbidden("banned", "The operator of this server has banned this account.")


class Token(Struct, frozen=True):
    id: str
    kind: TokenKind
    name: str
    created_at: int
    play_only: Annotated[bool, Meta(description="It cannot change the account, nor act as staff.")] = False
    made_by: Annotated[list[str], Meta(description="The API tokens that led to this one, by id.")] = []


class Caller(Struct):
    """The sender of a request, which a service needs for permissions, rate limits and retries."""

    address: str
    player: Player | None = None
    token: str | None = None
    play_only: bool = False
    request_id: str | None = None
    """With an Idempotency-Key: an id that is the same each time that this request is sent."""
    user_agent: str = ""

    @property
    def id(self) -> str | None:
        return self.player.id if self.player else None

    @property
    def me(self) -> Player:
        assert self.player, "the route must require a token"
        return self.player

    def require_full_token(self) -> None:
        if self.play_only:
            raise Forbidden(
                "play_only", "This token is limited to play. Use a session, or a token that is not."
            )

    def require_role(self, role: Role) -> None:
        if self.me.rank < ROLES.index(role):
            raise Forbidden("staff_only", f"Only {'an admin' if role == 'admin' else 'staff'} can do that.")
        self.require_full_token()


def guest_name(player_id: str) -> str:
    return f"Guest {player_id[:4].upper()}"
