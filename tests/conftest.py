import pytest
from hypothesis import HealthCheck, settings

from tests.support.postgres import Postgres
from tests.support.processes import StoreServer, Up
from tests.support.site import Site, fake_redis, files_in
from wye.core.ids import new_id
from wye.storage.connection import connect
from wye.storage.sql import sqlite_url

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile("seeded")

SLOW = (
    "tests/ai/test_fitting.py",
    "tests/ai/test_yote_endgame.py::test_the_longest",
    "tests/chaos/",
    "tests/deploy/",
    "tests/faults/test_cluster.py",
    "tests/faults/test_disk.py",
    "tests/e2e/test_club.py",
    "tests/puzzles/test_catalogue.py::test_just_one_action",
    "tests/e2e/test_crowd.py",
    "tests/manual/test_pages.py::test_a_fourth_game",
    "tests/operations/test_repair.py::test_the_commands_keep",
    "tests/e2e/test_schema.py",
    "tests/client/test_restart.py",
    "tests/client/test_bot_command.py",
    "tests/client/test_batch.py::test_the_uncompiled",
    "tests/client/test_batch.py::test_a_hoarder",
    "tests/client/test_batch.py::test_the_caravan",
    "tests/client/test_sharing.py::test_a_silent_engine",
    "tests/client/test_sharing.py::test_a_slow_match",
    "tests/client/test_sharing.py::test_a_turn_that_waited",
    "tests/client/test_sharing.py::test_a_bot_that_starts",
    "tests/ai/test_round_robin.py::test_a_bot_that_fails",
    "tests/ai/test_round_robin.py::test_the_intervals",
    "tests/e2e/test_operating.py::test_a_club_is_rebuilt",
    "tests/e2e/test_up.py::test_an_outage_longer",
    "tests/e2e/test_up.py::test_no_process_is_left_behind",
    "tests/archive/test_commands.py",
    "tests/operations/test_repair.py::test_whichever_bit",
)


def pytest_itemcollected(item):
    if item.nodeid.startswith(SLOW) or {"browser", "postgres"} & set(item.fixturenames):
        item.add_marker("slow")


@pytest.fixture
def make_site(tmp_path):
    """Makes the whole service in this process, on fakeredis, with the settings given."""

    def make(**more):
        archive = sqlite_url(tmp_path / f"{new_id()}.sqlite")
        return Site(fake_redis(), fake_redis(), **{**files_in(tmp_path), "archive_url": archive, **more})

    return make


@pytest.fixture
def site(make_site):
    return make_site()


@pytest.fixture(scope="session")
def shared_store(tmp_path_factory):
    with StoreServer(tmp_path_factory.mktemp("store")) as server:
        yield server


@pytest.fixture
def real_site(shared_store, tmp_path):
    """As `site`, on a real server: for Lua, streams and memory."""
    shared_store.client.flushall()
    broker = connect(shared_store.url.removesuffix("0") + "1")
    yield (site := Site(shared_store.client, broker, **files_in(tmp_path)))
    site.close()


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.slow)])
def archive_url(request, tmp_path):
    """An empty archive of each kind."""
    if request.param == "sqlite":
        return files_in(tmp_path)["archive_url"]
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture(scope="session")
def up(tmp_path_factory):
    """One `wye up` for all the tests that leave its processes alone."""
    with Up(tmp_path_factory.mktemp("up")) as server:
        yield server
