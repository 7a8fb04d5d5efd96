"""The players of a fault run. Each is a thread that retries as the manual says, and keeps its receipts."""

import contextlib
import http.client
import json
import random
import secrets
import threading
import time
from dataclasses import dataclass, field

_TIMEOUT = 20
_BROKEN = (OSError, http.client.HTTPException)


class Refused(Exception):
    """A reply that no fault excuses."""


class Abandoned(Exception):
    """The run is over."""


@dataclass
class Receipts:
    """What one player was told about one match."""

    player: str
    match: str
    walks_off: bool
    acknowledged: list = field(default_factory=list)
    """The ply, action and nonce of each accepted action, with the version and head of the reply."""
    sent: set = field(default_factory=set)
    shown: list = field(default_factory=list)
    """The hash of each event that the stream gave, in order."""
    ending: dict | None = None
    """The last view, once the stream has ended."""


@dataclass
class Club:
    """What the players share."""

    command_ports: list
    query_ports: list
    reserve: float
    """Players think until they have this many seconds left, so any longer outage would flag them."""
    walks_off: float
    closing: threading.Event = field(default_factory=threading.Event)
    """No match is begun, and each is played a little further and then resigned."""
    over: threading.Event = field(default_factory=threading.Event)
    receipts: list = field(default_factory=list)
    complaints: list = field(default_factory=list)


class Caller:
    token = None

    def __init__(self, club, seed=0):
        self.club, self.rng = club, random.Random(seed)

    def ask(self, method, path, body=None, excused=()):
        """The reply's JSON, or None for a refusal whose code is `excused`."""
        keyed = method != "GET" and "ply" not in (body or ())
        headers = {"Idempotency-Key": secrets.token_hex(8)} if keyed else {}
        for _ in self._attempts():
            with contextlib.suppress(*_BROKEN), self._send(method, path, body, headers) as reply:
                answer = json.loads(reply.read())
                if reply.status < 300:
                    return answer
                if answer["code"] in excused:
                    return None
                if reply.status != 503 and answer["code"] != "busy":
                    raise Refused(f"{method} {path}: {reply.status} {answer['code']}")
        raise Abandoned

    def follow(self, match_id):
        """Every message of a match's stream, through any number of cuts."""
        path, resume = f"/v1/matches/{match_id}/stream", {}
        for _ in self._attempts():
            with contextlib.suppress(*_BROKEN), self._send("GET", path, None, resume) as reply:
                if reply.status not in (200, 503):
                    raise Refused(f"GET {path}: {reply.status}")
                for line in reply:
                    if line.startswith(b"data: ") and line.endswith(b"\n"):
                        message = json.loads(line[6:])
                        resume = {"Last-Event-ID": str(message["version"])}
                        yield message
                        if message["end"]:
                            return
        raise Abandoned

    def _attempts(self):
        while not self.club.over.is_set():
            yield
            time.sleep(self.rng.uniform(0.2, 0.8))

    @contextlib.contextmanager
    def _send(self, method, path, body, headers):
        port = self.rng.choice(self.club.query_ports if method == "GET" else self.club.command_ports)
        bearer = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        with contextlib.closing(
            http.client.HTTPConnection("127.0.0.1", port, timeout=_TIMEOUT)
        ) as connection:
            connection.request(method, path, json.dumps(body) if body else None, headers | bearer)
            yield connection.getresponse()


class Player(Caller):
    """Plays match after match: against the AI if `terms` has seats, and else whomever a ticket brings."""

    LAST_ACTIONS = 3

    def __init__(self, club, seed, terms, hasty, brief=False):
        """The `hasty` never think, and the `brief` soon resign, so that a fault always meets work."""
        super().__init__(club, seed)
        self.terms, self.hasty, self.brief = terms, hasty, brief
        self.thread = threading.Thread(target=self._run, daemon=True)

    def sign_up(self):
        account = {"name": f"Player {secrets.token_hex(6)}", "password": secrets.token_hex(8)}
        made = self.ask("POST", "/v1/players", account if self.terms.get("rated") else {})
        self.id, self.token = made["id"], made["token"]

    def _run(self):
        try:
            while not self.club.closing.is_set():
                if match_id := self._find_match():
                    walks_off = not self.hasty and self.rng.random() < self.club.walks_off
                    self._play(Receipts(self.id, match_id, walks_off))
        except Abandoned:
            pass
        except Exception as error:
            self.club.complaints.append(f"{self.id}: {error!r}")

    def _find_match(self):
        if "seats" in self.terms:
            return self.ask("POST", "/v1/matches", self.terms)["id"]
        ticket = self.ask("POST", "/v1/tickets", self.terms)
        while ticket["status"] == "waiting":
            method = "DELETE" if self.club.closing.wait(0.5) else "GET"
            ticket = self.ask(method, f"/v1/tickets/{ticket['id']}")
        if ticket["status"] == "expired":
            raise Refused(f"ticket {ticket['id']} expired while its player waited")
        return ticket["match"]

    def _play(self, receipts):
        self.club.receipts.append(receipts)
        answered, last_actions = -1, self.LAST_ACTIONS
        for view in self.follow(receipts.match):
            receipts.shown += [event["hash"] for event in view["events"]]
            if not view["legal_actions"] or view["ply"] <= answered:
                continue
            answered = view["ply"]
            if receipts.walks_off and receipts.acknowledged:
                continue
            if last_actions:
                self._act(view, receipts)
                last_actions -= self.brief or self.club.closing.is_set()
            else:
                self.ask("POST", f"/v1/matches/{view['id']}/resign", excused=("not_playing", "forfeited"))
        receipts.ending = view

    def _act(self, view, receipts):
        spare = view["clocks"]["deadline"] / 1000 - time.time() - self.club.reserve
        self.club.over.wait(0.05 if self.hasty else spare)
        move = {"ply": view["ply"], "action": self.rng.choice(view["legal_actions"])}
        move["nonce"] = secrets.token_hex(6)
        receipts.sent.add(tuple(move.values()))
        # Another player may have ended the match. If this one's flag fell, the verdict finds it in the log.
        excused = ("not_playing", "forfeited", "wrong_ply")
        if after := self.ask("POST", f"/v1/matches/{view['id']}/actions", move, excused):
            receipts.acknowledged.append((tuple(move.values()), after["version"], after["head"]))
