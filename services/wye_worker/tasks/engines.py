"""Running the AI for moves, hints and analyses. Each task takes whichever job's turn it is."""

from wye.storage.fair_queue import FairQueues
from wye_worker.jobs import Send, loop, task


@task("think")
def think(queues: FairQueues, send: Send) -> None:
    queues.run_next("think")
    wake(queues, send)


# An analysis may get little of a busy CPU. If it is lost, a sweep queues it again.
@task("analyse", acks_late=False, time_limit=900)
def analyse(queues: FairQueues, send: Send) -> None:
    queues.run_next("analyse")


def wake(queues: FairQueues, send: Send) -> None:
    """Send a task for each waiting job that has none."""
    for engine in (think, analyse):
        for _ in range(queues.wake_ups_needed(engine.queue)):
            send(engine)


dispatch = loop("tend", 0.2)(wake)
