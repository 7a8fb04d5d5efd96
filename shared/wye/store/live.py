"""One subscription for a whole process, shared by all of its open streams."""

import contextlib
import logging
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import redis

from wye.store.connection import STORE_FAULTS
from wye.store.store import META, Store

Listener = Callable[[bytes | None], None]
"""Is given each message, or None when some may have been missed. It must not block."""

logger = logging.getLogger(__name__)


class Subscription:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._channels: dict[bytes, set[Listener]] = {}
        self._connection: Any = None
        self._lock = threading.Lock()
        self._reader: threading.Thread | None = None

    @contextlib.contextmanager
    def listen(self, channels: Sequence[str], listener: Listener) -> Iterator[None]:
        """A listener gets None when its subscription takes effect, to fetch what it missed until then."""
        names = {channel.encode() for channel in channels}
        with self._lock:
            if self._reader is None:
                self._reader = threading.Thread(target=self._keep_reading, daemon=True)
                self._reader.start()
            new = [name for name in names if name not in self._channels]
            for name in names:
                self._channels.setdefault(name, set()).add(listener)
            self._send("SUBSCRIBE", new)
        try:
            yield
        finally:
            with self._lock:
                for name in names:
                    self._channels[name].discard(listener)
                unused = [name for name in names if not self._channels[name]]
                for name in unused:
                    del self._channels[name]
                self._send("UNSUBSCRIBE", unused)

    def _send(self, command: str, names: Sequence[bytes]) -> None:
        # If this fails, the reader finds the connection dead and subscribes to everything again.
        if names and self._connection and self._connection.is_connected:
            with contextlib.suppress(*STORE_FAULTS):
                self._connection.send_command(command, *names, check_health=False)

    def _keep_reading(self) -> None:
        while True:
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
            while connection.is_connected:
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
            for listener in list(self._channels.get(name, ())):
                listener(message if kind == b"message" else None)
