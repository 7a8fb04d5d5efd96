"""Alerts by Web Push and e-mail, for when you have no tab open."""

from marshmallow import fields, validate

from wye.core.settings import EMAIL_PATTERN
from wye.notifications.model import KINDS
from wye.notifications.service import AlertService, AlertSettings
from wye_api.players import Confirmation
from wye_http.call import Call
from wye_http.inputs import Body, Flag, one_of, pattern, text
from wye_http.routes import Routes

api = Routes(__name__)


class AlertChoices(Body):
    """What is left out stays as it is."""

    kinds = fields.List(
        one_of(KINDS, "What to be told of."), validate=validate.Length(max=16), load_default=None
    )
    by_email = Flag(load_default=None, metadata={"description": "Whether alerts go to your address."})


class Browser(Body):
    endpoint = text("The `endpoint` of the browser's push subscription.", 2000, required=True)


class NewBrowser(Browser):
    p256dh = text("The subscription's public key, in base64url.", required=True)
    auth = text("Its secret, in base64url.", required=True)


class NewEmail(Confirmation):
    email = pattern(EMAIL_PATTERN, "Your address, in ASCII.", required=True)


class EmailCode(Body):
    code = text("From the link in the message.", required=True)


class ResetRequest(Body):
    name = text("The account's name.", 200, required=True)


@api.route("GET", "/v1/me/alerts", auth="account")
def get_alerts(call: Call, alerts: AlertService) -> AlertSettings:
    """See how you are alerted."""
    return alerts.settings(call.caller.me.id)


@api.route("POST", "/v1/me/alerts", auth="account", body=AlertChoices())
def choose_alerts(call: Call, alerts: AlertService) -> None:
    """Choose what you are told of, and whether by e-mail."""
    alerts.choose(call.caller, **call.body)


@api.route("POST", "/v1/me/push", auth="account", body=NewBrowser())
def subscribe_browser(call: Call, alerts: AlertService) -> None:
    """Get alerts in a browser, until the token that you send is revoked."""
    alerts.subscribe(call.caller, **call.body)


@api.route("DELETE", "/v1/me/push", auth="account", body=Browser())
def unsubscribe_browser(call: Call, alerts: AlertService) -> None:
    """Stop the alerts in a browser."""
    alerts.unsubscribe_browser(call.caller.me.id, **call.body)


@api.route("POST", "/v1/me/email", auth="account", body=NewEmail())
def set_email(call: Call, alerts: AlertService) -> None:
    """Have a link sent that confirms your address."""
    alerts.set_email(call.caller, **call.body)


@api.route("DELETE", "/v1/me/email", auth="account")
def forget_email(call: Call, alerts: AlertService) -> None:
    """Erase your address."""
    alerts.forget_email(call.caller.me.id)


@api.route("POST", "/v1/email-confirmations", auth="public", body=EmailCode())
def confirm_email(call: Call, alerts: AlertService) -> None:
    """Confirm an address. Alerts then go to it, and it can reset the password."""
    alerts.confirm_email(**call.body)


@api.route("POST", "/v1/unsubscribe/{code}", auth="public", body="file", max_bytes=1024)
def unsubscribe_email(call: Call, alerts: AlertService, code: str) -> None:
    """Stop the alerts by e-mail, in one click.

    The body is ignored, since mail programs send a form (RFC 8058).
    """
    alerts.unsubscribe_email(code)


@api.route("POST", "/v1/password-reset-requests", auth="public", body=ResetRequest())
def ask_reset(call: Call, alerts: AlertService) -> None:
    """Have a link that sets a new password sent to an account's confirmed address.

    The reply is the same whether or not it has one.
    """
    alerts.ask_reset(call.caller, **call.body)
