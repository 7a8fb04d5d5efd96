"""Players, their accounts and their tokens."""

from typing import Annotated, Any

from marshmallow import ValidationError, fields, validate, validates_schema
from msgspec import Meta, Struct

from wye.store.players import Token
from wye_http.api.ratings import Rating
from wye_http.endpoint import Endpoint
from wye_http.inputs import Body, Query, flag, text

_NAME = "In any script, and unique whatever its case or Unicode form."
_BOT = "Mark the account as played by a program. This cannot be undone."
LONGEST_PASSWORD = 1024
SHORTEST_PASSWORD = 8


def _new_password(**more: Any) -> fields.String:
    return fields.String(validate=validate.Length(SHORTEST_PASSWORD, LONGEST_PASSWORD), **more)


class NewPlayer(Body):
    """Empty for a guest."""

    name = text(_NAME, 200)
    password = _new_password()
    bot = flag(_BOT)
    club_code = text("Needed where /v1/server says so.", 1024, load_default="")

    @validates_schema
    def _both_or_neither(self, body: dict[str, Any], **_: Any) -> None:
        if ("name" in body) != ("password" in body):
            raise ValidationError("Give both `name` and `password`, or neither to play as a guest.")


class NewAccount(Body):
    name = text(_NAME, 200, required=True)
    password = _new_password(required=True)
    bot = flag(_BOT)


class SignIn(Body):
    name = text("In any letter case.", 200, required=True)
    password = text("The account's password.", LONGEST_PASSWORD, required=True)


class Confirmation(Body):
    password = text("Your present password. A guest has none.", LONGEST_PASSWORD, load_default="")


class NewPassword(Confirmation):
    new_password = _new_password(required=True)


class NewToken(Body):
    name = text("To tell your tokens apart.", required=True)


class ByName(Query):
    name = text("In any letter case.", 200, required=True)


class Profile(Struct):
    id: str
    name: str
    guest: bool
    bot: bool
    banned: bool
    created_at: int
    ratings: list[Rating]


class Session(Profile):
    token: Annotated[str, Meta(description="Shown only now. Send it as `Authorization: Bearer TOKEN`.")]


class PlayerList(Struct):
    players: list[Profile]


class IssuedToken(Token, frozen=True):
    token: Annotated[str, Meta(description="Shown only now.")]


class TokenList(Struct):
    tokens: list[Token]


def _mine(name: str, method: Any, path: str, summary: str, reply: object = None, **more: Any) -> Endpoint:
    more.setdefault("status", 200 if reply else 204)
    return Endpoint(name, method, path, summary, reply, auth="required", **more)


SIGN_UP = Endpoint(
    "sign_up", "POST", "/v1/players", "Become a player", Session, body=NewPlayer(), auth="none", status=201
)
SIGN_IN = Endpoint(
    "sign_in", "POST", "/v1/sessions", "Sign in", Session, body=SignIn(), auth="none", status=201
)
SIGN_OUT = _mine("sign_out", "DELETE", "/v1/sessions/current", "Sign out, which revokes the token you send")
PROFILE = Endpoint("get_player", "GET", "/v1/players/{player_id}", "See a player", Profile, auth="none")
FIND = Endpoint(
    "find_player",
    "GET",
    "/v1/players",
    "Find the player with a name",
    PlayerList,
    query=ByName(),
    auth="none",
)
ME = _mine("get_me", "GET", "/v1/me", "See who your token says you are", Profile)
TAKE_NAME = _mine(
    "take_name",
    "POST",
    "/v1/me/account",
    "Take a name and password",
    Profile,
    body=NewAccount(),
    description="A guest keeps their id, token and matches.",
)
CHANGE_PASSWORD = _mine(
    "change_password",
    "POST",
    "/v1/me/password",
    "Change your password",
    body=NewPassword(),
    description="Your other sessions end. API tokens stay.",
)
BECOME_BOT = _mine("become_bot", "POST", "/v1/me/bot", "Mark your account as a bot, for good", Profile)
ERASE = _mine(
    "erase_me",
    "DELETE",
    "/v1/me",
    "Erase your account",
    body=Confirmation(),
    description="You resign the matches that you are in. Their history stays, without your name.",
)
TOKENS = _mine("list_tokens", "GET", "/v1/me/tokens", "List your sessions and API tokens", TokenList)
NEW_TOKEN = _mine(
    "create_token", "POST", "/v1/me/tokens", "Make an API token", IssuedToken, body=NewToken(), status=201
)
REVOKE = _mine("revoke_token", "DELETE", "/v1/me/tokens/{token_id}", "Revoke a token")
