"""Who a player is. None of this is in any log, so all of it can be erased."""

from msgspec import Struct

from wye.domain.refusals import Forbidden


class Player(Struct, frozen=True):
    id: str
    name: str
    guest: bool = True
    bot: bool = False
    banned: bool = False
    created_at: int = 0

    def require_welcome(self) -> None:
        if self.banned:
            raise Forbidden("banned", "The operator of this server has banned this account.")


def guest_name(player_id: str) -> str:
    return f"Guest {player_id[:4].upper()}"
