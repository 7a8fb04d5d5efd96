"""The short form of `make chaos`. Its clocks are generous, since a test may not depend on speed."""

from dataclasses import replace

import pytest

from tests.chaos import faults
from tests.chaos.run import Plan, run
from tests.chaos.stores import Cluster, OneNode, Sentinel, soon

SHORT = Plan(matches=12, faults=0, reserve=120, increment=1, longest_outage=2, calm=1, walks_off=0)
NO_ARCHIVE = replace(SHORT, archive="none")
EVERY_PROCESS = [faults.kill_command, faults.kill_query, faults.kill_worker, faults.kill_search]


def test_one_node_loses_nothing(tmp_path):
    with OneNode(tmp_path, partitions=True) as store:
        outages = [faults.kill_database, faults.freeze_database]
        sorts = [EVERY_PROCESS + outages, faults.of_store(store), faults.OF_ARCHIVER]
        verdict, _ = run(store, tmp_path, SHORT, sorts)
    assert verdict.is_clean, str(verdict)
    assert all(verdict.tally[what] for what in ("acknowledged actions", "AI actions", "credits of time"))
    assert verdict.tally["matches in the archive"] == verdict.tally["matches"]
    assert verdict.tally["rating events in the archive"]


@pytest.mark.parametrize(
    ("shape", "fault"), [(Cluster, faults.cut_replica_then_fail_over), (Sentinel, faults.fail_over)]
)
def test_a_failover_loses_nothing(tmp_path, shape, fault):
    with shape(tmp_path) as store:
        verdict, _ = run(store, tmp_path, NO_ARCHIVE, [[fault]])
    assert verdict.is_clean, str(verdict)
    assert verdict.tally["acknowledged actions"] and verdict.tally["credits of time"]


def test_two_primaries_at_once_lose_nothing(tmp_path):
    with Cluster(tmp_path, partitions=True) as store:

        def split(site, rng):
            primary = rng.choice(store.primaries())
            replica = store.replica_of(primary)
            with store.network.cut([primary.name], [node.name for node in store.nodes]):
                soon(lambda: replica.is_primary and primary.is_primary)

        verdict, _ = run(store, tmp_path, NO_ARCHIVE, [[split]])
    assert verdict.is_clean, str(verdict)
    assert verdict.tally["acknowledged actions"] and verdict.tally["credits of time"]


def test_the_run_fails_on_a_store_that_does_not_persist(tmp_path):
    with OneNode(tmp_path, durable=False) as store:
        verdict, _ = run(store, tmp_path, NO_ARCHIVE, [[faults.kill_whole_store]])
    assert verdict.lost and verdict.stuck and not verdict.is_clean
