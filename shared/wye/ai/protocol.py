"""Wye's own AI behind the engine protocol, which docs/arena.md describes."""

import json
import random
from collections.abc import Iterator
from typing import Any, TextIO

from wye import __version__, games
from wye.ai.player import advise
from wye.games import Board, Game, Options, State

MAX_LINE = 1 << 20
GO_WORDS = {"level": int, "seconds": float, "seed": int, "seat": int}


def serve(commands: TextIO, replies: TextIO, session: "Session | None" = None) -> None:
    """Answer commands until `quit` or the end of the input. A bad command gets an `error` line."""
    session = session or Session()
    while line := commands.readline(MAX_LINE):
        if len(line) == MAX_LINE and not line.endswith("\n"):
            while (rest := commands.readline(MAX_LINE)) and not rest.endswith("\n"):
                pass
            session.state = None
            answer = [f"error a line may hold at most {MAX_LINE} characters"]
        else:
            word, rest = _first_word(line.lstrip("\ufeff"))
            if word == "quit":
                return
            try:
                answer = list(session.run(word, rest))
            except (ValueError, games.UnknownGame) as mistake:
                answer = ["error " + " ".join(str(mistake).split())]
        replies.writelines(reply + "\n" for reply in answer)
        replies.flush()


class Session:
    """A failed `game`, `rules` or `position` forgets the old one, so `go` never answers a stale question."""

    def __init__(self) -> None:
        self.rules: tuple[Game, Options] | None = None
        self.state: State | None = None

    def run(self, word: str, rest: str) -> Iterator[str]:
        if word == "wye":
            yield f"id name Wye {__version__}"
            yield "id games " + " ".join(games.names())
            yield "id accepts rules"
            yield "wyeok"
        elif word == "isready":
            yield "readyok"
        elif word == "game":
            self.rules = self.state = None
            name, options = _first_word(rest)
            # Version 1, since a driver that knows of later ones names the version next.
            self._start(games.get(name, 1), _json_object(options or "{}"))
        elif word == "rules":
            game, resolved = self._named_game()
            self.rules = self.state = None
            if not rest.isdecimal():
                raise ValueError("write rules VERSION, as in: rules 1")
            self._start(games.get(game.name, int(rest)), resolved)
        elif word == "position":
            self.state = None
            self.state = self._position(*_first_word(rest))
        elif word == "go":
            yield from self._go(rest.lower().split())
        elif word not in ("", "legal"):
            raise ValueError(
                f"unknown command {word!r:.40}; try wye, isready, game, rules, position, go or quit"
            )

    def _start(self, game: Game, options: Options) -> None:
        self.rules = game, game.resolve(options)
        self.state = game.start(self.rules[1])

    def _named_game(self) -> tuple[Game, Options]:
        if self.rules is None:
            raise ValueError("name a game first, as in: game " + games.names()[0])
        return self.rules

    def _position(self, kind: str, rest: str) -> State:
        game, options = self._named_game()
        if kind == "view":
            return _from_view(game, options, _json_object(rest))
        if kind != "actions":
            raise ValueError("write position actions ACTION... or position view JSON")
        state = game.start(options)
        for number, action in enumerate(game.unmask(options, rest.lower().split()), 1):
            try:
                state = state.apply(action)
            except games.IllegalAction as refusal:
                raise ValueError(f"action {number}, {action:.40}: {refusal}") from refusal
        return state

    def _go(self, words: list[str]) -> Iterator[str]:
        if self.state is None:
            raise ValueError("there is no position; send game, then position")
        try:
            asked: dict[str, Any] = {
                word: GO_WORDS[word](value) for word, value in zip(words[::2], words[1::2], strict=True)
            }
        except (KeyError, ValueError) as fault:
            raise ValueError("write go [level 1-8] [seconds NUMBER] [seed INTEGER] [seat INTEGER]") from fault
        if (seat := asked.pop("seat", self.state.to_act)) != self.state.to_act:
            raise ValueError(f"seat {seat} is not to act")
        yield from self.answer(self.state, asked)

    def answer(self, state: State, limits: dict[str, Any]) -> Iterator[str]:
        if forced := state.forced_action():
            limits["seconds"] = min(limits.get("seconds", 0), 0)
        advice = advise(state, **limits)
        if not forced:
            yield f"info value {advice.value:.3f} nodes {advice.nodes}"
        yield f"bestaction {advice.action}"


def _from_view(game: Game, options: Options, board: Board) -> State:
    """The rules skip the fields that follow from others, so see that the view reads back the same."""
    try:
        state = game.from_view(options, board, random.Random(0))
        legal = state.legal_actions()
        if isinstance(state.to_act, int):
            for field, value in state.view(state.to_act).items():
                if board[field] != value:
                    raise ValueError(f"{field} is not as the seat to act would see it")
            state.apply(legal[0]).view(None)
    except games.BadView:
        raise
    except Exception as fault:
        raise ValueError(f"that is not a {game.title} board view ({fault!r:.80})") from fault
    return state


def _first_word(text: str) -> tuple[str, str]:
    word, rest, *_ = [*text.split(maxsplit=1), "", ""]
    return word.lower(), rest.strip()


def _json_object(text: str) -> dict[str, Any]:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError) as fault:
        raise ValueError(f"expected a JSON object: {fault}") from fault
    if not isinstance(value, dict):
        raise ValueError(f"expected a JSON object, not {text:.40}")
    return value
