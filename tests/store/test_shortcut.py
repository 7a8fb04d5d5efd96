"""Connections that are kept out of the pool must never carry one caller's reply to another."""

import multiprocessing
from concurrent.futures import ThreadPoolExecutor

import pytest
import redis

from tests.support.processes import StoreServer
from wye.store import shortcut
from wye.store.shortcut import Shortcut


@pytest.fixture
def way(shared_store, monkeypatch):
    monkeypatch.setattr(shortcut, "_TRUSTED_SECONDS", 3600)
    return Shortcut(shared_store.client)


def test_a_refusal_leaves_no_reply_for_the_next_caller(way):
    with pytest.raises(redis.ResponseError):
        way.send([("ECHO",), ("ECHO", "unread")])
    assert way.execute_command("ECHO", "mine") == b"mine"


def test_more_callers_than_kept_connections_each_get_their_own_replies(way):
    with ThreadPoolExecutor(30) as pool:
        replies = list(pool.map(lambda n: way.send([("ECHO", n), ("ECHO", -n)]), range(1000)))
    assert replies == [[b"%d" % n, b"%d" % -n] for n in range(1000)]


def test_many_shortcuts_do_not_drain_one_pool(shared_store):
    assert all(Shortcut(shared_store.client).execute_command("PING") for _ in range(100))


def test_a_forked_process_opens_its_own_connection(way):
    forking, parents = multiprocessing.get_context("fork"), way.execute_command("CLIENT", "ID")
    childs = forking.Value("q", parents)
    child = forking.Process(target=lambda: setattr(childs, "value", way.execute_command("CLIENT", "ID")))
    child.start()
    child.join()
    assert childs.value != parents == way.execute_command("CLIENT", "ID")


def test_a_connection_that_lay_idle_is_checked_first(tmp_path, monkeypatch):
    monkeypatch.setattr(shortcut, "_TRUSTED_SECONDS", 0)
    with StoreServer(tmp_path) as server:
        way = Shortcut(server.client)
        assert way.execute_command("PING")
        server.kill()
        server.start()
        assert way.execute_command("PING")
