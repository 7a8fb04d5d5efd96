"""The analysis board: positions outside a match, and the engine's evaluation of them."""

from typing import Any

from marshmallow import fields, post_load

from wye.study.model import Evaluation, PositionView
from wye.study.service import StudyService
from wye_api.matches import Start, place_of
from wye_http.call import Call
from wye_http.inputs import integer, text
from wye_http.routes import Routes

api = Routes(__name__)


class Where(Start):
    """A position: after `actions`, which begin at a ply of a `match` that is over, or at a `game`'s start."""

    game = text("A name from /v1/games. It is needed unless there is a `match`.")
    options = fields.Dict(metadata={"description": "The game's options, or a `preset`."})


class PositionWanted(Where):
    seat = integer(0, 15, "Whose view to give. By default it is that of the seat to act.")

    @post_load
    def _make(self, given: dict[str, Any], **_: Any) -> Any:
        return {"seat": given.pop("seat", None), "place": place_of(given)}


class EvaluationWanted(Where):
    action = text("An action to be judged beside the best ones.")

    @post_load
    def _make(self, given: dict[str, Any], **_: Any) -> Any:
        return {"action": given.pop("action", "").strip().lower(), "place": place_of(given)}


@api.route("POST", "/v1/positions", auth="optional", body=PositionWanted())
def show_position(call: Call, study: StudyService) -> PositionView:
    """See a position and its legal actions.

    Nothing is stored. 409: the match is not over. 422: one of the actions is illegal.
    """
    return study.position(**call.body)


@api.route("POST", "/v1/evaluations", body=EvaluationWanted(), status=202, again="rerun")
def ask_evaluation(call: Call, study: StudyService) -> Evaluation:
    """Ask for the engine's three best actions in a position."""
    return study.ask_evaluation(call.caller, **call.body)


@api.route("GET", "/v1/evaluations/{evaluation_id}", quick=True)
def get_evaluation(call: Call, study: StudyService, evaluation_id: str) -> Evaluation:
    """Read an evaluation as far as it has come.

    The work pauses when nobody has read it for two seconds, and goes on with the next read.
    """
    return study.evaluation(evaluation_id)
