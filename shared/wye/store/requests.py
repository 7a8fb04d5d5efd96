"""Idempotency keys: each belongs to a player, and stands for one request for a day."""

import hashlib

from wye.domain.refusals import Invalid
from wye.store.log import REQUEST_SECONDS
from wye.store.matches import new_id
from wye.store.store import Store


def claim(store: Store, player_id: str, idempotency_key: str, request: bytes) -> str:
    """The id that this request has each time it is sent. What the request creates takes that id."""
    key = f"wye:{{u{player_id}}}:request:{_digest(idempotency_key.encode())}"
    claimed = f"{_digest(request)} {new_id()}"
    earlier = store.durably(key, "EVAL", _CLAIM, 1, key, claimed, REQUEST_SECONDS)
    fingerprint, request_id = str(earlier.decode()).split()
    if fingerprint != _digest(request):
        raise Invalid(
            "idempotency_key_reused", "That Idempotency-Key went with another request. Use a new one."
        )
    return request_id


_CLAIM = "redis.call('SET', KEYS[1], ARGV[1], 'NX', 'EX', ARGV[2]); return redis.call('GET', KEYS[1])"


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]
