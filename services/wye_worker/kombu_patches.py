"""Patches for two faults of kombu 5.7.0, each of which stops a worker whose broker dies during a task."""

from collections.abc import Callable
from typing import Any

import redis
from kombu.transport import redis as transport

_Channel: Any = transport.Channel
_QoS: Any = transport.QoS
_connparams, _ack, _reject = _Channel._connparams, _QoS.ack, _QoS.reject


def apply() -> None:
    _Channel._connparams = _connparams_if_open
    _QoS.ack, _QoS.reject = _letting_go(_ack), _letting_go(_reject)


def _connparams_if_open(channel: Any, asynchronous: bool = False) -> Any:
    """Raise a connection error for a closed channel. Celery cannot recover from the usual AttributeError."""
    if channel.connection is None or channel.connection.client is None:
        raise redis.ConnectionError("the channel is closed")
    return _connparams(channel, asynchronous)


def _letting_go(answer: Callable[..., None]) -> Callable[..., None]:
    """Release a task even if the broker cannot be told, or kombu would never fetch another."""

    def answer_and_let_go(qos: Any, delivery_tag: str, *args: Any, **kwargs: Any) -> None:
        try:
            answer(qos, delivery_tag, *args, **kwargs)
        finally:
            super(_QoS, qos).ack(delivery_tag)  # The part that needs no broker.

    return answer_and_let_go
