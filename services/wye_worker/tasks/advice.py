"""Working out hints, and analysing matches on a queue of their own."""

from wye.advice.service import AdviceService
from wye_worker.jobs import Send, loop, task


@loop("tend", 0.2)
def dispatch(advice: AdviceService, send: Send) -> None:
    for job in advice.claim_jobs():
        if job.kind == "hint":
            send(hint, job.match, job.ply)
        else:
            send(analyse, job.match)


@task("think")
def hint(advice: AdviceService, send: Send, match_id: str, ply: int) -> None:
    advice.work_out_hint(match_id, ply)


# An analysis may get little of a busy CPU. If it is lost, `dispatch` sends it again.
@task("analyse", acks_late=False, time_limit=900)
def analyse(advice: AdviceService, send: Send, match_id: str) -> None:
    advice.work_out_analysis(match_id)
