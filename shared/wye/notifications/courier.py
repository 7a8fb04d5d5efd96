"""Sending alerts. The feed only notes that a match needs a look, and an `alert` worker does the rest."""

import logging
from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor

from msgspec.structs import replace

from wye.core.clock import MINUTE, SECOND
from wye.core.refusals import TooMany
from wye.matches.hooks import FeedConsumer
from wye.matches.log import UNAVAILABLE, MatchLog
from wye.matches.model.match import Match
from wye.notifications.mail import Mailer
from wye.notifications.model import Alert, alert_for, warning_time
from wye.notifications.outcome import Outcome
from wye.notifications.push import Pusher
from wye.notifications.service import CONFIRM_MS
from wye.notifications.store import Agenda, Job, Reach, ReachStore
from wye.players.directory import PlayerDirectory
from wye.players.model import Player
from wye.players.online import ONLINE_MS, Online
from wye.players.service import AccountService
from wye.players.store import PlayerStore, digest
from wye.storage.broker import Broker
from wye.storage.connection import STORE_FAULTS
from wye.storage.rate_limits import RateLimit, RateLimiter
from wye.storage.store import Store

RETRY_MS, PATIENCE_MS = 5 * MINUTE, 60 * MINUTE
"""A job whose worker dies, or whose service is down, is tried this often and for this long."""
_LIMITS = {
    "invitation": RateLimit("alerts of invitations", each="10/hour"),
    **dict.fromkeys(("turn", "result"), RateLimit("alerts", each="100/hour")),
}
_LOOK_AGAIN_MS = 15 * SECOND
_AT_ONCE, _TASK_SECONDS = 16, 10

logger = logging.getLogger(__name__)


