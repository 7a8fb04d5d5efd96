"""What a player may choose before a game starts."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

Value = bool | int | str
Options = Mapping[str, Value]


class BadOptions(ValueError):
    """The message names the option and says what it accepts."""


@dataclass(frozen=True, slots=True)
class Option:
    """One option. It takes values of its default's type, from `choices` or `span` if either is given."""

    name: str
    default: Value
    title: str
    description: str
    choices: tuple[Value, ...] = ()
    span: tuple[int, int] | None = None

    def check(self, value: object) -> Value:
        # Exact types, since Python would take True for 1.
        if isinstance(value, bool | int | str) and type(value) is type(self.default) and self._allows(value):
            return value
        raise BadOptions(f"option {self.name!r} must be {self._wanted()}, not {value!r:.40}")

    def schema(self) -> dict[str, Any]:
        kind = {bool: "boolean", int: "integer", str: "string"}[type(self.default)]
        schema: dict[str, Any] = {
            "type": kind,
            "title": self.title,
            "description": self.description,
            "default": self.default,
        }
        if self.choices:
            schema["enum"] = list(self.choices)
        if self.span:
            schema["minimum"], schema["maximum"] = self.span
        return schema

    def _allows(self, value: Value) -> bool:
        if self.span:
            return self.span[0] <= int(value) <= self.span[1]
        return not self.choices or value in self.choices

    def _wanted(self) -> str:
        if self.span:
            return f"a whole number from {self.span[0]} to {self.span[1]}"
        if self.choices:
            return "one of " + ", ".join(map(repr, self.choices))
        return {bool: "true or false", int: "a whole number", str: "text"}[type(self.default)]
