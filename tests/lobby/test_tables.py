"""Tables that are kept for accounts, and those that are withdrawn."""

from tests.support.people import ME, OPEN, invite, ok, refused, start

BLITZ = {"initial": 180}


def test_a_table_for_accounts_seats_a_guest_only_once_they_have_a_name(site):
    (ann,), guest = site.members(1), site.person()
    terms = {"rated": True, "accounts_only": True}
    invitation = {"game": "yote", "seats": [ME, invite(guest)], **terms}
    assert refused(ann.post("/v1/matches", invitation)) == (403, "accounts_only")
    table = ann.create("yote", **terms)
    assert refused(guest.command(table, "join")) == (403, "accounts_only")
    ok(guest.post("/v1/me/account", {"name": "Bo", "password": "a long secret"}))
    assert guest.join(table)["rated"]


def test_a_timed_start_withdraws_a_persons_other_timed_offers(site):
    ann, bo, cy = site.people(3)
    rematch = ok(ann.command(ann.resign(start("yote", ann, bo, clock=BLITZ)), "rematch"))
    table, slow = ann.create("yote", clock=BLITZ), ann.create("yote", clock={"days": 3})
    others = ann.join(bo.create("yspahan", ME, OPEN, OPEN, clock=BLITZ))
    invitation = bo.create("yote", ME, invite(ann), clock=BLITZ)
    site.work()
    start("yinsh", cy, ann, clock=BLITZ)
    site.clock.advance(1000)
    later = ann.create("yote", clock=BLITZ)
    site.work()
    assert [ann.view(one)["end_reason"] for one in (rematch, table)] == ["cancelled"] * 2
    assert [ann.view(one)["status"] for one in (slow, others, invitation, later)] == ["waiting"] * 4
    assert ann.view(others)["you"] is None and refused(bo.command(rematch, "join")) == (409, "not_waiting")


def test_a_bot_keeps_its_tables(site):
    bot, ann = site.person(bot=True), site.person()
    table = bot.create("yote", clock=BLITZ)
    start("yote", bot, ann, clock=BLITZ)
    site.work()
    assert bot.view(table)["status"] == "waiting"
