"""A game's options as people type them, in a file or on a command line."""

import re

from wye.games import BadOptions


def parse_options(text: str) -> dict[str, object]:
    """Read settings like `players=3 blitz=true`, with commas or spaces between. Raises `BadOptions`."""
    options: dict[str, object] = {}
    for setting in text.lower().replace(",", " ").split():
        name, equals, value = setting.partition("=")
        if not equals:
            raise BadOptions(f"an option is written like players=3, not {setting[:40]!r}")
        is_number = re.fullmatch("[0-9]{1,9}", value)
        options[name] = (
            int(value) if is_number else {"true": True, "false": False}.get(value, value.strip('"'))
        )
    return options
