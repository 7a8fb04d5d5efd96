import pytest

from tests.support.people import ME, OPEN, ai, invite, ok, play, refused, start
from wye.core.clock import DAY
from wye.lobby import pairing
from wye.lobby.store import PRESENCE_MS


def queue(person, game="yote", **more):
    return ok(person.post("/v1/tickets", {"game": game, **more}))


def ticket_state(person, ticket):
    return ok(person.get(f"/v1/tickets/{ticket['id']}"))


def test_the_first_pairing_cancels_a_players_other_tickets(site):
    ann, bo, cy = site.people(3)
    first, second = queue(ann, clock={"initial": 60}), queue(ann, "yinsh")
    theirs, left = queue(bo, clock={"initial": 60, "increment": 0}), queue(cy, "yinsh")
    site.pair()
    ticket_states = [ticket_state(*pair) for pair in ((ann, first), (bo, theirs), (ann, second), (cy, left))]
    assert [one["status"] for one in ticket_states] == ["matched", "matched", "cancelled", "waiting"]
    view = ann.view({"id": ticket_states[0]["match"]})
    assert view["status"] == "playing" and {seat["player"] for seat in view["seats"]} == {ann.id, bo.id}
    assert refused(cy.get(f"/v1/tickets/{first['id']}")) == (404, "unknown_ticket")


def test_seats_are_drawn_at_random(site):
    ann, bo = site.people(2)
    seats = set()
    for _ in range(25):
        ticket, _ = queue(ann), queue(bo)
        site.pair()
        seats.add(ann.view({"id": ticket_state(ann, ticket)["match"]})["you"])
    assert seats == {0, 1}


def test_a_ticket_can_refuse_bots_or_call_the_ai(site):
    ann, robot = site.person(), site.person(name="Robot", password="a long secret", bot=True)
    strict, _ = queue(ann, bots=False), queue(robot)
    site.pair()
    assert ticket_state(ann, strict)["status"] == "waiting"
    filled = queue(ann, "yspahan", options={"players": 3}, ai_after=0)
    site.pair()
    seats = ann.view({"id": ticket_state(ann, filled)["match"]})["seats"]
    assert [seat["level"] for seat in seats if seat["kind"] == "ai"] == [2, 2]


def test_two_matchers_and_a_cancel_use_each_ticket_once(real_site):
    """Both matchers decide on the same stale list."""
    people = real_site.people(4)
    tickets = [queue(person) for person in people]
    lobby = real_site.worker.lobby.tickets
    waiting = sorted(lobby.waiting(), key=lambda one: [person.id for person in people].index(one.player))
    a, b, c, d = waiting
    assert ok(people[3].delete(f"/v1/tickets/{d.id}"))["status"] == "cancelled"
    assert len(lobby.pair([pairing.Party([a, b], []), pairing.Party([c, d], [])], 0)) == 1
    assert lobby.pair([pairing.Party([b, c], []), pairing.Party([a, c], [])], 0) == []
    late = ok(people[0].delete(f"/v1/tickets/{a.id}"))
    assert late["status"] == "matched" and people[0].view({"id": late["match"]})["status"] == "playing"
    assert ticket_state(people[2], tickets[2])["status"] == "waiting" and len(real_site.logs()) == 1


def test_taking_a_seat_on_the_clock_leaves_the_queues(site):
    ann, bo = site.people(2)
    live, slow = queue(ann, "yinsh"), queue(ann, "yinsh", clock={"days": 1})
    start("yote", bo, ann, clock={"initial": 60})
    site.work()
    assert [ticket_state(ann, one)["status"] for one in (live, slow)] == ["cancelled", "waiting"]


@pytest.mark.parametrize("created", [False, True])
def test_a_pairing_whose_matcher_died_is_finished(real_site, monkeypatch, created):
    ann, bo = real_site.people(2)
    ticket, _ = queue(ann), queue(bo)
    assert list(real_site.worker.lobby.pair())
    if created:
        with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
            patch.setattr(real_site.worker.lobby.tickets, "mark_seated", lambda _: 1 / 0)
            real_site.worker.lobby.seat(
                [paired.match for paired in real_site.worker.lobby.tickets.unseated()]
            )
        assert len(real_site.logs()) == 1
    assert ticket_state(ann, ticket) == ticket
    real_site.sweep()
    assert ticket_state(ann, ticket)["status"] == "matched" and len(real_site.logs()) == 1


def test_tickets_of_players_who_left_expire(site):
    here, gone, slow = site.people(3)
    tickets = [(here, queue(here)), (gone, queue(gone, "yinsh")), (slow, queue(slow, clock={"days": 3}))]
    site.sweep()
    ticket_state(*tickets[0])
    site.clock.advance(PRESENCE_MS + 5000)
    site.pair()
    assert [ticket_state(*one)["status"] for one in tickets] == ["waiting", "expired", "waiting"]


