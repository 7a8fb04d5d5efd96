"""Evaluations, by position. They lie on the broker, which may forget them at any time."""

import msgspec
from msgspec import Struct

from wye.core.clock import DAY, MINUTE, SECOND
from wye.storage.broker import Broker
from wye.study.engine import Work
from wye.study.model import Evaluation

_PENDING_MS, _DONE_MS = 10 * MINUTE, DAY
_WANTED_MS, _RUNNING_MS = 2 * SECOND, 30 * SECOND


class Entry(Struct, frozen=True):
    evaluation: Evaluation
    work: Work | None
    """None once it is done."""
    owner: str
    """Whose share of the queue it uses, until then."""


class EvaluationStore:
    def __init__(self, broker: Broker) -> None:
        self._client = broker.client

    def get(self, evaluation_id: str) -> Entry | None:
        stored = self._client.get(_key(evaluation_id))
        return msgspec.msgpack.decode(stored, type=Entry) if stored else None

    def put(self, entry: Entry, *, only_if_new: bool = False) -> None:
        lifetime = _PENDING_MS if entry.work else _DONE_MS
        self._client.set(
            _key(entry.evaluation.id), msgspec.msgpack.encode(entry), px=lifetime, nx=only_if_new
        )

    def note_wanted(self, evaluation_id: str) -> None:
        self._client.set(_key(evaluation_id, ":wanted"), 1, px=_WANTED_MS)

    def is_wanted(self, evaluation_id: str) -> bool:
        return bool(self._client.exists(_key(evaluation_id, ":wanted")))

    def note_running(self, evaluation_id: str, is_running: bool) -> None:
        if is_running:
            self._client.set(_key(evaluation_id, ":running"), 1, px=_RUNNING_MS)
        else:
            self._client.delete(_key(evaluation_id, ":running"))

    def is_running(self, evaluation_id: str) -> bool:
        return bool(self._client.exists(_key(evaluation_id, ":running")))


def _key(evaluation_id: str, part: str = "") -> str:
    return f"wye:evaluation:{evaluation_id}{part}"
