"""A tournament on a server, driven through plain HTTP."""

from tests.support.people import ok, play
from wye.matches.model.events import Ruled

CLOCK = {"initial": 600, "increment": 5}
VOID = Ruled("void", "Operator", "A test")


class Cup:
    """Its people have joined, and its host has not."""

    def __init__(self, site, system="swiss", players=4, *, host=None, people=None, **terms):
        site.clock.stop()
        self.site, self.host = site, host or site.person(name=f"Host {id(self)}", password="a long secret")
        usual = {"name": "Cup", "game": "yinsh", "format": system, "clock": CLOCK, "pause_seconds": 0}
        self.id = ok(self.host.post("/v1/tournaments", usual | terms))["id"]
        self.path, self.people = f"/v1/tournaments/{self.id}", {}
        for person in people or site.people(players):
            self.join(person)

    def join(self, person):
        self.people[person.id] = person
        return ok(person.post(f"{self.path}/join"))

    def tell(self, command, body=None, by=None):
        return (by or self.host).post(f"{self.path}/{command}", body)

    def start(self):
        ok(self.tell("start"))
        self.site.organise()
        return self

    def view(self, by=None, **query):
        return ok((by or self.site.stranger).get(self.path, **query))

    def points(self):
        return {row["player"]: row["points"] for row in self.view()["standings"]}

    def playing(self):
        """The boards in play, each as a match with its people in the order of the seats."""
        boards = (board for one in self.view()["rounds"] for board in one["boards"])
        return [
            ({"id": board["match"]}, [self.people[seat["player"]] for seat in board["seats"]])
            for board in boards
            if board["status"] == "playing"
        ]

    def resign_all(self, organise=True):
        """Have each first seat win, with the later seats behind it in order."""
        for match, people in self.playing():
            for person in reversed(people[1:]):
                person.resign(match)
        if organise:
            self.site.organise()

    def open_each(self):
        """Have everybody make a first move."""
        for match, people in self.playing():
            play(match, people, len(people))

    def play_out(self):
        while self.playing():
            self.resign_all()
        assert self.view()["status"] == "finished"
        return self

    def record(self):
        return ok(self.site.stranger.get(f"{self.path}/record"))

    def events(self, kind):
        return [event for event in self.record()["events"] if event["type"] == kind]


def audit(site):
    return [f"{finding.subject}: {finding.fault}" for finding in site.worker.upkeep.audit()]
