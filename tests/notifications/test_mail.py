"""Confirming an address, alerts to it, unsubscribing, and resetting a password."""

import ssl
import subprocess

import pytest
from aiosmtpd.smtp import AuthResult

from tests.support.people import ok, refused, start
from tests.support.post import MailServer
from tests.support.tools import need
from wye.core.clock import DAY
from wye.core.settings import BadSettings, Settings
from wye.notifications.courier import RETRY_MS
from wye.notifications.mail import Mailer
from wye.notifications.model import Alert
from wye.notifications.outcome import Outcome

PASSWORD, ADDRESS = "a long secret", "ann@wye.test"
ALERT = Alert("turn", "1", 0, "Your turn", "With Bo.", "#/")


def give_address(site, person, email=ADDRESS):
    ok(person.post("/v1/me/email", {"email": email, "password": PASSWORD}))
    site.alert()


def confirm(site, code):
    return site.stranger.post("/v1/email-confirmations", {"code": code})


def is_stored(site):
    return any(ADDRESS.encode() in b"".join(site.store.hvals(key)) for key in site.store.keys("*:alerts"))


@pytest.fixture
def ann(site, mail):
    give_address(site, person := site.person(name="Ann", password=PASSWORD))
    ok(confirm(site, mail.code("confirm")))
    mail.messages.clear()
    return person


def test_an_address_gets_nothing_but_its_link_until_it_is_confirmed(site, mail):
    (ann,), guest = site.members(1), site.person()
    assert refused(ann.post("/v1/me/email", {"email": ADDRESS, "password": "a guess"})) == (
        403,
        "wrong_password",
    )
    assert refused(guest.post("/v1/me/email", {"email": ADDRESS})) == (409, "no_account")
    for email in ("ann", "a@wye.test\nBcc: b@wye.test", "a@wye.test,b@wye.test", "=?utf-8?q?a?=@wye.test"):
        assert ann.post("/v1/me/email", {"email": email, "password": PASSWORD}).status_code == 422
    give_address(site, ann, "first@wye.test")
    first = mail.code("confirm")
    give_address(site, ann)
    start("yote", ann, guest)
    ok(guest.post("/v1/password-reset-requests", {"name": ann.name}))
    assert refused(confirm(site, first)) == (403, "bad_link")
    site.alert(2 * DAY)
    assert [one["Subject"] for one in mail.messages] == ["Confirm your address"] * 2
    assert ann.name not in mail.messages[0].get_content()
    assert refused(confirm(site, mail.code("confirm"))) == (403, "bad_link") and not is_stored(site)


def test_an_alert_is_plain_text_and_one_click_stops_the_rest(site, mail, ann):
    bo = site.person(name="Bcc: <b>Zoë</b>", password=PASSWORD)
    match = start("yote", ann, bo, clock={"days": 3})
    site.alert()
    (message,) = mail.messages
    assert (message["To"], message["Subject"], message.get_content_type()) == (
        ADDRESS,
        "Your turn in Yoté",
        "text/plain",
    )
    assert bo.name in message.get_content() and f"/#/match/{match['id']}" in message.get_content()
    path = f"/v1/unsubscribe/{mail.code('unsubscribe')}"
    assert f"List-Unsubscribe: <{site.settings.public_url}{path}>\r\n".encode() in mail.raw[-1]
    assert (
        refused(site.stranger.post(path[:-1]))[0]
        == refused(confirm(site, mail.code("unsubscribe")))[0]
        == 403
    )
    for _ in "ab":
        ok(site.stranger.post(path, data={"List-Unsubscribe": "One-Click"}))
    bo.resign(match)
    site.alert()
    assert len(mail.messages) == 1 and is_stored(site)
    ok(ann.delete("/v1/me", {"password": PASSWORD}))
    assert not is_stored(site)


def test_a_confirmed_address_resets_the_password_until_the_staff_step_in(site, mail, ann):
    for name in ("ann", "Nobody"):
        assert site.stranger.post("/v1/password-reset-requests", {"name": name}).status_code == 204
    site.alert()
    session = ok(site.stranger.post("/v1/password-resets", {"code": mail.code("reset"), "password": "x" * 8}))
    assert (session["id"], len(mail.messages), ann.get("/v1/me").status_code) == (ann.id, 1, 401)
    ok(site.staff().post(f"/v1/admin/players/{ann.id}/reset", {"why": "Somebody took the account"}))
    assert not is_stored(site)


@pytest.mark.parametrize(("answer", "tries"), [("550 No such user", 1), ("451 Later", 2), ("hang", 1)])
def test_a_mail_server_that_fails(site, mail, ann, answer, tries, caplog):
    mail.answer, site.worker.services[Mailer].timeout_seconds = answer, 1 if answer == "hang" else 30
    start("yote", ann, site.person())
    site.alert()
    mail.answer = "250 OK"
    site.alert(RETRY_MS), site.alert(RETRY_MS)
    assert (
        len(mail.messages) == tries
        and "an alert by mail failed" in caplog.text
        and ADDRESS not in caplog.text
    )


def test_many_accounts_cannot_flood_one_address(make_site, mail):
    people = make_site(rate_limits=True, **mail.settings).members(2)
    replies = [one.post("/v1/me/email", {"email": ADDRESS, "password": PASSWORD}) for one in people * 3]
    assert [reply.status_code for reply in replies] == [204] * 5 + [429]


@pytest.mark.parametrize("scheme", ["smtp", "smtps"])
def test_a_password_goes_only_over_tls_that_is_trusted(mail, scheme, tmp_path, monkeypatch):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    making = "req -x509 -nodes -newkey ed25519 -subj /CN=mail -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([need("openssl"), *making.split(), "-keyout", key, "-out", certificate], check=True)
    (context := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)).load_cert_chain(certificate, key)
    logins = []

    def log_in(*parts):
        logins.append(tuple(parts[-1]))
        return AuthResult(success=True)

    def send(server):
        url = f"{scheme}://club:a%40b@127.0.0.1:{server.port}"
        (mailer := Mailer(Settings(**server.settings | {"smtp_url": url}))).timeout_seconds = 3
        return mailer.send(ADDRESS, ALERT, None)

    tls = {"ssl_context" if scheme == "smtps" else "tls_context": context}
    with MailServer(authenticator=log_in, auth_require_tls=False, **tls) as secure:
        assert send(mail) == send(secure) == Outcome.LATER and logins == mail.messages == []
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        assert send(secure) == Outcome.SENT and logins == [(b"club", b"a@b")]


def test_settings_for_mail_are_checked_without_showing_a_password():
    for url, complaint in (
        ("smtp://u:secret@wye.test", "needs WYE_MAIL_FROM"),
        ("mail://u:secret@wye.test", "look like"),
    ):
        with pytest.raises(BadSettings, match=complaint) as raised:
            Settings.read({"WYE_SMTP_URL": url})
        assert "secret" not in str(raised.value)
