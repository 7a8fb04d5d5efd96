import pytest
from hypothesis import HealthCheck, settings

from tests.support.processes import StoreServer, Up
from tests.support.site import Site, fake_redis
from wye.storage.connection import connect

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile("seeded")

SLOW_FILES = ("tests/chaos/", "tests/deploy/", "tests/faults/test_cluster.py", "tests/e2e/test_schema.py")


def pytest_itemcollected(item):
    if item.nodeid.startswith(SLOW_FILES) or "browser" in item.fixturenames:
        item.add_marker("slow")


@pytest.fixture
def make_site(tmp_path):
    """Makes the whole service in this process, on fakeredis, with the settings given."""

    def make(**more):
        return Site(fake_redis(), fake_redis(), **{"key_file": str(tmp_path / "keys.json"), **more})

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
    return Site(shared_store.client, broker, key_file=str(tmp_path / "keys.json"))


@pytest.fixture(scope="session")
def up(tmp_path_factory):
    """One `wye up` for all the tests that leave its processes alone."""
    with Up(tmp_path_factory.mktemp("up")) as server:
        yield server
