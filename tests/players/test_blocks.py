"""A block holds on every way of meeting but a tournament."""

import pytest

from tests.support.people import ME, OPEN, invite, ok, refused, start
from tests.tournaments.cup import Cup

UNAVAILABLE = (403, "unavailable")


def block(person, other, **more):
    ok(person.post("/v1/me/blocks", {"player": other.id, **more}))


def inviting(person, other):
    return person.post("/v1/matches", {"game": "yote", "seats": [ME, invite(other)]})


@pytest.mark.parametrize("by_the_asker", [False, True])
def test_neither_can_invite_join_or_ask_again_until_the_block_is_lifted(site, by_the_asker):
    ann, bo, cy = site.people(3)
    played, table = ann.resign(start("yote", ann, bo)), cy.create("yspahan", ME, OPEN, OPEN)
    bo.join(table)
    one, other = (ann, bo) if by_the_asker else (bo, ann)
    block(one, other)
    tries = (
        lambda: inviting(ann, bo),
        lambda: ann.command(table, "join"),
        lambda: ann.command(played, "rematch"),
    )
    assert [refused(attempt()) for attempt in tries] == [UNAVAILABLE] * 3
    assert ok(other.get("/v1/me/blocks"))["blocks"] == []
    ok(one.delete(f"/v1/me/blocks/{other.id}"))
    assert all(attempt().is_success for attempt in tries)


def test_neither_is_shown_the_others_open_table(site):
    ann, bo, cy = people = site.people(3)
    for person in people:
        person.create("yote")
    ok(ann.post("/v1/me/blocks", {"player": bo.id}))
    site.work()
    for viewer, hosts in ((ann, [ann, cy]), (bo, [bo, cy]), (site.stranger, people)):
        listed = ok(viewer.get("/v1/matches", status="waiting"))["matches"]
        assert {one["creator"] for one in listed} == {one.id for one in hosts}


def test_a_block_clears_invitations_and_leaves_a_match_in_play(site):
    ann, bo = site.people(2)
    waiting, playing = [ok(inviting(bo, ann)), ok(inviting(ann, bo))], start("yote", ann, bo)
    site.work()
    block(ann, bo)
    assert [ann.view(one)["status"] for one in (*waiting, playing)] == ["aborted", "aborted", "playing"]


def test_pairing_passes_over_the_blocked_and_takes_the_next(site):
    ann, bo, cy = site.people(3)
    block(bo, ann)
    block(cy, ann, chat_only=True)
    for person in (ann, bo):
        ok(person.post("/v1/tickets", {"game": "yote"}))
    site.pair()
    assert not site.logs()
    ticket = ok(cy.post("/v1/tickets", {"game": "yote"}))
    site.pair()
    match = cy.view({"id": ok(cy.get(f"/v1/tickets/{ticket['id']}"))["match"]})
    assert {seat["player"] for seat in match["seats"]} == {ann.id, cy.id}


def test_a_tournament_ignores_blocks(site):
    ann, bo = site.people(2)
    block(ann, bo)
    cup = Cup(site, people=[ann, bo]).start()
    site.organise()
    block(bo, ann)
    assert ann.view({"id": ok(ann.get(f"/v1/tournaments/{cup.id}"))["you"]["match"]})["status"] == "playing"


def test_a_player_limits_who_may_invite_them(site):
    (ann, bo), guest = site.members(2), site.person()
    played = ann.resign(start("yote", ann, bo))
    ok(ann.post("/v1/me/preferences", {"invitations": "accounts"}))
    assert refused(inviting(guest, ann)) == UNAVAILABLE and inviting(bo, ann).is_success
    ok(ann.post("/v1/me/preferences", {"invitations": "nobody"}))
    assert ok(ann.post("/v1/me/preferences", {"show_online": False})) == {
        "invitations": "nobody",
        "show_online": False,
    }
    assert refused(inviting(bo, ann)) == UNAVAILABLE and bo.command(played, "rematch").is_success


def test_blocks_are_checked_bounded_and_erased(site, monkeypatch):
    monkeypatch.setattr("wye.players.contacts.MAX_BLOCKS", 1)
    ann, bo, cy = site.people(3)
    block(ann, bo), block(ann, bo)
    replies = [refused(ann.post("/v1/me/blocks", {"player": one}))[0] for one in (ann.id, "a" * 16, cy.id)]
    assert replies == [422, 404, 409]
    ok(bo.delete("/v1/me"))
    block(ann, cy)
    ok(ann.delete("/v1/me"))
    assert not site.store.keys("*:blocks")
