"""Schemathesis against a real `wye up`: no 5xx, and no reply outside `/openapi.json`.

The long form adds each field's boundary values, and prints its counts:

    WYE_TEST_EXAMPLES=200 pytest -s tests/e2e/test_schema.py
"""

import json
import os
import random
from collections import Counter

import jsonschema
import pytest
import requests
import schemathesis
from hypothesis import Phase, settings

import wye_api
from tests.support.people import ME, OPEN, ai, eventually, invite, ok, play, refused, start
from tests.support.processes import Up, run_wye
from tests.support.staff import STAFF_BODIES, WHY
from wye.puzzles.catalogue import shipped
from wye_api.server import document as openapi_document

LONG = int(os.environ.get("WYE_TEST_EXAMPLES", 0))
PASSWORD = "a long secret"
GAME_FILE = b"Game: yote\nSeat 0: Awa\nc3 d3 resign\n"
CUP = {"name": "Cup", "game": "yote", "format": "swiss", "clock": {"days": 1}}
CHECKS = (
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_headers_conformance",
    "response_schema_conformance",
)
OF_STAFF = {one.name for one in wye_api.endpoints() if one.path.startswith("/v1/admin")}
REFUSED = {"claim": 409, "set_email": 409, "ask_reset": 409, "subscribe_browser": 422}
REFUSED |= {"confirm_email": 403, "unsubscribe_email": 403}
"""These succeed only after a long wait, or with mail and push, which are off here."""
DOCUMENT = openapi_document()
CONFIG = {
    "generation": {"mode": "all"},
    "phases": {"coverage": {"enabled": bool(LONG)}},
    "checks": {"enabled": False} | {name: {"enabled": True} for name in CHECKS},
}
schema = schemathesis.openapi.from_dict(DOCUMENT, config=schemathesis.Config.from_dict(CONFIG))
pytestmark = [pytest.mark.timeout(0)] if LONG else []


