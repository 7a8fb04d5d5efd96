import pytest

from wye.storage.fair_queue import FairQueues


@pytest.fixture
def queues(real_site):
    return real_site.worker.services[FairQueues]


def served(queues, count):
    order = []
    queues.handle("job", lambda match, _: order.append(match))
    for _ in range(count):
        queues.run_next("think")
    return order


def add(queues, owner, count, cost_ms=1000):
    for ply in range(count):
        queues.add("think", "job", owner, ply, owner=owner, cost_ms=cost_ms)


def test_a_newcomer_does_not_wait_for_anothers_backlog(queues):
    add(queues, "noisy", 100)
    served(queues, 10)
    add(queues, "quiet", 1, cost_ms=10)
    assert served(queues, 2) == ["quiet", "noisy"]


def test_owners_share_by_cost_and_having_been_idle_earns_nothing(queues):
    add(queues, "dear", 100, cost_ms=3000)
    served(queues, 50)
    add(queues, "cheap", 100, cost_ms=1000)
    assert served(queues, 40).count("dear") == 10


def test_a_job_that_is_sent_again_waits_once_and_keeps_its_place(queues):
    for _ in range(5):
        add(queues, "first", 1)
    add(queues, "second", 1, cost_ms=1500)
    assert served(queues, 3) == ["first", "second"]
