import io

import pytest

from tests.support.people import ME, OPEN, ai, invite, ok, refused, start
from tests.support.staff import WHY
from wye.core.clock import DAY
from wye.moderation.members import MemberAdmin
from wye.operations.backup import BackupService

SECRET = "another long secret"


def act(staff, person, deed, **more):
    return staff.post(f"/v1/admin/players/{person.id}/{deed}", WHY | more)


def test_an_invitation_lets_one_person_in(make_site):
    site = make_site(members_only=True)
    assert refused(site.stranger.post("/v1/players", {})) == (403, "invitation_needed")
    first, second, late = (site.writer.services[MemberAdmin].invite("Ada", "A test")[1] for _ in range(3))
    site.person(name="Ann", password=SECRET, invitation=first)

    def join(name, code):
        return site.stranger.post("/v1/players", {"name": name, "password": SECRET, "invitation": code})

    assert refused(join("Bo", first)) == (403, "bad_invitation")
    assert refused(join("ANN", second)) == (409, "name_taken")
    assert ok(join("Bo", f" {second.upper()} "))["role"] == "member"
    site.clock.advance(15 * DAY)
    assert refused(join("Cy", late)) == (403, "bad_invitation")


def test_a_revoked_invitation_is_refused_and_no_code_is_stored(site):
    moderator = site.staff()
    code = ok(moderator.post("/v1/admin/invitations", {"why": "For Cy"}))["code"]
    (listed,) = ok(moderator.get("/v1/admin/invitations"))["invitations"]
    assert listed["note"] == "For Cy" and code not in str(site.store.hgetall("wye:{club}:invitations"))
    ok(moderator.delete(f"/v1/admin/invitations/{listed['id']}", WHY))
    assert refused(site.stranger.post("/v1/players", {"invitation": code})) == (403, "bad_invitation")


def test_a_reset_link_works_once_and_ends_every_session(site):
    moderator, (ann,) = site.staff(), site.members(1)
    replaced, code = (ok(act(moderator, ann, "reset"))["code"] for _ in "ab")

    def redeem(code):
        return site.stranger.post("/v1/password-resets", {"code": code, "password": SECRET})

    for wrong in (replaced, ann.id, "", "é" * 48):
        assert refused(redeem(wrong)) == (403, "bad_reset")
    assert ok(ann.get("/v1/me")) and ok(redeem(code))["id"] == ann.id
    assert refused(ann.get("/v1/me")) == (401, "bad_token") and refused(redeem(code)) == (403, "bad_reset")
    ok(site.stranger.post("/v1/sessions", {"name": ann.name, "password": SECRET}))

    code = ok(act(moderator, ann, "reset"))["code"]
    site.clock.advance(3 * DAY)
    assert refused(redeem(code)) == (403, "bad_reset")
    code = ok(act(moderator, ann, "reset"))["code"]
    site.writer.services[MemberAdmin].appoint("Ada", ann.id, "admin", "A test")
    assert refused(redeem(code)) == (403, "bad_reset"), "or the moderator could become an admin"


def test_a_new_name_frees_the_old_one(site):
    moderator, ann = site.staff(), site.person(name="Rude", password=SECRET)
    assert refused(act(moderator, ann, "rename", name=moderator.name)) == (409, "name_taken")
    assert ok(moderator.get("/v1/admin/log"))["entries"] == []
    for name in ("Kind", "KIND"):
        assert ok(act(moderator, ann, "rename", name=name))["name"] == name
        assert ok(site.stranger.post("/v1/sessions", {"name": "kind", "password": SECRET}))["id"] == ann.id
    assert site.person(name="Rude", password=SECRET).id != ann.id


def test_members_are_found_by_part_of_a_name_page_by_page(site):
    moderator = site.staff()
    people = [site.person(name=f"Zoë {number}", password=SECRET) for number in range(3)]
    ok(act(moderator, people[0], "ban"))

    def found(**query):
        page = ok(moderator.get("/v1/admin/players", limit=2, **query))
        rest = found(**query | {"cursor": page["next"]}) if page["next"] else []
        return [one["id"] for one in page["players"]] + rest

    assert sorted(found(name="ZOË")) == sorted(one.id for one in people)
    assert found(name=people[1].id) == [people[1].id] and found(name="*") == []
    assert (found(among="banned"), found(among="staff")) == ([people[0].id], [moderator.id])


