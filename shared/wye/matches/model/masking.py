"""Events as each viewer may see them."""

from typing import Any

from msgspec import Struct

from wye.matches.model import chain
from wye.matches.model import events as ev
from wye.matches.model.match import Step


class MaskedEvent(Struct, frozen=True, array_like=True):
    """One event in its public form, and in full if `owner` alone may see that during play."""

    version: int
    public: dict[str, Any]
    owner: int | None = None
    full: dict[str, Any] | None = None

    def to(self, seat: int | None, over: bool) -> dict[str, Any]:
        return self.full if self.full and (over or seat == self.owner) else self.public


def show(step: Step, *, words: bool = True) -> MaskedEvent:
    """Mask an event. With `words`, an action also gets a `text` and any `notes`, which are not hashed."""
    event, after = step.event, step.after
    full = chain.spell_out(event, after.version, after.at) | {"hash": after.head}
    if isinstance(event, ev.Created):
        full.pop("secret", None)
    if not isinstance(event, ev.Play):
        return MaskedEvent(after.version, full)
    assert step.before
    describe = step.before.state.describe
    if words:
        full["text"] = describe(event.action)
        if notes := step.before.state.explain_scores(event.action):
            full["notes"] = notes
    if not isinstance(event, ev.Dealt):
        return MaskedEvent(after.version, full)
    public = {field: value for field, value in full.items() if field != "salt"} | {"action": event.masked}
    if words:
        public["text"] = describe(event.masked)
    return MaskedEvent(after.version, public, event.seat, full)
