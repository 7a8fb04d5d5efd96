from wye_http.api import players as api
from wye_http.app import serves
from wye_http.call import Call


@serves(api.SIGN_UP)
def sign_up(call: Call) -> api.Session:
    player, token = call.backend.players.add_guest()
    return api.Session(player.id, player.name, player.guest, player.bot, player.created_at, token)
