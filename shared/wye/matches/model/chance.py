"""Everything that is derived from a match's secret, which is 32 bytes written in hex."""

import hashlib
import hmac

NONCE_PATTERN = "[A-Za-z0-9_-]{1,64}"
NO_NONCES = "0" * 64
_DRAWS = 2**32


def commitment(secret: str) -> str:
    return hashlib.sha256(bytes.fromhex(secret)).hexdigest()


def mix_nonce(digest: str, nonce: str | None) -> str:
    """Mix one more nonce into the digest of all nonces so far."""
    return digest if nonce is None else _hash(digest, nonce)


def salt(secret: str, match_id: str, ply: int) -> str:
    return _derive(secret, "salt", match_id, ply)[:16].hex()


def seal(salt: str, action: str) -> str:
    return _hash(salt, action)


def ai_seed(secret: str, match_id: str, ply: int) -> int:
    return int.from_bytes(_derive(secret, "ai", match_id, ply)[:6])


class DerivedDice:
    """The draws behind one chance outcome, which anyone can repeat once the secret is out."""

    def __init__(self, secret: str, match_id: str, ply: int, nonces: str, purpose: str = "chance") -> None:
        self._secret = secret
        self._label = (purpose, match_id, ply, nonces)
        self._counter = 0

    def randrange(self, n: int, /) -> int:
        # Draws past the last whole multiple of n would favour the low results.
        fair = _DRAWS - _DRAWS % n
        while True:
            draw = int.from_bytes(_derive(self._secret, *self._label, self._counter)[:4])
            self._counter += 1
            if draw < fair:
                return draw % n


def _derive(secret: str, *label: str | int) -> bytes:
    return hmac.digest(bytes.fromhex(secret), ":".join(map(str, label)).encode(), "sha256")


def _hash(first: str, second: str) -> str:
    return hashlib.sha256(f"{first}:{second}".encode()).hexdigest()