class Courier(FeedConsumer):
    consumer_name = "alerts"
    milestones = frozenset({"created", "started", "turn", "ended", "ruled"})

    def __init__(
        self,
        store: Store,
        broker: Broker,
        limiter: RateLimiter,
        log: MatchLog,
        players: PlayerDirectory,
        accounts: AccountService,
        online: Online,
        pusher: Pusher,
        mailer: Mailer,
    ) -> None:
        self._store, self._reach, self._agenda = store, ReachStore(store), Agenda(store)
        self._broker, self._limiter, self._log, self._online = broker, limiter, log, online
        self._players, self._records, self._accounts = players, PlayerStore(store), accounts
        self._pusher, self._mailer = pusher, mailer

    def consume(self, match: Match) -> None:
        self._agenda.add(self._jobs(match), self._store.estimate_now())

    def follows_turns_of(self, match_ids: Sequence[str]) -> Collection[str]:
        return self._agenda.followed(match_ids)

    def is_behind(self, match: Match) -> bool:
        now = self._store.estimate_now()
        jobs = self._jobs(match) if match.status == "playing" else []
        return any(
            (warning_time(match, job.player) or 0) > now and not self._agenda.holds(job) for job in jobs
        )

    def needs_task(self) -> bool:
        return bool(self._agenda.due(self._store.estimate_now(), 1)) and not self._broker.queue_length(
            "alert"
        )

    def deliver(self) -> None:
        """Do the jobs that are due, several at once so that one service that hangs holds up few."""
        until = self._store.clock.monotonic() + _TASK_SECONDS
        with ThreadPoolExecutor(_AT_ONCE) as pool:
            while self._store.clock.monotonic() < until and (
                due := self._agenda.due(self._store.now(), _AT_ONCE)
            ):
                list(pool.map(self._attempt, *zip(*due, strict=True)))

    def _jobs(self, match: Match) -> list[Job]:
        reaches = zip(match.players, self._reach.of(match.players), strict=True)
        return [Job(player, match.id) for player, reach in reaches if reach.is_reachable]

    def _attempt(self, job: Job, due_at: int) -> None:
        now = self._store.now()
        if not self._agenda.move(job, due_at, lease := now + RETRY_MS):
            return
        try:
            following = self._do(job, now)
        except STORE_FAULTS:
            raise
        except Exception:
            logger.exception("an alert failed, and is dropped")
            following = None
        self._agenda.move(job, lease, following)

    def _do(self, job: Job, now: int) -> int | None:
        """Send what is to be sent, and return when the job next needs a look."""
        player, reach = self._players.find([job.player]).get(job.player), self._reach.get(job.player)
        if player is None or player.banned:
            return None
        if job.subject == "confirm":
            return self._send_confirmation(job, reach, now)
        if job.subject == "reset":
            return self._send_reset(job, player, reach, now)
        try:
            match = self._log.load(job.subject)
        except UNAVAILABLE:
            return None
        alert = alert_for(match, player.id, self._players.find(match.players), now)
        again = self._tell(job, reach, alert, now) if alert and alert.kind in reach.kinds else None
        times = (again, warning_time(match, player.id))
        return min((at for at in times if at and at > now), default=None)

    def _tell(self, job: Job, reach: Reach, alert: Alert, now: int) -> int | None:
        channels = [
            *reach.push,
            *(["mail"] if reach.address and reach.by_email and self._mailer.exists else []),
        ]
        if not (untold := [one for one in channels if not self._reach.was_told(job, one, alert)]):
            return None
        (seen,) = self._online.last_seen([job.player])
        is_known = alert.known_at is not None and seen >= alert.known_at
        if alert.known_at is not None and not is_known and now - seen <= ONLINE_MS:
            return now + _LOOK_AGAIN_MS  # It is too soon to tell whether they have gone.
        if is_known or self._is_flooded(job.player, alert):
            for channel in untold:
                self._reach.note_told(job, channel, alert)
            return None
        return max((self._send(job, one, reach, alert, now) or 0 for one in untold), default=0) or None

    def _is_flooded(self, player_id: str, alert: Alert) -> bool:
        try:
            if limit := _LIMITS.get(alert.kind):
                self._limiter.hit(limit, player_id, "")
        except TooMany:
            return True
        return False

    def _send_confirmation(self, job: Job, reach: Reach, now: int) -> int | None:
        if not (pending := reach.pending):
            return None
        if now >= pending.at + CONFIRM_MS:
            self._reach.set(job.player, pending=None)
            return None
        # It has no name in it, or anybody could have words of their choice sent to any address.
        body = "Open this link within two days to get alerts here. If you did not ask for that, ignore this."
        alert = Alert(
            "confirm",
            digest(pending.code),
            pending.at,
            "Confirm your address",
            body,
            f"#/confirm/{pending.code}",
        )
        again = (
            None if self._reach.was_told(job, "mail", alert) else self._send(job, "mail", reach, alert, now)
        )
        return again or pending.at + CONFIRM_MS

    def _send_reset(self, job: Job, player: Player, reach: Reach, now: int) -> int | None:
        body = f"This link sets a new password for {player.name}. If you did not ask for it, ignore this."
        alert = Alert("reset", str(reach.reset_asked), reach.reset_asked, "Set a new password", body, "")
        if not (reach.address and reach.reset_asked) or self._reach.was_told(job, "mail", alert):
            return None
        code, _ = self._accounts.offer_reset(player)
        return self._send(job, "mail", reach, replace(alert, path=f"#/reset/{code}"), now)

    def _send(self, job: Job, channel: str, reach: Reach, alert: Alert, now: int) -> int | None:
        """Send an alert one way, and return when to try again. A crash loses it, and never repeats it."""
        self._reach.note_told(job, channel, alert)
        outcome = (
            self._by_mail(reach, alert)
            if channel == "mail"
            else self._by_push(job.player, channel, reach, alert)
        )
        if outcome not in (Outcome.SENT, Outcome.GONE):
            logger.warning("an alert by %s failed: %s", channel.partition(":")[0], outcome.value)
        if outcome is not Outcome.LATER or now - alert.at >= PATIENCE_MS:
            return None
        self._reach.note_told(job, channel, alert, undo=True)
        return now + RETRY_MS

    def _by_mail(self, reach: Reach, alert: Alert) -> Outcome:
        address = reach.pending if alert.kind == "confirm" else reach.address
        if not (address and self._mailer.exists):
            return Outcome.REFUSED
        return self._mailer.send(
            address.email, alert, None if alert.kind in ("confirm", "reset") else address.code
        )

    def _by_push(self, player_id: str, channel: str, reach: Reach, alert: Alert) -> Outcome:
        subscription = reach.push[channel]
        (is_signed_in,) = self._records.read([player_id], subscription.token)[player_id]
        outcome = self._pusher.send(subscription, alert) if is_signed_in else Outcome.GONE
        if outcome is Outcome.GONE:
            self._reach.set(player_id, **{channel: None})
        return outcome
