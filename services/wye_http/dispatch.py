"""Answers one request: checks it, enforces its Idempotency-Key, runs its handler, and records how it went."""

import gzip
import inspect
import logging
import random
import re
import time
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any
from wsgiref.types import WSGIEnvironment

import msgspec
from flask import Response

from wye.core import logs
from wye.core.offload import Offload
from wye.core.services import Services
from wye.storage.idempotency import IdempotencyKeys
from wye.storage.rate_limits import RateLimit, RateLimiter
from wye.storage.store import Store
from wye.storage.timings import Timings
from wye_http import problems
from wye_http.call import Call
from wye_http.endpoint import EVENT_STREAM, JSON, Endpoint, Handler

Headers = list[tuple[str, str]]

KEYS = RateLimit("commands with an Idempotency-Key", each="100000/day", address="500000/day", batch=20)
"""Each key is kept for a day, so this bounds the memory that they take."""

_REQUEST_ID = re.compile(r"[A-Za-z0-9_-]{1,64}")
_QUICK_BYTES = 1024
"""A larger request can take long to check, whatever its route."""
_CHUNK_BYTES = 64 * 1024

logger = logging.getLogger("wye.requests")


def answer(
    services: Services, endpoint: Endpoint, environ: WSGIEnvironment, path: Mapping[str, str]
) -> tuple[Response | bytes, Headers]:
    """Return a whole response, or else the JSON of a success, with the headers that every reply has."""
    began, given = time.perf_counter(), environ.get("HTTP_X_REQUEST_ID", "")
    request_id = given if _REQUEST_ID.fullmatch(given) else random.randbytes(8).hex()
    logging_as = logs.request_id.set(request_id)
    try:
        call = Call(services, endpoint, environ)
        is_quick = endpoint.quick and len(call.raw) + len(environ.get("QUERY_STRING", "")) <= _QUICK_BYTES
        reply = _handle(call, path) if is_quick or EVENT_STREAM in endpoint.media else _offloaded(call, path)
    except Exception as error:
        reply = problems.explain(error)
    headers = [
        ("X-Request-Id", request_id),
        ("Wye-Time", str(services[Store].estimate_now())),
        ("X-Content-Type-Options", "nosniff"),
        ("Cache-Control", "no-store"),
    ]
    status = endpoint.status
    if isinstance(reply, Response):
        status = reply.status_code
        for name, value in headers:
            reply.headers.setdefault(name, value)
    seconds = time.perf_counter() - began
    services[Timings].observe("request", seconds, endpoint.name, str(status))
    if logger.isEnabledFor(logging.INFO):
        # The route and not the path, since a private match's id lets anybody watch it.
        fields = {"route": endpoint.name, "status": status, "ms": round(seconds * 1000, 1)}
        logger.info("request", extra={"fields": fields})
    logs.request_id.reset(logging_as)
    return reply, headers


def json_response(reply: object) -> Response:
    return Response(_json(reply), content_type=JSON)


def compressed_response(call: Call, reply: object) -> Response:
    """Return the reply as JSON, gzipped if the caller accepts that."""
    response = json_response(reply)
    response.vary.add("Accept-Encoding")
    if call.request.accept_encodings["gzip"]:
        response.set_data(gzip.compress(response.get_data(), compresslevel=3))
        response.content_encoding = "gzip"
    return response


def _handle(call: Call, path: Mapping[str, str]) -> Response | bytes:
    call.check()
    return _encoded(_run_once(call, call.endpoint, path))


def _offloaded(call: Call, path: Mapping[str, str]) -> Response | bytes:
    parts = call.services[Offload].iterate(_handle_in_parts, call, dict(path))
    if isinstance(first := next(parts), bytes):
        parts.close()
        return first
    status, headers, body = first
    response = Response(parts if body is None else body, status, headers)
    response.call_on_close(parts.close)
    return response


def _handle_in_parts(call: Call, path: Mapping[str, str]) -> Iterator[Any]:
    """Yield a reply in a form that can be pickled. A streamed body follows its head in chunks."""
    try:
        reply = _handle(call, path)
    except Exception as error:
        reply = problems.explain(error)
    if isinstance(reply, bytes):
        yield reply
        return
    with reply:
        yield reply.status_code, list(reply.headers), None if reply.is_streamed else reply.get_data()
        chunk = b""
        for piece in reply.iter_encoded():
            if len(chunk := chunk + piece) >= _CHUNK_BYTES:
                yield chunk
                chunk = b""
        yield chunk


def _run_once(call: Call, endpoint: Endpoint, path: Mapping[str, str]) -> object:
    """Run the handler, unless the request's Idempotency-Key shows that it has been carried out."""
    if not (endpoint.takes_idempotency_key and (key := call.idempotency_key)):
        return _run(endpoint.handler, call, path)
    call.services[RateLimiter].hit(KEYS, call.caller.id, call.caller.address)
    with call.services[IdempotencyKeys].claim(call.caller.me.id, key, call.fingerprint()) as claim:
        call.caller.request_id = claim.id
        if endpoint.again == "rerun":
            return _run(endpoint.handler, call, path)
        if claim.outcome:
            return _run(endpoint.again, call, {**path, "outcome": claim.outcome}) if endpoint.again else None
        reply = _run(endpoint.handler, call, path)
        claim.outcome = getattr(reply, "id", "-")
        return reply


def _run(handler: Handler, call: Call, texts: Mapping[str, str]) -> object:
    return handler(
        call, *(texts[name] if kind is str else call.services[kind] for name, kind in _needs(handler))
    )


@cache
def _needs(handler: Handler) -> list[tuple[str, type]]:
    """Return the name and the type of each parameter after the `Call`."""
    return [(one.name, one.annotation) for one in inspect.signature(handler).parameters.values()][1:]


def _encoded(reply: object) -> Response | bytes:
    if isinstance(reply, Response):
        return reply
    return Response(status=204) if reply is None else _json(reply)


def _json(reply: object) -> bytes:
    return msgspec.json.encode(reply) + b"\n"
