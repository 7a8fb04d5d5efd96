"""Argon2id password hashes."""

import unicodedata
from collections.abc import Callable
from functools import cache
from typing import TypeVar

import gevent
from argon2 import PasswordHasher
from argon2.exceptions import VerifyMismatchError
from gevent import monkey

_Result = TypeVar("_Result")

# The least that OWASP advises, since each hash takes one of the few threads that moves need.
_HASHER = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)


def protect(password: str) -> str:
    return _aside(lambda: _HASHER.hash(_plain(password)))


def fits(password: str, protected: str) -> bool:
    """Takes as long when there is no hash, so that the time does not tell."""

    def check() -> bool:
        try:
            return _HASHER.verify(protected or _stand_in(), _plain(password)) and bool(protected)
        except VerifyMismatchError:
            return False

    return _aside(check)


@cache
def _stand_in() -> str:
    return _HASHER.hash("")


def _plain(password: str) -> str:
    """Keyboards differ in how they send an accent."""
    return unicodedata.normalize("NFKC", password)


def _aside(work: Callable[[], _Result]) -> _Result:
    """Under gevent, on a real thread, so that the open streams are not held up."""
    return gevent.get_hub().threadpool.apply(work) if monkey.is_module_patched("socket") else work()
