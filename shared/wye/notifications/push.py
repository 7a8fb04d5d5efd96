"""Sending Web Push messages (RFC 8030), encrypted for one browser (RFC 8291) and signed (RFC 8292)."""

import base64
import logging
import re
from collections.abc import Callable
from fnmatch import fnmatchcase
from functools import cached_property
from typing import TYPE_CHECKING

import msgspec
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from wye.core.ids import id_from
from wye.core.refusals import Invalid
from wye.core.settings import Settings
from wye.notifications.model import Alert
from wye.notifications.outcome import Outcome
from wye.notifications.store import Subscription

if TYPE_CHECKING:
    import httpx

_ENDPOINT = re.compile(r"(https?://[a-z0-9.-]+(?::[0-9]{1,5})?)/[!-~]*")
_KEPT_SECONDS = 86_400
_SIGNED_SECONDS = 12 * 3600


class Pusher:
    timeout_seconds = 5.0

    def __init__(self, settings: Settings, seed: Callable[[], bytes], now: Callable[[], int]) -> None:
        self._origins = [one.rstrip("/") for one in settings.push_services.lower().replace(",", " ").split()]
        self._contact = settings.public_url.rstrip("/") or f"mailto:{settings.mail_from or 'wye@localhost'}"
        self._seed, self._now = seed, now

    @property
    def public_key(self) -> str | None:
        """What a browser subscribes with, or None if push is off."""
        if self._origins == ["off"]:
            return None
        point = self._key().public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        return base64.urlsafe_b64encode(point).decode().rstrip("=")

    def origin_of(self, endpoint: str) -> str | None:
        """Return an address's origin if it is a listed service's. Any other could be in our network."""
        found = _ENDPOINT.fullmatch(endpoint)
        return found[1] if found and any(fnmatchcase(found[1], one) for one in self._origins) else None

    def check(self, subscription: Subscription) -> None:
        if not self.origin_of(subscription.endpoint):
            raise Invalid("unknown_push_service", "This server does not send to your browser's push service.")
        try:
            ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), _decoded(subscription.p256dh))
            is_sound = (len(_decoded(subscription.p256dh)), len(_decoded(subscription.auth))) == (65, 16)
        except ValueError:
            is_sound = False
        if not is_sound:
            raise Invalid("bad_request", "p256dh, auth: Give the subscription's keys, in base64url.")

    def send(self, subscription: Subscription, alert: Alert) -> Outcome:
        # Only the worker that sends needs these, and they take long to import.
        import http_ece
        import httpx
        from py_vapid import Vapid02

        if not (origin := self.origin_of(subscription.endpoint)):
            return Outcome.REFUSED
        body = http_ece.encrypt(
            msgspec.json.encode({"title": alert.title, "body": alert.body, "path": alert.path}),
            private_key=ec.generate_private_key(ec.SECP256R1()),
            dh=_decoded(subscription.p256dh),
            auth_secret=_decoded(subscription.auth),
        )
        claims = {"aud": origin, "sub": self._contact, "exp": self._now() // 1000 + _SIGNED_SECONDS}
        headers = Vapid02(self._key(), {"no-strict": True}).sign(claims)
        # A later alert of the same topic replaces one that the service still holds.
        topic = id_from(f"{alert.path} {subscription.auth}".encode())
        headers |= {"Content-Encoding": "aes128gcm", "TTL": str(_KEPT_SECONDS), "Topic": topic}
        try:
            with self._http.stream(
                "POST", subscription.endpoint, content=body, headers=headers, timeout=self.timeout_seconds
            ) as reply:
                status = reply.status_code
        except httpx.ReadTimeout:
            return Outcome.UNSURE
        except httpx.HTTPError:
            return Outcome.LATER
        if status in (404, 410):
            return Outcome.GONE
        return (
            Outcome.SENT
            if status < 300
            else Outcome.LATER
            if status == 429 or status >= 500
            else Outcome.REFUSED
        )

    def _key(self) -> ec.EllipticCurvePrivateKey:
        return ec.derive_private_key(int.from_bytes(self._seed()) + 1, ec.SECP256R1())

    @cached_property
    def _http(self) -> "httpx.Client":
        import httpx

        logging.getLogger("httpx").setLevel(logging.WARNING)  # Or it logs each subscription's address.
        return httpx.Client(trust_env=False, follow_redirects=False)


def _decoded(text: str) -> bytes:
    return base64.urlsafe_b64decode(text + "==")
