"""A position as the page is given it outside a match, and the engine's view of one."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from wye import games
from wye.ai.analysis import Decision
from wye.games import CHANCE, State


class PositionView(Struct, frozen=True):
    """A position outside a match. The fields are those of a match's view and events."""

    game: str
    options: dict[str, bool | int | str]
    rules: int
    status: Literal["playing", "finished"]
    ply: int
    you: Annotated[int | None, Meta(description="The seat whose cards the board shows.")]
    to_act: int | None
    legal_actions: list[str]
    board: dict[str, Any]
    scores: list[int]
    winners: list[int]
    events: Annotated[list[dict[str, Any]], Meta(description="Each of the actions that led here.")]
    chance: Annotated[str | None, Meta(description="If chance is to act, a fair outcome to go on with.")] = (
        None
    )


class Candidate(Struct, frozen=True):
    action: str
    text: str
    value: Annotated[float, Meta(description="Its seat's chance of winning, with a draw as a half.")]
    line: Annotated[list[str], Meta(description="The likely actions after it, up to the next roll or draw.")]


class Evaluation(Struct, frozen=True):
    id: str
    status: Literal["pending", "done"]
    progress: Annotated[float, Meta(description="From 0 to 1. The candidates get surer as it grows.")]
    candidates: Annotated[list[Candidate], Meta(description="The three best actions, best first.")]
    verdict: Annotated[Decision | None, Meta(description="On the `action` that was given, once it is done.")]


def event_of(state: State, action: str, ply: int) -> dict[str, Any]:
    event: dict[str, Any] = {"ply": ply, "action": action, "text": state.describe(action)}
    if state.to_act != CHANCE:
        return event | {"type": "acted", "seat": state.to_act}
    seat = state.private_to
    return event | ({"type": "rolled"} if seat is None else {"type": "dealt", "seat": seat})


def show(state: State, seat: int | None, ply: int, events: Sequence[dict[str, Any]]) -> PositionView:
    to_act = state.to_act if isinstance(state.to_act, int) else None
    return PositionView(
        game=state.game,
        options=dict(state.options),
        rules=games.get(state.game, state.rules_version).rules_version,
        status="finished" if state.to_act is None else "playing",
        ply=ply,
        you=seat,
        to_act=to_act,
        legal_actions=state.legal_actions() if to_act == seat else [],
        board=state.view(seat),
        scores=state.scores,
        winners=state.winners,
        events=list(events),
    )