def test_a_flushed_broker_expires_nobody(site):
    ann = site.person()
    ticket = queue(ann)
    site.clock.advance(2 * PRESENCE_MS)
    site.sweep()
    site.pair()
    assert ticket_state(ann, ticket)["status"] == "waiting"


def test_the_lobby_is_rebuilt_from_its_log_and_forgets_old_tickets(real_site):
    people = real_site.people(3)
    tickets = [(person, queue(person)) for person in people]
    real_site.pair()
    before, ledger = [ticket_state(*one) for one in tickets], real_site.worker.lobby.tickets.ledger
    assert ledger.audit() == []
    real_site.wipe("wye:{lobby}:waiting", "wye:{lobby}:held", "wye:{lobby}:closed")
    assert len(ledger.audit()) == 4
    real_site.pair()
    assert [ticket_state(*one) for one in tickets] == before
    real_site.clock.advance(2 * DAY)
    real_site.pair(), real_site.sweep(), real_site.sweep()
    assert real_site.store.hlen("wye:{lobby}:closed") == 1 and real_site.store.xlen(ledger.stream) == 0
    assert ledger.audit() == [] and queue(people[0])["status"] == "waiting"


def test_a_ticket_sent_twice_with_one_key_is_one_ticket(site):
    ann = site.person()
    sent = [ok(ann.post("/v1/tickets", {"game": "yote"}, headers={"Idempotency-Key": "k"})) for _ in "ab"]
    assert [sent[0]] == [sent[1]] == ok(ann.get("/v1/tickets"))["tickets"]


def test_leaving_declining_and_cancelling_before_the_start(site):
    ann, bo = site.people(2)
    table = ann.create("yspahan", ME, OPEN, OPEN)
    bo.join(table)
    assert ok(bo.command(table, "leave"))["seats"][1]["kind"] == "open"
    assert ok(ann.command(table, "leave"))["end_reason"] == "cancelled"
    assert ok(bo.command(ann.create("yote", ME, invite(bo)), "leave"))["end_reason"] == "declined"
    assert refused(bo.command(start("yote", ann, bo), "leave")) == (409, "not_waiting")


def test_both_players_asking_for_a_rematch_get_one_match_with_the_seats_rotated(site):
    ann, bo = site.people(2)
    old = start("yote", ann, bo, options={"preset": "classic"}, clock={"days": 2})
    assert refused(ann.command(old, "rematch")) == (409, "not_over")
    ann.resign(old)
    ok(bo.command(ok(ann.command(old, "rematch")), "leave"))
    offer, new = ok(ann.command(old, "rematch")), ok(bo.command(old, "rematch"))
    assert (new["id"], new["status"], new["you"], new["rematch_of"]) == (offer["id"], "playing", 0, old["id"])
    assert (new["options"], new["clock"]) == (old["options"], old["clock"])
    assert refused(site.person().command(old, "rematch")) == (403, "not_seated")


def test_a_draw_offer_does_not_make_a_move_stale(site):
    ann, bo = site.people(2)
    view = start("yote", ann, bo)
    assert ok(bo.command(view, "draw"))["draw_offer"] == 1
    assert ok(ann.act(view, "c3"))["draw_offer"] is None
    ok(ann.command(view, "draw"))
    assert ok(bo.delete(f"/v1/matches/{view['id']}/draw"))["draw_offer"] is None


def test_my_stream_tells_of_invitations_turns_and_pairings(real_site):
    ann, bo = real_site.people(2)
    mine = play(ann.create("yote", ME, ai()), [ann], actions=1, between=real_site.work)
    real_site.work()
    with ann.stream("/v1/me/stream") as stream:

        def hear(wanted):
            real_site.work()
            return next(message for _, message in stream if wanted(message))

        assert [view["id"] for view in hear(lambda one: one["type"] == "snapshot")["matches"]] == [mine["id"]]
        while not real_site.store.pubsub_shardnumsub(f"wye:player:{ann.id}")[0][1]:
            pass
        invitation = bo.create("yinsh", invite(ann), ME)

        def shows(status):
            def wanted(message):
                views = message.get("matches") or [message.get("match")]
                return any(
                    view and (view["id"], view["status"]) == (invitation["id"], status) for view in views
                )

            return wanted

        hear(shows("waiting"))
        ann.join(invitation)
        assert hear(lambda one: one.get("asks") == "turn")["match"]["id"] == invitation["id"]
        other, ticket, _ = queue(ann, "yinsh"), queue(ann), queue(bo)
        real_site.pair()
        statuses = {}
        while set(statuses.values()) != {"matched", "cancelled"}:
            told = hear(lambda one: one["type"] == "ticket")["ticket"]
            statuses[told["id"]] = told["status"]
        assert statuses == {ticket["id"]: "matched", other["id"]: "cancelled"}
