import contextlib
import hashlib
import hmac

from msgspec.structs import astuple

from wye.domain import names, play, table
from wye.domain.player import Player
from wye.domain.refusals import Conflict, Forbidden, Refusal, Unidentified
from wye.store import allowances, lists
from wye.store.accounts import Credentials
from wye.store.players import token_field
from wye_command import passwords
from wye_http import replies
from wye_http.api import players as api
from wye_http.app import serves
from wye_http.call import Call


@serves(api.SIGN_UP)
def sign_up(call: Call) -> api.Session:
    backend, body = call.backend, call.body
    call.spend(allowances.SIGN_UP)
    code = backend.settings.club_code
    if code and not hmac.compare_digest(code.encode(), body["club_code"].strip().encode()):
        raise Forbidden(
            "club_code_needed", "This server is for a club. Ask its operator for the `club_code`."
        )
    if "name" not in body:
        return _session(call, *backend.players.add_guest(body["bot"]))
    name = names.tidy(body["name"])
    return _session(call, *backend.accounts.register(name, passwords.protect(body["password"]), body["bot"]))


@serves(api.SIGN_IN)
def sign_in(call: Call) -> api.Session:
    accounts = call.backend.accounts
    _count_attempt(call, call.body["name"])
    player = accounts.named(call.body["name"])
    held = accounts.credentials(player.id) if player else Credentials("", "", {})
    if not passwords.fits(call.body["password"], held.password) or player is None:
        raise Unidentified("wrong_password", "No account has that name and password.")
    player.require_welcome()
    return _session(call, player, accounts.issue(held, "session")[1])


@serves(api.SIGN_OUT)
def sign_out(call: Call) -> None:
    held = call.backend.accounts.credentials(call.me.id)
    if token := held.tokens.get(token_field(str(call.token))):
        call.backend.accounts.revoke(held, token.id)


@serves(api.TAKE_NAME)
def take_name(call: Call) -> api.Profile:
    backend, body, name = call.backend, call.body, names.tidy(call.body["name"])
    if call.me.guest:
        call.spend(allowances.SIGN_UP)
        backend.accounts.name_guest(call.me.id, name, passwords.protect(body["password"]), body["bot"])
    elif call.me.name == name:
        _confirmed(call)  # A retry.
    else:
        raise Conflict("already_named", "You have a name already.")
    return replies.profile(backend, backend.players.get(call.me.id))


@serves(api.CHANGE_PASSWORD)
def change_password(call: Call) -> None:
    if call.me.guest:
        raise Conflict("no_account", "A guest has no password. POST /v1/me/account to take a name.")
    new = call.body["new_password"]
    held = _confirmed(call, *([new] if call.idempotency_key else []))
    call.backend.accounts.change_password(held, passwords.protect(new), asked_with=call.token)


@serves(api.BECOME_BOT)
def become_bot(call: Call) -> api.Profile:
    call.backend.accounts.mark(call.me.id, "bot")
    # Its tickets would still pass for a person's.
    call.backend.lobby.cancel_where(call.me.id, lambda ticket: not ticket.bot)
    return replies.profile(call.backend, call.backend.players.get(call.me.id))


@serves(api.ERASE)
def erase(call: Call) -> None:
    backend, me = call.backend, call.me
    if not me.guest:
        _confirmed(call)
    backend.lobby.cancel_where(me.id)
    for match_id in backend.lists.everything(lists.player_key(me.id, active=True)):
        with contextlib.suppress(Refusal):
            backend.matches.command(
                match_id,
                lambda match: (table.leave if match.status == "waiting" else play.resign)(match, me.id),
            )
    backend.accounts.erase(me)


@serves(api.NEW_TOKEN)
def new_token(call: Call) -> api.IssuedToken:
    held = call.backend.accounts.credentials(call.me.id)
    token, secret = call.backend.accounts.issue(held, "api", call.body["name"], call.request_id())
    return api.IssuedToken(token.id, token.kind, token.name, token.created_at, secret)


@serves(api.REVOKE)
def revoke(call: Call, token_id: str) -> None:
    call.backend.accounts.revoke(call.backend.accounts.credentials(call.me.id), token_id)


def _session(call: Call, player: Player, token: str) -> api.Session:
    return api.Session(*astuple(replies.profile(call.backend, player)), token)  # type: ignore[call-arg]


def _confirmed(call: Call, *also: str) -> Credentials:
    _count_attempt(call, call.me.name)
    held = call.backend.accounts.credentials(call.me.id)
    if not any(passwords.fits(password, held.password) for password in (call.body["password"], *also)):
        raise Forbidden("wrong_password", "That is not your password.")
    return held


def _count_attempt(call: Call, name: str) -> None:
    """The tight limit is for a name at one address, so that a stranger cannot easily lock its owner out."""
    account = hashlib.sha256(names.folded(name).encode()).hexdigest()[:32]
    call.backend.allowances.spend(allowances.SIGN_IN, f"{account} {call.address}", call.address)
    call.backend.allowances.spend(allowances.GUESSES, account, call.address)
