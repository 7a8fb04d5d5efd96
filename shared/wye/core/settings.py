"""Settings, read from `WYE_*` variables and from `wye.toml`. docs/operating.md explains each."""

import difflib
import os
import re
import tomllib
from collections.abc import Mapping
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

ROLES = ("project", "tend", "think", "analyse", "archive", "organise", "alert")
"""The kinds of worker. Each has a queue of the same name."""

FILE = "wye.toml"
OF_THE_CLUB = ("club_name", "notice", "club_code", "members_only")
"""The settings that a backup holds, since they go with the data and not with the machine."""

EMAIL_PATTERN = r"[A-Za-z0-9_+'-][A-Za-z0-9._+'-]{0,63}@([A-Za-z0-9-]{1,63}\.){1,5}[A-Za-z0-9-]{2,63}"
_PUSH_SERVICES = (
    "https://fcm.googleapis.com https://*.push.services.mozilla.com https://*.push.apple.com "
    "https://*.notify.windows.com"
)
_HOST = r"([\w.-]+|\[[0-9a-f:]+\])(:[1-5]?[0-9]{1,4}|:6[0-4][0-9]{3})?"
_FORMS = {
    "smtp_url": (rf"smtp(s|\+plain)?://([^/@\s?#\[\]]+@)?{_HOST}/?", "smtp://USER:PASSWORD@HOST:PORT"),
    "mail_from": (EMAIL_PATTERN, "club@example.org"),
    "public_url": (rf"https?://{_HOST}(/[\w.~/-]*)?", "https://example.org"),
}
_SWITCH = {"on": "true", "yes": "true", "off": "false", "no": "false"}


class BadSettings(ValueError):
    """A setting has a wrong value. The message names it."""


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
    club_name: Annotated[str, Meta(max_length=60)] = ""
    notice: Annotated[str, Meta(max_length=2000)] = ""
    club_code: Annotated[str, Meta(max_length=1024)] = ""
    members_only: bool = False
    chat: bool = True
    public_url: str = ""
    smtp_url: str = ""
    mail_from: str = ""
    push_services: str = _PUSH_SERVICES
    key_file: str = ""
    data_dir: str = ""
    store_memory_mb: Annotated[int, Meta(ge=0, le=2**24)] = 0
    backup_hours: Annotated[float, Meta(ge=0, le=24 * 366)] = 0
    backup_dir: str = ""
    backups_kept: Annotated[int, Meta(ge=1, le=1000)] = 7
    web_processes: Annotated[int, Meta(ge=1, le=256)] = 1
    ai_processes: Annotated[int, Meta(ge=1, le=256)] = min(4, os.cpu_count() or 1)
    log_level: Literal["debug", "info", "warning", "error"] = "info"

    @classmethod
    def read(cls, environ: Mapping[str, str] = os.environ, file: str = "") -> "Settings":
        """Read the variables, which override what the text of a `wye.toml` gives."""
        values = in_file(file)
        for name in _KINDS:
            if text := environ.get(variable := f"WYE_{name.upper()}", "").strip():
                values[name] = _convert(name, text, variable)
        for name, (form, example) in _FORMS.items():
            if values.get(name) and not re.fullmatch(form, values[name], re.ASCII):
                raise BadSettings(f"WYE_{name.upper()} ({name} in {FILE}) must look like {example}.")
            if values.get("smtp_url") and not values.get(name):
                raise BadSettings(
                    f"Sending mail needs WYE_{name.upper()} ({name} in {FILE}), such as {example}."
                )
        return cls(**values)

    def as_variables(self) -> dict[str, str]:
        """Return the variables from which `read` gives these settings."""
        return {f"WYE_{name.upper()}": str(getattr(self, name)) for name in _KINDS}


_KINDS = {field.name: field.type for field in msgspec.structs.fields(Settings)}


def in_file(text: str) -> dict[str, Any]:
    """Return the settings in the text of a `wye.toml`. A key can also be written as its variable is."""
    try:
        table = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise BadSettings(f'{FILE} cannot be read: {error}. A line looks like club_name = "Rings".') from None
    values = {}
    for key, value in table.items():
        name = key.lower().replace("-", "_").removeprefix("wye_")
        if isinstance(value, dict):
            raise BadSettings(f"{FILE} has no sections. Remove the line [{key}].")
        if name not in _KINDS:
            near = "".join(f" Did you mean {one}?" for one in difflib.get_close_matches(name, _KINDS, 1))
            raise BadSettings(f"{FILE} has no setting {key!r:.60}.{near}")
        if name in values:
            raise BadSettings(f"{FILE} sets {name} twice.")
        values[name] = _convert(name, value.strip() if isinstance(value, str) else value, f"{key} in {FILE}")
    return values


def _convert(name: str, value: object, where: str) -> object:
    is_text, is_switch = (type(getattr(_DEFAULTS, name)) is kind for kind in (str, bool))
    given = value
    if isinstance(value, str) and (not is_text or name == "log_level"):
        value = _SWITCH.get(value.lower(), value.lower()) if is_switch else value.lower()
    try:
        if "\0" in str(value):
            raise msgspec.ValidationError("It has a NUL character")
        return msgspec.convert(value, _KINDS[name], strict=False)
    except msgspec.ValidationError as error:
        wanted = "Put it in quotes" if is_text and not isinstance(value, str) else error
        raise BadSettings(
            f"{where} cannot be {given!r:.60}. {'Expected on or off' if is_switch else wanted}."
        ) from None


_DEFAULTS = Settings()
