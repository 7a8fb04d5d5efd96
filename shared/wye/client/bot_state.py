"""What a running bot knows of its matches, shared by its threads."""

import contextlib
import logging
import threading
from collections.abc import Callable, Iterator

from cachetools import LRUCache

from wye.client.client import Client
from wye.client.errors import BrokenHistory, Refused, Unreachable
from wye.client.replies import Ticket, View
from wye.client.server_clock import ServerClock

REST_SECONDS = 1.0
"""After a fault, so that one that lasts does not make a thread spin."""
IDLE = 60_000
"""Milliseconds for which others must keep a match waiting before it no longer takes up room."""
_REMEMBERED_ENDS = 10_000

log = logging.getLogger("wye.bot")


def has_ended(view: View) -> bool:
    """Return whether a match is over for its viewer. At a large table, the others play on after a forfeit."""
    return view.over or (view.you is not None and view.seats[view.you].forfeited is not None)


class BotState:
    def __init__(self, player: str, clock: ServerClock) -> None:
        self.player, self.clock = player, clock
        self.lobby_news = threading.Event()
        """Set by whatever may change the tickets or invitations that the bot should take."""
        self._lock = threading.Lock()
        self._views: dict[str, View] = {}
        self._moved_at: dict[str, int] = {}
        self._gone: LRUCache[str, None] = LRUCache(_REMEMBERED_ENDS)
        self._news: list[View] = []
        self._finished = 0
        self._changed, self._closed = threading.Event(), threading.Event()
        self._failure: BaseException | None = None
        self._last_complaint = ""

    @property
    def open(self) -> bool:
        return not self._closed.is_set()

    def close(self) -> None:
        self._closed.set()

    def rest(self, seconds: float) -> None:
        """Sleep, but no longer than the bot runs."""
        self._closed.wait(seconds)

    def note(self, news: View | Ticket, instead_of: View | None = None) -> None:
        """Take in a view or a ticket. Views come in any order, and the latest counts.

        A reply to a request about the view `instead_of` replaces that one even if it is older, as it can be
        after a break in the history.
        """
        if isinstance(news, View):
            self._note_view(news, instead_of)
        else:
            self.lobby_news.set()
        self._last_complaint = ""
        self._changed.set()

    def views(self) -> list[View]:
        """Return the matches that are not over for the bot, with its invitations, oldest first."""
        with self._lock:
            return list(self._views.values())

    def view(self, match: str) -> View | None:
        with self._lock:
            return self._views.get(match)

    def is_idle(self, view: View) -> bool:
        """Return whether a match has long waited for somebody else. Offers and the like do not count."""
        now = self.clock.now()
        return not view.legal_actions and now - self._moved_at.get(view.id, now) > IDLE

    def tally(self) -> tuple[list[View], int]:
        """Return `views`, and how many matches have been played out."""
        with self._lock:
            return list(self._views.values()), self._finished

    def take_news(self) -> list[View]:
        """Return a view for each start and each end of a match since the last call."""
        with self._lock:
            news, self._news = self._news, []
        return news

    def update(self, client: Client, view: View) -> None:
        try:
            self.note(client.get_match(view), instead_of=view)
        except Refused as refusal:
            if refusal.code != "unknown_match":
                raise
            log.error("The server no longer has match %s, whose head was %s.", view.id, view.head)
            with self._lock:
                self._forget(view)
            self.lobby_news.set()

    def wait(self, seconds: float) -> None:
        """Wait until something changes. Raises what ended a thread."""
        self._changed.wait(seconds)
        self._changed.clear()
        if self._failure:
            raise self._failure

    def start(self, job: Callable[[], None]) -> threading.Thread:
        def run() -> None:
            try:
                job()
            except BaseException as failure:
                self._failure = self._failure or failure
            self._changed.set()

        # A daemon, since a function that never returns must not keep Ctrl-C from ending the process.
        thread = threading.Thread(target=run, daemon=True)
        thread.start()
        return thread

    @contextlib.contextmanager
    def surviving(self) -> Iterator[None]:
        """Report and swallow the faults that may pass."""
        try:
            yield
        except BrokenHistory as fault:
            log.error("%s", fault)
            self._closed.wait(REST_SECONDS)
        except (Unreachable, Refused) as fault:
            if isinstance(fault, Refused) and fault.status < 500 and fault.status not in (409, 429):
                raise
            if self.open and str(fault) != self._last_complaint:
                self._last_complaint = str(fault)
                log.warning("%s Trying again.", fault)
            self._closed.wait(REST_SECONDS)

    def _forget(self, view: View) -> None:
        self._views.pop(view.id, None)
        self._moved_at.pop(view.id, None)

    def _note_view(self, view: View, instead_of: View | None) -> None:
        with self._lock:
            self.clock.catch_up(view.updated_at)
            before = self._views.get(view.id)
            late = before and before is not instead_of and before.version > view.version
            if late or view.id in self._gone:
                return
            if has_ended(view):
                self._gone[view.id] = None
                self._forget(view)
                if view.you is not None:
                    self._news.append(view)
                    self._finished += view.status != "aborted"
            else:
                self._views[view.id] = view
                if not before or (before.status, before.ply) != (view.status, view.ply):
                    self._moved_at[view.id] = view.updated_at
                if view.status == "playing" and not (before and before.status == "playing"):
                    self._news.append(view)
            if view.id in self._gone or not before or "waiting" in (before.status, view.status):
                self.lobby_news.set()
