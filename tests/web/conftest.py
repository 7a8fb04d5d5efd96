import pytest

from tests.web.harness import WIDE, chromium
from tests.web.visitors import Visitor


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def visit(browser, request):
    """Opens a new browser on `wye up`. Any script error or breach of the page's policy fails the test."""
    visitors = []

    def arrive(person=None, *, server=None, size=WIDE, **more):
        visitors.append(Visitor(browser, server or request.getfixturevalue("up"), person, size, **more))
        return visitors[-1]

    yield arrive
    for visitor in visitors:
        visitor.context.close()
    assert not [error for visitor in visitors for error in visitor.errors]
