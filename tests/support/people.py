"""A player who speaks plain HTTP, to a real server or to the apps in this process."""

import json
import random
import time
from contextlib import contextmanager

ME, OPEN = {"kind": "me"}, {"kind": "open"}


def ai(level=1):
    return {"kind": "ai", "level": level}


def invite(person):
    return {"kind": "invite", "player": person.id}


def ok(response):
    assert response.is_success, f"{response.status_code} {response.text}"
    return response.json() if response.content else None


def refused(response):
    """The status and code of a problem document."""
    assert response.headers["content-type"] == "application/problem+json", response.text
    problem = response.json()
    assert problem["status"] == response.status_code and problem["detail"]
    return response.status_code, problem["code"]


def eventually(check, seconds=30):
    """The first true answer of `check`."""
    until = time.monotonic() + seconds
    while not (answer := check()):
        assert time.monotonic() < until, f"still waiting after {seconds} s"
        time.sleep(0.03)
    return answer


def messages(response):
    """Each server-sent event as (id, data)."""
    cursor = None
    for line in response.iter_lines():
        if line.startswith("id: "):
            cursor = int(line[4:])
        elif line.startswith("data: "):
            yield cursor, json.loads(line[6:])


class Stranger:
    """Somebody with no token."""

    id = token = None

    def __init__(self, http):
        self.http = http

    def request(self, method, path, body=None, headers=(), **more):
        return self.http.request(method, path, json=body, headers=self._headers(headers), **more)

    def get(self, path, **params):
        return self.request("GET", path, params=params or None)

    def post(self, path, body=None, **more):
        return self.request("POST", path, body, **more)

    def delete(self, path, body=None):
        return self.request("DELETE", path, body)

    def view(self, match, **params):
        return ok(self.get(f"/v1/matches/{match['id']}", **params))

    def events(self, match, **params):
        return ok(self.get(f"/v1/matches/{match['id']}/events", **params))["events"]

    @contextmanager
    def stream(self, path, after=None):
        headers = self._headers({} if after is None else {"Last-Event-ID": str(after)})
        with self.http.stream("GET", path, headers=headers) as response:
            assert response.is_success, response.read()
            yield messages(response)

    def follow(self, match, after=None):
        return self.stream(f"/v1/matches/{match['id']}/stream", after)

    def _headers(self, more):
        return ({"Authorization": f"Bearer {self.token}"} if self.token else {}) | dict(more)


class Person(Stranger):
    """A guest, or with `name` and `password` an account."""

    def __init__(self, http, **account):
        super().__init__(http)
        made = ok(self.post("/v1/players", account))
        self.id, self.name, self.token = made["id"], made["name"], made["token"]

    def create(self, game, *seats, **more):
        return ok(self.post("/v1/matches", {"game": game, "seats": list(seats or (ME, OPEN)), **more}))

    def command(self, match, name, body=None, **more):
        return self.post(f"/v1/matches/{match['id']}/{name}", body, **more)

    def join(self, match):
        return ok(self.command(match, "join"))

    def resign(self, match):
        return ok(self.command(match, "resign"))

    def act(self, view, action, **more):
        return self.command(view, "actions", {"action": action, "ply": view["ply"], **more})


def start(game, *people, **more):
    """A match with these people seated in order."""
    view = people[0].create(game, ME, *[OPEN] * (len(people) - 1), **more)
    for person in people[1:]:
        view = person.join(view)
    return view


def play(match, people, actions=10_000, seed=0, between=lambda: None):
    """Random actions by whichever of `people` is to act, waiting for other seats. Gives the last view."""
    rng, seats = random.Random(seed), {person.view(match)["you"]: person for person in people}
    view, until = people[0].view(match), time.monotonic() + 200
    while view["status"] == "playing" and actions:
        assert time.monotonic() < until, "the match is stuck"
        between()
        if person := seats.get(view["to_act"]):
            view = view if view["you"] == view["to_act"] else person.view(match)
            view = ok(person.act(view, rng.choice(view["legal_actions"])))
            actions -= 1
        else:
            view = people[0].view(match, min_version=view["version"] + 1)
    return view
