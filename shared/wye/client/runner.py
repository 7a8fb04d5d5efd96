"""Runs a bot: hears of its matches, plays its turns, and keeps it in new ones."""

import logging
import math
import threading
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from wye.client.bot_state import BotState, has_ended
from wye.client.client import Client
from wye.client.entry import Entry
from wye.client.invitations import InvitationFilter
from wye.client.lobby import Lobby
from wye.client.replies import View
from wye.client.server_clock import ServerClock
from wye.client.turns import Turns

_LOOK_SECONDS = 0.2
"""How soon `stop` is noticed."""

log = logging.getLogger("wye.bot")


def run_bot(
    client: Client,
    choose: Callable[[View], str],
    *,
    queue: Sequence[Mapping[str, Any]] = (),
    accept: Callable[[View], bool] | None = None,
    on_end: Callable[[View], object] | None = None,
    at_once: int = 8,
    matches: int | None = None,
    threads: int = 1,
    stop: threading.Event | None = None,
    tournament: str | None = None,
) -> None:
    """Play every match of the client's player with `choose`, through any outage.

    - `queue` holds the arguments of `Client.create_ticket` for each queue to wait in.
    - `accept` says whether to take up an invitation. Without it, `InvitationFilter()` does.
    - `on_end` gets the last view of each match.
    - No new match is taken while `at_once` are in play. Idle ones do not count, and one player's
      invitations count against others for half of that number at most.
    - `threads` is how many calls of `choose` may run at the same time. The earliest deadline goes first.
    - `tournament` is the id of one to join. Its matches are played whatever `at_once` says.

    It returns once `matches` are finished, its part in the `tournament` is over, or `stop` is set. It raises
    `Refused` for a bad token or queue, or a tournament that it cannot join.
    """
    for name, count in {"at_once": at_once, "matches": matches, "threads": threads}.items():
        if count is not None and count < 1:
            raise ValueError(f"{name} must be 1 or more, not {count}")
    if not all(isinstance(terms, Mapping) and "game" in terms for terms in queue):
        raise ValueError('queue is a list like [{"game": NAME, "rated": True}]')
    if tournament and (queue or matches):
        raise ValueError("a tournament decides the matches, so it goes with neither queue nor matches")
    me = client.get_me()
    if not me.bot:
        log.warning("%s is not marked as a bot, so people cannot choose to avoid it.", me.name)
    state = BotState(me.id, ServerClock(client.get_server().time))
    lobby = Lobby(client, state, queue, accept or InvitationFilter(), at_once, matches or math.inf)
    entry = Entry(client, state, tournament) if tournament else None
    try:
        turns = Turns(client, state, choose, threads)
        lobby.take_stock()
        log.info("Playing at %s as %s, whose id is %s.", client.url, me.name, me.id)
        state.start(lambda: _listen(client, state))
        if entry:
            entry.join()
        while not (stop and stop.is_set()):
            state.wait(_LOOK_SECONDS)
            outcome = entry.outcome if entry else None
            done = lobby.done or (outcome and not any(view.status == "playing" for view in state.views()))
            for view in state.take_news():
                log.info("%s %s: %s.", view.game, view.id, _report(view))
                if on_end and has_ended(view):
                    on_end(view)
            if done:
                if outcome:
                    log.info("%s", outcome)
                return
            turns.start()
            lobby.start()
    finally:
        state.close()
        lobby.leave()


def _listen(client: Client, state: BotState) -> None:
    while state.open:
        with state.surviving():
            for view in state.views():  # A new stream does not tell of what ended before it began.
                state.update(client, view)
            for news in client.follow_me():
                if not state.open:
                    return
                state.note(news)


def _report(view: View) -> str:
    if has_ended(view):
        return f"{_outcome(view)}. Its head is {view.head}"
    others = [seat for number, seat in enumerate(view.seats) if number != view.you]
    return "playing " + ", ".join(f"AI level {one.level}" if one.level else str(one.name) for one in others)


def _outcome(view: View) -> str:
    assert view.you is not None
    if reason := view.seats[view.you].forfeited:
        return f"lost by {reason}"
    if view.status == "aborted":
        return f"aborted ({view.end_reason})"
    word = "won" if view.you in view.winners else "lost" if view.winners else "drawn"
    others = [str(score) for seat, score in enumerate(view.scores) if seat != view.you]
    return f"{word}, {view.scores[view.you]} to {', '.join(others)}"
