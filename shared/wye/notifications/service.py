"""A player's choices about alerts: their browsers, their address, and what they want to hear of."""

import hmac
import itertools
import secrets
from typing import Annotated

from msgspec import Meta, Struct

from wye.core.clock import DAY
from wye.core.ids import is_id
from wye.core.refusals import Conflict, Forbidden
from wye.core.services import Feature
from wye.history.service import HistoryService
from wye.notifications.mail import Mailer
from wye.notifications.model import Kind
from wye.notifications.push import Pusher
from wye.notifications.store import Address, Agenda, Job, Reach, ReachStore, Subscription
from wye.players import names
from wye.players.directory import PlayerDirectory
from wye.players.model import Caller
from wye.players.service import AccountService, require_account
from wye.players.store import digest, token_field
from wye.storage.rate_limits import RateLimit, RateLimiter
from wye.storage.store import Store

MAX_BROWSERS, CONFIRM_MS = 5, 2 * DAY
CHANGES = RateLimit("changes to alerts", each="60/hour", address="600/hour")
CONFIRMATIONS = RateLimit("requests to confirm an address", each="5/day", address="60/day")
RESETS = RateLimit("requests to reset this password", each="3/hour", address="60/hour")
_MATCHES_CAUGHT_UP = 1000


class AlertSettings(Struct):
    kinds: list[Kind]
    email: Annotated[str | None, Meta(description="Your confirmed address.")]
    pending_email: Annotated[str | None, Meta(description="An address that waits to be confirmed.")]
    by_email: Annotated[
        bool, Meta(description="Whether alerts go to it. It can reset the password either way.")
    ]
    browsers: Annotated[list[str], Meta(description="The endpoint of each push subscription.")]
    push_key: Annotated[str | None, Meta(description="The `applicationServerKey`. Null if push is off.")]


class AlertService(Feature):
    def __init__(
        self,
        store: Store,
        limiter: RateLimiter,
        players: PlayerDirectory,
        accounts: AccountService,
        history: HistoryService,
        pusher: Pusher,
        mailer: Mailer,
    ) -> None:
        self._store, self._reach, self._agenda, self._limiter = (
            store,
            ReachStore(store),
            Agenda(store),
            limiter,
        )
        self._players, self._accounts, self._history = players, accounts, history
        self._pusher, self._mailer = pusher, mailer

    def settings(self, player_id: str) -> AlertSettings:
        reach = self._reach.get(player_id)
        emails = reach.address and reach.address.email, reach.pending and reach.pending.email
        browsers = [one.endpoint for one in reach.push.values()]
        return AlertSettings(
            reach.kinds,
            emails[0] or None,
            emails[1] or None,
            reach.by_email,
            browsers,
            self._pusher.public_key,
        )

    def choose(self, caller: Caller, kinds: list[Kind] | None, by_email: bool | None) -> None:
        self._limiter.hit(CHANGES, caller.id, caller.address)
        chosen = {"kinds": kinds and list(dict.fromkeys(kinds)), "by_email": by_email}
        self._change(caller.me.id, **{name: value for name, value in chosen.items() if value is not None})

    def subscribe(self, caller: Caller, endpoint: str, p256dh: str, auth: str) -> None:
        """Send alerts to a browser while the caller's token holds. Past the limit, the oldest goes."""
        subscription = Subscription(endpoint, p256dh, auth, token_field(str(caller.token)), self._store.now())
        self._pusher.check(subscription)
        self._limiter.hit(CHANGES, caller.id, caller.address)
        held, field = self._reach.get(caller.me.id).push, _field(endpoint)
        others = sorted(held.keys() - {field}, key=lambda one: held[one].at, reverse=True)
        self._change(caller.me.id, **{**dict.fromkeys(others[MAX_BROWSERS - 1 :]), field: subscription})

    def unsubscribe_browser(self, player_id: str, endpoint: str) -> None:
        self._reach.set(player_id, **{_field(endpoint): None})

    def set_email(self, caller: Caller, email: str, password: str) -> None:
        """Send a link to an address. It takes the password, since the address can then set a new one."""
        self._require_mail()
        require_account(caller.me)
        self._accounts.require_password(caller, password)
        self._limiter.hit(CONFIRMATIONS, caller.id, caller.address)
        self._limiter.hit(
            CONFIRMATIONS, digest(email.lower()), ""
        )  # So that many accounts cannot flood one box.
        self._change(caller.me.id, pending=self._with_code(caller.me.id, email))
        self._agenda.add([Job(caller.me.id, "confirm")], self._store.now())

    def confirm_email(self, code: str) -> None:
        pending = self._named_by(code).pending
        if not (pending and _fits(pending, code) and self._store.now() < pending.at + CONFIRM_MS):
            raise Forbidden(
                "bad_link", "This link is used, replaced or expired. Ask for another in your account."
            )
        self._change(
            code[:16], address=self._with_code(code[:16], pending.email), pending=None, by_email=True
        )

    def unsubscribe_email(self, code: str) -> None:
        if not ((address := self._named_by(code).address) and _fits(address, code)):
            raise Forbidden("bad_link", "This link is for an address that no longer gets mail from here.")
        self._change(code[:16], by_email=False)

    def forget_email(self, player_id: str) -> None:
        self._reach.set(player_id, address=None, pending=None, reset_asked=None)

    def ask_reset(self, caller: Caller, name: str) -> None:
        """Have a link sent to an account's confirmed address. Nothing shows whether it has one."""
        self._require_mail()
        self._limiter.hit(RESETS, names.digest(name), caller.address)
        if (player := self._players.find_by_name(name)) and self._reach.get(player.id).address:
            self._change(player.id, reset_asked=(now := self._store.now()))
            self._agenda.add([Job(player.id, "reset")], now)

    def erase(self, player_id: str) -> None:
        self._reach.erase(player_id)

    def _change(self, player_id: str, **fields: object) -> None:
        was_reachable = self._reach.get(player_id).is_reachable
        self._players.keep([player_id])  # Or a guest would expire and leave this behind.
        self._reach.set(player_id, **fields)
        if not self._players.find([player_id]):  # The account was erased meanwhile.
            self.erase(player_id)
        elif not was_reachable and self._reach.get(player_id).is_reachable:
            running = itertools.islice(self._history.active_match_ids(player_id), _MATCHES_CAUGHT_UP)
            self._agenda.add((Job(player_id, one) for one in running), self._store.now())

    def _with_code(self, player_id: str, email: str) -> Address:
        return Address(email, player_id + secrets.token_hex(16), self._store.now())

    def _named_by(self, code: str) -> Reach:
        return self._reach.get(code[:16]) if is_id(code[:16]) else Reach()

    def _require_mail(self) -> None:
        if not self._mailer.exists:
            raise Conflict("no_mail", "This server sends no e-mail.")


def _field(endpoint: str) -> str:
    return f"push:{digest(endpoint)[:16]}"


def _fits(address: Address, code: str) -> bool:
    return hmac.compare_digest(digest(address.code), digest(code))
