"""Ids of matches, players, tickets and tokens: 80 bits, so that a private match cannot be guessed."""

import base64
import hashlib
import re
import secrets

PATTERN = "[a-z2-7]{16}"
_ID = re.compile(PATTERN)


def id_from(source: bytes) -> str:
    return base64.b32encode(hashlib.sha256(source).digest()[:10]).decode().lower()


def new_id() -> str:
    return id_from(secrets.token_bytes(16))


def is_id(text: str) -> bool:
    return _ID.fullmatch(text) is not None
