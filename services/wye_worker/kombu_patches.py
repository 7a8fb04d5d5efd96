"""Patches for kombu 5.7. Two keep a worker going when its broker dies, and one changes how it connects."""

from collections.abc import Callable
from typing import Any

import redis
from kombu.transport import redis as transport

PARAMETERS = "wye_connection"
"""The transport option that holds redis-py's reading of the URL. kombu's own checks no certificate."""

_OF_TCP = ("host", "port", "socket_keepalive", "socket_keepalive_options")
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
    own = dict(channel.connection.client.transport_options.get(PARAMETERS, {}))
    channel.connection_class = own.pop("connection_class", channel.connection_class)
    usual = _connparams(channel, asynchronous)
    return {name: one for name, one in usual.items() if "path" not in own or name not in _OF_TCP} | own


def _letting_go(answer: Callable[..., None]) -> Callable[..., None]:
    """Release a task even if the broker cannot be told, or kombu would never fetch another."""

    def answer_and_let_go(qos: Any, delivery_tag: str, *args: Any, **kwargs: Any) -> None:
        try:
            answer(qos, delivery_tag, *args, **kwargs)
        finally:
            super(_QoS, qos).ack(delivery_tag)  # The part that needs no broker.

    return answer_and_let_go
