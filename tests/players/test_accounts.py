import pytest

from tests.support.people import ME, OPEN, Stranger, ai, invite, ok, refused, start
from wye.core.refusals import Conflict
from wye.matches.service.commands import AI_SEATS, CREATIONS
from wye.players import passwords
from wye.players.model import Caller, Player
from wye.players.service import SIGN_UPS
from wye.players.store import RESERVATION_MS, PlayerStore
from wye_http import sse
from wye_http.call import COMMANDS, QUERIES

SECRET = "a long secret"


def sign_in(site, name, password=SECRET, **more):
    return site.stranger.post("/v1/sessions", {"name": name, "password": password}, **more)


def holding(site, token):
    person = Stranger(site.http)
    person.token = token
    return person


def leave_only(site, limit, uses):
    """Use up all but so many of an address's uses."""
    site.broker.flushdb()
    (site.reader if limit is QUERIES else site.writer).limiter.hit(
        limit, None, "127.0.0.1", limit.address.amount - uses
    )


def test_a_guest_takes_a_name_and_keeps_their_matches(site):
    ann = site.person()
    match = ann.create("yote")
    account = {"name": " Ånn ", "password": SECRET}
    assert ok(ann.post("/v1/me/account", account)) == ok(ann.post("/v1/me/account", account))
    elsewhere = holding(site, ok(sign_in(site, "ÅNN"))["token"])
    assert (elsewhere.view(match)["you"], elsewhere.view(match)["seats"][0]["name"]) == (0, "Ånn")
    assert ok(site.stranger.get("/v1/players", name="ånn"))["players"][0]["id"] == ann.id
    stored = site.store.hgetall(f"wye:{{u{ann.id}}}:player")
    assert stored[b"password"].startswith(b"$argon2id$") and SECRET not in str(stored)


@pytest.mark.parametrize(
    ("name", "twin"),
    [
        ("Straße", "STRASSE"),
        ("Yoté", "YOTE\u0301"),
        ("Wye", "\uff37\uff39\uff25"),
        ("Σοφός", "ΣΟΦΌΣ"),
        ("李 白", "李  白\u200d"),
    ],
)
def test_a_name_is_unique_whatever_its_case_or_form(site, name, twin):
    assert site.person(name=name, password=SECRET).name == name
    assert refused(site.stranger.post("/v1/players", {"name": twin, "password": SECRET})) == (
        409,
        "name_taken",
    )


@pytest.mark.parametrize(
    "name", ["", "  ", "a\nb", "a\u202eb", "\u3164", "x" * 41, "guest ABCD", "AI level 8"]
)
def test_a_name_that_could_mislead_is_refused(site, name):
    assert refused(site.stranger.post("/v1/players", {"name": name, "password": SECRET})) == (422, "bad_name")


def test_a_name_left_reserved_by_a_crash_lapses(site):
    PlayerStore(site.writer.store).reserve_name("Ann", "a" * 16)
    assert site.stranger.post("/v1/players", {"name": "Ann", "password": SECRET}).status_code == 409
    site.clock.advance(RESERVATION_MS + 1)
    site.person(name="Ann", password=SECRET)
    assert site.stranger.post("/v1/players", {"name": "Ann", "password": SECRET}).status_code == 409


def test_a_wrong_name_and_a_wrong_password_get_one_answer(site):
    site.person(name="Ann", password=SECRET)
    answers = [sign_in(site, "Ann", "wrong"), sign_in(site, "Nobody"), sign_in(site, "Nobody", "")]
    assert {refused(answer) for answer in answers} == {(401, "wrong_password")}


def test_signing_out_and_changing_the_password_end_sessions_but_not_api_tokens(site):
    ann = site.person(name="Ann", password=SECRET)
    phone, laptop = (holding(site, ok(sign_in(site, "Ann"))["token"]) for _ in "ab")
    issued = ok(ann.post("/v1/me/tokens", {"name": "my bot"}))
    program = holding(site, issued["token"])
    ok(phone.delete("/v1/sessions/current"))
    assert [one.get("/v1/me").status_code for one in (phone, laptop)] == [401, 200]
    assert refused(ann.post("/v1/me/password", {"password": "no", "new_password": "x" * 8}))[0] == 403
    ok(ann.post("/v1/me/password", {"password": SECRET, "new_password": "x" * 8}))
    assert [one.get("/v1/me").status_code for one in (ann, laptop, program)] == [200, 401, 200]
    assert (sign_in(site, "Ann").status_code, sign_in(site, "Ann", "x" * 8).status_code) == (401, 201)
    assert "my bot" in ann.get("/v1/me/tokens").text and issued["token"] not in ann.get("/v1/me/tokens").text
    ok(ann.delete(f"/v1/me/tokens/{issued['id']}"))
    assert refused(program.get("/v1/me")) == (401, "bad_token")


