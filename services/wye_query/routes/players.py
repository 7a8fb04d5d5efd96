from wye.domain.player import Player
from wye_http.api import players as api
from wye_http.app import serves
from wye_http.call import Call


@serves(api.PROFILE)
def profile(call: Call, player_id: str) -> api.Profile:
    return _profile(call.backend.players.get(player_id))


@serves(api.ME)
def me(call: Call) -> api.Profile:
    return _profile(call.me)


def _profile(player: Player) -> api.Profile:
    return api.Profile(player.id, player.name, player.guest, player.bot, player.created_at)
