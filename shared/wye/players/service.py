"""Everything that changes an account: signing up and in, passwords, tokens, bans and erasure."""

import hmac
import secrets
from typing import Literal

import msgspec

from wye.core.ids import new_id
from wye.core.refusals import Conflict, Forbidden, NotFound, Unidentified
from wye.core.services import Feature, Services
from wye.players import names, passwords
from wye.players.model import Caller, Player, Token, TokenKind, guest_name
from wye.players.store import Credentials, PlayerStore, new_token, token_field
from wye.storage.rate_limits import RateLimit, RateLimiter
from wye.storage.store import Store

MAX_TOKENS = 50
"""Of each kind. A sign-in past this ends the oldest session."""
SIGN_UPS = RateLimit("sign-ups", address="300/hour")
SIGN_INS = RateLimit("password attempts", each="20/5 minutes", address="300/10 minutes")
GUESSES = RateLimit("password attempts on this account", each="200/hour")


class AccountService:
    def __init__(self, store: Store, limiter: RateLimiter, services: Services, club_code: str) -> None:
        self._store, self._players, self._limiter = store, PlayerStore(store), limiter
        self._services, self._club_code = services, club_code

    def sign_up(
        self, caller: Caller, *, bot: bool, club_code: str, name: str | None = None, password: str = ""
    ) -> tuple[Player, str]:
        """Make an account, or with no name a guest. Returns the player and their first token."""
        self._limiter.hit(SIGN_UPS, None, caller.address)
        if self._club_code and not hmac.compare_digest(self._club_code.encode(), club_code.strip().encode()):
            raise Forbidden(
                "club_code_needed", "This server is for a club. Ask its operator for the `club_code`."
            )
        player_id = new_id()
        if name is None:
            guest = Player(player_id, guest_name(player_id), bot=bot, created_at=self._store.now())
            return guest, self._players.add(guest)
        name, hashed = names.normalize(name), passwords.hash(password)
        self._players.reserve_name(name, player_id)
        player = Player(player_id, name, guest=False, bot=bot, created_at=self._store.now())
        return player, self._players.add(player, hashed)

    def sign_in(self, caller: Caller, name: str, password: str) -> tuple[Player, str]:
        """Check a name and password, and return the player with a new session's token."""
        self._count_attempt(caller, name)
        player = self._players.find_by_name(name)
        held = self._players.credentials(player.id) if player else Credentials("", {})
        if not passwords.verify(password, held.password) or player is None:
            raise Unidentified("wrong_password", "No account has that name and password.")
        player.require_not_banned()
        return player, self._issue(player.id, held, "session", "", new_id())[1]

    def sign_out(self, caller: Caller) -> None:
        self._players.amend(caller.me.id, {token_field(str(caller.token)): ""})

    def take_name(self, caller: Caller, name: str, password: str, bot: bool) -> None:
        """Turn a guest into an account."""
        me, name = caller.me, names.normalize(name)
        if me.guest:
            self._limiter.hit(SIGN_UPS, None, caller.address)
            fields = {
                "name": name,
                "password": passwords.hash(password),
                "guest": "",
                **({"bot": 1} if bot else {}),
            }
            self._players.reserve_name(name, me.id)
            self._players.amend(me.id, fields, password="", token=caller.token)
            self._tell_features(me.id)
        elif me.name == name:
            self._confirm(caller, password)  # A retry.
        else:
            raise Conflict("already_named", "You have a name already.")

    def change_password(self, caller: Caller, password: str, new_password: str) -> None:
        """Set a new password, and end every session but the caller's."""
        if caller.me.guest:
            raise Conflict("no_account", "A guest has no password. POST /v1/me/account to take a name.")
        # The first try of a retried request may have changed the password already.
        held = self._confirm(caller, password, *([new_password] if caller.request_id else []))
        fields = {"password": passwords.hash(new_password)}
        self._players.amend(
            caller.me.id, fields, password=held.password, token=caller.token, revoke="session"
        )

    def reset_password(self, player: Player) -> str:
        """Give an account a random password, which is returned, and revoke all its tokens."""
        if player.guest:
            raise Conflict("no_account", f"{player.name} is a guest, and has no password.")
        password = secrets.token_urlsafe(12)
        self._players.amend(player.id, {"password": passwords.hash(password)}, revoke="all")
        return password

    def tokens(self, player_id: str) -> list[Token]:
        return list(self._players.credentials(player_id).tokens.values())

    def create_token(self, caller: Caller, name: str) -> tuple[Token, str]:
        """Make an API token, and return it with its secret."""
        held = self._players.credentials(caller.me.id)
        return self._issue(caller.me.id, held, "api", name, caller.request_id or new_id(), caller.token)

    def renew_token(self, caller: Caller, token_id: str) -> tuple[Token, str]:
        """Give a token a new secret, for a caller who never got the first one."""
        held = self._players.credentials(caller.me.id)
        old = held.tokens[_field_of(held, token_id)]
        return self._issue(caller.me.id, held, old.kind, old.name, old.id, caller.token)

    def revoke_token(self, caller: Caller, token_id: str) -> None:
        field = _field_of(self._players.credentials(caller.me.id), token_id)
        self._players.amend(caller.me.id, {field: ""}, token=caller.token)

    def become_bot(self, player_id: str) -> None:
        self._mark(player_id, "bot", True)

    def set_banned(self, player_id: str, banned: bool) -> None:
        self._mark(player_id, "banned", banned)

    def erase(self, caller: Caller, password: str) -> None:
        """Delete the caller's account, and have every feature remove what it holds of them."""
        me = caller.me
        if not me.guest:
            self._confirm(caller, password)
        # First, so that a failure leaves a token to try again with. Then again, for what came meanwhile.
        self._erase_from_features(me.id)
        self._players.delete(me)
        self._erase_from_features(me.id)

    def _erase_from_features(self, player_id: str) -> None:
        for feature in reversed(self._services.all(Feature)):
            feature.erase(player_id)

    def _mark(self, player_id: str, flag: Literal["bot", "banned"], on: bool) -> None:
        self._players.amend(player_id, {flag: 1 if on else ""})
        self._tell_features(player_id)

    def _tell_features(self, player_id: str) -> None:
        for feature in self._services.all(Feature):
            feature.account_changed(player_id)

    def _issue(
        self,
        player_id: str,
        held: Credentials,
        kind: TokenKind,
        name: str,
        token_id: str,
        by: str | None = None,
    ) -> tuple[Token, str]:
        """Store a new token, in place of any with the same id. `by` is the token that asks for it."""
        token, secret = Token(token_id, kind, name, self._store.now()), new_token(player_id)
        replaced = [field for field, old in held.tokens.items() if old.id == token.id]
        alike = [field for field, old in held.tokens.items() if old.kind == kind and field not in replaced]
        if len(alike) >= MAX_TOKENS and kind == "api":
            raise Conflict("too_many_tokens", f"You have {MAX_TOKENS} tokens already. Revoke one first.")
        replaced += alike[: max(0, len(alike) + 1 - MAX_TOKENS)]
        fields = dict.fromkeys(replaced, "") | {token_field(secret): msgspec.json.encode(token)}
        self._players.amend(player_id, fields, password=held.password, token=by)
        return token, secret

    def _confirm(self, caller: Caller, *candidates: str) -> Credentials:
        """Require one of the candidates to be the caller's password."""
        self._count_attempt(caller, caller.me.name)
        held = self._players.credentials(caller.me.id)
        if not any(passwords.verify(password, held.password) for password in candidates):
            raise Forbidden("wrong_password", "That is not your password.")
        return held

    def _count_attempt(self, caller: Caller, name: str) -> None:
        # The tight limit is for a name at one address, so that a stranger cannot easily lock its owner out.
        self._limiter.hit(SIGN_INS, f"{names.digest(name)} {caller.address}", caller.address)
        self._limiter.hit(GUESSES, names.digest(name), caller.address)


def _field_of(held: Credentials, token_id: str) -> str:
    for field, token in held.tokens.items():
        if token.id == token_id:
            return field
    raise NotFound("unknown_token", "You have no token with that id.")
