"""Players, their accounts and their tokens."""

from typing import Annotated, Any

from marshmallow import ValidationError, fields, validate, validates_schema
from msgspec import Meta, Struct
from msgspec.structs import asdict, astuple

from wye.players.completion import NameCompletion
from wye.players.directory import PlayerDirectory
from wye.players.model import Player, Role, Token
from wye.players.service import AccountService
from wye.ratings.service import RatingService
from wye_api.ratings import Rating
from wye_http.call import Call
from wye_http.inputs import Body, Query, flag, text
from wye_http.routes import Routes

api = Routes(__name__)

_NAME = "In any script, and unique whatever its case or Unicode form."
_BOT = "Mark the account as played by a program. This cannot be undone."
MAX_PASSWORD_LENGTH = 1024
MIN_PASSWORD_LENGTH = 8


def _new_password(**more: Any) -> fields.String:
    return fields.String(validate=validate.Length(MIN_PASSWORD_LENGTH, MAX_PASSWORD_LENGTH), **more)


class NewPlayer(Body):
    """Empty for a guest."""

    name = text(_NAME, 200)
    password = _new_password()
    bot = flag(_BOT)
    club_code = text("Needed where /v1/server says so.", 1024, load_default="")
    invitation = text("The code of an invitation, which stands in for the club code.", load_default="")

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
    password = text("The account's password.", MAX_PASSWORD_LENGTH, required=True)


class Confirmation(Body):
    password = text("Your present password. A guest has none.", MAX_PASSWORD_LENGTH, load_default="")


class NewPassword(Confirmation):
    new_password = _new_password(required=True)


class NewToken(Body):
    name = text("To tell your tokens apart.", required=True)
    play_only = flag("Let it play and read, but not change the account, make tokens or act as staff.")


class Revocation(Body):
    descendants = flag("Revoke too the tokens that were made with this one, and those made with them.")


class Reset(Body):
    code = text("From the link that the staff gave you, or that came by e-mail.", required=True)
    password = _new_password(required=True)


class ByName(Query):
    name = text("In any letter case.", 200, required=True)


class Beginning(Query):
    prefix = text("The first letters, in any case.", 200, required=True)


class Named(Struct):
    id: str
    name: str
    bot: bool

    @classmethod
    def of(cls, player: Player) -> "Named":
        return cls(player.id, player.name, player.bot)


class NamedList(Struct):
    players: list[Named]


class Profile(Struct):
    id: str
    name: str
    guest: bool
    bot: bool
    banned: bool
    created_at: int
    ratings: list[Rating]
    role: Role


class Session(Profile):
    token: Annotated[str, Meta(description="Shown only now. Send it as `Authorization: Bearer TOKEN`.")]


class PlayerList(Struct):
    players: list[Profile]


class IssuedToken(Token, frozen=True, kw_only=True):
    token: Annotated[str, Meta(description="Shown only now.")]


class TokenList(Struct):
    tokens: list[Token]
    current: Annotated[str | None, Meta(description="The id of the token that you sent.")]


@api.route("GET", "/v1/players/{player_id}", auth="none")
def get_player(call: Call, players: PlayerDirectory, ratings: RatingService, player_id: str) -> Profile:
    """See a player."""
    return _profile(players.get(player_id), ratings)


@api.route("GET", "/v1/players", query=ByName(), auth="none")
def find_player(call: Call, players: PlayerDirectory, ratings: RatingService) -> PlayerList:
    """Find the player with a name."""
    player = players.find_by_name(call.query["name"])
    return PlayerList([_profile(player, ratings)] if player else [])


@api.route("GET", "/v1/names", query=Beginning(), auth="none")
def complete_name(call: Call, names: NameCompletion) -> NamedList:
    """Find up to ten accounts whose names begin with some letters."""
    return NamedList(list(map(Named.of, names.complete(**call.query))))


@api.route("GET", "/v1/me", auth="required")
def get_me(call: Call, ratings: RatingService) -> Profile:
    """See who your token says you are."""
    return _profile(call.caller.me, ratings)


