import pytest

from tests.support.people import ME, OPEN, invite, ok, refused, start


def ids(page):
    return [view["id"] for view in ok(page)["matches"]]


def test_the_public_list_is_compressed_for_those_who_ask(site):
    site.person().create("yspahan", ME, OPEN)
    site.work()
    plain, packed = (
        site.stranger.request("GET", "/v1/matches", headers={"Accept-Encoding": encoding})
        for encoding in ("identity", "gzip")
    )
    assert len(ids(plain)) == 1 and packed.json() == plain.json()
    assert int(packed.headers["content-length"]) < int(plain.headers["content-length"]) == len(plain.content)


def test_lists_follow_the_status_and_hide_private_matches(site):
    ann, bo = site.people(2)
    waiting, playing = ann.create("yote"), start("yinsh", ann, bo)
    finished, private = ann.resign(start("yote", ann, bo)), ann.create("yote", ME, OPEN, private=True)
    site.work()
    for status, match in (("waiting", waiting), ("playing", playing), ("finished", finished)):
        assert ids(bo.get("/v1/matches", status=status)) == [match["id"]]
    assert ids(bo.get("/v1/matches", game="yinsh")) == [playing["id"]]
    assert private["id"] in ids(ann.get(f"/v1/players/{ann.id}/matches"))
    assert private["id"] not in ids(bo.get(f"/v1/players/{ann.id}/matches"))
    assert ids(bo.get(f"/v1/players/{bo.id}/matches", status="active")) == [playing["id"]]


def test_a_list_is_paged_by_cursor(site):
    ann = site.person()
    made = [ann.create(game)["id"] for game in ["yote", "yinsh"] * 4]
    site.work()
    seen, more = [], {}
    while more is not None:
        page = ann.get("/v1/matches", limit=3, **more)
        seen, more = seen + ids(page), page.json()["next"] and {"cursor": page.json()["next"]}
    assert sorted(seen) == sorted(made)
    assert refused(ann.get("/v1/matches", cursor="x")) == (422, "bad_request")


def pages(person, path, limit, cursor=None):
    """Every page of a list, as the text of its reply."""
    while True:
        reply = person.get(path, limit=limit, **({"cursor": cursor} if cursor else {}))
        yield reply
        if not (cursor := ok(reply)["next"]):
            return


@pytest.fixture
def mixed(site):
    """Ann's list, with public and private matches among each other, some of them in one millisecond."""
    site.clock.stop()
    ann, made = site.person(), {True: [], False: []}
    for number, private in enumerate([True, False, True, True, False, False, True, True, True, False, True]):
        site.clock.advance(number % 3 != 0)
        made[private].append(ann.create("yote", private=private))
    site.work()
    return ann, f"/v1/players/{ann.id}/matches", made[False], made[True]


@pytest.mark.parametrize("max_hidden", [1, 2, 1000])
@pytest.mark.parametrize("limit", [1, 2, 20])
def test_no_page_or_cursor_gives_a_private_match_away(site, mixed, limit, max_hidden):
    ann, path, public, private = mixed
    site.reader.history.max_hidden = max_hidden
    for viewer in (site.stranger, site.person()):
        replies = list(pages(viewer, path, limit))
        assert sorted(one for reply in replies for one in ids(reply)) == sorted(one["id"] for one in public)
        assert not [one for one in private if any(one["id"] in reply.text for reply in replies)]
    assert sum(len(ids(reply)) for reply in pages(ann, path, limit)) == len(public + private)


@pytest.mark.parametrize("max_hidden", [1, 2, 1000])
def test_cursors_just_above_and_below_a_private_id_get_the_same_reply(site, mixed, max_hidden):
    _, path, _, private = mixed
    site.reader.history.max_hidden = max_hidden
    for match in private:
        stem = f"{match['created_at']:013}{match['id'][:8]}"
        below, above = (ok(site.stranger.get(path, limit=1, cursor=stem + end * 8)) for end in "2z")
        assert below == above


def test_a_cursor_that_names_a_private_match_still_works(site, mixed):
    _, path, public, private = mixed
    position = f"{private[3]['created_at']:013}{private[3]['id']}"
    older = {one["id"] for one in public if f"{one['created_at']:013}{one['id']}" < position}
    assert older and set(ids(site.stranger.get(path, cursor=position))) == older


def test_a_private_match_is_listed_for_those_who_joined_or_were_invited(site):
    ann, joiner, invited = site.people(3)
    match = joiner.join(ann.create("yspahan", ME, OPEN, invite(invited), private=True))
    site.work()
    for viewer in (joiner, invited):
        assert ids(viewer.get(f"/v1/players/{ann.id}/matches")) == [match["id"]]
