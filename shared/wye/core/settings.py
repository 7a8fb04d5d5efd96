"""Settings, read from `WYE_*` variables. docs/operating.md explains each."""

import os
from collections.abc import Mapping
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

ROLES = ("project", "tend", "think", "analyse", "archive", "organise")
"""The kinds of worker. Each has a queue of the same name."""

_SWITCH = {"on": "true", "yes": "true", "off": "false", "no": "false"}


class BadSettings(ValueError):
    """A setting has a wrong value. The message names the variable."""


class Settings(Struct, frozen=True):
    store_url: str = ""
    broker_url: str = ""
    archive_url: str = ""
    archive_after: Annotated[int, Meta(ge=0, le=366 * 86_400)] = 600
    partitions: Annotated[int, Meta(ge=1, le=1024)] = 16
    replica_wait: Annotated[int, Meta(ge=0, le=8)] = 0
    unsafe_store: bool = False
    rate_limits: bool = True
    rate_limit_scale: Annotated[float, Meta(ge=0.01, le=1e6)] = 1
    proxies: Annotated[int, Meta(ge=0, le=8)] = 0
    club_code: str = ""
    key_file: str = ""
    web_processes: Annotated[int, Meta(ge=1, le=256)] = 1
    ai_processes: Annotated[int, Meta(ge=1, le=256)] = min(4, os.cpu_count() or 1)
    log_level: Literal["debug", "info", "warning", "error"] = "info"

    @classmethod
    def read(cls, environ: Mapping[str, str] = os.environ) -> "Settings":
        values = {}
        for field in msgspec.structs.fields(cls):
            variable = f"WYE_{field.name.upper()}"
            if not (text := environ.get(variable, "").strip()):
                continue
            if field.type is not str:
                text = _SWITCH.get(text.lower(), text.lower()) if field.type is bool else text.lower()
            try:
                values[field.name] = msgspec.convert(text, field.type, strict=False)
            except msgspec.ValidationError as error:
                wanted = "Expected on or off" if field.type is bool else error
                raise BadSettings(f"{variable} cannot be {text!r}. {wanted}.") from None
        return cls(**values)