class Club:
    """Players with matches of every kind, so that generated requests get past 401 and 404."""

    def __init__(self, server):
        self.server, self.rng, self.counts = server, random.Random(0), Counter()
        self.session = requests.Session()
        self.session.trust_env = False
        self.ann, self.bo = people = [self.member(), self.member()]
        self.spare = self.member()  # Signing in again and again ends the oldest sessions.
        self.cy, self.admin, self.subject = server.person(), self.member(), self.member()
        assert run_wye("player", "promote", self.admin.id, "--data", server.data).returncode == 0
        rated = play(start("yinsh", *people, rated=True, clock={"days": 1}), people, 6)
        self.over = self.bo.resign(rated)
        self.matches = [
            self.over,
            play(start("yspahan", *people, self.cy, clock={"days": 1}), people, 1),
            self.ann.create("yote", ME, invite(self.bo), private=True),
            ok(self.ann.command(self.ann.create("yspahan", ME, OPEN, ai()), "leave")),
            ok(self.ann.post("/v1/imports", content=GAME_FILE)),
        ]
        ok(self.ann.command(self.over, "analysis"))
        self.cup = self.tournament("start")
        rounds = eventually(lambda: ok(self.ann.get(f"/v1/tournaments/{self.cup}"))["rounds"])
        [self.board] = rounds[0]["matches"]
        if LONG:  # On a busy machine an analysis gets next to no CPU.
            eventually(lambda: ok(self.ann.get(f"/v1/matches/{self.over['id']}/analysis"))["analysis"], 900)

    def member(self):
        return self.server.person(name=self.name(), password=PASSWORD)

    def name(self):
        return f"Player {self.rng.getrandbits(48):x}"

    def tournament(self, command, **terms):
        """The id of a new one, which Ann and Bo have joined and to which Ann has given this command."""
        made = ok(self.ann.post("/v1/tournaments", CUP | terms))["id"]
        for person, step in ((self.ann, "join"), (self.bo, "join"), (self.ann, command)):
            ok(person.post(f"/v1/tournaments/{made}/{step}"))
        return made

    def fitting(self, route):
        """Who could ask this now, with what in the path, and what in the body or query."""
        who, fields = self.ann, {}
        path = {"match_id": self._match_for(route)["id"], "player_id": who.id, "game": "yinsh"}
        path |= {"tournament_id": self.cup, "code": who.id, "puzzle_id": shipped()["yote"][0].id}
        if route in OF_STAFF:
            who, fields = self.admin, dict(STAFF_BODIES.get(route, {}))
            path["player_id"] = (self.ann if "evidence" in route else self.subject).id
        match route:
            case "report":
                fields = {"player": self.bo.id, "match": self.over["id"], "reason": "other"}
            case "close_report":
                ok(self.ann.post("/v1/reports", self.fitting("report")[2]))
                path["report_id"] = ok(who.get("/v1/admin/reports"))["reports"][0]["id"]
            case "delete_message":
                path["message_id"] = ok(self.bo.post("/v1/lobby/chat", {"text": "Hello"}))["id"]
            case "revoke_invitation":
                ok(who.post("/v1/admin/invitations", WHY))
                path["invitation_id"] = ok(who.get("/v1/admin/invitations"))["invitations"][0]["id"]
            case "reset_password":
                link = ok(self.admin.post(f"/v1/admin/players/{self.member().id}/reset", WHY))
                fields = {"code": link["code"], "password": PASSWORD}
            case "sign_out" | "erase_me" | "become_bot":
                who = self.server.person()
            case "take_name":
                who, fields = self.server.person(), {"name": self.name(), "password": PASSWORD}
            case "sign_in":
                fields = {"name": self.spare.name, "password": PASSWORD}
            case "find_player":
                fields = {"name": who.name}
            case "complete_name":
                fields = {"prefix": "pla"}
            case "set_email":
                fields = {"email": "ann@wye.test"}
            case "ask_reset":
                fields = {"name": who.name}
            case "confirm_email":
                fields = {"code": who.id}
            case "block":
                who, fields = self.server.person(), {"player": self.spare.id}
            case "accept_offer":
                terms = {"game": "yote", "clock": {"initial": self.rng.randrange(1000, 80_000)}}
                who, path["offer_id"] = (
                    self.server.person(),
                    ok(self.server.person().post("/v1/tickets", terms))["id"],
                )
            case "unsubscribe_browser":
                fields = {"endpoint": "gone"}
            case "set_preferences":
                who = self.server.person()
            case "say" | "say_in_lobby":
                fields = {"text": "Hello"}
            case "change_password":
                fields = {"password": PASSWORD, "new_password": PASSWORD}
            case "create_token":
                who, fields = self.server.person(), {"name": "for a bot"}
            case "revoke_token":
                who = self.server.person()
                path["token_id"] = ok(who.post("/v1/me/tokens", {"name": "for a bot"}))["id"]
            case "create_match":
                fields = {"game": "yote", "seats": [ME, OPEN]}
            case "create_ticket":
                who, fields = self.server.person(), {"game": "yote"}
            case "get_ticket" | "cancel_ticket" | "list_tickets":
                who = self.server.person()
                path["ticket_id"] = ok(who.post("/v1/tickets", {"game": "yinsh"}))["id"]
            case "follow_me":
                who = self.cy  # Ann comes to have hundreds of matches.
            case "act":
                fields = {"action": "c3", "ply": 0}
            case "show_position" | "ask_evaluation":
                fields = {"match": self.over["id"], "ply": 3}
            case "get_evaluation":
                path["evaluation_id"] = ok(who.post("/v1/evaluations", {"game": "yote"}))["id"]
            case "get_daily_puzzle" | "get_next_puzzle" | "list_puzzles":
                fields = {"game": "yinsh"}
            case "try_lesson":
                fields = {"action": "e5"}
            case "create_tournament":
                fields = CUP
            case "correct_result":
                fields = {"match": self.board, "places": [1, 1], "why": "Agreed"}
            case "join_tournament" | "leave_tournament" | "remove_from_tournament" | "cancel_tournament":
                path["tournament_id"] = self.tournament("join")
            case "check_in" | "open_check_in":
                path["tournament_id"] = self.tournament("open-check-in", check_in=True)
        return who, path, fields

    def _match_for(self, route):
        match route:
            case "join" | "leave":
                return self.bo.create("yote", ME, invite(self.ann))
            case "act" | "resign" | "offer_draw" | "rule":
                return start("yote", self.ann, self.bo)
            case "decline_draw":
                return ok(self.bo.command(start("yote", self.ann, self.bo), "draw"))
            case "take_back" | "decline_takeback":
                return ok(self.ann.act(start("yote", self.ann, self.bo, takebacks=True), "c3"))
            case "ask_hint" | "get_hint":
                return self.ann.create("yote", ME, ai())
            case "delete_import":
                return ok(self.ann.post("/v1/imports", content=GAME_FILE))
        return self.over

    def aim(self, case, *, exactly=False):
        """Most cases get a token and real ids, and some a few fitting fields among the generated ones."""

        def chance(share):
            return exactly or self.rng.random() < share

        route = case.operation.definition.raw["operationId"]
        who, path, fields = self.fitting(route)
        # Each wait for a later version of a live match would take two seconds.
        if not chance(0.95 if "min_version" in case.query else 0.5):
            path["match_id"] = self.rng.choice(self.matches)["id"]
        case.path_parameters = {
            name: path[name] if chance(0.85) else case.path_parameters.get(name, "-")
            for name in path
            if f"{{{name}}}" in case.path
        }
        case.headers.pop("Authorization", None)
        if chance(0.9):
            case.headers["Authorization"] = f"Bearer {who.token}"
        given = case.query if case.method == "GET" else case.body
        if isinstance(given, dict):
            given |= {name: value for name, value in fields.items() if chance(0.6)}
        if route == "import_match" and chance(0.3):
            case.body = GAME_FILE

    def check(self, case):
        with self.session.request(**case.as_transport_kwargs(self.server.url), stream=True) as reply:
            self.counts[f"{reply.status_code // 100}xx"] += 1
            content = case.operation.definition.raw["responses"].get(str(reply.status_code), {})
            items = content.get("content", {}).get(reply.headers.get("Content-Type"), {}).get("x-item-schema")
            if items:
                # Schemathesis would wait for the end of a stream that has none.
                assert reply.ok
                for item in _first_item(reply):
                    jsonschema.Draft202012Validator({**DOCUMENT, **items}).validate(item)
            elif case.path != "/readyz" or reply.json().get("code") != "not_ready":
                case.validate_response(reply)
        return reply


