"""Sharded pub/sub through one connection to each node, which all of a process's open streams share."""

import contextlib
import enum
import logging
import queue
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import redis

from wye.core.batches import batches
from wye.storage.connection import STORE_FAULTS, Client
from wye.storage.store import Store

_MAX_UNREAD = 256
_TOLD_AT_ONCE, _URGENT_TOLD_AT_ONCE = 8, 24
"""How many of a channel's listeners are. The others are its crowd."""
_CROWD_SLICE, _CROWD_PAUSE_SECONDS = 24, 0.001

logger = logging.getLogger(__name__)


class Signal(enum.Enum):
    """What a listener can get in place of a message."""

    MISSED = "Some messages may have been missed."
    QUIET = "Nothing has come for a while."
    CLOSING = "The process is stopping."


Received = bytes | Signal


class Inbox:
    """One listener's unread messages. A slow reader's backlog is replaced by a single `MISSED`."""

    def __init__(self) -> None:
        self._messages: queue.SimpleQueue[Received] = queue.SimpleQueue()

    def put(self, message: Received) -> None:
        unread = self._messages.qsize()
        if unread < _MAX_UNREAD or message is Signal.CLOSING:
            self._messages.put(message)
        elif unread == _MAX_UNREAD:
            self._messages.put(Signal.MISSED)

    def take(self, seconds: float) -> list[Received]:
        """Wait for a message, and return all that have come."""
        try:
            taken = [self._messages.get(timeout=seconds)]
        except queue.Empty:
            return [Signal.QUIET]
        while not self._messages.empty():
            taken.append(self._messages.get())
        return taken


class _Link:
    """The connection to one node, and the channels that lie there."""

    def __init__(self, node: Client) -> None:
        self.node = node
        self.names: set[bytes] = set()
        self.connection: Any = None

    def send(self, command: str, names: Iterable[bytes]) -> None:
        # If this fails, the reader finds the connection dead and subscribes to everything again.
        if self.connection and self.connection.is_connected:
            with contextlib.suppress(*STORE_FAULTS):
                for name in names:  # One at a time, since they can lie in different slots.
                    self.connection.send_command(command, name, check_health=False)


class _Channel:
    def __init__(self, link: _Link) -> None:
        self.link = link
        self.first: set[Inbox] = set()
        self.crowd: set[Inbox] = set()


