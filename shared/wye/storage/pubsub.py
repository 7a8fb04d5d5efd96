"""Redis pub/sub through one connection for a whole process, shared by all of its open streams."""

import contextlib
import enum
import logging
import queue
import threading
import time
from collections.abc import Iterator, Sequence
from typing import Any

import redis

from wye.storage.connection import STORE_FAULTS
from wye.storage.store import META, Store

_MAX_UNREAD = 256

logger = logging.getLogger(__name__)


class Signal(enum.Enum):
    """What a listener can get in place of a message."""

    MISSED = "Some messages may have been missed."
    QUIET = "Nothing has come for a while."
    CLOSING = "The process is stopping."


class Inbox:
    """One listener's unread messages. A slow reader's backlog is replaced by a single `MISSED`."""

    def __init__(self) -> None:
        self._messages: queue.SimpleQueue[bytes | Signal] = queue.SimpleQueue()

    def put(self, message: bytes | Signal) -> None:
        unread = self._messages.qsize()
        if unread < _MAX_UNREAD or message is Signal.CLOSING:
            self._messages.put(message)
        elif unread == _MAX_UNREAD:
            self._messages.put(Signal.MISSED)

    def get(self, seconds: float) -> bytes | Signal:
        try:
            return self._messages.get(timeout=seconds)
        except queue.Empty:
            return Signal.QUIET


class PubSub:
    quiet_seconds = 15.0
    """How long a listener hears nothing before it is given `QUIET`."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._channels: dict[bytes, set[Inbox]] = {}
        self._connection: Any = None
        self._lock = threading.Lock()
        self._reader: threading.Thread | None = None
        self._closed = False

    @contextlib.contextmanager
    def listen(self, channels: Sequence[str]) -> Iterator[Inbox]:
        """Subscribe to channels. The inbox gets `MISSED` when a new subscription takes effect."""
        names, inbox = {channel.encode() for channel in channels}, Inbox()
        with self._lock:
            if self._reader is None:
                self._reader = threading.Thread(target=self._keep_reading, daemon=True)
                self._reader.start()
            new = [name for name in names if name not in self._channels]
            for name in names:
                self._channels.setdefault(name, set()).add(inbox)
            self._send("SUBSCRIBE", new)
            if self._closed:
                inbox.put(Signal.CLOSING)
        try:
            yield inbox
        finally:
            with self._lock:
                for name in names:
                    self._channels[name].discard(inbox)
                unused = [name for name in names if not self._channels[name]]
                for name in unused:
                    del self._channels[name]
                self._send("UNSUBSCRIBE", unused)

    def messages(self, inbox: Inbox) -> Iterator[bytes | Signal]:
        """Yield all that comes to an inbox, until the process stops."""
        while (message := inbox.get(self.quiet_seconds)) is not Signal.CLOSING:
            yield message

    def publish(self, channel: str, message: bytes, *, after_key: str) -> None:
        """Announce a change from the node that holds the key that changed."""
        with self._store.reaching(after_key) as node:
            node.publish(channel, message)

    def close_all(self) -> None:
        """End every listener, so that the process can stop. Their clients resume elsewhere."""
        with self._lock:
            self._closed = True
            self._send("PING", [b"closed"])  # Wakes the reader, which gives its connection back.
            inboxes = {inbox for listening in self._channels.values() for inbox in listening}
        for inbox in inboxes:
            inbox.put(Signal.CLOSING)

    def _send(self, command: str, names: Sequence[bytes]) -> None:
        # If this fails, the reader finds the connection dead and subscribes to everything again.
        if names and self._connection and self._connection.is_connected:
            with contextlib.suppress(*STORE_FAULTS):
                self._connection.send_command(command, *names, check_health=False)

    def _keep_reading(self) -> None:
        while not self._closed:
            try:
                self._read()
            except (*STORE_FAULTS, OSError) as fault:
                with self._lock:
                    if not self._channels:
                        self._reader = None
                        return
                logger.warning("live updates are interrupted: %s", fault)
                time.sleep(0.25)

    def _read(self) -> None:
        self._store.client.exists(META)  # Lets a cluster client learn of a failover.
        pool = self._store.node_of(META).connection_pool
        connection = pool.get_connection()
        try:
            with self._lock:
                self._connection = connection
                self._send("SUBSCRIBE", [b"wye:idle", *self._channels])
            while connection.is_connected and not self._closed:
                try:
                    reply = connection.read_response(disconnect_on_error=False)
                except redis.TimeoutError:
                    with self._lock:
                        self._send("PING", [b"alive"])
                    reply = connection.read_response()
                self._deliver(*reply)
        finally:
            self._connection = None
            connection.disconnect()
            pool.release(connection)

    def _deliver(self, kind: bytes, name: bytes, message: Any = None) -> None:
        if kind in (b"message", b"subscribe"):
            for inbox in list(self._channels.get(name, ())):
                inbox.put(message if kind == b"message" else Signal.MISSED)
