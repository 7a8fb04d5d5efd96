from wye_http import replies
from wye_http.api import players as api
from wye_http.app import serves
from wye_http.call import Call


@serves(api.PROFILE)
def profile(call: Call, player_id: str) -> api.Profile:
    return replies.profile(call.backend, call.backend.players.get(player_id))


@serves(api.FIND)
def find(call: Call) -> api.PlayerList:
    player = call.backend.accounts.named(call.query["name"])
    return api.PlayerList([replies.profile(call.backend, player)] if player else [])


@serves(api.ME)
def me(call: Call) -> api.Profile:
    return replies.profile(call.backend, call.me)


@serves(api.TOKENS)
def tokens(call: Call) -> api.TokenList:
    return api.TokenList(list(call.backend.accounts.credentials(call.me.id).tokens.values()))
