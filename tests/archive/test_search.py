"""Searches and totals give what a plain filter over every match gives, wherever the matches lie."""

import csv
import io
import itertools
import json
import random

import pytest

from tests.support.people import ME, OPEN, ai, invite, ok, play, refused, start
from wye.matches.model import events as ev


def found(viewer, path, **query):
    ids, cursor = [], {}
    while cursor is not None:
        page = ok(viewer.get(path, **query, **cursor))
        ids += [view["id"] for view in page["matches"]]
        cursor = page["next"] and {"cursor": page["next"]}
    return ids


def season(site, people, rng):
    """Forty matches of every kind: some archived, some only copied, some not yet, and some running."""
    made = []
    for number in range(40):
        site.clock.advance(rng.randrange(3))
        game = rng.choice(["yinsh", "yote", "yspahan"])
        table = rng.sample(people, 3 if game == "yspahan" and rng.random() < 0.5 else 2)
        view = start(game, *table, rated=game != "yspahan" and rng.random() < 0.6, private=rng.random() < 0.3)
        made.append(view := play(view, table, 6, number))
        if number % 9 == 1 and len(table) == 2:
            [ok(person.command(view, "draw")) for person in table]
        elif number % 9:
            [person.resign(view) for person in table[1:]]
        if number % 11 == 3:
            site.writer.matches.rule(view["id"], ev.Ruled("void", "Ada", "A test"))
        if number in (20, 32):
            site.archive(move=number == 20)
    site.work()
    return sorted(map(site.stranger.view, made), key=lambda view: (view["created_at"], view["id"]))[::-1]


def result(view, player):
    if view["status"] != "finished" or view["void"]:
        return None
    seat = [seat["player"] for seat in view["seats"]].index(player)
    return "drawn" if not view["winners"] else "won" if seat in view["winners"] else "lost"


def fits(view, viewer, player=None, opponent=None, since=0, until=10**14, **same):
    players = {seat["player"] for seat in view["seats"]}
    may_see = viewer.id in ({player, opponent} if opponent else players) and player
    if not ({player, opponent} <= {None, *players} and since <= view["created_at"] < until):
        return False
    facts = {**view, "result": player and result(view, player)}
    return (may_see or not view["private"]) and all(facts[name] == value for name, value in same.items())


def test_any_search_and_any_total_agrees_with_the_matches(site):
    site.clock.stop()
    people, rng = site.members(4), random.Random(1)
    views, hits = season(site, people, rng), 0
    choices = {
        "game": ["yinsh", "yote", "yspahan"],
        "opponent": [person.id for person in people[1:]],
        "result": ["won", "won", "drawn", "lost", "lost"],
        "rated": [True, False],
        "since": [view["created_at"] for view in views[15:]],
        "until": [view["created_at"] for view in views[:25]],
    }
    for stage in range(2):
        for _ in range(60):
            viewer, player = rng.choice([site.stranger, *people]), rng.choice([None, *[people[0].id] * 3])
            names = [name for name in choices if rng.random() < 0.3]
            query = {
                one: rng.choice(choices[one]) for one in names if player or one not in ("opponent", "result")
            }
            wanted = [view for view in views if fits(view, viewer, player, **query)]
            wanted = [view["id"] for view in wanted if player or view["status"] != "aborted"]
            path = f"/v1/players/{player}/matches" if player else "/v1/matches"
            assert found(viewer, path, limit=rng.choice([2, 5, 100]), **query) == wanted, query
            hits += len(wanted)
        site.reader.history.max_hidden = 1
        site.archive(move=bool(stage))
    assert hits > 400
    ann = people[0].id
    for viewer, opponent in itertools.product([site.stranger, *people], [None, people[1].id]):
        totals = ok(viewer.get(f"/v1/players/{ann}/stats", **({"opponent": opponent} if opponent else {})))
        for game, counted in totals["games"].items():
            results = [result(view, ann) for view in views if fits(view, viewer, ann, opponent, game=game)]
            numbers = {name: results.count(name) for name in ("won", "drawn", "lost")}
            assert counted == {"played": sum(numbers.values()), **numbers}
    assert not list(site.worker.upkeep.audit())


