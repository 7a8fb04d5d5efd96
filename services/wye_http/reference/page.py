"""Lays the routes and their types out as one page."""

import base64
import hashlib
from collections import defaultdict
from collections.abc import Mapping
from importlib.resources import files
from typing import Any, NamedTuple

import jinja2
from markupsafe import Markup

from wye_http.reference import fields

_FIRST = ("players", "sessions", "me", "matches", "tickets")
"""The order in which a newcomer needs them. The other groups follow by name."""


class Page(NamedTuple):
    html: str
    policy: str
    """Its Content-Security-Policy."""


def render(document: Mapping[str, Any]) -> Page:
    here = files(__package__)
    style = here.joinpath("page.css").read_text("utf-8")
    jinja = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    jinja.filters |= {"prose": fields.prose, "kind": fields.kind, "fields": fields.fields}
    schemas = document["components"]["schemas"]
    html = jinja.from_string(here.joinpath("page.html").read_text("utf-8")).render(
        info=document["info"], groups=_groups(document), schemas=schemas, style=Markup(style)
    )
    digest = base64.b64encode(hashlib.sha256(style.encode()).digest()).decode()
    allowed = f"default-src 'none'; style-src 'sha256-{digest}'; img-src data:"
    return Page(html, f"{allowed}; base-uri 'none'; form-action 'none'; frame-ancestors 'none'")


def _groups(document: Mapping[str, Any]) -> dict[str, list[dict[str, Any]]]:
    groups = defaultdict(list)
    for path, methods in document["paths"].items():
        for method, operation in sorted(methods.items(), reverse=True):  # POST, GET, DELETE
            route = _route(operation, document["components"]["schemas"])
            groups[operation["tags"][0]].append({"method": method.upper(), "path": path, **route})
    return {tag: groups[tag] for tag in (*_FIRST, *sorted(groups)) if tag in groups}


def _route(operation: Mapping[str, Any], schemas: Mapping[str, fields.Schema]) -> dict[str, Any]:
    status, reply = min(operation["responses"].items())
    body = operation.get("requestBody", {}).get("content", {}).get("application/json")
    parameters, security = operation.get("parameters", ()), operation["security"]
    return {
        **operation,
        "token": "" if not security else "Token optional" if {} in security else "Token needed",
        "headers": [one["name"] for one in parameters if one["in"] == "header"],
        "query": [
            fields.field(one["name"], {**one, **one["schema"]}, one["required"])
            for one in parameters
            if one["in"] == "query"
        ],
        "body": list(fields.fields(schemas[fields.name_of(body["schema"])])) if body else [],
        "status": status,
        "replies": reply.get("content", {}),
    }
