import pytest

from tests.support.site import Site, files_in
from wye.storage.connection import connect


@pytest.fixture
def real_site(shared_store, archive_url, tmp_path):
    """The whole service on a real store, with each kind of archive."""
    shared_store.client.flushall()
    broker = connect(shared_store.url.removesuffix("0") + "1")
    site = Site(shared_store.client, broker, **{**files_in(tmp_path), "archive_url": archive_url})
    yield site
    site.close()


@pytest.fixture
def site(real_site):
    return real_site
