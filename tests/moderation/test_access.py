"""Who may send what: on the staff's routes, with a token that is limited, and in a club for members."""

import copy
import re

import pytest

import wye_api
from tests.support.people import ME, OPEN, ok, refused, start
from tests.support.staff import STAFF_BODIES, WHY
from wye.moderation.members import MemberAdmin

OF_STAFF = [one for one in wye_api.endpoints() if one.path.startswith("/v1/admin")]
OPEN_TO_STRANGERS = {
    "POST /v1/email-confirmations",
    "POST /v1/password-reset-requests",
    "POST /v1/unsubscribe/{code}",
    "GET /", "GET /v1/server", "GET /healthz", "GET /readyz",
    "POST /v1/players", "POST /v1/sessions", "POST /v1/password-resets",
}  # fmt: skip


def with_token(person, **terms):
    program = copy.copy(person)
    made = ok(person.post("/v1/me/tokens", {"name": "a program", **terms}))
    program.token, program.token_id = made["token"], made["id"]
    return program


def test_each_staff_route_against_each_kind_of_caller(site):
    (member, other), moderator = site.members(2), site.staff()
    admin, demoted = site.staff("admin"), site.staff("admin")
    site.writer.services[MemberAdmin].appoint("Ada", demoted.id, "member", "A test")
    callers = {
        (401, "no_token"): [site.stranger],
        (403, "staff_only"): [site.person(), member, demoted],
        (403, "play_only"): [with_token(admin, play_only=True)],
    }
    match = start("yote", member, other)
    ok(member.post("/v1/reports", {"player": other.id, "match": match["id"], "reason": "abuse"}))
    ok(admin.post("/v1/admin/invitations", WHY))
    ids = {
        "player_id": other.id,
        "match_id": match["id"],
        "message_id": ok(other.post("/v1/lobby/chat", {"text": "Rude"}))["id"],
        "report_id": ok(admin.get("/v1/admin/reports"))["reports"][0]["id"],
        "invitation_id": ok(admin.get("/v1/admin/invitations"))["invitations"][0]["id"],
    }
    assert len(OF_STAFF) > 15
    for endpoint in sorted(OF_STAFF, key=lambda one: one.name == "appoint"):
        request = endpoint.method, endpoint.path.format(**ids), STAFF_BODIES.get(endpoint.name)
        before = ok(admin.get("/v1/admin/log"))
        for refusal, people in callers.items():
            assert [refused(one.request(*request)) for one in people] == [refusal] * len(people), request
        assert ok(admin.get("/v1/admin/log")) == before
        if endpoint.name == "appoint":
            assert refused(moderator.request(*request)) == (403, "staff_only")
        ok((admin if endpoint.name == "appoint" else moderator).request(*request))
        if endpoint.method != "GET" and endpoint.name not in ("ask_evidence", "void_matches"):
            entry, *older = ok(admin.get("/v1/admin/log"))["entries"]
            assert older == before["entries"] and entry["why"] == "A test"
            assert entry["by"] == (admin if endpoint.name == "appoint" else moderator).id


@pytest.mark.parametrize("act", ["ban", "unban", "rename", "reset", "role"])
def test_staff_cannot_act_on_their_equals_or_betters(site, act):
    moderator, peer, admin, other_admin = (site.staff(role) for role in ["moderator"] * 2 + ["admin"] * 2)
    body = STAFF_BODIES[{"reset": "offer_reset", "role": "appoint"}.get(act, act)]
    pairs = [(admin, admin), (admin, other_admin)]
    for actor, target in pairs + [(moderator, one) for one in (moderator, peer, admin) if act != "role"]:
        assert refused(actor.post(f"/v1/admin/players/{target.id}/{act}", body)) == (403, "outranked")
    assert refused(admin.post(f"/v1/admin/players/{peer.id}/role", WHY | {"role": "admin"}))[0] == 422
    assert ok(admin.get("/v1/admin/log"))["entries"] == []


def test_a_token_for_play_plays_and_cannot_touch_the_account(site):
    ann, bo = site.members(2)
    program = with_token(ann, play_only=True)
    ok(program.act(bo.join(program.create("yote", ME, OPEN)), "c3"))
    for request in (
        ("POST", "/v1/me/bot"),
        ("POST", "/v1/me/password"),
        ("POST", "/v1/me/account"),
        ("POST", "/v1/me/tokens"),
        ("GET", "/v1/me/tokens"),
        ("DELETE", f"/v1/me/tokens/{program.token_id}"),
        ("DELETE", "/v1/me"),
    ):
        assert refused(program.request(*request)) == (403, "play_only")


@pytest.mark.parametrize("descendants", [False, True])
def test_a_token_can_be_revoked_with_all_that_came_from_it(site, descendants):
    (ann,) = site.members(1)
    leaked, innocent = with_token(ann), with_token(ann)
    child = with_token(leaked)
    grandchild = with_token(child)
    ok(grandchild.delete(f"/v1/me/tokens/{child.token_id}"))  # To cover its tracks.
    youngest = with_token(grandchild)
    ok(ann.delete(f"/v1/me/tokens/{leaked.token_id}", {"descendants": descendants}))
    works = [one.get("/v1/me").is_success for one in (ann, innocent, leaked, grandchild, youngest)]
    assert works == [True, True, False, not descendants, not descendants]


def test_a_club_for_members_shows_strangers_only_the_door(make_site):
    site = make_site(members_only=True, club_code="rings", club_name="Ring <b>Club", notice="Fridays")
    member, answered = site.person(club_code="rings"), set()
    match = member.create("yote")
    for endpoint in wye_api.endpoints():
        reply = site.stranger.request(endpoint.method, re.sub(r"{\w+}", match["id"], endpoint.path))
        if reply.status_code != 401 or refused(reply) != (401, "members_only"):
            answered.add(f"{endpoint.method} {endpoint.path}")
    assert answered == OPEN_TO_STRANGERS
    assert refused(site.stranger.post("/v1/players", {})) == (403, "club_code_needed")
    assert all(member.get(path).is_success for path in ("/metrics", "/v1/games", "/v1/keys", "/docs"))
    server = ok(site.stranger.get("/v1/server"))
    assert (server["club_name"], server["notice"], server["members_only"]) == (
        "Ring <b>Club",
        "Fridays",
        True,
    )
