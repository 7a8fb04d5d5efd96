"""One method for each route of the HTTP API, under the name that `/docs` gives it."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from typing import Any, Self

from msgspec import Raw
from msgspec.structs import replace

from wye import games
from wye.client import replies
from wye.client.connection import Connection, read
from wye.client.receipts import Play, Receipts
from wye.client.replies import Event, Ticket, View
from wye.client.requests import id_of, part_of, path_of
from wye.client.social import SocialRequests
from wye.client.staff import StaffRequests
from wye.client.study import StudyRequests
from wye.client.tournaments import TournamentRequests

_Fields = Mapping[str, object]

USUAL_URL = "http://127.0.0.1:8000"


class Client(SocialRequests, StaffRequests, StudyRequests, TournamentRequests):
    """One player's line to a server. Threads can share it.

    `url` and `token` default to `WYE_URL` and `WYE_TOKEN`. A request is sent again, and never carried out
    twice, until `patience` seconds of failures have passed. Then it raises `Unreachable`.

    In a match where you have a seat, each view is checked against all that came before, your actions and
    nonces included. A mismatch raises `BrokenHistory`.
    """

    def __init__(self, url: str | None = None, token: str | None = None, *, patience: float = 60) -> None:
        if not patience >= 0:
            raise ValueError(f"patience is a number of seconds, 0 or more, not {patience!r}")
        self._line = Connection(url or os.environ.get("WYE_URL") or USUAL_URL, None, patience)
        self.token = os.environ.get("WYE_TOKEN") if token is None else token
        self._receipts = Receipts(lambda match, after: self.list_events(match, after=after))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._line.close()

    @property
    def url(self) -> str:
        return self._line.url

    @property
    def token(self) -> str | None:
        """Signing up or in sets it."""
        return self._line.token

    @token.setter
    def token(self, token: str | None) -> None:
        token = token and token.strip()
        if token and not (token.isascii() and token.isprintable()):
            raise ValueError("a token is one line of ASCII, which begins with wye_")
        self._line.token = token or None

    def head(self, match: View | str) -> str | None:
        """Return the latest head seen of one of your matches, for `wye verify --head`."""
        return self._receipts.head(id_of(match))

    # Players

    def sign_up(
        self,
        name: str | None = None,
        password: str | None = None,
        *,
        bot: bool = False,
        club_code: str | None = None,
        invitation: str | None = None,
    ) -> replies.Session:
        """Become a guest, or with a name and password make an account."""
        body = {"name": name, "password": password, "bot": bot, "club_code": club_code}
        body["invitation"] = invitation
        raw = self._line.send("POST", "/v1/players", body, keyed=False, done_if="name_taken")
        return self._adopt(raw) if raw else self.sign_in(str(name), str(password))

    def sign_in(self, name: str, password: str) -> replies.Session:
        body = {"name": name, "password": password}
        return self._adopt(self._line.send("POST", "/v1/sessions", body, keyed=False))

    def reset_password(self, code: str, password: str) -> replies.Session:
        """Set a new password with the code of a link from the staff, and sign in."""
        body = {"code": code, "password": password}
        raw = self._line.send("POST", "/v1/password-resets", body, keyed=False, done_if="bad_reset")
        # The reply was lost, and the code is used. It begins with the player's id.
        return self._adopt(raw) if raw else self.sign_in(self.get_player(code[:16]).name, password)

    def sign_out(self) -> None:
        self._line.send("DELETE", "/v1/sessions/current", done_if="bad_token")
        self.token = None

    def get_me(self) -> replies.Profile:
        return self._get(replies.Profile, "/v1/me")

    def get_player(self, player: str) -> replies.Profile:
        return self._get(replies.Profile, path_of("players", player))

    def find_player(self, name: str) -> replies.Profile | None:
        return next(self._pages(list[replies.Profile], "players", "/v1/players", name=name), None)

    def complete_name(self, prefix: str) -> list[replies.Named]:
        """Find up to ten accounts whose names begin so."""
        return list(self._pages(list[replies.Named], "players", "/v1/names", prefix=prefix))

    def take_name(self, name: str, password: str, *, bot: bool = False) -> replies.Profile:
        """Turn a guest into an account."""
        return self._post(replies.Profile, "/v1/me/account", name=name, password=password, bot=bot)

    def change_password(self, password: str, new_password: str) -> None:
        self._line.send("POST", "/v1/me/password", {"password": password, "new_password": new_password})

    def become_bot(self) -> replies.Profile:
        """Mark the account as played by a program, for good."""
        return self._post(replies.Profile, "/v1/me/bot")

    def erase_me(self, password: str | None = None) -> None:
        self._line.send("DELETE", "/v1/me", {"password": password}, done_if="bad_token")
        self.token = None

    def list_tokens(self) -> list[replies.Token]:
        return list(self._pages(list[replies.Token], "tokens", "/v1/me/tokens"))

    def create_token(self, name: str, *, play_only: bool = False) -> replies.IssuedToken:
        """Make an API token. One that is `play_only` cannot change the account, nor act as staff."""
        return self._post(replies.IssuedToken, "/v1/me/tokens", name=name, play_only=play_only or None)

    def revoke_token(self, token_id: str, *, descendants: bool = False) -> None:
        """Revoke a token, and with `descendants` all that came from it."""
        body = {"descendants": descendants or None}
        self._line.send("DELETE", path_of("me", "tokens", token_id), body, done_if="unknown_token")

    def report(
        self,
        player: str,
        match: View | str | None,
        reason: str,
        text: str = "",
        *,
        message: str | None = None,
    ) -> None:
        """Report a player of a match or a `message`, for `cheating`, `abuse`, their `name` or `other`."""
        about = {"player": player, "match": id_of(match) if match else None, "message": message}
        self._line.send("POST", "/v1/reports", about | {"reason": reason, "text": text})

    # Playing

    def create_match(
        self,
        game: str,
        seats: Sequence[_Fields],
        *,
        options: _Fields | None = None,
        clock: Mapping[str, int] | None = None,
        rated: bool = False,
        shuffle: bool = False,
        private: bool = False,
        takebacks: bool = False,
        accounts_only: bool = False,
        start: _Fields | None = None,
    ) -> View:
        """Create a match. `seats` are as in the API: `[{"kind": "me"}, {"kind": "ai", "level": 3}]`.

        With `start={"match": ID, "ply": N}` it plays on from a position of a match that is over.
        """
        terms = {"game": game, "options": options, "clock": clock, "rated": rated, "start": start}
        terms["takebacks"] = takebacks or None  # Left out unless it is wanted, since older servers refuse it.
        terms["accounts_only"] = accounts_only or None
        view = self._post(View, "/v1/matches", seats=seats, shuffle=shuffle, private=private, **terms)
        return self._receipts.check(view)

    def join(self, match: View | str) -> View:
        """Take an open seat, or accept an invitation."""
        return self._command("POST", match, "join")

    def leave(self, match: View | str) -> View:
        """Give up a seat before the start, or decline an invitation."""
        return self._command("POST", match, "leave")

    def act(self, view: View, action: str) -> View:
        """Answer `view` with an action, and in a game of chance a nonce."""
        if not (isinstance(view, View) and isinstance(action, str)):
            raise TypeError("act takes the view that it answers, and an action as text")
        action = action.strip().lower()
        plain = view.game in games.names() and not games.get(view.game).has_chance
        nonce = None if plain else self._receipts.nonce(view)
        body = {"action": action, "ply": view.ply, "nonce": nonce}
        reply = read(self._line.send("POST", path_of("matches", view.id, "actions"), body, keyed=False), View)
        self._receipts.accepted(reply, view.ply, Play(reply.you, action, nonce))
        return reply

    def resign(self, match: View | str) -> View:
        return self._command("POST", match, "resign")

    def offer_draw(self, match: View | str) -> View:
        """Offer a draw, or accept the one on offer."""
        return self._command("POST", match, "draw")

    def decline_draw(self, match: View | str) -> View:
        return self._command("DELETE", match, "draw")

    def take_back(self, match: View | str) -> View:
        """Ask for a takeback, or agree to the one that is asked for."""
        return self._command("POST", match, "takeback")

    def decline_takeback(self, match: View | str) -> View:
        """Decline a takeback, or withdraw your own request."""
        return self._command("DELETE", match, "takeback")

    def list_absences(self, match: View | str) -> list[replies.Absence]:
        """See which of your opponents have left a timed match."""
        return list(
            self._pages(list[replies.Absence], "absences", path_of("matches", id_of(match), "absences"))
        )

    def claim(self, match: View | str) -> View:
        """Take out an opponent who has left, once their absence's `claim_at` has come."""
        return self._command("POST", match, "claim")

    def rematch(self, match: View | str) -> View:
        """Offer or accept a rematch. The view is of the new match."""
        return self._command("POST", match, "rematch")

    # Watching

    def get_match(self, match: View | str, *, min_version: int | None = None, ply: int | None = None) -> View:
        """Return the present view, or that at `ply`. The server waits two seconds for `min_version`."""
        view = self._get(View, path_of("matches", id_of(match)), min_version=min_version, ply=ply)
        return self._receipts.check(view, newest=ply is None)

    def list_events(self, match: View | str, *, after: int = 0) -> list[Event]:
        path = path_of("matches", id_of(match), "events")
        return list(self._pages(list[Event], "events", path, "after", after=after))

    def list_matches(
        self,
        *,
        status: str | None = None,
        game: str | None = None,
        rated: bool | None = None,
        since: int | None = None,
        until: int | None = None,
        per_creator: int | None = None,
    ) -> Iterator[View]:
        """List or search public matches, newest first. The status `waiting` gives the open tables."""
        return self._pages(
            list[View],
            "matches",
            "/v1/matches",
            per_creator=per_creator,
            status=status,
            game=game,
            rated=rated,
            since=since,
            until=until,
        )

    def list_player_matches(
        self,
        player: str,
        *,
        status: str | None = None,
        game: str | None = None,
        opponent: str | None = None,
        result: str | None = None,
        rated: bool | None = None,
        since: int | None = None,
        until: int | None = None,
    ) -> Iterator[View]:
        """List or search a player's matches, newest first.

        The status `active` leaves out those that are over. `result` is `won`, `drawn` or `lost`.
        `since` and `until` are milliseconds since 1970.
        """
        filters = {
            "game": game,
            "opponent": opponent,
            "result": result,
            "rated": rated,
            "since": since,
            "until": until,
        }
        return self._pages(
            list[View], "matches", path_of("players", player, "matches"), status=status, **filters
        )

    def get_stats(self, player: str, *, opponent: str | None = None) -> dict[str, replies.Totals]:
        """Return a player's wins, draws and losses in each game, against everybody or one opponent."""
        reply = self._get(dict[str, Raw], path_of("players", player, "stats"), opponent=opponent)
        return part_of(reply, "games", dict[str, replies.Totals])

    def follow_match(self, match: View | str, *, after: int = 0) -> Iterator[View]:
        """Yield each new view with its `events`, until the end. A cut stream resumes by itself."""
        resume = {"after": after}
        with closing(self._line.follow(path_of("matches", id_of(match), "stream"), resume)) as stream:
            for data in stream:
                view = read(data, View)
                restarted = bool(view.events) and view.events[0]["version"] <= resume["after"]
                yield self._receipts.check(view, newest=restarted)
                if view.over:
                    return
                resume["after"] = view.version

    def follow_me(self, *, watch: Iterable[View | str] = ()) -> Iterator[View | Ticket]:
        """Your matches, invitations and tickets as they stand, and then each change, for ever.

        After a cut it gives whatever has changed or ended meanwhile, though not the views between.
        """
        query = {"watch": ",".join(map(id_of, watch)) or None}
        running: dict[str, View | Ticket] = {}
        with closing(self._line.follow("/v1/me/stream", query)) as stream:
            for data in stream:
                for news in self._news(read(data, dict[str, Raw]), running):
                    if not _same(news, running.pop(news.id, None)):
                        yield news
                    if news.status in ("waiting", "playing"):
                        running[news.id] = news

    # Pairing and ratings

    def create_ticket(
        self,
        game: str,
        *,
        options: _Fields | None = None,
        clock: Mapping[str, int] | None = None,
        rated: bool = False,
        bots: bool = True,
        ai_after: int | None = None,
        other_clocks: Sequence[Mapping[str, int] | None] | None = None,
    ) -> Ticket:
        """Ask to be paired. A ticket lasts while you read it each minute or `follow_me`."""
        terms = {"game": game, "options": options, "clock": clock, "rated": rated}
        return self._post(
            Ticket, "/v1/tickets", bots=bots, ai_after=ai_after, other_clocks=other_clocks, **terms
        )

    def get_lobby(self) -> replies.Lobby:
        """See who is online, and the waiting tickets as offers."""
        return self._get(replies.Lobby, "/v1/lobby")

    def accept_offer(self, offer: str) -> Ticket:
        return self._post(Ticket, path_of("offers", offer, "accept"))

    def get_ticket(self, ticket: Ticket | str) -> Ticket:
        return self._get(Ticket, path_of("tickets", id_of(ticket)))

    def list_tickets(self) -> list[Ticket]:
        return list(self._pages(list[Ticket], "tickets", "/v1/tickets"))

    def cancel_ticket(self, ticket: Ticket | str) -> Ticket:
        """Cancel a ticket. If a pairing came first, its status is `matched`."""
        return read(self._line.send("DELETE", path_of("tickets", id_of(ticket))), Ticket)

    def get_leaderboard(
        self, game: str, *, preset: str | None = None, who: str | None = None, inactive: bool | None = None
    ) -> Iterator[replies.Leader]:
        """List the leaders. `who` is `people` or `bots`, and `inactive` keeps those who are long away."""
        path = path_of("leaderboards", game)
        return self._pages(list[replies.Leader], "players", path, preset=preset, who=who, inactive=inactive)

    def list_rating_changes(
        self, player: str, game: str, *, preset: str | None = None
    ) -> Iterator[replies.RatingChange]:
        path = path_of("players", player, "ratings", game)
        return self._pages(list[replies.RatingChange], "history", path, preset=preset)

    # Advice

    def ask_hint(self, match: View | str) -> replies.Hint:
        return self._post(replies.Hint, path_of("matches", id_of(match), "hint"))

    def get_hint(self, match: View | str) -> replies.Hint:
        return self._get(replies.Hint, path_of("matches", id_of(match), "hint"))

    def ask_analysis(self, match: View | str) -> replies.Review:
        return self._post(replies.Review, path_of("matches", id_of(match), "analysis"))

    def get_analysis(self, match: View | str) -> replies.Review:
        return self._get(replies.Review, path_of("matches", id_of(match), "analysis"))

    # Records

    def get_record(self, match: View | str, *, format: str = "json") -> str:
        """Return the text of a file for `wye verify`, or with the format `text` one for people."""
        return self._line.send(
            "GET", path_of("matches", id_of(match), "record"), None, {"format": format}
        ).decode()

    def list_player_records(
        self,
        player: str,
        *,
        format: str | None = None,
        game: str | None = None,
        opponent: str | None = None,
        result: str | None = None,
        rated: bool | None = None,
        since: int | None = None,
        until: int | None = None,
    ) -> Iterator[str]:
        """Yield a record for each match found, or with the format `csv` the lines of a table of results."""
        filters = {
            "game": game,
            "opponent": opponent,
            "result": result,
            "rated": rated,
            "since": since,
            "until": until,
        }
        lines = self._line.lines(path_of("players", player, "records"), {"format": format, **filters})
        return (line.decode() for line in lines)

    def list_keys(self) -> list[replies.PublicKey]:
        return list(self._pages(list[replies.PublicKey], "keys", "/v1/keys"))

    def import_match(
        self, file: str | bytes, *, game: str | None = None, options: _Fields | None = None
    ) -> View:
        """Import a game from a file's contents. `game` and `options` give what it leaves out."""
        settings = ",".join(f"{name}={value}" for name, value in (options or {}).items()).lower()
        body = file.encode() if isinstance(file, str) else file
        return read(self._line.send("POST", "/v1/imports", body, {"game": game, "options": settings}), View)

    def list_imports(self) -> Iterator[View]:
        return self._pages(list[View], "matches", "/v1/imports")

    def delete_import(self, match: View | str) -> None:
        self._line.send("DELETE", path_of("imports", id_of(match)), done_if="unknown_import")

    # Lessons

    def get_lesson(self, game: str, step: int = 1) -> replies.LessonStep:
        return self._get(replies.LessonStep, path_of("lessons", game), step=step)

    def try_lesson(self, game: str, step: int, action: str) -> replies.LessonVerdict:
        return self._get(replies.LessonVerdict, path_of("lessons", game, "verdict"), step=step, action=action)

    # The server

    def list_games(self) -> list[replies.GameInfo]:
        return list(self._pages(list[replies.GameInfo], "games", "/v1/games"))

    def get_server(self) -> replies.ServerInfo:
        return self._get(replies.ServerInfo, "/v1/server")

    def get_health(self) -> replies.Health:
        """Asks once, and raises `Unreachable` if the process does not answer."""
        return read(self._line.send("GET", "/healthz", patient=False), replies.Health)

    def get_readiness(self) -> replies.Health:
        """Asks once, and raises `Unreachable` with the cause if no match can be played."""
        return read(self._line.send("GET", "/readyz", patient=False), replies.Health)

    def get_metrics(self) -> str:
        return self._line.send("GET", "/metrics").decode()

    def get_openapi(self) -> dict[str, Any]:
        return self._get(dict[str, Any], "/openapi.json")

    def _command(self, method: str, match: View | str, name: str) -> View:
        return self._receipts.check(
            read(self._line.send(method, path_of("matches", id_of(match), name)), View)
        )

    def _adopt(self, raw: bytes) -> replies.Session:
        session = read(raw, replies.Session)
        self.token = session.token
        return session

    def _news(self, message: dict[str, Raw], running: Mapping[str, View | Ticket]) -> Iterator[View | Ticket]:
        """Yield what one message of `/v1/me/stream` tells, skipping a type that a later server adds."""
        match part_of(message, "type", str):
            case "match":
                view = replace(
                    part_of(message, "match", View), events=part_of(message, "events", tuple[Event, ...])
                )
                yield self._receipts.check(view, newest=False)
            case "ticket":
                yield part_of(message, "ticket", Ticket)
            case "snapshot":
                views, tickets = (
                    part_of(message, "matches", list[View]),
                    part_of(message, "tickets", list[Ticket]),
                )
                listed = {view.id for view in views} | {ticket.id for ticket in tickets}
                ended = [one for one in running.values() if one.id not in listed]
                yield from map(self._receipts.check, views)
                yield from tickets
                for one in ended:
                    yield self.get_match(one) if isinstance(one, View) else self.get_ticket(one)


def _same(news: View | Ticket, before: View | Ticket | None) -> bool:
    if isinstance(news, View) and isinstance(before, View):
        return news.head == before.head
    return news == before
