"""A bot's function behind the engine protocol. `wye.ai.bot_files` runs this module for the arena."""

import os
import random
import signal
import sys
import traceback
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import msgspec

from wye import games
from wye.ai import protocol
from wye.client.functions import load
from wye.client.replies import View
from wye.client.turns import BotFault, legal_choice


class _Session(protocol.Session):
    """Also takes the line `match ID PLY`, for the fields of a view that a position lacks."""

    _choose: Callable[[View], object]

    def __init__(self, target: str) -> None:
        super().__init__()
        self._target, self._match, self._ply = target, "", "0"

    def run(self, word: str, rest: str) -> Iterator[str]:
        if word == "match":
            self._match, self._ply = rest.split()
            return
        if word == "wye":
            self._choose = load(self._target)
        yield from super().run(word, rest)

    def answer(self, state: games.State, limits: dict[str, Any]) -> Iterator[str]:
        random.seed(limits["seed"])
        try:
            action = self._choose(self._view(state))
            yield f"bestaction {legal_choice(self._view(state), action)}"
        except BotFault as fault:
            raise ValueError(str(fault)) from None
        except (Exception, SystemExit) as fault:
            raise ValueError(f"it raised {_describe(fault)}") from None

    def _view(self, state: games.State) -> View:
        """Return the view that a server would give of an untimed, casual match among bots."""
        assert self.rules and isinstance(state.to_act, int)
        seats = [
            {"kind": "player", "player": f"seat{seat}", "name": f"Seat {seat}", "guest": False, "bot": True}
            | dict.fromkeys(("level", "forfeited", "rating", "rating_change"))
            for seat in range(len(state.scores))
        ]
        fields: dict[str, object] = {
            **dict.fromkeys(View.__struct_fields__[: -len(View.__struct_defaults__)]),
            **dict.fromkeys(("paused", "rated", "private", "imported"), False),
            **dict.fromkeys(("created_at", "updated_at"), 0),
            **dict.fromkeys(("ply", "version"), int(self._ply)),
            **dict.fromkeys(("you", "to_act"), state.to_act),
            "id": self._match,
            "game": state.game,
            "options": dict(state.options),
            "rules": self.rules[0].rules_version,
            "status": "playing",
            "head": "",
            "seats": seats,
            "legal_actions": state.legal_actions(),
            "board": state.view(state.to_act),
            "scores": state.scores,
            "winners": [],
            "places": [],
        }
        return msgspec.convert(fields, View)


def _describe(fault: BaseException) -> str:
    """Name an exception with the innermost line that it passed in the bot's own file."""
    frames = traceback.extract_tb(fault.__traceback__)[1:]
    own = [frame for frame in frames if frame.filename == frames[0].filename]
    place = f" at {Path(own[-1].filename).name}, line {own[-1].lineno}" if own else ""
    return f"{type(fault).__name__}{place}: {fault}"


def main(target: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # The protocol moves to other descriptors, so that the bot may print, and reads nothing of it.
    commands, replies = os.dup(0), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    with (
        os.fdopen(commands, encoding="utf-8") as reading,
        os.fdopen(replies, "w", encoding="utf-8", errors="replace") as writing,
    ):
        protocol.serve(reading, writing, _Session(target))


if __name__ == "__main__":
    main(sys.argv[1])
