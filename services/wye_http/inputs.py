"""Reading bodies and query strings, with a refusal that names what is wrong."""

import codecs
from collections.abc import Iterator, Mapping
from typing import Annotated, Any

import msgspec
from marshmallow import EXCLUDE, Schema, ValidationError, fields, validate

from wye.core.refusals import Invalid, Malformed

Cursor = Annotated[
    str | None, msgspec.Meta(description="Pass it as `cursor` for the next page. Null on the last.")
]

_MAX_COMPLAINTS = 5


class Body(Schema):
    """A JSON body. A misspelt field is refused, since ignoring it would do what nobody asked for."""

    error_messages = {"unknown": "There is no such field.", "type": "Must be a JSON object."}  # noqa: RUF012


class Query(Schema):
    class Meta:
        unknown = EXCLUDE


class Flag(fields.Boolean):
    """JSON's true or false, and nothing that only looks like them."""

    def _deserialize(self, value: Any, attr: str | None, data: Mapping[str, Any] | None, **_: Any) -> bool:
        if not isinstance(value, bool):
            raise ValidationError("Must be true or false.")
        return value


def flag(description: str, default: bool = False) -> Flag:
    return Flag(load_default=default, metadata={"description": description})


def integer(
    minimum: int, maximum: int, description: str, *, strict: bool = True, **more: Any
) -> fields.Integer:
    """Make a field for a whole number. In a query string, where all is text, `strict` must be off."""
    within = validate.Range(minimum, maximum)
    return fields.Integer(strict=strict, validate=within, metadata={"description": description}, **more)


def text(description: str, maximum: int = 100, **more: Any) -> fields.String:
    return fields.String(validate=validate.Length(max=maximum), metadata={"description": description}, **more)


def pattern(regex: str, description: str, **more: Any) -> fields.String:
    # `$` alone would let a final newline through.
    fits = validate.Regexp(
        f"^{regex}$(?!\\n)", error=f"Must match {regex}.".replace("{", "{{").replace("}", "}}")
    )
    return fields.String(validate=fits, metadata={"description": description}, **more)


def one_of(choices: tuple[str, ...], description: str, **more: Any) -> fields.String:
    return fields.String(validate=validate.OneOf(choices), metadata={"description": description}, **more)


def read_json(raw: bytes) -> Any:
    """Parse a body, of which an empty one is `{}`. The content type is ignored, since curl sends another."""
    raw = raw.removeprefix(codecs.BOM_UTF8)
    try:
        return msgspec.json.decode(raw) if raw.strip() else {}
    except (msgspec.DecodeError, UnicodeError) as error:
        raise Malformed("malformed_json", f"The body is not JSON in UTF-8. {error}") from None
    except RecursionError:
        raise Malformed("malformed_json", "The body is nested too deeply.") from None


def check(schema: Schema, data: Any) -> dict[str, Any]:
    try:
        checked: dict[str, Any] = schema.load(data)
    except ValidationError as error:
        complaints = list(_complaints(error.messages, ""))[:_MAX_COMPLAINTS]
        raise Invalid("bad_request", " ".join(complaints)) from None
    return checked


def _complaints(messages: Any, path: str) -> Iterator[str]:
    if isinstance(messages, dict):
        for field, inner in messages.items():
            yield from _complaints(inner, path if field == "_schema" else f"{path}.{field!s:.40}".lstrip("."))
    else:
        yield f"{path or 'The body'}: {' '.join(map(str, messages))}"
