"""Argon2id password hashes."""

import unicodedata
from functools import cache

from argon2 import PasswordHasher
from argon2.exceptions import VerifyMismatchError

# The least that OWASP advises, since a small server must bear a crowd that signs in at once.
_HASHER = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)


def hash(password: str) -> str:
    return _HASHER.hash(_normalized(password))


def verify(password: str, hashed: str) -> bool:
    """Check a password. With no hash this fails but takes as long, so that the time gives nothing away."""
    try:
        return _HASHER.verify(hashed or _dummy_hash(), _normalized(password)) and bool(hashed)
    except VerifyMismatchError:
        return False


@cache
def _dummy_hash() -> str:
    return _HASHER.hash("")


def _normalized(password: str) -> str:
    """Return one Unicode form, since keyboards differ in how they send an accent."""
    return unicodedata.normalize("NFKC", password)