def _first_item(reply):
    line = next((line for line in reply.iter_lines() if line and not line.startswith(b"id: ")), b":")
    return [] if line.startswith(b":") else [json.loads(line.removeprefix(b"data: "))]


@pytest.fixture(scope="module")
def club(tmp_path_factory):
    """On a server of its own, since generated tickets and matches would meet other tests' players."""
    with Up(tmp_path_factory.mktemp("schema"), ai_processes=1, push_services="off") as server:
        assert ok(server.stranger.get("/openapi.json")) == json.loads(json.dumps(DOCUMENT))
        yield (club := Club(server))
        print(f"\n{club.counts.total()} requests: {dict(club.counts)}")
        assert "Traceback" not in server.log.read_text()


@pytest.mark.parametrize("endpoint", wye_api.endpoints(), ids=lambda endpoint: endpoint.name)
def test_a_fitting_request_succeeds_within_the_schema(club, endpoint):
    body = {"body": {}, "media_type": "application/json"} if endpoint.body else {}
    body |= {"media_type": "application/octet-stream"} if endpoint.body == "file" else {}
    case = schema[endpoint.path][endpoint.method].Case(**body)
    club.aim(case, exactly=True)
    assert (
        club.check(case).status_code == REFUSED.get(endpoint.name, endpoint.status)
        or endpoint.path == "/readyz"
    )


def test_what_the_web_server_refuses_by_itself_is_a_problem_document_too(club):
    http = club.server.http
    assert refused(http.get("/v1/players", params={"name": "a" * 5000})) == (414, "too_large")
    assert refused(http.post("/v1/players", headers={"Idempotency-Key": "a" * 60_000})) == (431, "too_large")
    assert refused(http.get("/v1/games", headers={"Idempotency-Key": "a\x01"})) == (400, "bad_request")


@schema.parametrize()
@settings(max_examples=LONG or 8, phases=[Phase.explicit, Phase.generate], database=None)
def test_generated_requests_get_no_5xx_and_no_reply_outside_the_schema(club, case):
    club.aim(case)
    club.check(case)
