import contextlib
import logging
from collections.abc import Callable, Iterator
from functools import wraps
from typing import Any

import msgspec
from flask import Response

from wye.domain.match import Step
from wye.domain.refusals import NotFound
from wye.records import export, text
from wye.records.keys import BadKeyFile, Key, KeyFile
from wye.store import allowances, lists
from wye.store.backend import Backend
from wye_http.api import records as api
from wye_http.app import Handler, serves
from wye_http.call import Call
from wye_http.endpoint import JSON
from wye_http.problems import problem

_PAGE = 100

logger = logging.getLogger(__name__)


def _needs_keys(handler: Callable[..., object]) -> Handler:
    @wraps(handler)
    def guarded(call: Call, **path: Any) -> object:
        try:
            return handler(call, **path)
        except BadKeyFile as error:
            logger.error("%s", error)
            detail = "The server cannot use its signing key. Its operator will find the cause in the log."
            return problem(503, "no_signing_key", detail, {"Retry-After": "60"})

    return guarded


@serves(api.RECORD)
@_needs_keys
def record(call: Call, match_id: str) -> Response:
    steps = call.backend.log.history(match_id)
    if call.query["format"] == "text":
        players = call.backend.players.find(steps[-1].after.players)
        return Response(text.write(steps, players), mimetype=api.TEXT, headers=_saved_as(f"{match_id}.txt"))
    signed = _signed(call.backend, steps, _key_file(call).signing_key())
    return Response(export.pretty(signed), content_type=JSON, headers=_saved_as(f"{match_id}.json"))


@serves(api.RECORDS)
@_needs_keys
def records(call: Call, player_id: str) -> Response:
    call.spend(allowances.ARCHIVES)
    backend, key = call.backend, _key_file(call).signing_key()
    backend.players.get(player_id)

    def lines() -> Iterator[bytes]:
        for steps in _histories(backend, player_id):
            match = steps[-1].after
            if not match.setup.private or call.viewer in match.players:
                yield msgspec.json.encode(_signed(backend, steps, key)) + b"\n"

    return Response(lines(), content_type=api.JSON_LINES, headers=_saved_as(f"{player_id}.jsonl"))


@serves(api.KEYS)
@_needs_keys
def keys(call: Call) -> api.Keys:
    return api.Keys(_key_file(call).published())


def _histories(backend: Backend, player_id: str) -> Iterator[list[Step]]:
    cursor = None
    while True:
        match_ids, cursor = backend.lists.page([lists.player_key(player_id, active=False)], cursor, _PAGE)
        for match_id in match_ids:
            with contextlib.suppress(NotFound):
                yield backend.log.history(match_id)
        if cursor is None:
            return


def _signed(backend: Backend, steps: list[Step], key: Key) -> export.Record:
    players = backend.players.find(steps[-1].after.players)
    return export.sign(export.export(steps, players), key, backend.store.now())


def _key_file(call: Call) -> KeyFile:
    return KeyFile(call.backend.settings.key_file)


def _saved_as(name: str) -> dict[str, str]:
    return {"Content-Disposition": f'inline; filename="wye-{name}"'}
