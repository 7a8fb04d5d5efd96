"""Sending plain-text e-mail through the operator's SMTP server."""

import contextlib
import smtplib
import ssl
from email import policy
from email.headerregistry import Address as Mailbox
from email.message import EmailMessage
from email.utils import formatdate, make_msgid
from urllib.parse import unquote, urlsplit

from wye.core.settings import Settings
from wye.notifications.model import Alert
from wye.notifications.outcome import Outcome

_PORTS = {"smtp": 587, "smtps": 465, "smtp+plain": 25}


class Mailer:
    timeout_seconds = 10.0

    def __init__(self, settings: Settings) -> None:
        self.exists, self._server = bool(settings.smtp_url), urlsplit(settings.smtp_url)
        self._sender, self._club = settings.mail_from, " ".join(settings.club_name.split()) or "Wye"
        self._site = settings.public_url.rstrip("/")

    def send(self, to: str, alert: Alert, unsubscribe_code: str | None) -> Outcome:
        message = self._message(to, alert, unsubscribe_code)
        try:
            smtp = self._connect()
        except OSError:  # Which all of smtplib's errors are.
            return Outcome.LATER
        with contextlib.closing(smtp):
            try:
                smtp.send_message(message, self._sender, [to])
            except smtplib.SMTPRecipientsRefused as error:
                return Outcome.REFUSED if error.recipients[to][0] >= 500 else Outcome.LATER
            except smtplib.SMTPResponseException as error:
                return Outcome.REFUSED if error.smtp_code >= 500 else Outcome.LATER
            except OSError:
                return Outcome.UNSURE
            with contextlib.suppress(OSError):
                smtp.quit()
        return Outcome.SENT

    def _connect(self) -> smtplib.SMTP:
        server, timeout = self._server, self.timeout_seconds
        host, port = server.hostname or "", server.port or _PORTS[server.scheme]
        smtp = (
            smtplib.SMTP_SSL(host, port, timeout=timeout, context=ssl.create_default_context())
            if server.scheme == "smtps"
            else smtplib.SMTP(host, port, timeout=timeout)
        )
        with contextlib.ExitStack() as on_failure:
            on_failure.callback(smtp.close)
            if server.scheme == "smtp":
                smtp.starttls(context=ssl.create_default_context())
            smtp.ehlo_or_helo_if_needed()
            if server.username:
                smtp.login(unquote(server.username), unquote(server.password or ""))
            on_failure.pop_all()
        return smtp

    def _message(self, to: str, alert: Alert, unsubscribe_code: str | None) -> EmailMessage:
        message, text = EmailMessage(), f"{alert.body}\n\n{self._site}/{alert.path}\n"
        message["From"], message["To"] = Mailbox(self._club, addr_spec=self._sender), to
        message["Subject"], message["Date"] = alert.title, formatdate(usegmt=True)
        message["Message-ID"] = make_msgid(domain=self._sender.partition("@")[2])
        message["Auto-Submitted"] = "auto-generated"
        if unsubscribe_code:
            text += f"\nTo get no more of these:\n{self._site}/#/unsubscribe/{unsubscribe_code}\n"
            message["List-Unsubscribe"] = f"<{self._site}/v1/unsubscribe/{unsubscribe_code}>"
            message["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
        message.set_content(text, cte="quoted-printable")
        # At the usual width a long link in a header is folded into encoded words, which no reader follows.
        message.policy = policy.SMTP.clone(max_line_length=998)
        return message
