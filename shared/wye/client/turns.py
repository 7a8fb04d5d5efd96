"""Plays a bot's turns: a thread for each match in which it is to act."""

import copy
import logging
import random
import threading
from collections import Counter
from collections.abc import Callable
from functools import partial

from wye.client.bot_state import BotState
from wye.client.client import Client
from wye.client.errors import Refused
from wye.client.replies import View

MAX_FAULTS = 3
"""In a row in one match. A random action stands in for each but the last, which resigns."""
_OVERTAKEN = ("wrong_ply", "not_playing", "not_your_turn", "paused", "forfeited", "unknown_match")

log = logging.getLogger("wye.bot")


class BotFault(Exception):
    """A failure to choose whose message says all, so that it needs no traceback."""


class Turns:
    def __init__(self, client: Client, state: BotState, choose: Callable[[View], str], threads: int) -> None:
        self._client, self._state, self._choose = client, state, choose
        self._thinking = threading.Semaphore(threads)
        self._busy: set[str] = set()
        self._faults: Counter[str] = Counter()

    def start(self) -> None:
        for view in self._state.views():
            if _is_my_turn(view) and view.id not in self._busy:
                self._busy.add(view.id)
                self._state.start(partial(self._play, view.id))

    def _play(self, match: str) -> None:
        state = self._state
        while state.open and (view := state.view(match)) and _is_my_turn(view):
            with state.surviving():
                if self._answer(view):
                    continue
            # After a fault, the action may have been played, or the match may have moved on.
            with state.surviving():
                state.update(self._client, view)
        self._busy.discard(match)

    def _answer(self, view: View) -> bool:
        """Play a turn, and return whether the server took the action."""
        action = view.forced_action or self._decide(view)
        if not self._state.open:
            return False
        try:
            reply = self._client.act(view, action) if action else self._client.resign(view)
        except Refused as refusal:
            if refusal.code not in _OVERTAKEN:
                raise
            return False
        self._state.note(reply, instead_of=view)
        return True

    def _decide(self, view: View) -> str | None:
        """Choose an action, or return None to resign."""
        legal = view.legal_actions
        try:
            with self._thinking:
                if not self._state.open:
                    return None
                action = self._choose(copy.deepcopy(view))  # It may take from the lists, or sort them.
            if not isinstance(action, str) or action.strip().lower() not in legal:
                raise BotFault(f"it chose {action!r:.60}, which is not among the legal actions")
        except Exception as fault:
            if not self._state.open:  # Stopping the bot ends its engine in the middle of a thought.
                return None
            self._faults[view.id] += 1
            giving_up = self._faults[view.id] >= MAX_FAULTS
            upshot = "it resigns" if giving_up else "a random action is played"
            words = f"{view.game} {view.id}, ply {view.ply}: the bot failed, so {upshot}: {fault}"
            log.error("%s", words, exc_info=not isinstance(fault, BotFault))
            return None if giving_up else random.choice(legal)
        del self._faults[view.id]
        return action


def _is_my_turn(view: View) -> bool:
    return bool(view.legal_actions) and not view.paused