def test_a_stream_ends_when_its_token_is_revoked(real_site):
    real_site.reader.pubsub.quiet_seconds = 0.01
    ann = real_site.person()
    with ann.follow(ann.create("yote")) as stream:
        next(stream)
        ok(ann.delete("/v1/sessions/current"))
        real_site.clock.advance(sse.TOKEN_SECONDS * 1000 + 1)
        assert list(stream) == []


def test_erasing_an_account_leaves_history_whole_and_no_trace_of_the_name(real_site):
    ann, bo = real_site.person(name="Zebedee", password=SECRET), real_site.person()
    view = ok(ann.act(start("yote", ann, bo), "c3"))
    ok(ann.post("/v1/tickets", {"game": "yinsh"}))
    real_site.work()
    assert refused(ann.delete("/v1/me")) == (403, "wrong_password")
    ok(ann.delete("/v1/me", {"password": SECRET}))
    real_site.work()
    after = bo.view(view)
    assert (after["end_reason"], after["seats"][0]["name"]) == ("resignation", None)
    assert bo.events(view)[view["version"] - 1]["hash"] == view["head"]
    assert not real_site.writer.lobby.tickets.waiting() and ann.get("/v1/me").status_code == 401
    real_site.store.config_set("rdbcompression", "no")
    assert not [
        key for key in real_site.store.scan_iter() if b"zebedee" in (key + real_site.store.dump(key)).lower()
    ]
    real_site.person(name="Zebedee", password=SECRET)


def test_a_club_code_closes_sign_up_but_not_sign_in(make_site):
    site = make_site(club_code="sésame")
    assert ok(site.stranger.get("/v1/server"))["club_code_needed"]
    for body in ({}, {"club_code": "sesame"}, {"name": "Ann", "password": SECRET}):
        assert refused(site.stranger.post("/v1/players", body)) == (403, "club_code_needed")
    site.person(name="Ann", password=SECRET, club_code="sésame")
    ok(sign_in(site, "Ann"))


def test_password_guesses_are_limited_by_the_address_that_the_proxy_saw(make_site):
    site = make_site(rate_limits=True, proxies=1)
    site.person(name="Ann", password=SECRET)
    for forged in range(21):
        response = sign_in(site, "ann", "guess", headers={"X-Forwarded-For": f"10.0.0.{forged}, 192.0.2.1"})
        assert response.status_code == (429 if forged == 20 else 401)
    assert 0 < int(response.headers["Retry-After"]) <= 300
    ok(sign_in(site, "Ann", headers={"X-Forwarded-For": "192.0.2.2"}))


@pytest.mark.parametrize(
    "limit", [SIGN_UPS, COMMANDS, QUERIES, CREATIONS, AI_SEATS], ids=lambda limit: limit.what
)
def test_each_limit_holds_for_an_address_whatever_it_claims_to_be(make_site, limit):
    site = make_site(rate_limits=True)
    people = site.people(4)
    site.restart(people)  # The process has yet to tell the broker of some requests.
    leave_only(site, limit, 3)
    request = {
        SIGN_UPS: ("POST", "/v1/players", {}),
        QUERIES: ("GET", "/v1/matches", None),
    }.get(limit, ("POST", "/v1/matches", {"game": "yote", "seats": [ME, ai()]}))
    answers = [
        one.request(*request, headers={"X-Forwarded-For": f"10.0.0.{i}"}) for i, one in enumerate(people)
    ]
    assert all(answer.is_success for answer in answers[:3])
    assert refused(answers[3]) == (429, "rate_limited") and answers[3].headers["Retry-After"]


def test_open_streams_are_limited_and_freed(make_site, monkeypatch):
    monkeypatch.setattr(sse, "MAX_OF_PLAYER", 1)
    ann = make_site(rate_limits=True).person()
    for _ in range(2):
        with ann.stream("/v1/me/stream") as stream:
            next(stream)
            assert refused(ann.get("/v1/me/stream")) == (429, "too_many_streams")


