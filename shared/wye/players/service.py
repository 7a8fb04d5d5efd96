"""Everything that changes an account: signing up and in, passwords, tokens, bans and erasure."""

import hmac
import secrets
from typing import Literal

import msgspec
from msgspec.structs import replace

from wye.core.clock import DAY
from wye.core.ids import is_id, new_id
from wye.core.refusals import Conflict, Forbidden, NotFound, Unidentified
from wye.core.services import Feature, Services
from wye.core.settings import Settings
from wye.players import devices, names, passwords
from wye.players.invitations import Invitations
from wye.players.model import Caller, Player, Role, Token, guest_name
from wye.players.store import Credentials, PlayerStore, digest, new_token, token_field
from wye.storage.rate_limits import RateLimit, RateLimiter
from wye.storage.store import Store

MAX_TOKENS = 50
"""Of each kind. A sign-in past this ends the oldest session."""
RESET_MS = 2 * DAY
SIGN_UPS = RateLimit("sign-ups", address="300/hour")
SIGN_INS = RateLimit("password attempts", each="20/5 minutes", address="300/10 minutes")
GUESSES = RateLimit("password attempts on this account", each="200/hour")


class AccountService:
    def __init__(
        self,
        store: Store,
        invitations: Invitations,
        limiter: RateLimiter,
        services: Services,
        settings: Settings,
    ) -> None:
        self._store, self._players, self._limiter = store, PlayerStore(store), limiter
        self._invitations, self._services, self._settings = invitations, services, settings

    def sign_up(
        self,
        caller: Caller,
        *,
        bot: bool,
        club_code: str,
        invitation: str = "",
        name: str | None = None,
        password: str = "",
    ) -> tuple[Player, str]:
        """Make an account, or with no name a guest. Returns the player and their first token."""
        self._limiter.hit(SIGN_UPS, None, caller.address)
        self._require_welcome(club_code, invitation)
        player_id, hashed = new_id(), ""
        player = Player(player_id, guest_name(player_id), bot=bot, created_at=self._store.now())
        if name is not None:
            player, hashed = (
                replace(player, name=names.normalize(name), guest=False),
                passwords.hash(password),
            )
            self._players.reserve_name(player.name, player_id)
        if invitation:  # Only now, so that a name that is taken does not use it up.
            self._invitations.use(invitation)
        return player, self._players.add(player, hashed, devices.describe(caller.user_agent))

    def sign_in(self, caller: Caller, name: str, password: str) -> tuple[Player, str]:
        """Check a name and password, and return the player with a new session's token."""
        self._count_attempt(caller, name)
        player = self._players.find_by_name(name)
        held = self._players.credentials(player.id) if player else Credentials("", {})
        if not passwords.verify(password, held.password) or player is None:
            raise Unidentified("wrong_password", "No account has that name and password.")
        player.require_not_banned()
        return player, self._issue(player.id, held, self._new_session(caller))[1]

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
        fields = {"password": passwords.hash(new_password), "reset": ""}
        self._players.amend(
            caller.me.id, fields, password=held.password, token=caller.token, revoke="session"
        )

    def reset_password(self, player: Player) -> str:
        """Give an account a random password, which is returned, and revoke all its tokens."""
        require_account(player)
        password = secrets.token_urlsafe(12)
        self._players.amend(player.id, {"password": passwords.hash(password), "reset": ""}, revoke="all")
        return password

    def offer_reset(self, player: Player) -> tuple[str, int]:
        """Return a code that sets an account's password once, and when it expires. It replaces any other."""
        require_account(player)
        code, expires_at = player.id + secrets.token_hex(16), self._store.now() + RESET_MS
        self._players.amend(player.id, {"reset": f"{digest(code)} {expires_at}"})
        return code, expires_at

    def redeem_reset(self, caller: Caller, code: str, password: str) -> tuple[Player, str]:
        """Set the password that a code is for, revoke all tokens, and return the player with a new one."""
        self._limiter.hit(SIGN_INS, None, caller.address)
        player = self._players.find([player_id]).get(player_id) if is_id(player_id := code[:16]) else None
        held = self._players.credentials(player_id) if player else Credentials("", {})
        wanted, _, expires_at = held.reset.partition(" ")
        if not (player and hmac.compare_digest(wanted, digest(code)) and int(expires_at) > self._store.now()):
            raise Forbidden("bad_reset", "This link is used, replaced or expired. Ask for another.")
        player.require_not_banned()
        fields = {"password": (hashed := passwords.hash(password)), "reset": ""}
        self._players.amend(player.id, fields, password=held.password, revoke="all")
        return player, self._issue(player.id, Credentials(hashed, {}), self._new_session(caller))[1]

    def rename(self, player: Player, name: str) -> None:
        require_account(player)
        self._players.reserve_name(name := names.normalize(name), player.id)
        self._players.amend(player.id, {"name": name})
        self._players.release_name(player, keeping=name)

    def set_role(self, player: Player, role: Role) -> None:
        require_account(player)
        # Or whoever gave them a link to reset their password could take their new powers.
        self._players.amend(player.id, {"role": "" if role == "member" else role, "reset": ""})

    def tokens(self, caller: Caller) -> tuple[list[Token], str | None]:
        """Return the caller's tokens, and the id of the one that they sent."""
        held = self._players.credentials(caller.me.id).tokens
        sent = held.get(token_field(str(caller.token)))
        return list(held.values()), sent.id if sent else None

    def create_token(self, caller: Caller, name: str, play_only: bool = False) -> tuple[Token, str]:
        """Make an API token, and return it with its secret."""
        held = self._players.credentials(caller.me.id)
        maker = held.tokens.get(token_field(str(caller.token)))
        made_by = [*maker.made_by, maker.id] if maker and maker.kind == "api" else []
        # An ancestor that has been revoked can no longer be named, so the line need not grow for ever.
        made_by = [one for one in made_by if any(token.id == one for token in held.tokens.values())]
        token = Token(caller.request_id or new_id(), "api", name, self._store.now(), play_only, made_by)
        return self._issue(caller.me.id, held, token, caller.token)

    def renew_token(self, caller: Caller, token_id: str) -> tuple[Token, str]:
        """Give a token a new secret, for a caller who never got the first one."""
        held = self._players.credentials(caller.me.id)
        return self._issue(caller.me.id, held, held.tokens[_field_of(held, token_id)], caller.token)

    def revoke_token(self, caller: Caller, token_id: str, descendants: bool = False) -> None:
        """Revoke a token, and with `descendants` all that were made with it, or with one of those."""
        held = self._players.credentials(caller.me.id)
        doomed, by = [_field_of(held, token_id)], caller.token
        while doomed:  # Again, since one of them may have made another meanwhile.
            self._players.amend(caller.me.id, dict.fromkeys(doomed, ""), token=by)
            left, by = self._players.credentials(caller.me.id).tokens if descendants else {}, None
            doomed = [field for field, token in left.items() if token_id in token.made_by]

    def become_bot(self, player_id: str) -> None:
        self._mark(player_id, "bot", True)

    def set_banned(self, player_id: str, banned: bool) -> None:
        self._mark(player_id, "banned", banned)

    def require_password(self, caller: Caller, password: str) -> None:
        self._confirm(caller, password)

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

    def _require_welcome(self, club_code: str, invitation: str) -> None:
        right = self._settings.club_code
        if invitation:
            self._invitations.require_open(invitation)
        elif right and not hmac.compare_digest(right.encode(), club_code.strip().encode()):
            raise Forbidden(
                "club_code_needed", "This server is for a club. Ask its staff for the `club_code`."
            )
        elif self._settings.members_only and not right:
            raise Forbidden(
                "invitation_needed", "This server is for a club. Ask its staff for an invitation."
            )

    def _new_session(self, caller: Caller) -> Token:
        return Token(new_id(), "session", devices.describe(caller.user_agent), self._store.now())

    def _issue(
        self, player_id: str, held: Credentials, token: Token, by: str | None = None
    ) -> tuple[Token, str]:
        """Store a new token, in place of any with the same id. `by` is the token that asks for it."""
        kind, secret = token.kind, new_token(player_id)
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


def require_account(player: Player) -> None:
    if player.guest:
        raise Conflict("no_account", f"{player.name} is a guest, and has no password or name of their own.")


def _field_of(held: Credentials, token_id: str) -> str:
    for field, token in held.tokens.items():
        if token.id == token_id:
            return field
    raise NotFound("unknown_token", "You have no token with that id.")
