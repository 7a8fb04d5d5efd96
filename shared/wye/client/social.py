"""The client's methods for blocks, chat and alerts."""

from collections.abc import Sequence

from wye.client import replies
from wye.client.replies import ChatMessage, View
from wye.client.requests import Requests, id_of, path_of


class SocialRequests(Requests):
    def block(self, player: str, *, chat_only: bool = False) -> None:
        """Stop meeting a player, or with `chat_only` just mute them."""
        self._line.send("POST", "/v1/me/blocks", {"player": player, "chat_only": chat_only})

    def unblock(self, player: str) -> None:
        self._line.send("DELETE", path_of("me", "blocks", player))

    def list_blocks(self) -> list[replies.Block]:
        return list(self._pages(list[replies.Block], "blocks", "/v1/me/blocks"))

    def get_preferences(self) -> replies.Preferences:
        return self._get(replies.Preferences, "/v1/me/preferences")

    def set_preferences(
        self, *, invitations: str | None = None, show_online: bool | None = None
    ) -> replies.Preferences:
        """Take `invitations` from `anybody`, `accounts` or `nobody`, and show or hide your name."""
        return self._post(
            replies.Preferences, "/v1/me/preferences", invitations=invitations, show_online=show_online
        )

    def say(self, match: View | str, text: str) -> ChatMessage:
        """Write to the players if you have a seat, and otherwise to the spectators."""
        return self._post(ChatMessage, path_of("matches", id_of(match), "chat"), text=text)

    def get_chat(self, match: View | str, *, room: str | None = None) -> list[ChatMessage]:
        return self._get(replies.Chat, path_of("matches", id_of(match), "chat"), room=room).messages

    def say_in_lobby(self, text: str) -> ChatMessage:
        return self._post(ChatMessage, "/v1/lobby/chat", text=text)

    def get_lobby_chat(self) -> list[ChatMessage]:
        return self._get(replies.Chat, "/v1/lobby/chat").messages

    def get_alerts(self) -> replies.AlertSettings:
        return self._get(replies.AlertSettings, "/v1/me/alerts")

    def choose_alerts(self, *, kinds: Sequence[str] | None = None, by_email: bool | None = None) -> None:
        """Choose among `turn`, `invitation`, `deadline` and `result`, and whether they go to your address."""
        self._line.send("POST", "/v1/me/alerts", {"kinds": kinds, "by_email": by_email})

    def subscribe_browser(self, endpoint: str, p256dh: str, auth: str) -> None:
        self._line.send("POST", "/v1/me/push", {"endpoint": endpoint, "p256dh": p256dh, "auth": auth})

    def unsubscribe_browser(self, endpoint: str) -> None:
        self._line.send("DELETE", "/v1/me/push", {"endpoint": endpoint})

    def set_email(self, email: str, password: str) -> None:
        """Have a link sent, whose code `confirm_email` takes."""
        self._line.send("POST", "/v1/me/email", {"email": email, "password": password})

    def confirm_email(self, code: str) -> None:
        self._line.send("POST", "/v1/email-confirmations", {"code": code}, keyed=False, done_if="bad_link")

    def unsubscribe_email(self, code: str) -> None:
        self._line.send("POST", path_of("unsubscribe", code), keyed=False)

    def forget_email(self) -> None:
        self._line.send("DELETE", "/v1/me/email")

    def ask_reset(self, name: str) -> None:
        """Have a link sent to an account's address, whose code `reset_password` takes."""
        self._line.send("POST", "/v1/password-reset-requests", {"name": name}, keyed=False)
