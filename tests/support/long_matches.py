"""Yoté that goes on as long as one likes: each side drops a piece and moves it to and fro."""

ENDLESS = {"no_progress_limit": 0}


def shuffling(ply):
    there, back = (("a1", "a2"), ("f5", "f4"))[ply % 2][:: 1 if ply // 2 % 2 else -1]
    return back if ply < 2 else f"{there}-{back}"


def long_import(plies):
    return "\n".join(["Game: yote", "Options: no_progress_limit=0", *map(shuffling, range(plies))]).encode()