def test_a_private_match_stays_out_of_a_strangers_pages_totals_and_exports(site):
    ann, bo, cy = site.people(3)
    hidden, shown = [], []
    for private in (True, False, True, True, False, True):
        (hidden if private else shown).append(bo.resign(start("yote", ann, bo, private=private))["id"])
    site.archive()
    base = f"/v1/players/{ann.id}"
    for viewer, query in itertools.product((site.stranger, cy), ({}, {"opponent": bo.id}, {"result": "won"})):
        replies = [viewer.get(f"{base}/matches", limit=limit, **query).text for limit in (1, 2, 3)]
        replies += [viewer.get(f"{base}/records", format=kind, **query).text for kind in ("jsonl", "csv")]
        assert not [one for one in hidden if one in "".join(replies)]
        assert all(one in reply for one in shown for reply in replies[1:])
        assert ok(viewer.get(f"{base}/stats", **query))["games"]["yote"]["won"] == 2
    assert ok(bo.get(f"{base}/stats"))["games"]["yote"]["won"] == 6


def test_an_invited_player_still_sees_the_private_match_that_they_declined(site):
    ann, bo = site.people(2)
    ok(bo.command(view := ann.create("yote", ME, invite(bo), private=True), "leave"))
    site.archive()
    assert [found(viewer, f"/v1/players/{ann.id}/matches") for viewer in (bo, site.stranger)] == [
        [view["id"]],
        [],
    ]
    assert found(bo, f"/v1/players/{bo.id}/matches") == []


@pytest.mark.parametrize("name", ["=1+1", "+1 Ann", "-2+3", "@SUM(A1)"])
def test_a_name_in_a_table_of_results_stays_text(make_site, name):
    site = make_site()
    ann = site.person(name='Zoë, the "first"; =1', password="a long secret")
    sly = site.person(name=name, password="a long secret")
    sly.resign(start("yote", ann, sly))
    ann.create("yspahan", ME, ai(2), OPEN)
    site.archive()
    reply = site.stranger.get(f"/v1/players/{ann.id}/records", format="csv")
    waiting, finished = csv.DictReader(io.StringIO(reply.content.decode("utf-8-sig")))
    assert reply.headers["content-type"].startswith("text/csv")
    assert (finished["name_1"], finished["name_2"]) == ('Zoë, the "first";\' =1', f"'{name}")
    assert (finished["place_1"], finished["place_2"], finished["end_reason"]) == ("1", "2", "resignation")
    assert (waiting["name_2"], waiting["status"], waiting["place_1"]) == ("AI level 2", "waiting", "")


def test_records_take_the_same_filters(make_site):
    site = make_site()
    ann, bo = site.people(2)
    won, _ = bo.resign(start("yote", ann, bo)), ann.resign(start("yote", ann, bo))
    site.archive()
    lines = site.stranger.get(f"/v1/players/{ann.id}/records", result="won").text.splitlines()
    assert [json.loads(line)["match"] for line in lines] == [won["id"]]


@pytest.mark.parametrize(
    "query", ["game=chess", "result=beat", "since=March", "until=-1", "rated=maybe", "opponent=Bo"]
)
def test_a_bad_filter_is_refused_by_name(make_site, query):
    ann = make_site().person()
    for route in ("matches", "records"):
        reply = ann.get(f"/v1/players/{ann.id}/{route}?{query}")
        assert refused(reply)[0] == 422 and reply.json()["detail"].startswith(query.partition("=")[0])


def test_without_an_archive_all_stays_in_the_store_and_only_what_is_new_is_refused(make_site):
    site = make_site(archive_url="")
    ann, bo = site.people(2)
    view = bo.resign(start("yote", ann, bo))
    ok(ann.request("POST", "/v1/imports", content="e7 e8 resign"))
    site.archive()
    assert len(site.logs()) == 2 and not list(site.worker.upkeep.audit())
    assert found(bo, "/v1/matches", game="yote") == found(bo, f"/v1/players/{ann.id}/matches") == [view["id"]]
    assert view["id"] in bo.get(f"/v1/players/{ann.id}/records").text
    for path in (
        "/v1/matches?rated=true",
        f"/v1/players/{ann.id}/matches?result=won",
        f"/v1/players/{ann.id}/stats",
        "/v1/imports",
    ):
        assert refused(ann.get(path)) == (409, "no_archive")
    ok(ann.delete("/v1/me"))
