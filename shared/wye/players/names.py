"""Players' names, in any script."""

import hashlib
import re
import unicodedata

from wye.core.refusals import Invalid

MAX_LENGTH = 40
_JOINERS = "\u200c\u200d"
"""Invisible characters that are allowed, since Persian and Indic scripts need them."""
_UNSEEN = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200c\u200d\u2800\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef]"
)
_RESERVED = re.compile(r"guest [a-z2-7]{4}|ai level [1-8]")


def normalize(name: str) -> str:
    """Return the name as it is shown. Raises `Invalid` if it could mislead."""
    name = unicodedata.normalize("NFC", name).strip()
    for letter in name:
        if unicodedata.category(letter) in ("Cc", "Cf", "Cs", "Co", "Zl", "Zp") and letter not in _JOINERS:
            raise Invalid("bad_name", f"A name cannot hold the invisible character U+{ord(letter):04X}.")
    name = " ".join(name.split())
    if len(name) > MAX_LENGTH or not any(letter.isalnum() for letter in folded(name)):
        raise Invalid(
            "bad_name", f"A name has 1 to {MAX_LENGTH} characters, with a letter or digit among them."
        )
    if _RESERVED.fullmatch(folded(name)):
        raise Invalid("bad_name", "That is how guests and the AI are named. Choose another name.")
    return name


def folded(name: str) -> str:
    """Return what names share if they differ only in case, Unicode form, spacing or unseen characters."""
    plain = unicodedata.normalize("NFKC", _UNSEEN.sub("", name))
    return " ".join(unicodedata.normalize("NFKC", plain.casefold()).split())


def digest(name: str) -> str:
    """Hash a folded name for use in a key, so that no name can choose its slot or be read from the key."""
    return hashlib.sha256(folded(name).encode(errors="replace")).hexdigest()[:32]