@pytest.mark.parametrize("is_projected", [False, True])
@pytest.mark.parametrize("how", ["ban", "erase"])
def test_a_ban_or_an_erasure_clears_tables_and_invitations(site, how, is_projected):
    moderator, (pest, bo) = site.staff(), site.members(2)
    old, running = bo.resign(start("yote", pest, bo)), start("yote", pest, bo)
    waiting = [pest.create("yote"), pest.create("yote", ME, invite(bo)), bo.create("yote", ME, invite(pest))]
    waiting.append(pest.create("yote", OPEN, ai()))
    joined = pest.join(bo.create("yspahan", ME, OPEN, OPEN))
    if is_projected:
        site.work()
    ok(act(moderator, pest, "ban") if how == "ban" else pest.delete("/v1/me", {"password": "a long secret"}))
    site.work()
    assert [bo.view(one)["status"] for one in waiting] == ["aborted"] * 4
    assert bo.view(joined)["seats"][1]["kind"] == "open"
    assert bo.view(running)["status"] == ("playing" if how == "ban" else "finished")
    refusal = (409, "player_banned") if how == "ban" else (422, "unknown_player")
    assert refused(bo.post("/v1/matches", {"game": "yote", "seats": [ME, invite(pest)]})) == refusal
    assert refused(bo.command(old, "rematch")) == refusal


def test_reports_reach_the_staff_but_not_their_subject_and_go_with_an_account(site):
    moderator, admin, (ann, bo) = site.staff(), site.staff("admin"), site.members(2)
    match = start("yote", moderator, ann)["id"]

    def report(person, text, player=moderator):
        return person.post(
            "/v1/reports", {"player": player.id, "match": match, "reason": "abuse", "text": text}
        )

    assert refused(report(ann, "", bo))[0] == refused(report(ann, "", ann))[0] == 422
    for person, text in ((ann, "First"), (ann, "Second"), (bo, "Seen too")):
        ok(report(person, text))
    page = ok(admin.get("/v1/admin/reports"))
    assert (
        sorted(one["text"] for one in page["reports"]) == ["Second", "Seen too"] and match in page["matches"]
    )
    assert ok(moderator.get("/v1/admin/reports"))["reports"] == []
    own = next(one["id"] for one in page["reports"] if one["by"] == ann.id)
    assert refused(moderator.post(f"/v1/admin/reports/{own}/close", WHY)) == (404, "unknown_report")
    ok(bo.delete("/v1/me", {"password": "a long secret"}))
    ok(admin.post(f"/v1/admin/reports/{own}/close", WHY))
    assert ok(admin.get("/v1/admin/reports"))["reports"] == []


def test_the_log_holds_no_names_and_is_backed_up_and_audited(site, make_site):
    moderator, (ann,) = site.staff(), site.members(1)
    assert refused(moderator.post(f"/v1/admin/players/{ann.id}/ban", {"why": "a\nb"}))[0] == 422
    for name in ("ban", "unban", "ban"):
        ok(act(moderator, ann, name))
    assert ann.name not in str(site.store.xrange("wye:{club}:moderation"))
    site.worker.services[BackupService].save(file := io.BytesIO(), b"[]")
    other = make_site()
    assert not list(other.worker.services[BackupService].restore(file))
    moderator.http = other.http
    first = ok(moderator.get("/v1/admin/log", limit=2))
    rest = ok(moderator.get("/v1/admin/log", cursor=first["next"]))
    assert [one["act"] for one in first["entries"] + rest["entries"]] == ["ban", "unban", "ban"]
    assert first["names"] == {moderator.id: moderator.name, ann.id: ann.name}
    assert not list(other.worker.upkeep.audit())
    other.store.xadd("wye:{club}:moderation", {"e": "damaged"})
    assert [one.subject for one in other.worker.upkeep.audit()] == ["the moderation log"]
