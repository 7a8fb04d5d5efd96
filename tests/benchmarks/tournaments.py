"""How long a large tournament takes to pair, and whether that delays other people's moves and flags."""

import itertools
import statistics
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.support.people import eventually, ok, play, start
from tests.support.processes import Up
from tests.tournaments.simulation import Simulation
from wye.tournaments import pairing
from wye.tournaments.model import progress

FIELDS = [
    ("swiss", "yinsh", 200, 9),
    ("swiss", "yinsh", 256, 20),
    ("swiss", "yspahan", 256, 20),
    ("arena", "yinsh", 2000, 15),
    ("arena", "yspahan", 2000, 15),
]
TERMS = {"name": "Cup", "game": "yinsh", "clock": {"initial": 3600}, "first_move_seconds": 3600}
RUNS, QUIET_SECONDS, PAUSE_SECONDS = 3, 3, 0.02


def pairings():
    """Time each round. In an arena everybody finishes at once, which is its worst case."""
    for system, game, players, rounds in FIELDS:
        cup = Simulation(system, players, game=game, **{"rounds": rounds} if system == "swiss" else {})
        seconds = []
        for _ in range(rounds):
            cup.wait(progress.WAVE)
            began = time.process_time()
            proposal = pairing.propose(cup.state, cup.now)
            [paired] = cup.add(progress.pair(cup.state, proposal, cup.now))
            seconds.append(time.process_time() - began)
            cup.finish(paired.tables)
        median, longest = statistics.median(seconds), max(seconds)
        print(
            f"{system} of {players} at {game}, {rounds} times: median {median:.2f} s, longest {longest:.2f} s"
        )


class Neighbours:
    """Two people outside the tournament, who move all the time and let a flag fall every so often."""

    def __init__(self, server):
        self.people, self.stop = [server.person(), server.person()], threading.Event()
        self.moves, self.flagged = [], []

    def move(self):
        """Time each action from its POST until the second seat's stream shows it."""
        while not self.stop.is_set():
            view = start("yinsh", *self.people)
            with self.people[1].follow(view) as stream:
                while view["status"] == "playing" and not self.stop.wait(PAUSE_SECONDS):
                    person = self.people[view["to_act"]]
                    action, began = person.view(view)["legal_actions"][0], time.time()
                    view = ok(person.act(view, action))
                    next(one for _, one in stream if one["version"] >= view["version"])
                    self.moves.append((began, 1000 * (time.time() - began)))

    def flag(self):
        while not self.stop.wait(0.13):
            self.flagged.append(play(start("yote", *self.people, clock={"initial": 2}), self.people, 2))

    def flags(self):
        """Return each deadline in seconds, and how many milliseconds after it the flag fell."""
        ends = (
            eventually(lambda one=one: (end := self.people[0].view(one))["end_reason"] and end)
            for one in self.flagged
        )
        deadlines = (one["clocks"]["deadline"] for one in self.flagged)
        return [(due / 1000, end["updated_at"] - due) for due, end in zip(deadlines, ends, strict=True)]


def first_round(host, crowd, system):
    """Start a tournament. Return when that was, and the seconds until it was paired and had its matches."""
    path = f"/v1/tournaments/{ok(host.post('/v1/tournaments', TERMS | {'format': system}))['id']}"
    for person in crowd:
        ok(person.post(f"{path}/join"))
    time.sleep(2 * QUIET_SECONDS)
    began = time.time()
    ok(host.post(f"{path}/start"))
    while not ok(host.get(path, top=0))["round"]:
        time.sleep(0.05)
    paired = time.time()
    last = max(ok(host.get(path))["rounds"][0]["matches"])  # They are created in the order of their ids.
    while not host.get(f"/v1/matches/{last}").is_success:
        time.sleep(0.05)
    created = time.time()
    ok(host.post(f"{path}/cancel"))
    return began, paired - began, created - began


def spread(samples, spans):
    ordered = sorted(value for at, value in samples if any(since <= at <= until for since, until in spans))
    p50, p99 = (ordered[int(share * (len(ordered) - 1))] for share in (0.5, 0.99))
    return f"p50 {p50:.1f}, p99 {p99:.1f}, longest {ordered[-1]:.0f} ms, of {len(ordered)}"


def on_a_server():
    with tempfile.TemporaryDirectory() as folder, Up(Path(folder)) as server, ThreadPoolExecutor() as threads:
        host, crowd, neighbours = server.person(), [server.person() for _ in range(2000)], Neighbours(server)
        loads = [threads.submit(neighbours.move), threads.submit(neighbours.flag)]
        try:
            runs = {"swiss": [], "arena": []}
            for _, (system, players) in itertools.product(range(RUNS), (("swiss", 200), ("arena", 2000))):
                runs[system].append(first_round(host, crowd[:players], system))
        finally:
            neighbours.stop.set()
        for load in loads:
            load.result()
        flags = neighbours.flags()
    for system, found in runs.items():
        for column, what in ((1, "paired"), (2, "all matches created")):
            low, *_, high = seconds = sorted(run[column] for run in found)
            print(f"{system}: {what} after {statistics.median(seconds):.2f} s ({low:.2f} to {high:.2f})")
        spans = {
            "before": [(began - QUIET_SECONDS, began) for began, _, _ in found],
            "meanwhile": [(began, began + created) for began, _, created in found],
        }
        for when, span in spans.items():
            print(f"  {when}: moves {spread(neighbours.moves, span)}; flags {spread(flags, span)}")


if __name__ == "__main__":
    pairings()
    on_a_server()
