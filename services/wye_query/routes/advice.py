import time

from wye.domain import advice
from wye.store.advice import Job
from wye_http import replies
from wye_http.api import advice as api
from wye_http.app import serves
from wye_http.call import Call

_WAIT_SECONDS = 5
_LOOK_SECONDS = 0.1


@serves(api.HINT)
def hint(call: Call, match_id: str) -> api.Hint:
    match = call.backend.log.load(match_id)
    advice.require_hint_allowed(match, call.me.id)
    job, until = Job("hint", match_id, match.ply), time.monotonic() + _WAIT_SECONDS
    while (found := replies.hint(call.backend, job)).status == "pending" and time.monotonic() < until:
        time.sleep(_LOOK_SECONDS)
    return found


@serves(api.ANALYSIS)
def analysis(call: Call, match_id: str) -> api.Review:
    call.backend.views.get(match_id)
    return replies.review(call.backend, Job("analysis", match_id))
