"""Every failure as an RFC 9457 problem document."""

import logging
from http import HTTPStatus
from typing import Annotated

import msgspec
from flask import Response
from werkzeug.exceptions import HTTPException

from wye.core import refusals
from wye.core.offload import OffloadFailed
from wye.matches.log import BrokenLog
from wye.records.keys import BadKeyFile
from wye.storage.connection import STORE_FAULTS, ArchiveUnavailable
from wye.storage.store import BecameUnfit, NotReplicated

PROBLEM = "application/problem+json"

STATUSES: dict[type[refusals.Refusal], int] = {
    refusals.Malformed: 400,
    refusals.Unidentified: 401,
    refusals.Forbidden: 403,
    refusals.NotFound: 404,
    refusals.Conflict: 409,
    refusals.TooLarge: 413,
    refusals.Invalid: 422,
    refusals.TooMany: 429,
}

logger = logging.getLogger(__name__)


class Problem(msgspec.Struct, frozen=True):
    """Why a request failed."""

    type: str
    title: str
    status: int
    code: Annotated[str, msgspec.Meta(description="Stable, for programs.")]
    detail: Annotated[str, msgspec.Meta(description="What went wrong and what to do, for people.")]


def problem(status: int, code: str, detail: str, headers: dict[str, str] | None = None) -> Response:
    document = Problem("about:blank", HTTPStatus(status).phrase, status, code, detail)
    return Response(msgspec.json.encode(document) + b"\n", status, headers, content_type=PROBLEM)


def explain(error: Exception) -> Response:
    if isinstance(error, refusals.Refusal):
        return _refused(error)
    if isinstance(error, STORE_FAULTS):
        logger.warning("the store failed a request: %s", type(error).__name__)
        return unavailable(error)
    if isinstance(error, BadKeyFile):
        logger.error("%s", error)
        detail = "The server cannot use its signing key. Its operator will find the cause in the log."
        return problem(503, "no_signing_key", detail, {"Retry-After": "60"})
    if isinstance(error, HTTPException) and error.code and error.code < 500:
        return problem(error.code, "bad_request", error.description or error.name)
    logger.error("a request failed", exc_info=error)
    if isinstance(error, BrokenLog):
        return problem(500, "broken_log", "This match's log is damaged. Ask the operator to run `wye audit`.")
    return problem(
        500, "internal_error", "The server has a fault. Give its operator the X-Request-Id header."
    )


def _refused(refusal: refusals.Refusal) -> Response:
    status = next(status for kind, status in STATUSES.items() if isinstance(refusal, kind))
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else {}
    if isinstance(refusal, refusals.TooMany):
        headers["Retry-After"] = str(refusal.retry_after)
    return problem(status, refusal.code, refusal.detail, headers)


def unavailable(fault: Exception | None = None) -> Response:
    code, cause = "store_unavailable", "The store cannot be reached, so the outcome is unknown."
    if isinstance(fault, ArchiveUnavailable):
        code, cause = "archive_unavailable", "The archive of finished matches cannot be reached."
    elif isinstance(fault, OffloadFailed):
        cause = "Part of the server has stopped, so the outcome is unknown."
    elif isinstance(fault, NotReplicated):
        code, cause = "not_replicated", "No replica has confirmed the write, so the outcome is unknown."
    elif isinstance(fault, BecameUnfit):
        code, cause = "store_unfit", str(fault)
    elif "maxmemory" in str(fault):
        code, cause = "store_full", "The store is full."
    return problem(503, code, f"{cause} Send the same request again shortly.", {"Retry-After": "1"})
