"""Plays a bot's turns: a thread for each action that it owes."""

import logging
import random
from collections import Counter
from collections.abc import Callable
from functools import partial

from wye.client.bot_state import BotState
from wye.client.client import Client
from wye.client.errors import Refused
from wye.client.replies import View
from wye.client.thinking import Question, Thinkers, is_my_turn

MAX_FAULTS = 3
"""In a row in one match. A random action stands in for each but the last, which resigns."""
_OVERTAKEN = ("wrong_ply", "not_playing", "not_your_turn", "paused", "forfeited", "unknown_match")

log = logging.getLogger("wye.bot")


class BotFault(Exception):
    """A failure to choose whose message says all, so that it needs no traceback."""


def legal_choice(view: View, action: object) -> str:
    """Return a bot's answer as the rules write it. Raises `BotFault` if it is not a legal action."""
    if not isinstance(action, str) or action.strip().lower() not in view.legal_actions:
        raise BotFault(f"it chose {action!r:.60}, which is not among the legal actions")
    return action.strip().lower()


class Turns:
    def __init__(self, client: Client, state: BotState, choose: Callable[[View], str], threads: int) -> None:
        self._client, self._state = client, state
        self._thinkers = Thinkers(state, choose, threads)
        self._busy: set[str] = set()
        self._faults: Counter[str] = Counter()
        self._thinkers.start()

    def start(self) -> None:
        """Take up the turns that have come since the last call."""
        busy, now = set(self._busy), self._state.clock.now()  # Before the views, which a thread leaves fresh.
        turns = [
            Question(view, now) for view in self._state.views() if is_my_turn(view) and view.id not in busy
        ]
        self._thinkers.ask([turn for turn in turns if not turn.view.forced_action])
        for turn in turns:
            self._busy.add(turn.view.id)
            self._state.start(partial(self._play, turn))

    def _play(self, turn: Question) -> None:
        state, view, played = self._state, turn.view, False
        decision = (view, view.forced_action) if view.forced_action else self._decide(turn)
        if decision and state.open:
            with state.surviving():
                played = self._send(*decision)
            if not played:  # The action may have been played all the same, or the match may have moved on.
                with state.surviving():
                    state.update(self._client, decision[0])
        self._busy.discard(view.id)

    def _send(self, view: View, action: str | None) -> bool:
        """Play an action or, without one, resign. Return whether the server took it."""
        try:
            reply = self._client.act(view, action) if action else self._client.resign(view)
        except Refused as refusal:
            if refusal.code not in _OVERTAKEN:
                raise
            return False
        self._state.clock.set(reply.updated_at)  # The server's clock may have been put back.
        self._state.note(reply, instead_of=view)
        return True

    def _decide(self, turn: Question) -> tuple[View, str | None] | None:
        """Return the view to answer with an action, or with None to resign. A turn that passed has none."""
        in_time = self._thinkers.wait(turn)
        if not self._state.open:  # Stopping the bot ends its engine in the middle of a thought.
            return None
        if in_time:
            return turn.outcome and (turn.outcome[0], self._judge(*turn.outcome))
        view = self._state.view(turn.view.id)
        if not (view and is_my_turn(view) and view.ply == turn.view.ply):
            return None
        log.error("%s: the bot has not chosen in time, so a random action is played.", _place(view))
        return view, random.choice(view.legal_actions)

    def _judge(self, view: View, answer: object) -> str | None:
        try:
            if isinstance(answer, Exception):
                raise answer
            action = legal_choice(view, answer)
        except Exception as fault:
            self._faults[view.id] += 1
            giving_up = self._faults[view.id] >= MAX_FAULTS
            upshot = "it resigns" if giving_up else "a random action is played"
            words = f"{_place(view)}: the bot failed, so {upshot}: {fault}"
            log.error("%s", words, exc_info=not isinstance(fault, BotFault))
            return None if giving_up else random.choice(view.legal_actions)
        del self._faults[view.id]
        return action


def _place(view: View) -> str:
    return f"{view.game} {view.id}, ply {view.ply}"
