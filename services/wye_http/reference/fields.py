"""A JSON Schema in a reader's words."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from markupsafe import Markup, escape

Schema = Mapping[str, Any]

_NO_REAL_LIMIT = 2**31
_MAX_VALUES_SHOWN = 8


class Field(NamedTuple):
    name: str
    kind: Markup
    required: bool
    notes: Markup


def prose(text: str) -> Markup:
    """Turn a description into HTML, with what is between backticks as code."""
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", str(escape(text))))


def name_of(schema: Schema) -> str:
    return str(schema["$ref"].rpartition("/")[2])


def kind(schema: Schema) -> Markup:
    if "$ref" in schema:
        return Markup('<a href="#{0}">{0}</a>').format(name_of(schema))
    if "anyOf" in schema:
        return Markup(" or ").join(map(kind, schema["anyOf"]))
    if "enum" in schema:
        values, count = Markup(", ").join(map(_literal, schema["enum"])), len(schema["enum"])
        folded = Markup("<details><summary>{} values</summary>{}</details>").format(count, values)
        return folded if count > _MAX_VALUES_SHOWN else values
    if isinstance(plain := schema.get("type", "any"), list):
        return Markup(" or ").join(kind({**schema, "type": one}) for one in plain)
    if plain == "array" and "items" in schema:
        return Markup("list of ") + kind(schema["items"])
    if plain == "object" and (each := schema.get("additionalProperties")):
        return Markup("map to ") + kind(each)
    return escape(plain)


def field(name: str, schema: Schema, required: bool) -> Field:
    words = schema.get("description") or schema.get("items", {}).get("description", "")
    return Field(name, kind(schema), required, Markup(" ").join([prose(words), *_limits(schema)]).strip())


def fields(schema: Schema, prefix: str = "") -> Iterator[Field]:
    """Yield an object's fields. Those of an object within it that has no name follow that object."""
    for name, part in schema.get("properties", {}).items():
        row = field(prefix + name, part, name in schema.get("required", ()))
        by_game = [case["then"]["properties"].get(name) for case in schema.get("allOf", ())]
        yield row._replace(kind=kind({"anyOf": by_game})) if by_game and all(by_game) else row
        yield from fields(part, f"{prefix}{name}.")
        yield from fields(part.get("items", {}), f"{prefix}{name}[].")
        yield from fields(part.get("additionalProperties") or {}, f"{prefix}{name}.*.")


def _limits(schema: Schema) -> Iterator[Markup]:
    for least, most, unit in (("minimum", "maximum", ""), ("minLength", "maxLength", " characters")):
        if schema.get(most, _NO_REAL_LIMIT) < _NO_REAL_LIMIT:
            start = f"{schema[least]:,} to" if least in schema else "Up to"
            yield escape(f"{start} {schema[most]:,}{unit}.")
    if pattern := schema.get("pattern"):
        yield Markup("Matches <code>{}</code>.").format(pattern.removesuffix(r"(?!\n)").strip("^$"))
    if schema.get("default") not in (None, ""):
        yield Markup("Default: {}.").format(_literal(schema["default"]))


def _literal(value: object) -> Markup:
    return Markup("<code>{}</code>").format(json.dumps(value))
