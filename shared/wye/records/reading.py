"""The one place where a file's bytes become text or JSON, however the file was saved."""

import codecs
import io
import itertools
import json
import math
import re
from collections.abc import Iterator
from typing import Any

import charset_normalizer

from wye.core.options import parse_options
from wye.core.refusals import Invalid, TooLarge
from wye.games import BadOptions

MAX_BYTES = 5 * 1024 * 1024
MAX_DEPTH = 16

EXACT_INTEGERS = 2**53
"""JavaScript and RFC 8785 keep whole numbers exact only below this."""
_SPACE = re.compile(r"\s*")
_NOT_TEXT = re.compile(r"[\x00-\x08\x0e-\x1f]")
_LONGEST_TOKEN = len("-Infinity")


class Unreadable(Invalid):
    """The file is not what it should be. The message gives the cause, and the line if there is one."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__("unreadable_file", f"line {line}: {cause}" if line else cause)
        self.line = line


class Incomplete(Unreadable):
    """The text stops in the middle of a JSON value."""


def decode(data: bytes, *, may_be_empty: bool = False) -> str:
    """Turn a file in any form of Unicode or in Windows-1252 into text, with every line ending in LF."""
    if len(data) > MAX_BYTES:
        raise TooLarge("file_too_large", "the file is larger than 5 MB")
    # DOS tools end a file with Ctrl-Z, and joining files leaves a BOM at the start of a line.
    text = _to_text(data).rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n").replace("\n\ufeff", "\n")
    text = text.lstrip("\ufeff").removeprefix("\xef\xbb\xbf")  # The second is a BOM before Windows-1252.
    _require_text(text)
    if (not text or text.isspace()) and not may_be_empty:
        raise Unreadable("the file is empty")
    return text


def decode_blocks(blocks: Iterator[bytes]) -> Iterator[str]:
    """Turn a file of any length into text as `decode` does, a block at a time."""
    first, line = next(blocks, b""), 1
    # This only keeps a character or a CRLF from being cut in two. Any other byte passes through as it is.
    characters = codecs.getincrementaldecoder(json.detect_encoding(first))("surrogateescape")
    joiner = io.IncrementalNewlineDecoder(characters, translate=True)
    for block in itertools.chain([first], blocks, [b""]):
        try:
            whole = joiner.decode(block, final=not block).encode(errors="surrogateescape")
        except UnicodeError:
            raise Unreadable("the file is damaged or incomplete: a character is cut in two") from None
        text = _to_text(whole).rstrip("\x1a")
        _require_text(text, line)
        line += text.count("\n")
        yield text


def _to_text(data: bytes) -> str:
    encodings = [json.detect_encoding(data).removesuffix("-sig"), "cp1252", "latin_1"]
    readings = charset_normalizer.from_bytes(data, threshold=math.inf, cp_isolation=encodings)
    # Moves look like noise in any language, so the library's own ranking would garble a short file's names.
    return str(max(readings, key=lambda one: (one.multi_byte_usage, one.encoding == "cp1252")))


def _require_text(text: str, first_line: int = 1) -> None:
    if found := _NOT_TEXT.search(text):
        cause = f"the file is not text: it has the control character {found[0]!r}. Unpack an archive first"
        raise Unreadable(cause, first_line - 1 + line_at(text, found.start()))


def read_options(settings: str, line: int | None = None) -> dict[str, object]:
    try:
        return parse_options(settings)
    except BadOptions as error:
        raise Unreadable(str(error), line) from None


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def documents(text: str, most: int = 10_000) -> list[Any]:
    """Parse one JSON value, or several in a row as in JSON Lines."""
    values: list[Any] = []
    at, line = 0, 1
    while (start := _after_space(text, at)) < len(text):
        line += text.count("\n", at, start)
        if len(values) == most:
            raise Unreadable(f"the file holds more JSON documents than {most:,}", line)
        value, at = parse_json(text, start, line)
        line += text.count("\n", start, at)
        values.append(value)
    return values


def parse_json(text: str, at: int, line: int) -> tuple[Any, int]:
    """Return the JSON value that starts at an offset, which is on `line`, and the offset of its end."""
    decoder = json.JSONDecoder(object_pairs_hook=_object, parse_float=_number, parse_constant=_number)
    try:
        value, end = decoder.raw_decode(text, at)
        _check_depth(value)
    except json.JSONDecodeError as error:
        cause = f"this is not JSON: {error.msg.removesuffix(' at').removesuffix(' starting')}"
        if below := text.count("\n", at, error.pos):
            cause, line = f"{cause}, in the value that starts on line {line}", line + below
        if error.msg.startswith("Unterminated") or _is_last_token(text, error.pos):
            raise Incomplete(f"{cause}. The file stops here, so it is incomplete", line) from None
        raise Unreadable(cause, line) from None
    except RecursionError:
        raise Unreadable(f"the JSON is nested more than {MAX_DEPTH} deep", line) from None
    except ValueError as error:
        # Python's own words for an endless integer are advice to a programmer.
        cause = "a number is far too long" if "int_max_str_digits" in str(error) else str(error)
        raise Unreadable(f"in the JSON that starts here, {cause}", line) from None
    return value, end


def _is_last_token(text: str, at: int) -> bool:
    """Return whether nothing follows an offset but part of a literal, a number or an escape."""
    return len(text) - at <= _LONGEST_TOKEN and re.fullmatch(r"[\w\\.+-]*", text[at:]) is not None


def _after_space(text: str, at: int) -> int:
    space = _SPACE.match(text, at)
    return space.end() if space else at


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for name, value in pairs:
        # Two readers could take different ones, and only one would have been checked.
        if name in fields:
            raise ValueError(f"the field {name[:40]!r} is given twice")
        fields[name] = value
    return fields


def _number(spelled: str) -> int | float:
    """Parse a number with a fraction. As in RFC 8785 and JavaScript, 3.0 is 3."""
    number = float(spelled)
    return int(number) if number.is_integer() and abs(number) < EXACT_INTEGERS else number


def _check_depth(value: Any) -> None:
    level = [value]
    for _ in range(MAX_DEPTH):
        lists = (one.values() if type(one) is dict else one for one in level if type(one) in (dict, list))
        level = [inner for values in lists for inner in values if type(inner) in (dict, list) and inner]
    if level:
        raise RecursionError
