"""Commands that race, through two command processes."""

import copy
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.people import start
from tests.support.processes import Service, StoreServer
from tests.support.site import Parts
from wye_cli.valkey import DURABLE


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("race")
    with (
        StoreServer(folder, *DURABLE) as store,
        Service("command", folder, store_url=store.url) as first,
        Service("command", folder, store_url=store.url) as second,
    ):
        yield [first.ready(), second.ready()], Parts.connect(store_url=store.url)


def race(requests):
    barrier = threading.Barrier(len(requests))
    with ThreadPoolExecutor(len(requests)) as pool:
        return sorted(pool.map(lambda request: (barrier.wait(), request())[1].status_code, requests))


def kinds(parts, match):
    return [type(event).__name__ for event in parts.log.events(match["id"])]


def through(api, person):
    twin = copy.copy(person)
    twin.http = api.http
    return twin


def test_twenty_joins_for_the_last_seat_have_one_winner(cluster):
    apis, parts = cluster
    people = [apis[index % 2].person() for index in range(20)]
    for _ in range(5):
        match = apis[0].person().create("yote")
        joins = [lambda person=person, match=match: person.command(match, "join") for person in people]
        assert race(joins) == [200] + [409] * 19
        assert kinds(parts, match) == ["Created", "Joined", "Started"]


@pytest.mark.parametrize(("alike", "statuses"), [(False, [200] + [409] * 19), (True, [200] * 20)])
def test_twenty_moves_for_one_ply_add_one_event(cluster, alike, statuses):
    apis, parts = cluster
    ann, bo = apis[0].person(), apis[1].person()
    pits = ["a1"] * 20 if alike else [file + rank for file in "abcd" for rank in "12345"]
    for _ in range(5):
        view = start("yote", ann, bo)
        moves = [lambda i=i, view=view: through(apis[i % 2], ann).act(view, pits[i]) for i in range(20)]
        assert race(moves) == statuses
        assert kinds(parts, view).count("Acted") == 1
