"""Holds a server to its word: each head that it shows, and each action that it accepts, must stay."""

import contextlib
import hmac
import secrets
import threading
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, get_args

from cachetools import LRUCache

from wye.client.errors import BrokenHistory
from wye.client.replies import Event, View
from wye.matches.model import chain, events

Fetch = Callable[[str, int], list[Event]]
"""Gives a match's events after a version."""

MAX_FINISHED = 500
_FIELDS = {
    kind.__struct_config__.tag: {"version", "at", "type", *kind.__struct_fields__}
    for kind in get_args(events.Event)
}


class Play(NamedTuple):
    seat: int | None
    action: str
    nonce: str | None


class _Broken(Exception):
    pass


class _Receipt:
    """One match's chain as far as it has been checked, and what the rest of it must hold."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.forget(unsound=False)

    def forget(self, *, unsound: bool) -> None:
        self.unsound = unsound
        """Whether the chain breaks even when read from its start, so that checking it again tells nothing."""
        self.hashes = [chain.GENESIS]
        self.plays: dict[int, Play] = {}
        self.heads: dict[int, str] = {}
        """By version: those that were shown ahead of their events."""
        self.accepted: dict[int, tuple[int, Play]] = {}
        """By ply: our actions whose events are still to come, with the version that must have them."""

    @property
    def version(self) -> int:
        return len(self.hashes) - 1

    @property
    def latest(self) -> tuple[int, str]:
        return max([(self.version, self.hashes[-1]), *self.heads.items()])

    def expect(self, version: int, head: str) -> None:
        known = self.hashes[version] if version <= self.version else self.heads.setdefault(version, head)
        if known != head:
            raise _Broken(f"event {version} has been replaced")

    def extend(self, news: Iterable[Event]) -> None:
        """Add the events that follow on, compare those that are known, and skip any beyond a gap."""
        for event in news:
            version = event["version"]
            if version > self.version + 1:
                break
            self.expect(version, event["hash"])
            if version <= self.version:
                continue
            if not _follows(self.hashes[-1], event):
                raise _Broken(f"event {version} does not follow from the one before")
            self.hashes.append(self.heads.pop(version))
            if event["type"] == "acted":
                self.plays[event["ply"]] = Play(event["seat"], event["action"], event.get("nonce"))
        for ply, (version, play) in list(self.accepted.items()):
            if version <= self.version:
                del self.accepted[ply]
                if (logged := self.plays.get(ply)) != play:
                    part = "nonce" if logged and logged[:2] == play[:2] else "action"
                    raise _Broken(f"the {part} that was accepted for ply {ply} is not in the history")


class Receipts:
    """After a break, checking starts afresh, so that a caller who chooses to can play on."""

    def __init__(self, fetch: Fetch) -> None:
        self._fetch = fetch
        self._secret = secrets.token_bytes(32)
        self._lock = threading.Lock()
        self._running: dict[str, _Receipt] = {}
        self._finished: LRUCache[str, _Receipt] = LRUCache(MAX_FINISHED)

    def head(self, match: str) -> str | None:
        with self._lock:
            receipt = self._running.get(match) or self._finished.get(match)
        if receipt is None:
            return None
        with receipt.lock:
            version, head = receipt.latest
        return head if version else None

    def nonce(self, view: View) -> str:
        """Make the nonce for a ply. Each try gets the same one, since the server keeps the first."""
        with self._held(view) as receipt:
            if (play := receipt.plays.get(view.ply)) and play.nonce:
                return play.nonce
        return hmac.digest(self._secret, f"{view.id}:{view.ply}".encode(), "sha256")[:12].hex()

    def accepted(self, reply: View, ply: int, play: Play) -> None:
        """Note an accepted action, whose event is then looked for in the next view that is checked."""
        with self._held(reply) as receipt:
            if receipt.unsound:
                return
            receipt.accepted[ply] = (reply.version, play)
            receipt.expect(reply.version, reply.head)
            receipt.extend(())
        if reply.over:
            self.check(reply, newest=False)

    def check(self, view: View, *, newest: bool = True) -> View:
        """Check a view against the chain so far. `newest` says that the server gave it as the present."""
        if view.you is None and self.head(view.id) is None:
            return view
        with self._held(view) as receipt:
            if receipt.unsound:
                return view
            receipt.extend(view.events)
            receipt.expect(view.version, view.head)
            # A view that is behind may only have been overtaken by another thread's, so the log decides.
            wanted = receipt.latest[0] if newest else view.version
            if (agreed := min(receipt.version, view.version)) < wanted:
                news = self._fetch(view.id, agreed)
                receipt.extend(news)
                if min(receipt.version, agreed + len(news)) < wanted:
                    raise _Broken(f"event {wanted} has been taken back")
        return view

    @contextlib.contextmanager
    def _held(self, view: View) -> Iterator[_Receipt]:
        with self._lock:
            receipt = self._finished.get(view.id) or self._running.setdefault(view.id, _Receipt())
            if view.over:
                self._finished[view.id] = self._running.pop(view.id, receipt)
        with receipt.lock:
            version, head = receipt.latest
            try:
                yield receipt
            except _Broken as fault:
                receipt.forget(unsound=version == 0)
                raise BrokenHistory(view.id, head if version else view.head, str(fault)) from None


def _follows(previous: str, event: Event) -> bool:
    """Check an event's hash. A field that a later server adds is hashed or, like `text`, only shown."""
    if chain.link(previous, event) == event["hash"]:
        return True
    known = _FIELDS.get(event["type"], event)
    return bool(chain.link(previous, {name: event[name] for name in event if name in known}) == event["hash"])
