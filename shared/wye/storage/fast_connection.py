"""A cheaper path to the store, for the commands that every move needs."""

import os
import threading
from collections.abc import Sequence
from typing import Any
from weakref import WeakKeyDictionary

import hiredis
import redis

from wye.core.clock import WallClock
from wye.storage.connection import Client

Command = tuple[Any, ...]

_TRUSTED_SECONDS = 0.005
"""How long a connection goes unchecked. It must be less than a small store needs to restart."""


def pipelined(client: Client, commands: Sequence[Command]) -> list[Any]:
    pipeline = client.pipeline(transaction=False)
    for command in commands:
        pipeline.execute_command(*command)
    replies: list[Any] = pipeline.execute()
    return replies


class _Batch:
    """The commands of several callers, which go out in one write."""

    def __init__(self) -> None:
        self.names: list[str] = []
        self.packed: list[bytes] = []
        self.replies: list[Any] = []
        self.failure: Exception | None = None
        self.done: threading.Event | None = None
        """Made by the second caller, since one who is alone has nobody to wake."""


class _Line:
    """One connection that a process keeps out of the pool, and the batch that waits for it."""

    def __init__(self) -> None:
        self.pid = os.getpid()
        self.joining, self.in_use = threading.Lock(), threading.Lock()
        self.waiting: _Batch | None = None
        self.connection: Any = None
        self.used_at = 0.0


_lines: WeakKeyDictionary[Any, _Line] = WeakKeyDictionary()
"""By pool, so that no pool can be drained."""


class FastConnection:
    """Sends all callers' commands over one connection, without going through the pool.

    Commands that come while others are under way are sent together next, so they share one system call and
    one fsync. None of them may block. A cluster needs redis-py's routing, so there this is a plain client.
    """

    def __init__(self, client: Client, clock: WallClock) -> None:
        self._clock = clock
        self._client, self._clustered = client, isinstance(client, redis.RedisCluster)
        self._line = _Line() if self._clustered else _lines.setdefault(client.connection_pool, _Line())

    def execute_command(self, *command: Any) -> Any:
        return self._client.execute_command(*command) if self._clustered else self.send([command])[0]

    def send(self, commands: Sequence[Command]) -> list[Any]:
        """Send commands in one round trip, and return their replies. A command's name must be one word."""
        line = self._line
        if self._clustered or not commands or line.pid != os.getpid():  # A fork leaves its parent's alone.
            return pipelined(self._client, commands)
        packed = b"".join(map(hiredis.pack_command, commands))
        with line.joining:
            if batch := line.waiting:
                done = batch.done = batch.done or threading.Event()
            else:
                done, batch = None, _Batch()
                line.waiting = batch
            start = len(batch.names)
            batch.names += [command[0] for command in commands]
            batch.packed.append(packed)
        if done:
            done.wait()
        else:
            self._lead(line, batch)
        replies = batch.replies[start : start + len(commands)]
        if len(replies) < len(commands):
            raise batch.failure or redis.ConnectionError("the exchange was cut short")
        for reply in replies:
            if isinstance(reply, redis.ResponseError):
                raise reply
        return replies

    def _lead(self, line: _Line, batch: _Batch) -> None:
        """Wait for the connection, and make the exchange for all who have joined by then."""
        try:
            with line.in_use:
                with line.joining:
                    line.waiting = None
                try:
                    if not batch.failure:
                        self._exchange(line, batch)
                except Exception as failure:
                    batch.failure = failure
                    # Or those who have waited behind a timeout would wait for another of their own.
                    if isinstance(failure, redis.TimeoutError) and line.waiting:
                        line.waiting.failure = failure
        finally:
            if batch.done:
                batch.done.set()

    def _exchange(self, line: _Line, batch: _Batch) -> None:
        pool, parse = self._client.connection_pool, self._client.parse_response
        # Dated before it is sent, since a reply may be read long after the store has died.
        connection, line.connection, began = line.connection, None, self._clock.monotonic()
        if connection and began - line.used_at > _TRUSTED_SECONDS:
            connection = pool.release(connection)  # The pool checks that it still works.
        connection = connection or pool.get_connection()
        try:
            connection.send_packed_command([b"".join(batch.packed)], False)
            for name in batch.names:
                try:
                    batch.replies.append(parse(connection, name))
                except redis.ResponseError as refusal:
                    batch.replies.append(refusal)
        except BaseException:
            connection.disconnect()  # Replies may be left unread.
            pool.release(connection)
            raise
        line.connection, line.used_at = connection, began
