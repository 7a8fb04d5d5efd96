"""Hints and analysis. A POST asks for one, and a GET of the same path reads it."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from wye.ai.analysis import Analysis
from wye_http.endpoint import Endpoint

Progress = Annotated[Literal["none", "pending", "done"], Meta(description="`none` until it is asked for.")]


class Hint(Struct):
    status: Progress
    ply: int
    action: str | None = None
    text: str | None = None
    value: Annotated[float | None, Meta(description="Your prospects: 0 is a sure loss, 1 a sure win.")] = None


class Review(Struct):
    status: Progress
    analysis: Analysis | None = None


_HINT, _ANALYSIS = "/v1/matches/{match_id}/hint", "/v1/matches/{match_id}/analysis"

ASK_HINT = Endpoint(
    "ask_hint",
    "POST",
    _HINT,
    "Ask for a hint",
    Hint,
    auth="required",
    status=202,
    description="On your turn, in a match whose other seats are all AI.",
)
HINT = Endpoint(
    "get_hint",
    "GET",
    _HINT,
    "Read the hint",
    Hint,
    auth="required",
    description="Waits up to five seconds for it.",
)
ASK_ANALYSIS = Endpoint(
    "ask_analysis",
    "POST",
    _ANALYSIS,
    "Ask for a match that is over to be analysed",
    Review,
    auth="required",
    status=202,
)
ANALYSIS = Endpoint("get_analysis", "GET", _ANALYSIS, "Read the analysis", Review)
