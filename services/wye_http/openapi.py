"""The OpenAPI document, made from the table of routes and the games' own schemas."""

import re
from collections.abc import Iterable
from http import HTTPStatus
from typing import Any

import msgspec
from apispec import APISpec
from apispec.ext.marshmallow import MarshmallowPlugin
from marshmallow import Schema

from wye import __version__, games
from wye.core import ids
from wye_http.endpoint import EVENT_STREAM, JSON, Endpoint
from wye_http.problems import PROBLEM, Problem

_REF = "#/components/schemas/{name}"
_ABOUT = (
    "Commands are POST and DELETE, and queries are GET. Times are milliseconds since 1970, and each reply "
    "gives the server's own in `Wye-Time`. Later releases may add routes and fields."
)
_FAILURES = {
    "4XX": "The request was refused and changed nothing. A 429 has Retry-After.",
    "503": "The store is down or full. Send the same request again after Retry-After.",
}
_IDEMPOTENCY_KEY = {
    "name": "Idempotency-Key",
    "in": "header",
    "description": "Makes a retry safe: for 24 hours, your requests with this key are carried out once.",
    "schema": {"type": "string", "maxLength": 255},
}
_SECURITY: dict[str, list[dict[str, list[str]]]] = {
    "none": [],
    "optional": [{}, {"token": []}],
    "required": [{"token": []}],
}


def document(routes: Iterable[Endpoint]) -> dict[str, Any]:
    spec = APISpec("Wye", __version__, "3.1.0", [MarshmallowPlugin()], info={"description": _ABOUT})
    spec.components.security_scheme("token", {"type": "http", "scheme": "bearer"})
    endpoints = sorted(routes, key=lambda endpoint: (endpoint.path, endpoint.method))
    (problem, *replies), schemas = msgspec.json.schema_components(
        [Problem, *(endpoint.reply for endpoint in endpoints)], ref_template=_REF
    )
    for endpoint, reply in zip(endpoints, replies, strict=True):
        spec.path(endpoint.path, operations={endpoint.method.lower(): _operation(endpoint, reply, problem)})
    made: dict[str, Any] = spec.to_dict()
    made["components"]["schemas"] |= schemas
    _add_games(made["components"]["schemas"])
    return made


def _operation(endpoint: Endpoint, reply: dict[str, Any], problem: dict[str, Any]) -> dict[str, Any]:
    parameters: list[dict[str, Any]] = [
        {"name": name, "in": "path", "required": True, "schema": _path_part(name)}
        for name in re.findall(r"{(\w+)}", endpoint.path)
    ]
    parameters += [{"in": "query", "schema": endpoint.query}] if endpoint.query else []
    parameters += [dict(_IDEMPOTENCY_KEY)] if endpoint.takes_idempotency_key else []
    responses = {
        status: {"description": words, "content": {PROBLEM: {"schema": problem}}}
        for status, words in _FAILURES.items()
    }
    operation = {
        "operationId": endpoint.name,
        "summary": endpoint.summary,
        "description": endpoint.description,
        "tags": [endpoint.path.split("/")[2] if endpoint.path.startswith("/v1/") else "server"],
        "security": _SECURITY.get(endpoint.auth, _SECURITY["required" if endpoint.needs_token else "none"]),
        "parameters": parameters,
        "responses": {str(endpoint.status): _success(endpoint, reply), **responses},
    }
    if EVENT_STREAM in endpoint.media:
        responses = {"204": {"description": "The stream has ended, and nothing follows Last-Event-ID."}}
        operation["responses"] |= responses  # type: ignore[operator]
    if isinstance(endpoint.body, Schema):
        operation["requestBody"] = {"content": {JSON: {"schema": endpoint.body}}}
    elif endpoint.body == "file":
        file = {"schema": {"type": "string", "format": "binary"}}
        operation["requestBody"] = {"required": True, "content": {"application/octet-stream": file}}
    return operation


def _success(endpoint: Endpoint, reply: dict[str, Any]) -> dict[str, Any]:
    success: dict[str, Any] = {"description": HTTPStatus(endpoint.status).phrase}
    if endpoint.status != 204:
        # OpenAPI 3.1 has no word of its own for the items of a stream.
        other = {} if endpoint.reply is None else {"x-item-schema": reply}
        success["content"] = {
            media: {"schema": reply} if media == JSON else other for media in endpoint.media
        }
    return success


def _path_part(name: str) -> dict[str, Any]:
    if name == "game":
        return {"type": "string", "enum": games.names()}
    return {"type": "string", "pattern": f"^{ids.PATTERN}$"} if name.endswith("_id") else {"type": "string"}


def _add_games(schemas: dict[str, Any]) -> None:
    """Give each game's options and board a schema, and say which applies wherever a `game` is named."""
    for name in games.names():
        schemas[f"{name.title()}Options"] = games.get(name).options_schema()
        schemas[f"{name.title()}Board"] = dict(games.get(name).board_schema)
    for schema in schemas.values():
        properties = schema.get("properties", {})
        parts = [part for part in ("options", "board") if properties.get(part, {}).get("type") == "object"]
        if "game" in properties and parts:
            properties["game"]["enum"] = games.names()
            schema["allOf"] = [
                {
                    "if": {"properties": {"game": {"const": name}}, "required": ["game"]},
                    "then": {
                        "properties": {
                            part: {"$ref": _REF.format(name=name.title() + part.title())} for part in parts
                        }
                    },
                }
                for name in games.names()
            ]
