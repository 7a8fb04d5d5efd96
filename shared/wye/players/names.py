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
_BLANK = re.compile("[\u2065\ufff0-\ufff8\U000e0000-\U000e00ff\U000e01f0-\U000e0fff]")
"""Unicode's default-ignorable code points that are not assigned, and so have no telling category."""
_LABELS = re.compile(r"guest [a-z2-7]{4}|allevel[l2-8]|formerplayer|openseat|unnamed")
_ALIKE_IN_ASCII = str.maketrans("i1|0", "lllo", " ")


def normalize(name: str) -> str:
    """Return the name as it is shown. Raises `Invalid` if it could mislead."""
    name = unicodedata.normalize("NFC", name).strip()
    for letter in name:
        is_unseen = unicodedata.category(letter) in ("Cc", "Cf", "Cs", "Co", "Zl", "Zp") or _BLANK.match(
            letter
        )
        if is_unseen and letter not in _JOINERS:
            raise Invalid("bad_name", f"A name cannot hold the invisible character U+{ord(letter):04X}.")
    name = " ".join(name.split())
    if len(name) > MAX_LENGTH or not any(letter.isalnum() for letter in folded(name)):
        raise Invalid(
            "bad_name", f"A name has 1 to {MAX_LENGTH} characters, with a letter or digit among them."
        )
    plain = folded(in_latin(name))
    if _LABELS.fullmatch(plain) or _LABELS.fullmatch(plain.translate(_ALIKE_IN_ASCII)):
        raise Invalid("bad_name", "That is how guests, the AI or empty seats are named. Choose another name.")
    return name


def folded(name: str) -> str:
    """Return what names share if they differ only in case, Unicode form, spacing or unseen characters."""
    plain = unicodedata.normalize("NFKC", _UNSEEN.sub("", name))
    return " ".join(unicodedata.normalize("NFKC", plain.casefold()).split())


def in_latin(name: str) -> str:
    """Put the Latin letter or digit for each character that Unicode lists as its look-alike."""
    letters = unicodedata.normalize("NFKD", name)
    return "".join(letter if letter.isascii() else _look_alike(letter) for letter in letters)


def forms(name: str) -> list[str]:
    """Return the folded forms of a name that its holder keeps from others."""
    return list(dict.fromkeys([folded(name), folded(in_latin(name))]))


def digest(name: str) -> str:
    """Hash a folded name for use in a key, so that no name can choose its slot or be read from the key."""
    return hashlib.sha256(folded(name).encode(errors="replace")).hexdigest()[:32]


def _look_alike(letter: str) -> str:
    from confusable_homoglyphs.confusables import confusables_data  # It takes a tenth of a second.

    # A right-to-left letter would turn the word round, and so passes for nothing.
    listed = confusables_data.get(letter, []) if unicodedata.bidirectional(letter) not in ("R", "AL") else []
    alike: str = next((one["c"] for one in listed if one["c"].isascii() and one["c"].isalnum()), letter)
    return "I" if alike == "l" and letter.isupper() else alike
