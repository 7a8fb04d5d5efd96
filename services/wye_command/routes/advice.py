from wye.domain import advice
from wye.store import allowances
from wye.store.advice import Job
from wye_http import replies
from wye_http.api import advice as api
from wye_http.app import serves
from wye_http.call import Call


@serves(api.ASK_HINT)
def ask_hint(call: Call, match_id: str) -> api.Hint:
    match = call.backend.log.load(match_id)
    advice.require_hint_allowed(match, call.me.id)
    job = Job("hint", match_id, match.ply)
    if replies.hint(call.backend, job).status == "none":
        call.spend(allowances.HINTS)
        call.backend.advice.ask(job)
    return replies.hint(call.backend, job)


@serves(api.ASK_ANALYSIS)
def ask_analysis(call: Call, match_id: str) -> api.Review:
    advice.require_over(call.backend.log.load(match_id))
    job = Job("analysis", match_id)
    if replies.review(call.backend, job).status == "none":
        call.spend(allowances.ANALYSES)
        call.backend.advice.ask(job)
    return replies.review(call.backend, job)
