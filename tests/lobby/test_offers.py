"""Who is online, and waiting tickets as offers."""

from tests.support.people import ok, refused
from wye.core.clock import SECOND
from wye.players.online import Online

BLITZ, RAPID = {"initial": 180, "increment": 2}, {"initial": 600, "increment": 0}


def seek(person, game="yote", **terms):
    return ok(person.post("/v1/tickets", {"game": game, **terms}))


def offers(person):
    return ok(person.get("/v1/lobby"))["offers"]


def accept(person, offer, **more):
    return person.post(f"/v1/offers/{offer['id']}/accept", **more)


def online(site):
    site.reader.services[Online].flush()
    lobby = ok(site.stranger.get("/v1/lobby"))
    return [one["id"] for one in lobby["online"]], lobby["others_online"]


def test_readers_and_listeners_are_online_and_only_the_willing_are_named(site):
    (ann, bot, shy), guest = site.members(3), site.person()
    ok(bot.post("/v1/me/bot")), ok(shy.post("/v1/me/preferences", {"show_online": False}))
    with bot.stream("/v1/me/stream") as stream:
        next(stream)
        for person in (ann, shy, guest):
            ok(person.get("/v1/me"))
        assert online(site) == ([ann.id, bot.id], 2)
        site.clock.advance(40 * SECOND)
        assert online(site) == ([bot.id], 0)
    site.clock.advance(40 * SECOND)
    assert online(site) == ([], 0)


def test_an_offer_is_taken_once_and_its_other_clocks_go_with_it(site):
    ann, bo, cy = site.people(3)
    search = seek(ann, clock=BLITZ, other_clocks=[RAPID, BLITZ, None])
    assert offers(ann) == [] and {one["id"] for one in offers(bo)} == {search["id"], *search["others"]}
    (rapid,) = (one for one in offers(bo) if one["clock"] == RAPID)
    ticket, again = (ok(accept(bo, rapid, headers={"Idempotency-Key": "k"})) for _ in "ab")
    match = ann.view({"id": ticket["match"]})
    assert (again, match["status"], match["clock"], len(site.logs())) == (ticket, "playing", RAPID, 1)
    assert offers(cy) == [] and refused(accept(cy, rapid)) == refused(accept(cy, search)) == (
        409,
        "offer_gone",
    )


def test_two_who_share_one_of_several_clocks_are_paired_once(site):
    ann, bo = site.people(2)
    (
        seek(ann, clock=BLITZ, other_clocks=[RAPID, None]),
        seek(bo, clock={"days": 1}, other_clocks=[RAPID, None]),
    )
    site.pair(), site.pair()
    assert len(site.logs()) == 1 and offers(site.stranger) == [] == site.worker.lobby.audit()


def test_an_offer_respects_ratings_bots_blocks_and_a_hidden_name(site):
    (ann, bo, cy), guest = site.members(3), site.person()
    ok(bo.post("/v1/me/bot")), ok(ann.post("/v1/me/blocks", {"player": cy.id}))
    offer = seek(ann, rated=True, bots=False)
    assert [refused(accept(one, offer))[1] for one in (ann, guest, bo, cy)] == ["not_for_you"] * 3 + [
        "unavailable"
    ]
    assert offers(cy) == [] and offers(guest)[0]["player"]["name"] == ann.name
    ok(ann.post("/v1/me/preferences", {"show_online": False}))
    assert ann.id not in site.stranger.get("/v1/lobby").text and offers(guest)[0]["rating"] is None
    assert refused(guest.delete(f"/v1/tickets/{offer['id']}"))[0] == 404


def test_an_offer_for_three_waits_for_the_third(site):
    ann, bo, cy = site.people(3)
    offer = seek(ann, "yspahan", options={"players": 3})
    assert [ok(accept(one, offer))["status"] for one in (bo, cy)] == ["waiting"] * 2
    site.pair()
    assert ok(ann.get(f"/v1/tickets/{offer['id']}"))["status"] == "matched"


def test_one_player_cannot_fill_the_list_and_a_search_past_the_limit_queues_nothing(site):
    ann = site.person()
    terms = {"game": "yote", "other_clocks": [{"days": days} for days in range(1, 8)]}
    assert [ann.post("/v1/tickets", terms).status_code for _ in range(3)] == [201, 201, 409]
    assert (len(ok(ann.get("/v1/tickets"))["tickets"]), len(offers(site.stranger))) == (16, 4)
