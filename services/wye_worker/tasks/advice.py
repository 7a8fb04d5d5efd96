"""Finding the hints and analyses that the broker has lost."""

from wye.advice.service import AdviceService
from wye_worker.jobs import OVERDUE_MS, Send, loop


@loop("tend", OVERDUE_MS / 1000)
def sweep_advice(advice: AdviceService, send: Send) -> None:
    advice.queue_lost_jobs()
