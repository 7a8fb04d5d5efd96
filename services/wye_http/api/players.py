"""Players."""

from msgspec import Struct

from wye_http.endpoint import Endpoint
from wye_http.inputs import Body


class NewPlayer(Body):
    pass


class Profile(Struct):
    id: str
    name: str
    guest: bool
    bot: bool
    created_at: int


class Session(Profile):
    token: str


SIGN_UP = Endpoint(
    "sign_up", "POST", "/v1/players", "Become a player", Session, body=NewPlayer(), auth="none", status=201
)
PROFILE = Endpoint("get_player", "GET", "/v1/players/{player_id}", "See a player", Profile, auth="none")
ME = Endpoint("get_me", "GET", "/v1/me", "See who your token says you are", Profile, auth="required")
