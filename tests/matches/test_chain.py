import hashlib
import hmac

import pytest
import rfc8785
from hypothesis import given
from hypothesis import strategies as st

from tests.support.offline import SECRET, Table
from wye import games
from wye.matches.model import chain, chance
from wye.matches.model import events as ev
from wye.matches.model.masking import show
from wye.matches.store import codec

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(1 - 2**53, 2**53 - 1) | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.from_regex("[a-z_]+", fullmatch=True), inner),
    max_leaves=8,
)


@given(VALUES)
def test_the_hashed_form_is_rfc_8785(value):
    assert chain.canonical(value) == rfc8785.dumps(value)


@pytest.mark.parametrize("game", games.names())
def test_what_a_spectator_sees_is_enough_to_follow_the_chain(game):
    table, head = Table(game), chain.GENESIS
    match = table.play()
    for step in table.steps:
        public = show(step).public
        head = chain.link(head, public)
        assert head == public["hash"]
    assert head == match.head


def test_the_first_event_commits_to_the_secret_and_the_last_reveals_it():
    table = Table("yspahan", 3)
    table.play()
    first, *middle, last = (show(step).public for step in table.steps)
    assert first["commitment"] == hashlib.sha256(bytes.fromhex(last["secret"])).hexdigest()
    assert (first["format"], first["rules"]) == (1, 1)
    assert SECRET not in str([first, middle])


def test_a_nonce_changes_later_dice_and_nothing_else_does():
    def rolls(nonce, delay=0):
        table = Table("yspahan", 3)
        table.now += delay
        table.act("yellow:0", nonce)
        return table.steps[-1].event.action

    assert rolls("one") == rolls("one", delay=5000) != rolls("two")


def test_a_draw_that_would_favour_low_results_is_drawn_again(monkeypatch):
    draws = iter([2**32 - 1, 2**32 - 4, 2**32 - 5])
    monkeypatch.setattr(hmac, "digest", lambda *_: next(draws).to_bytes(4))
    assert chance.DerivedDice(SECRET, "m", 0, "").randrange(6) == 5


WHOLE = st.integers(0, 2**53)
FIELDS = {int: WHOLE, str: st.text(max_size=8)}


@given(WHOLE, st.data())
def test_every_event_comes_back_from_its_stored_form(at, data):
    table = Table("yspahan", [ev.Seat("player", "ann", True), ev.Seat("ai", level=2)], ev.Clock(days=3))
    simple = [ev.Joined, ev.Left, ev.Acted, ev.Rolled, ev.Dealt, ev.DrawOffered, ev.DrawDeclined, ev.Credited]
    events = [step.event for step in table.steps]
    events += [
        ev.Forfeited(1, "idle"),
        ev.Ruled("add_time", "é", "why", 0, 5),
        ev.Ended("aborted", "", (1,), (), ""),
    ]
    for kind in simple:
        types = kind.__annotations__.values()
        events.append(kind(*(data.draw(FIELDS[one]) for one in types if one in FIELDS)))
    events += [ev.TakebackAsked(0), ev.TakebackAgreed(1), ev.TakebackDeclined(2), ev.TakenBack(9, 0, 4)]
    assert {type(event) for event in events} == set(ev.Event.__args__)
    assert codec.unpack(codec.pack(at, events)) == (at, events)
