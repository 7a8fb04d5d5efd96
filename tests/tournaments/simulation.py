"""A tournament run by the model alone, with made-up results."""

import random

from wye.core.ids import id_from
from wye.matches.model.events import Clock
from wye.tournaments import pairing
from wye.tournaments.model import entries, organising, progress
from wye.tournaments.model import events as ev
from wye.tournaments.model.terms import make_terms
from wye.tournaments.model.tournament import evolve

START = 1_800_000_000_000


def player(number):
    return id_from(f"player {number}".encode())


class Simulation:
    def __init__(self, system, players, *, game="yinsh", seed=0, start=True, **terms):
        usual = {"name": "Cup", "options": {}, "clock": Clock(300, 3), "pause_seconds": 0}
        terms = make_terms(game=game, format=system, **usual | terms)
        self.rng, self.now, self.log, self.state = random.Random(seed), START, [], None
        self.add([organising.create(id_from(f"cup {seed}".encode()), player("host"), terms, self.now)])
        self.players = [player(number) for number in range(players)]
        self.add([ev.Joined(one, 3000 - number) for number, one in enumerate(self.players)])
        if start:
            self.add(organising.start(self.state))

    def add(self, events):
        self.log += (timed := [(self.now, event) for event in events])
        self.state = evolve(self.state, timed)
        return events

    def join(self, one, **more):
        return self.add(entries.join(self.state, ev.Joined(one, 1500, **more), self.now))

    def leave(self, one):
        return self.add(entries.withdraw(self.state, one, "left"))

    def wait(self, ms, outages=()):
        """Let time pass, and append all that it brings about other than pairings."""
        self.now += ms
        while self.add(progress.credit(self.state, outages) or progress.due_events(self.state, self.now)):
            pass

    def pair(self, **how):
        """Return the pairing that is due, if any."""
        self.wait(0)
        if progress.wants_pairing(self.state, self.now):
            proposal = pairing.propose(self.state, self.now, **how)
            return next(iter(self.add(progress.pair(self.state, proposal, self.now))), None)
        return None

    def score(self, match, places, no_shows=()):
        return self.add(
            progress.score(self.state, ev.Scored(match, "a" * 64, tuple(places), tuple(no_shows)))
        )

    def result(self, table, mishaps=0.0):
        """Make up a result. With the chance `mishaps` it is a void or has a no-show."""
        seats = len(table.players)
        merits = [self.rng.randrange(3 * seats) for _ in range(seats)]
        if self.rng.random() >= mishaps:
            return ev.Scored(table.match, "a" * 64, organising.ranked(merits))
        if self.rng.random() < 0.3:
            return ev.Scored(table.match, "a" * 64, ())
        merits[absent := self.rng.randrange(seats)] = 99
        return ev.Scored(table.match, "a" * 64, organising.ranked(merits), (absent,))

    def finish(self, tables, mishaps=0.0):
        self.add([self.result(table, mishaps) for table in tables])

    def rounds(self, mishaps=0.0, **how):
        """Yield each round once it is paired, and then make up its results."""
        while paired := self.pair(**how):
            yield paired
            self.finish(paired.tables, mishaps)
