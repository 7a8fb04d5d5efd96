"""Retries, streams that are cut, and errors that name their cause."""

import pickle
from itertools import islice

import httpx
import pytest

from tests.client.meddling import ME, OPEN, cut_streams, lose_first_replies, play, start
from wye.client import Client, ClientError, Refused, Unreachable, View


def problem(status, code, **headers):
    return httpx.Response(status, json={"code": code, "detail": "Not now."}, headers=headers)


def first(*faults):
    """Each of these, raised or given as the reply, and then the server's own replies."""
    waiting = list(faults)

    def meddle(request, onward):
        if not waiting:
            return onward(request)
        if isinstance(fault := waiting.pop(0), Exception):
            raise fault
        return fault

    return meddle


def test_what_may_pass_is_tried_again_under_one_key_and_as_late_as_asked(connect):
    ann, pauses = connect(), []
    ann._line.pause = pauses.append
    ann.wire.requests.clear()
    ann.wire.meddle = first(
        httpx.ConnectError("refused"),
        httpx.Response(504, text="<html>Gateway Time-out</html>"),
        problem(503, "store_unavailable"),
        problem(409, "busy"),
        problem(429, "rate_limited", **{"Retry-After": "7"}),
    )
    assert ann.create_match("yote", [ME, OPEN]).status == "waiting"
    assert len({request.headers["Idempotency-Key"] for request in ann.wire.requests[:6]}) == 1
    assert len(pauses) == 5 and pauses[-1] == 7


def test_a_seat_that_acts_twice_running_plays_each_action_once(connect):
    clients = [connect(), connect()]
    view = start("yspahan", *clients)
    for client in clients:
        client.wire.meddle = lose_first_replies()
    play(view, clients, 12)
    acted = [event for event in clients[0].list_events(view) if event["type"] == "acted"]
    assert len({event["nonce"] for event in acted}) == len(acted) == 12
    assert acted[0]["seat"] == acted[1]["seat"]


@pytest.mark.parametrize(
    ("fault", "kind", "words"),
    [
        (httpx.ConnectError("refused"), Unreachable, "wye.test does not answer: refused"),
        (problem(503, "store_full"), Unreachable, "store_full"),
        (problem(429, "rate_limited"), Refused, "Not now"),
        (problem(500, "internal_error"), Refused, "500"),
        (httpx.Response(404, text="<html>"), ClientError, "not as a Wye server"),
        (httpx.Response(200, text="<html>"), ClientError, "not one that a Wye server gives"),
        (httpx.Response(301, headers={"Location": "https://wye.test"}), ClientError, "https://wye.test"),
    ],
)
def test_an_error_names_its_cause(connect, fault, kind, words):
    ann = connect(patience=0)
    ann.wire.meddle = first(fault)
    with pytest.raises(ClientError, match=words) as raised:
        ann.get_me()
    assert type(raised.value) is kind and str(pickle.loads(pickle.dumps(raised.value))) == str(raised.value)


def test_a_refusal_is_not_mistaken_for_a_repeat(connect):
    connect(name="Ann", password="a long secret")
    other = connect(sign_up=False)
    other.wire.meddle = first(httpx.ConnectError("refused"))
    with pytest.raises(Refused) as raised:
        other.sign_up("Ann", "a long secret")
    assert (raised.value.status, raised.value.code) == (409, "name_taken")


@pytest.mark.parametrize("match", ["..", "../me", "a b", "é?x#y"])
def test_an_id_cannot_name_another_route(connect, match):
    with pytest.raises(Refused, match="404"):
        connect().get_match(match)


@pytest.mark.parametrize("url", ["localhost:8000", "ftp://wye.test", "http://", "http://wye.test:99999", " "])
def test_a_bad_address_is_refused_at_once(url):
    with pytest.raises(ValueError, match="address is like"):
        Client(url)


def test_a_match_stream_that_is_cut_at_every_message_has_no_gap_or_repeat(site, connect):
    clients = ann, bo = connect(), connect()
    view, watcher, events = start("yspahan", ann, bo), connect(), []
    watcher.wire.meddle = cut_streams(after_frames=1)
    for seen in watcher.follow_match(view):
        events += seen.events
        assert seen.version == len(events)
        if not seen.over:
            view = play(view, clients, 1) if seen.ply < 10 else ann.resign(view)
    assert [event["hash"] for event in events] == [event["hash"] for event in ann.list_events(view)]
    assert seen.end_reason == "resignation" and len(watcher.wire.requests) > 8
    assert list(watcher.follow_match(view, after=seen.version)) == []


def test_my_stream_tells_what_ended_while_it_was_cut_and_repeats_nothing(site, connect):
    ann, bo = connect(), connect()
    ending, resting, ticket = start("yote", ann, bo), start("yinsh", ann, bo), ann.create_ticket("yote")
    site.work()
    ann.wire.meddle = cut_streams(after_frames=1)
    news = ann.follow_me()
    assert {one.id for one in islice(news, 3)} == {ending.id, resting.id, ticket.id}
    bo.resign(ending)
    ann.cancel_ticket(ticket)
    site.work()
    assert [(one.id, one.status) for one in islice(news, 2)] == [
        (ending.id, "finished"),
        (ticket.id, "cancelled"),
    ]
    invitation = bo.create_match("yote", [ME, {"kind": "invite", "player": ann.id}])
    site.work()
    assert isinstance(heard := next(news), View) and heard.id == invitation.id


def test_a_download_that_is_cut_is_an_error_and_not_a_shorter_list(site, connect):
    def half(_):
        yield b'{"format": 1}\n{"form'
        raise httpx.ReadError("reset")

    ann = connect()
    ann.wire.meddle = lambda request, _: httpx.Response(200, content=half(request))
    records = ann.list_player_records(ann.id)
    assert next(records) == '{"format": 1}'
    with pytest.raises(Unreachable):
        next(records)
