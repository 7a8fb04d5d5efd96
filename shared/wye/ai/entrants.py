"""Who can play in the arena, and how each is written on the command line."""

import hashlib
import random
import re
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from wye.ai import bot_files, montecarlo
from wye.ai.advice import LEVELS, Advice, Search
from wye.ai.engines import engine_for
from wye.ai.outside import PATIENCE, OutsideEngine
from wye.ai.player import as_seen, choose
from wye.games import State

_SPELLING = re.compile(
    r"(?:(?P<bare>\d{1,3})|(?P<name>[A-Za-z][\w-]*)(?::(?P<level>\d{1,3}))?)"
    r"(?:@(?P<seconds>\d{0,6}\.?\d{1,6}))?(?:=(?P<command>.*\S.*))?"
)
_BOT_FILE = re.compile(r"(?P<file>.+\.py)(?::\w+)?(?P<seconds>@[\d.]+)?")


@dataclass(frozen=True, slots=True)
class Entrant:
    name: str
    """`level`, `exec`, `bot` or a baseline."""
    level: int
    seconds: float | None
    command: str | None = None
    """The program's command, or the bot's file."""
    digest: str | None = None
    """Of the bot's file, so that saved games do not count for a bot that has been edited."""

    @classmethod
    def parse(cls, text: str, game: str, seconds: float | None = None) -> "Entrant":
        """Read `3`, `8@0.1`, `montecarlo:4`, `bot.py` or `exec@0.1=COMMAND`. `seconds` stands in for @."""
        known = ["level", "exec", *baselines(game)]
        found = _SPELLING.fullmatch(text.strip())
        if not found and (bot := _BOT_FILE.fullmatch(text.strip())):
            if bot["seconds"]:
                raise ValueError(f"player {text!r:.60}: a bot's function sets its own time, so leave out @")
            if not (file := Path(bot["file"])).is_file():
                raise ValueError(f"there is no Python file {bot['file']!r}")
            return cls("bot", LEVELS[-1], None, bot[0], hashlib.sha256(file.read_bytes()).hexdigest()[:16])
        name = found and (found["name"] or "level").lower()
        if not found or name not in known or (name == "exec") != bool(found["command"]):
            raise ValueError(
                f"unknown player {text!r:.60}: give a level from 1 to 8, FILE.py, exec=COMMAND, "
                f"or one of {', '.join(known[2:])}; add @SECONDS to cap its time"
            )
        level = int(found["bare"] or found["level"] or LEVELS[-1])
        if level not in LEVELS:
            raise ValueError(f"player {text!r:.60}: levels run from {LEVELS[0]} to {LEVELS[-1]}")
        return cls(name, level, float(found["seconds"]) if found["seconds"] else seconds, found["command"])

    def __str__(self) -> str:
        if self.digest:
            return str(self.command)
        level = f":{self.level}" if self.name == "level" or self.level != LEVELS[-1] else ""
        seconds = "" if self.seconds is None else f"@{self.seconds:g}"
        return self.name + level + seconds + (f"={self.command}" if self.command else "")

    def check(self) -> None:
        """Start and end the player's program, if it has one, to learn that it works. Raises `EngineError`."""
        if self.command:
            with (
                bot_files.BotProcess(self.command) if self.digest else OutsideEngine(self.command) as program
            ):
                program.start()

    def seat(
        self, game: str, cleanup: ExitStack, actions: Sequence[str] = (), patience: float = PATIENCE
    ) -> Callable[[State, int], str]:
        """Return a function from a position and a seed to an action, good until `cleanup` closes.

        `actions` are those of the game, as it goes on. The function raises `EngineError` if a program fails.
        """
        if self.command and self.digest:
            bot = cleanup.enter_context(bot_files.borrowed(self.command, patience))
            return lambda state, seed: bot.choose(state, seed, len(actions))
        if self.name == "level":
            return lambda state, seed: choose(state, self.level, self.seconds, seed)
        search: Search
        if self.command:
            search = cleanup.enter_context(OutsideEngine(self.command, patience))
        else:
            search = baselines(game)[self.name]
        return lambda state, seed: search(as_seen(state, seed), self.level, self.seconds, seed).action


def baselines(game: str) -> dict[str, Search]:
    engine = engine_for(game)
    return {"random": _any_action, "montecarlo": montecarlo.search, **(engine.BASELINES if engine else {})}


def _any_action(state: State, level: int, seconds: float | None, seed: int) -> Advice:
    return Advice(random.Random(seed).choice(state.legal_actions()), 0.5, 0)
