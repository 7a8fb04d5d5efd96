"""Hints and analysis. A POST asks for one, and a GET of the same path reads it."""

from wye.advice.model import Hint, Review
from wye.advice.service import AdviceService
from wye_http.call import Call
from wye_http.routes import Routes

api = Routes(__name__)


def _hint_now(call: Call, advice: AdviceService, match_id: str) -> Hint:
    return advice.hint(call.caller, match_id)


@api.route("POST", "/v1/matches/{match_id}/hint", status=202, again=_hint_now)
def ask_hint(call: Call, advice: AdviceService, match_id: str) -> Hint:
    """Ask for a hint.

    On your turn, in a match whose other seats are all AI.
    """
    return advice.ask_hint(call.caller, match_id)


@api.route("GET", "/v1/matches/{match_id}/hint", auth="required", quick=True)
def get_hint(call: Call, advice: AdviceService, match_id: str) -> Hint:
    """Read the hint.

    Waits up to five seconds for it.
    """
    return advice.hint(call.caller, match_id, wait_seconds=5)


@api.route("GET", "/v1/matches/{match_id}/analysis")
def get_analysis(call: Call, advice: AdviceService, match_id: str) -> Review:
    """Read the analysis."""
    return advice.analysis(match_id)


@api.route("POST", "/v1/matches/{match_id}/analysis", status=202, again=get_analysis)
def ask_analysis(call: Call, advice: AdviceService, match_id: str) -> Review:
    """Ask for a match that is over to be analysed."""
    return advice.ask_analysis(call.caller, match_id)
