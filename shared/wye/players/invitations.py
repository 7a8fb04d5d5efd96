"""Invitations to the club: codes that let one person sign up, and of which only a hash is kept."""

import secrets

import msgspec

from wye.core.clock import DAY
from wye.core.refusals import Conflict, Forbidden, NotFound
from wye.players.store import digest
from wye.storage.store import Store

LIFETIME_MS, MAX_OPEN = 14 * DAY, 1000
_KEY = "wye:{club}:invitations"


class Invitation(msgspec.Struct, frozen=True):
    id: str
    by: str | None
    note: str
    expires_at: int


class Invitations:
    def __init__(self, store: Store) -> None:
        self._store = store

    def issue(self, by: str | None, note: str) -> tuple[Invitation, str]:
        """Make an invitation, and return it with its code."""
        if len(self.open()) >= MAX_OPEN:
            raise Conflict("too_many_invitations", f"{MAX_OPEN:,} invitations are unused. Revoke some first.")
        code = secrets.token_hex(16)
        invitation = Invitation(_id_of(code), by, note, self._store.now() + LIFETIME_MS)
        self._store.durably(_KEY, "HSET", _KEY, invitation.id, msgspec.json.encode(invitation))
        return invitation, code

    def open(self) -> list[Invitation]:
        """Return those that can still be used, newest first, and forget the expired ones."""
        stored, now = self._store.client.hvals(_KEY), self._store.now()
        every = [msgspec.json.decode(one, type=Invitation) for one in stored]
        if expired := [one.id for one in every if one.expires_at <= now]:
            self._store.client.hdel(_KEY, *expired)
        return sorted((one for one in every if one.expires_at > now), key=lambda one: -one.expires_at)

    def revoke(self, invitation_id: str) -> None:
        if not self._store.durably(_KEY, "HDEL", _KEY, invitation_id):
            raise NotFound("unknown_invitation", "That invitation is used, revoked or expired.")

    def require_open(self, code: str) -> None:
        stored = self._store.client.hget(_KEY, _id_of(code))
        if not stored or msgspec.json.decode(stored, type=Invitation).expires_at <= self._store.now():
            raise _no_longer()

    def use(self, code: str) -> None:
        if not self._store.durably(_KEY, "HDEL", _KEY, _id_of(code)):
            raise _no_longer()


def _id_of(code: str) -> str:
    return digest(code.strip().lower())[:32]


def _no_longer() -> Forbidden:
    return Forbidden(
        "bad_invitation", "This invitation is used, revoked or expired. Ask the club for another."
    )
