"""Shares the threads that may run a bot's function among its turns, the earliest deadline first."""

import copy
import math
import threading
from collections import deque
from collections.abc import Callable

from msgspec.structs import replace

from wye.client.bot_state import BotState
from wye.client.replies import View

MAX_MARGIN = 2_000
"""Milliseconds before a deadline at which an action is sent at the latest."""
MAX_WAIT = 60_000
"""A turn that has waited this long ranks as if it had only this long left, so that none starves."""
_THOUGHTS_A_MATCH = 30
_MUCH_LONGER = 10
_LOOK_SECONDS = 0.2


def is_my_turn(view: View) -> bool:
    return bool(view.legal_actions) and not view.paused


class Question:
    """A turn that waits for the function's answer. Times are the server's, in milliseconds."""

    def __init__(self, view: View, now: int) -> None:
        self.view, self.asked_at = view, now
        self.done = threading.Event()
        self.outcome: tuple[View, object] | None = None
        """The view that the function was shown, with what it returned or raised. None if the turn passed."""
        self._set_due(now)

    def update(self, view: View, now: int) -> None:
        before, self.view = self.view, view
        if view.clocks != before.clocks:
            self._set_due(now)

    def _set_due(self, now: int) -> None:
        clocks = _as_of(self.view, now).clocks
        left = clocks.deadline - clocks.at if clocks and clocks.deadline else math.inf
        self.due = now + left - min(MAX_MARGIN, left / 4)


class Thinkers:
    def __init__(self, state: BotState, choose: Callable[[View], str], threads: int) -> None:
        self._state, self._choose, self._free = state, choose, threads
        self._waiting: list[Question] = []
        self._changed = threading.Condition()
        self._durations = deque([0], maxlen=_THOUGHTS_A_MATCH)

    def start(self) -> None:
        for _ in range(self._free):
            self._state.start(self._work)

    def ask(self, questions: list[Question]) -> None:
        with self._changed:
            self._waiting += questions
            self._changed.notify(len(questions))

    def wait(self, question: Question) -> bool:
        """Wait until a question is done, and return False if it falls due or its match ends first."""
        state = self._state
        while state.open and (view := state.view(question.view.id)):
            question.update(view, now := state.clock.now())
            if question.done.wait(min(_LOOK_SECONDS, max(question.due - now, 0) / 1000)):
                return True
            if now >= question.due:
                break
        with self._changed:
            if question in self._waiting:
                self._waiting.remove(question)
        return False

    def _work(self) -> None:
        while self._state.open:
            with self._changed:
                if not (question := self._next()):
                    self._changed.wait(_LOOK_SECONDS)
                    continue
                self._waiting.remove(question)
                self._free -= 1
            self._answer(question)
            with self._changed:
                self._free += 1
            question.done.set()

    def _next(self) -> Question | None:
        now = self._state.clock.now()

        def rank(question: Question) -> float:
            return min(question.due, now + MAX_WAIT) if now - question.asked_at > MAX_WAIT else question.due

        first = min(self._waiting, key=rank, default=None)
        if first and self._free == 1 and now - first.asked_at <= MAX_WAIT and self._must_give_way(first, now):
            return None
        return first

    def _must_give_way(self, question: Question, now: int) -> bool:
        """Return whether to keep the last thread for a match that is short of time.

        A call cannot be interrupted, so that match would otherwise pay for one at each of its turns.
        """
        short = min(_THOUGHTS_A_MATCH * max(self._durations), (question.due - now) / _MUCH_LONGER)
        return any(
            view.clocks.remaining[view.you] < short
            for view in self._state.views()
            if view.clocks and view.clocks.deadline and view.you is not None
        )

    def _answer(self, question: Question) -> None:
        view, started = self._state.view(question.view.id), self._state.clock.now()
        if not (view and is_my_turn(view)):
            return
        try:
            # A copy, since the function may take from the lists, or sort them.
            question.outcome = view, self._choose(copy.deepcopy(_as_of(view, started)))
        except Exception as fault:
            question.outcome = view, fault
        with self._changed:
            self._durations.append(self._state.clock.now() - started)


def _as_of(view: View, now: int) -> View:
    """Return the view with its clocks run on to `now`.

    A match that outlives its deadline has been through an outage, which is given back, so it stays as it is.
    """
    clocks = view.clocks
    if not (clocks and clocks.deadline and clocks.at < now < clocks.deadline):
        return view
    spent = now - clocks.at
    remaining = [left - spent * (seat == clocks.running) for seat, left in enumerate(clocks.remaining)]
    return replace(view, clocks=replace(clocks, remaining=remaining, at=now))
