"""Matches that begin from a chosen position."""

import contextlib
import json
import random

import pytest

from tests.games import kit
from tests.support.people import ME, OPEN, ai, ok, play, refused, start
from wye import games
from wye.matches.model import chain
from wye.records import verify

DEALT = ["yellow:0", "roll:11223344", "draw:camel", "card:gold", "end", "draw:gold", "card:swap", "end"]
"""Each of two seats holds a card."""


def record(person, match, **params):
    return person.get(f"/v1/matches/{match['id']}/record", **params)


def play_on(person, start, *seats, **more):
    return ok(person.post("/v1/matches", {"seats": list(seats or (ME, OPEN)), "start": start, **more}))


@pytest.mark.parametrize("game", games.names())
def test_it_begins_on_the_same_board_is_unrated_and_its_record_stands_alone(site, game):
    ann, bo = people = site.members(2)
    old = play(start(game, *people, private=True), people, 24)
    ann.resign(old)
    ply = [one["ply"] for one in ann.events(old) if one["type"] == "acted" and "work" not in one["action"]][
        -4
    ]
    new = bo.join(play_on(ann, {"match": old["id"], "ply": ply}, rated=True, clock={"initial": 60}))
    assert site.stranger.view(new)["board"] == site.stranger.view(old, ply=ply)["board"]
    assert (new["from_position"], new["rated"], new["unrated_reason"]) == (True, False, "position")
    last = play(new, people, 30)
    assert verify.verify(ok(record(ann, new))).match.ply == last["ply"]
    bo.resign(new) if last["status"] == "playing" else None
    site.work()
    document = ok(record(ann, new))
    assert document["format"] == "wye-record-4" and "first position" in " ".join(
        verify.verify(document).unproved
    )
    traces = [old["id"], *(one["hash"] for one in ann.events(old)), ann.events(old)[-1]["secret"]]
    told = json.dumps([document, ann.view(new), ann.events(new)]) + record(ann, new, format="text").text
    assert not [trace for trace in traces if trace in told]
    assert ok(ann.get("/v1/me"))["ratings"] == ok(site.members(1)[0].get("/v1/me"))["ratings"]
    for form in ("json", "text"):
        copy = ok(ann.post("/v1/imports", content=record(ann, new, format=form).content))
        assert copy["board"] == site.stranger.view(new)["board"] and verify.verify(ok(record(ann, copy)))
    site.archive()
    assert list(site.worker.upkeep.audit()) == []


def test_hands_are_dealt_afresh_as_sealed_draws_once_the_table_is_full(site):
    ann, bo = site.people(2)
    hands = set()
    for _ in range(4):
        table = play_on(ann, {"actions": DEALT}, game="yspahan")
        assert table["board"]["hand"] == [] and verify.verify(ok(record(ann, table)))
        bo.join(table)
        hands.add((*ann.view(table)["board"]["hand"], *bo.view(table)["board"]["hand"]))
    assert len(hands) > 1 and {len(both) for both in hands} == {2}
    dealt = [(one["seat"], one["action"]) for one in ann.events(table) if one["type"] == "dealt"]
    assert dealt == [(0, f"card:{ann.view(table)['board']['hand'][0]}"), (1, "card:?")]
    assert verify.verify(ok(record(ann, table))).match.ply == 2


def test_the_dice_are_fresh_and_the_ai_plays_on(site):
    ann = site.person()
    views = [play_on(ann, {"actions": ["yellow:0"]}, ai(), ME, ai(), game="yspahan") for _ in range(4)]
    assert len({ann.events(view)[2]["action"] for view in views}) > 1
    site.work()
    assert ann.view(views[0])["to_act"] == 1
    ok(ann.command(ann.resign(views[0]), "analysis"))
    site.work()
    assert ok(ann.get(f"/v1/matches/{views[0]['id']}/analysis"))["analysis"]["decisions"][0]["ply"] == 1


def test_a_rematch_and_a_further_match_begin_from_the_position_too(site):
    ann = site.person()
    first = ann.resign(play_on(ann, {"actions": DEALT}, ME, ai(), game="yspahan"))
    board = site.stranger.view(first)["board"]
    for view in (ok(ann.command(first, "rematch")), play_on(ann, {"match": first["id"]}, ME, ai())):
        assert site.stranger.view(view)["board"] == board


def test_a_start_that_does_not_fit_is_refused(site):
    ann, bo = people = site.people(2)
    over = play(start("yinsh", *people, options={"blitz": True}), people)

    def refusal(ply=0, seats=(ME, OPEN), **more):
        return refused(
            bo.post("/v1/matches", {"seats": seats, "start": {"match": over["id"], "ply": ply}, **more})
        )

    assert refusal(over["ply"]) == (422, "bad_start")
    assert refusal(game="yote") == (422, "bad_request")
    assert refusal(options={"blitz": False}) == (422, "bad_options")
    assert refusal(seats=[ME, OPEN, OPEN]) == (422, "bad_seats")
    assert refused(ann.post("/v1/matches", {"seats": [ME, OPEN]})) == (422, "bad_request")
    assert play_on(ann, {"match": over["id"]}, game="yinsh")["options"] == {"blitz": True}


@pytest.mark.parametrize("change", [{"hands": [13, 12]}, {"rows": 7}, {"extra": 1}, {"phase": "over"}])
def test_a_board_that_no_game_has_is_refused_in_a_record_and_in_an_import(site, change):
    ann = site.person()
    view = play_on(ann, {"actions": ["c3"]}, game="yote")
    document = ok(record(ann, view))
    (created,) = document["events"]
    created["start"] |= change
    created["hash"] = chain.link(chain.GENESIS, created)
    with pytest.raises(verify.Unsound, match="event 1: created"):
        verify.verify(document)
    reply = ann.post("/v1/imports", content=f"Game: yote\nPosition: {json.dumps(created['start'])}\na1\n")
    assert reply.status_code == 422 and "line 2" in reply.json()["detail"]


@pytest.mark.parametrize("players", [2, 4])
def test_yspahan_goes_on_from_nearly_every_position_with_every_card_accounted_for(players):
    game, rng, resumed = games.get("yspahan"), random.Random(players), 0
    positions = [state for state, _ in kit.random_game(game, {"players": players}, rng)]
    for state in positions:
        with contextlib.suppress(games.BadView):
            again = game.resume(state.options, state.view(None))
            while again.private_to is not None:
                again = again.apply(again.sample_chance(rng))
            assert again.view(None) == state.view(None) and (
                again.legal_actions() or again.to_act == games.CHANCE
            )
            resumed += 1
    assert resumed >= 0.98 * sum(state.private_to is None for state in positions)
