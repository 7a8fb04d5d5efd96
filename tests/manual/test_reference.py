"""The page at /docs."""

import re

import pytest
from playwright.sync_api import sync_playwright

import wye_api
from tests.support.tools import need
from wye_api.server import document as openapi_document
from wye_http.reference import fields


def test_it_has_every_route_and_field_and_no_link_to_nowhere(site):
    page = site.stranger.get("/docs").text
    anchors = re.findall(r' id="([^"]+)"', page)
    assert len(set(anchors)) == len(anchors) and {one.name for one in wye_api.endpoints()} <= set(anchors)
    assert set(re.findall(r'href="#([^"]+)"', page)) <= set(anchors)
    for name, schema in openapi_document()["components"]["schemas"].items():
        section = page.partition(f'id="{name}"')[2].partition("</section>")[0]
        assert [field for field in schema["properties"] if f"<code>{field}</code>" not in section] == []
    assert "&lt;code" not in page and "`" not in page


def test_a_description_is_text_and_not_markup():
    assert fields.prose("<b> is `a<b`") == "&lt;b&gt; is <code>a&lt;b</code>"


@pytest.mark.slow
def test_a_browser_loads_nothing_else_and_needs_no_sideways_scrolling(up):
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=need("chromium")) as browser,
    ):
        page, asked, complaints = browser.new_page(viewport={"width": 375, "height": 700}), [], []
        page.on("request", lambda request: asked.append(request.url))
        page.on("console", lambda message: complaints.append(message.text))
        policy = page.goto(f"{up.url}/docs").headers["content-security-policy"]
        assert policy.startswith("default-src 'none'") and "unsafe" not in policy
        assert page.evaluate("[document.styleSheets.length, document.documentElement.scrollWidth]") == [
            1,
            375,
        ]
    assert (asked, complaints) == ([f"{up.url}/docs"], [])
