"""Connections that are kept out of the pool must never carry one caller's reply to another."""

import multiprocessing
from concurrent.futures import ThreadPoolExecutor

import pytest
import redis

from tests.support.clock import ManualClock
from tests.support.processes import StoreServer
from wye.storage.fast_connection import FastConnection


@pytest.fixture
def clock():
    clock = ManualClock()
    clock.stop()
    return clock


@pytest.fixture
def fast(shared_store, clock):
    return FastConnection(shared_store.client, clock)


def test_a_refusal_leaves_no_reply_for_the_next_caller(fast):
    with pytest.raises(redis.ResponseError):
        fast.send([("ECHO",), ("ECHO", "unread")])
    assert fast.execute_command("ECHO", "mine") == b"mine"


def test_more_callers_than_kept_connections_each_get_their_own_replies(fast):
    with ThreadPoolExecutor(30) as pool:
        replies = list(pool.map(lambda n: fast.send([("ECHO", n), ("ECHO", -n)]), range(1000)))
    assert replies == [[b"%d" % n, b"%d" % -n] for n in range(1000)]


def test_many_fast_connections_do_not_drain_one_pool(shared_store, clock):
    assert all(FastConnection(shared_store.client, clock).execute_command("PING") for _ in range(100))


def test_a_forked_process_opens_its_own_connection(fast):
    forking, parents = multiprocessing.get_context("fork"), fast.execute_command("CLIENT", "ID")
    childs = forking.Value("q", parents)
    child = forking.Process(target=lambda: setattr(childs, "value", fast.execute_command("CLIENT", "ID")))
    child.start()
    child.join()
    assert childs.value != parents == fast.execute_command("CLIENT", "ID")


def test_the_first_command_after_a_quick_restart_works(tmp_path, clock):
    with StoreServer(tmp_path) as server:
        fast = FastConnection(server.client, clock)
        assert fast.execute_command("PING")
        server.kill()
        server.start()
        clock.advance(10)
        assert fast.execute_command("PING")
