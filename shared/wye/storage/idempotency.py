"""Idempotency keys. Each belongs to a player, and stands for one request for a day."""

import contextlib
import hashlib
from collections.abc import Iterator
from dataclasses import dataclass

from wye.core.ids import new_id
from wye.core.refusals import Invalid, Refusal
from wye.storage.connection import STORE_FAULTS
from wye.storage.store import SWAP, Store, player_key

REQUEST_SECONDS = 86_400
_CLAIM = "redis.call('SET', KEYS[1], ARGV[1], 'NX', 'EX', ARGV[2]); return redis.call('GET', KEYS[1])"


@dataclass
class Claim:
    id: str
    """The same each time that the request is sent. What the request creates takes this id."""
    outcome: str | None
    """None until the request has been carried out. Then the id of what it answered with, or "-"."""


class IdempotencyKeys:
    def __init__(self, store: Store) -> None:
        self._store = store

    @contextlib.contextmanager
    def claim(self, player_id: str, idempotency_key: str, request: bytes) -> Iterator[Claim]:
        """Tie a key to a request. Raises `Invalid` if it belongs to another one.

        An `outcome` that the block sets is stored for later tries. A refusal frees the key again.
        """
        key = player_key(player_id, f"request:{_digest(idempotency_key.encode())}")
        fresh = f"{_digest(request)} {new_id()}"
        stored = self._store.durably(key, "EVAL", _CLAIM, 1, key, fresh, REQUEST_SECONDS).decode()
        fingerprint, request_id, *outcome = stored.split()
        if fingerprint != _digest(request):
            raise Invalid(
                "idempotency_key_reused", "That Idempotency-Key went with another request. Use a new one."
            )
        claim = Claim(request_id, outcome[0] if outcome else None)
        try:
            yield claim
        except Refusal:
            if stored == fresh:  # An earlier try may have had an effect, so its claim must stay.
                with contextlib.suppress(*STORE_FAULTS):
                    self._store.run(SWAP, [key], [fresh, ""])
            raise
        if claim.outcome and not outcome:
            # The command is stored, so a failure here must not turn its reply into an error.
            with contextlib.suppress(*STORE_FAULTS):
                self._store.durably(key, "SET", key, f"{stored} {claim.outcome}", "EX", REQUEST_SECONDS)


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]
