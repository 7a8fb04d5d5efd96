"""The moderation log: every act of the staff, with who did it and why. It holds ids, and no names."""

import contextlib
from collections.abc import Iterator
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from wye.core.refusals import Invalid, Refusal
from wye.core.services import Feature, Finding
from wye.matches.model.events import Ruling
from wye.players.model import Player
from wye.storage.store import Store

MAX_WHY = 500
_KEY = "wye:{club}:moderation"

Act = Literal[
    "ban",
    "unban",
    "rename",
    "appoint",
    "reset_password",
    "invite",
    "uninvite",
    "close_report",
    "delete_message",
    "silence",
    "unsilence",
    Ruling,
]
Actor = Player | str
"""A member of staff, or the name that an operator gave in a shell."""


class LoggedAct(Struct, frozen=True):
    act: Act
    why: str
    by: Annotated[str | None, Meta(description="The staff member's id. Null for an operator's shell.")]
    operator: Annotated[str | None, Meta(description="The name that was given in the shell.")]
    player: str | None
    match: str | None
    detail: Annotated[str, Meta(description="The new role, the time added or the places, for example.")]
    id: str = ""
    at: int = 0


class ModerationLog(Feature):
    def __init__(self, store: Store) -> None:
        self._store = store

    @contextlib.contextmanager
    def recording(
        self,
        by: Actor,
        act: Act,
        why: str,
        *,
        player: str | None = None,
        match: str | None = None,
        detail: str = "",
    ) -> Iterator[None]:
        """Log an act before it is done, so that a crash cannot hide it. One that is refused is taken out."""
        if not (why := why.strip()) or len(why) > MAX_WHY or not why.isprintable():
            raise Invalid("bad_request", f"why: Give the reason, in one line of up to {MAX_WHY} characters.")
        staff, operator = (None, by) if isinstance(by, str) else (by.id, None)
        stored = msgspec.json.encode(
            LoggedAct(act, why, staff, operator, player, match, detail, at=self._store.now())
        )
        entry_id = self._store.durably(_KEY, "XADD", _KEY, "*", "e", stored)
        try:
            yield
        except Refusal:
            self._store.durably(_KEY, "XDEL", _KEY, entry_id)
            raise

    def page(self, cursor: str | None, limit: int) -> tuple[list[LoggedAct], str | None]:
        """Return entries, newest first, and the cursor of the next page."""
        stored = self._store.client.xrevrange(_KEY, f"({cursor}" if cursor else "+", count=limit + 1)
        entries = [entry for one in stored[:limit] if (entry := _read(*one))]
        return entries, stored[limit - 1][0].decode() if len(stored) > limit else None

    def audit(self) -> Iterator[Finding]:
        for entry_id, fields in self._store.scan_stream(_KEY):
            if not _read(entry_id, fields):
                yield Finding("the moderation log", f"its entry {entry_id.decode()} cannot be read")


def _read(entry_id: bytes, fields: dict[bytes, bytes]) -> LoggedAct | None:
    try:
        return replace(msgspec.json.decode(fields.get(b"e", b""), type=LoggedAct), id=entry_id.decode())
    except msgspec.DecodeError:
        return None