@api.route("POST", "/v1/players", body=NewPlayer(), auth="public", status=201)
def sign_up(call: Call, accounts: AccountService, ratings: RatingService) -> Session:
    """Become a player."""
    return _session(*accounts.sign_up(call.caller, **call.body), ratings)


@api.route("POST", "/v1/sessions", body=SignIn(), auth="public", status=201)
def sign_in(call: Call, accounts: AccountService, ratings: RatingService) -> Session:
    """Sign in."""
    return _session(*accounts.sign_in(call.caller, **call.body), ratings)


@api.route("POST", "/v1/password-resets", body=Reset(), auth="public", status=201)
def reset_password(call: Call, accounts: AccountService, ratings: RatingService) -> Session:
    """Set a new password with a code from the staff or from e-mail, and sign in.

    The code works once. All the account's other tokens are revoked.
    """
    return _session(*accounts.redeem_reset(call.caller, **call.body), ratings)


@api.route("DELETE", "/v1/sessions/current")
def sign_out(call: Call, accounts: AccountService) -> None:
    """Sign out, which revokes the token you send."""
    accounts.sign_out(call.caller)


@api.route("POST", "/v1/me/account", auth="account", body=NewAccount(), again=get_me)
def take_name(
    call: Call, accounts: AccountService, players: PlayerDirectory, ratings: RatingService
) -> Profile:
    """Take a name and password.

    A guest keeps their id, token and matches.
    """
    accounts.take_name(call.caller, **call.body)
    return _profile(players.get(call.caller.me.id), ratings)


@api.route("POST", "/v1/me/password", auth="account", body=NewPassword())
def change_password(call: Call, accounts: AccountService) -> None:
    """Change your password.

    Your other sessions end. API tokens stay.
    """
    accounts.change_password(call.caller, **call.body)


@api.route("POST", "/v1/me/bot", auth="account", again=get_me)
def become_bot(
    call: Call, accounts: AccountService, players: PlayerDirectory, ratings: RatingService
) -> Profile:
    """Mark your account as a bot, for good."""
    accounts.become_bot(call.caller.me.id)
    return _profile(players.get(call.caller.me.id), ratings)


@api.route("DELETE", "/v1/me", auth="account", body=Confirmation())
def erase_me(call: Call, accounts: AccountService) -> None:
    """Erase your account.

    You resign the matches that you are in. Their history stays, without your name.
    """
    accounts.erase(call.caller, call.body["password"])


@api.route("GET", "/v1/me/tokens", auth="account")
def list_tokens(call: Call, accounts: AccountService) -> TokenList:
    """List your sessions and API tokens."""
    return TokenList(*accounts.tokens(call.caller))


def _token_again(call: Call, accounts: AccountService, outcome: str) -> IssuedToken:
    return _issued(*accounts.renew_token(call.caller, outcome))


@api.route("POST", "/v1/me/tokens", auth="account", body=NewToken(), status=201, again=_token_again)
def create_token(call: Call, accounts: AccountService) -> IssuedToken:
    """Make an API token."""
    return _issued(*accounts.create_token(call.caller, **call.body))


@api.route("DELETE", "/v1/me/tokens/{token_id}", auth="account", body=Revocation())
def revoke_token(call: Call, accounts: AccountService, token_id: str) -> None:
    """Revoke a token."""
    accounts.revoke_token(call.caller, token_id, **call.body)


def _profile(player: Player, ratings: RatingService) -> Profile:
    rated = [Rating.of(pool, standing) for pool, standing in ratings.standings(player).items()]
    return Profile(**asdict(player), ratings=rated)


def _session(player: Player, token: str, ratings: RatingService) -> Session:
    return Session(*astuple(_profile(player, ratings)), token)  # type: ignore[call-arg]


def _issued(token: Token, secret: str) -> IssuedToken:
    return IssuedToken(**asdict(token), token=secret)
