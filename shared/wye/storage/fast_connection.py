"""A cheaper path to the store, for the commands that every move needs."""

import os
from collections import deque
from collections.abc import Sequence
from typing import Any
from weakref import WeakKeyDictionary

import hiredis
import redis

from wye.core.clock import WallClock
from wye.storage.connection import Client

Command = tuple[Any, ...]

_MAX_KEPT = 8
_TRUSTED_SECONDS = 0.1
_kept: WeakKeyDictionary[Any, deque[tuple[Any, float]]] = WeakKeyDictionary()
"""Idle connections, with when each last worked. They are kept by pool, so that no pool can be drained."""


def pipelined(client: Client, commands: Sequence[Command]) -> list[Any]:
    pipeline = client.pipeline(transaction=False)
    for command in commands:
        pipeline.execute_command(*command)
    replies: list[Any] = pipeline.execute()
    return replies


class FastConnection:
    """Sends commands on a connection that has just worked, without going through the pool.

    redis-py spends more on its pool, retries and metrics than on the exchange itself. A cluster needs
    redis-py's routing, so there this is a plain client.
    """

    def __init__(self, client: Client, clock: WallClock) -> None:
        self._clock = clock
        self._client, self._clustered = client, isinstance(client, redis.RedisCluster)
        self._kept = deque() if self._clustered else _kept.setdefault(client.connection_pool, deque())

    def execute_command(self, *command: Any) -> Any:
        return self._client.execute_command(*command) if self._clustered else self.send([command])[0]

    def send(self, commands: Sequence[Command]) -> list[Any]:
        """Send commands in one round trip, and return their replies. A command's name must be one word."""
        if self._clustered or not commands:
            return pipelined(self._client, commands)
        connection, pool = self._connection(), self._client.connection_pool
        try:
            connection.send_packed_command([b"".join(map(hiredis.pack_command, commands))], False)
            replies = [self._client.parse_response(connection, command[0]) for command in commands]
        except BaseException:
            connection.disconnect()  # Replies may be left unread.
            pool.release(connection)
            raise
        if len(self._kept) < _MAX_KEPT:
            self._kept.append((connection, self._clock.monotonic()))
        else:
            pool.release(connection)
        return replies

    def _connection(self) -> Any:
        pool = self._client.connection_pool
        try:
            connection, used_at = self._kept.pop()
        except IndexError:
            return pool.get_connection()
        if connection.pid != os.getpid():  # It belongs to the process that this one was forked from.
            return pool.get_connection()
        if self._clock.monotonic() - used_at < _TRUSTED_SECONDS:
            return connection
        pool.release(connection)
        return pool.get_connection()
