import pytest

from tests.support.post import MailServer, PushService


@pytest.fixture
def push():
    with PushService() as service:
        yield service


@pytest.fixture
def mail():
    with MailServer() as server:
        yield server


@pytest.fixture
def site(make_site, push, mail):
    return make_site(push_services=push.origin, **mail.settings)