def while_hashing(monkeypatch, step, meanwhile):
    """Run `meanwhile` once, in the middle of the next call of `passwords.hash` or `passwords.verify`."""
    real, results = getattr(passwords, step), []

    def interrupted(*args):
        monkeypatch.setattr(passwords, step, real)
        results.append(meanwhile())
        return real(*args)

    monkeypatch.setattr(passwords, step, interrupted)
    return results


def test_a_session_that_begins_during_a_change_of_password_ends_with_it(real_site, monkeypatch):
    ann = real_site.person(name="Ann", password=SECRET)
    sessions = while_hashing(monkeypatch, "hash", lambda: ok(sign_in(real_site, "Ann")))
    ok(ann.post("/v1/me/password", {"password": SECRET, "new_password": "x" * 8}))
    assert refused(holding(real_site, sessions[0]["token"]).get("/v1/me")) == (401, "bad_token")
    ok(ann.get("/v1/me"))


def test_a_sign_in_that_a_change_of_password_overtakes_is_refused(real_site, monkeypatch):
    ann = real_site.person(name="Ann", password=SECRET)
    change = {"password": SECRET, "new_password": "x" * 8}
    while_hashing(monkeypatch, "verify", lambda: ok(ann.post("/v1/me/password", change)))
    assert refused(sign_in(real_site, "Ann")) == (409, "account_changed")


def test_a_reset_revokes_a_token_that_was_made_meanwhile_and_lets_none_be_made_after(real_site, monkeypatch):
    thief, accounts = real_site.person(name="Ann", password=SECRET), real_site.writer.accounts
    caller = Caller("anywhere", Player(thief.id, "Ann", guest=False), thief.token)
    tokens = while_hashing(monkeypatch, "hash", lambda: ok(thief.post("/v1/me/tokens", {"name": "mine"})))
    accounts.reset_password(caller.me)
    assert refused(holding(real_site, tokens[0]["token"]).get("/v1/me")) == (401, "bad_token")
    with pytest.raises(Conflict):  # A request whose token was checked just before the reset.
        accounts.create_token(caller, "late")
    assert PlayerStore(real_site.writer.store).credentials(thief.id).tokens == {}


def test_erasure_reaches_matches_that_were_not_yet_projected(site):
    ann, bo = site.people(2)
    playing, own = start("yote", bo, ann), ann.create("yinsh")
    seated, invited = ann.join(bo.create("yspahan", ME, OPEN, OPEN)), bo.create("yote", ME, invite(ann))
    ok(ann.delete("/v1/me"))
    site.work()
    assert [bo.view(one)["end_reason"] for one in (playing, own, invited)] == [
        "resignation",
        "cancelled",
        "declined",
    ]
    assert bo.view(seated)["seats"][1]["kind"] == "open"


def test_erasure_reaches_a_pairing_whose_match_is_created_later(site):
    ann, bo = site.people(2)
    for person in (ann, bo):
        ok(person.post("/v1/tickets", {"game": "yote"}))
    [[match_id]] = site.worker.lobby.pair()
    ok(ann.delete("/v1/me"))
    site.sweep()
    assert bo.view({"id": match_id})["end_reason"] == "resignation"


@pytest.mark.parametrize("header", ["Bearer wye_aaaaaaaaaaaaaaaa_00", "Bearer x", "Basic abc"])
@pytest.mark.parametrize(("method", "limit"), [("GET", QUERIES), ("POST", COMMANDS)])
def test_a_bad_token_counts_against_its_address(make_site, header, method, limit):
    site = make_site(rate_limits=True)
    leave_only(site, limit, 1)
    answers = [site.stranger.request(method, "/v1/matches", headers={"Authorization": header}) for _ in "ab"]
    assert list(map(refused, answers)) == [(401, "bad_token"), (429, "rate_limited")]


def test_a_ban_or_a_bot_mark_cancels_the_tickets_that_it_concerns(site):
    banned, marked, named = people = site.people(3)
    for person, game in zip(people, ("yote", "yinsh", "yspahan"), strict=True):
        ok(person.post("/v1/tickets", {"game": game}))
    site.writer.accounts.set_banned(banned.id, True)
    ok(marked.post("/v1/me/bot"))
    ok(named.post("/v1/me/account", {"name": "Robot", "password": SECRET, "bot": True}))
    assert site.worker.lobby.tickets.waiting() == []
