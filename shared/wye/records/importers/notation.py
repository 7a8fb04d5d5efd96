"""YINSH's own notation, where it differs from Wye's actions."""

import re

GAME = "yinsh"
_POINT = "[a-k][0-9]{1,2}"
_ROW = re.compile(f"x({_POINT})-({_POINT})(x{_POINT})?")
_MOVE_AND_MORE = re.compile(f"({_POINT}-{_POINT})(x{_POINT}-.*)")


def row(one_end: str, other_end: str) -> str:
    return "x" + "-".join(sorted((one_end, other_end), key=lambda point: (point[0], int(point[1:]))))


def actions(word: str) -> list[str]:
    """Split a word into actions. A row's ends come in either order, and its ring may follow: `xh9-h5xi9`."""
    if found := _MOVE_AND_MORE.fullmatch(word):
        return [found[1], *actions(found[2])]
    if found := _ROW.fullmatch(word):
        return [row(found[1], found[2]), *filter(None, [found[3]])]
    return [word]
