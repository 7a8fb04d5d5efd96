"""How the page's files are handed out. No browser is needed."""

import os
import re

import pytest

from tests.support.people import refused
from wye_web.files import FOLDER, Client


def parts_of(site):
    return re.findall(r'"(static/[^"]+)"', site.stranger.get("/").text)


def test_whatever_can_run_a_script_has_a_strict_policy(site):
    for path in ("/", "/static/any/net/worker.js", "/static/any/icon.svg"):
        policy = site.stranger.get(path).headers["content-security-policy"]
        assert policy.startswith("default-src 'none'") and not re.search(r"unsafe|\*|:", policy)


def test_the_page_and_its_parts_come_compressed_and_the_parts_may_be_kept(site):
    parts = parts_of(site)
    assert any(part.endswith("net/hub.js") for part in parts), "imports of imports are preloaded"
    for path in ["", *parts]:
        response = site.stranger.get(f"/{path}")
        assert (response.status_code, response.headers["content-encoding"]) == (200, "gzip")
        assert ("immutable" in response.headers["cache-control"]) is bool(path)


def test_a_file_is_sent_plain_if_need_be_and_not_at_all_if_it_is_known(site):
    path = next(f"/{part}" for part in parts_of(site) if part.endswith("main.js"))
    plain = site.stranger.request("GET", path, headers={"Accept-Encoding": "gzip;q=0"})
    assert "content-encoding" not in plain.headers
    written = (FOLDER / "main.js").read_text().splitlines()
    assert plain.text.splitlines() == ["" if line.startswith("/**") else line.lstrip() for line in written]
    assert plain.headers["content-type"] == "text/javascript; charset=utf-8"
    again = site.stranger.request("GET", path, headers={"If-None-Match": plain.headers["etag"]})
    assert (again.status_code, again.content) == (304, b"")


def test_a_file_asked_for_under_another_edition_is_not_to_be_kept(site):
    response = site.stranger.get("/static/older/main.js")
    assert (response.status_code, response.headers["cache-control"]) == (200, "no-cache")


def test_nothing_else_is_served(site):
    for name in ("nothing.js", "..%2Ffiles.py", "%2E%2E/files.py", "boards", "index.html"):
        assert refused(site.stranger.get(f"/static/any/{name}")) == (404, "unknown_file")


def test_an_edit_makes_a_new_edition(tmp_path):
    (tmp_path / "index.html").write_text('<script src="static/main.js"></script>')
    script, client, pages = tmp_path / "main.js", Client(tmp_path), set()
    for time, text in enumerate(("one", "two", "one")):
        script.write_text(text)
        os.utime(script, (time, time))
        client.refresh()
        pages.add(client.files["index.html"].plain)
    assert len(pages) == 2


def test_only_what_starts_a_line_is_left_out_of_a_script(tmp_path):
    (tmp_path / "index.html").touch()
    (tmp_path / "main.js").write_text(
        '/**\n * One.\n */\n  // Two /* \n  /** @type {X} */ let a = "//b  /* c */";\n'
    )
    client = Client(tmp_path)
    client.refresh()
    assert client.files["main.js"].plain == b'\n\n\n\n let a = "//b  /* c */";\n'


@pytest.mark.parametrize("path", ["/v1/games", "/v1/lobby", "/v1/lobby/chat"])
def test_what_the_lobby_reads_is_compressed_only_on_request(site, path):
    plain, packed = (
        site.stranger.request("GET", path, headers={"Accept-Encoding": encoding})
        for encoding in ("identity", "gzip")
    )
    assert (plain.headers.get("content-encoding"), packed.headers["content-encoding"]) == (None, "gzip")
    assert plain.json() == packed.json()