class PubSub:
    quiet_seconds = 15.0
    """How long a listener hears nothing before it is given `QUIET`."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._channels: dict[bytes, _Channel] = {}
        self._links: dict[Client, _Link] = {}
        self._for_crowds: dict[_Channel, list[Received]] = {}
        self._is_telling_crowds = False
        self._lock = threading.Lock()
        self._closed = False

    @contextlib.contextmanager
    def listen(self, channels: Sequence[str], *, urgent: bool = False) -> Iterator[Inbox]:
        """Subscribe to channels. The inbox gets `MISSED` when a new subscription takes effect.

        An `urgent` listener, such as a player among spectators, does not wait for a channel's crowd.
        """
        names, inbox = {channel.encode() for channel in channels}, Inbox()
        room = _URGENT_TOLD_AT_ONCE if urgent else _TOLD_AT_ONCE
        try:
            with self._lock:
                for name in names:
                    channel = self._channels.get(name) or _Channel(self._subscribe(name))
                    self._channels[name] = channel
                    (channel.first if len(channel.first) < room else channel.crowd).add(inbox)
                if self._closed:
                    inbox.put(Signal.CLOSING)
            yield inbox
        finally:
            with self._lock:
                for name in names & self._channels.keys():
                    self._leave(name, inbox)

    def messages(self, inbox: Inbox) -> Iterator[list[Received]]:
        """Yield all that comes to an inbox, as much at a time as has come, until the process stops."""
        while Signal.CLOSING not in (taken := inbox.take(self.quiet_seconds)):
            yield taken

    def publish(self, messages: Iterable[tuple[str, bytes]]) -> None:
        """Send messages, each given with its channel."""
        self._store.fast.send([("SPUBLISH", channel, message) for channel, message in messages])

    def close_all(self) -> None:
        """End every listener, so that the process can stop. Their clients resume elsewhere."""
        with self._lock:
            self._closed = True
            for link in self._links.values():
                link.send("PING", [b"closed"])  # Wakes the reader, which gives its connection back.
            inboxes = {inbox for one in self._channels.values() for inbox in (*one.first, *one.crowd)}
        for inbox in inboxes:
            inbox.put(Signal.CLOSING)

    def _subscribe(self, name: bytes) -> _Link:
        node = self._store.node_of(name.decode())
        if not (link := self._links.get(node)):
            link = self._links[node] = _Link(node)
            threading.Thread(target=self._keep_reading, args=[link], daemon=True).start()
        link.names.add(name)
        link.send("SSUBSCRIBE", [name])
        return link

    def _leave(self, name: bytes, inbox: Inbox) -> None:
        channel = self._channels[name]
        channel.first.discard(inbox)
        channel.crowd.discard(inbox)
        if not (channel.first or channel.crowd):
            del self._channels[name]
            channel.link.names.discard(name)
            channel.link.send("SUNSUBSCRIBE", [name])

    def _keep_reading(self, link: _Link) -> None:
        """Read from a node until that fails. Then subscribe to its channels wherever they now lie."""
        try:
            self._read(link)
        except (*STORE_FAULTS, OSError) as fault:
            if link.names:
                logger.warning("live updates are interrupted: %s", fault)
        with self._lock:
            del self._links[link.node]
        while link.names and not self._closed:
            time.sleep(0.25)
            with contextlib.suppress(*STORE_FAULTS):
                self._store.find_nodes_again()
                with self._lock:
                    for name in list(link.names):
                        self._channels[name].link = self._subscribe(name)
                        link.names.remove(name)

    def _read(self, link: _Link) -> None:
        pool = link.node.connection_pool
        connection = pool.get_connection()
        try:
            with self._lock:
                link.connection = connection
                link.send("SSUBSCRIBE", link.names)
            while connection.is_connected and not self._closed:
                try:
                    reply = connection.read_response(disconnect_on_error=False)
                except redis.TimeoutError:
                    with self._lock:
                        link.send("PING", [b"alive"])
                    reply = connection.read_response()
                if isinstance(reply, list):
                    self._hear(link, *reply)
        finally:
            link.connection = None
            connection.disconnect()
            pool.release(connection)

    def _hear(self, link: _Link, kind: bytes, name: bytes, message: Any = None) -> None:
        if not (channel := self._channels.get(name)):
            return
        if kind in (b"smessage", b"ssubscribe"):
            self._tell(channel, message if kind == b"smessage" else Signal.MISSED)
        elif kind == b"sunsubscribe":
            # If its slot has moved, the node refuses this, and the channel is looked for again.
            with self._lock:
                link.send("SSUBSCRIBE", link.names & {name})

    def _tell(self, channel: _Channel, message: Received) -> None:
        for inbox in list(channel.first):
            inbox.put(message)
        if channel.crowd:
            with self._lock:
                self._for_crowds.setdefault(channel, []).append(message)
                if not self._is_telling_crowds:
                    self._is_telling_crowds = True
                    threading.Thread(target=self._tell_crowds, daemon=True).start()

    def _tell_crowds(self) -> None:
        """Tell each crowd in turn, a slice at a time, so that moves are served in between."""
        while True:
            with self._lock:
                if not self._for_crowds:
                    self._is_telling_crowds = False
                    return
                channel = next(iter(self._for_crowds))
                messages, crowd = self._for_crowds.pop(channel), list(channel.crowd)
            for inboxes in batches(crowd, max(1, _CROWD_SLICE - len(messages))):
                time.sleep(_CROWD_PAUSE_SECONDS)
                for inbox in inboxes:
                    for message in messages:
                        inbox.put(message)
