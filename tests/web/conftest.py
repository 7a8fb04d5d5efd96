import pytest

from tests.web.harness import PHONE, WIDE, Table, chromium
from tests.web.visitors import Visitor


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def open_tabs(browser):
    tabs = {"wide": Table(browser, **WIDE), "phone": Table(browser, **PHONE)}
    yield tabs
    for tab in tabs.values():
        tab.page.context.close()


@pytest.fixture
def tabs(open_tabs):
    """Boards with no server. The page has a strict policy, so an inline style would fail the test too."""
    yield open_tabs
    errors = [tab.errors.pop() for tab in open_tabs.values() for _ in list(tab.errors)]
    assert not errors


@pytest.fixture
def table(tabs):
    tabs["wide"].page.emulate_media(reduced_motion="no-preference")
    return tabs["wide"]


@pytest.fixture
def phone(tabs):
    tabs["phone"].page.set_viewport_size(PHONE["viewport"])
    return tabs["phone"]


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
