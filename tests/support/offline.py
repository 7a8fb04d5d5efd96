"""Matches played straight through the domain, with a clock that the test holds."""

import random

from wye.matches.model import events as ev
from wye.matches.model import play, seating, timing
from wye.matches.model.match import walk

SECRET = "5e" * 32
MATCH = "a" * 16
NAMES = ["ann", "bo", "cy", "di"]


class Table:
    def __init__(self, game, seats=2, clock=None, options=None, rated=False, secret=SECRET, id=MATCH):
        if isinstance(seats, int):
            seats = [ev.Seat("player", name) for name in NAMES[:seats]]
        terms = seating.make_terms(game, options or {}, clock, rated, len(seats))
        self.now, self.steps, self.match, self.rng = 1_000_000, [], None, random.Random(0)
        self.add(seating.create(id, secret, terms, seats, creator=NAMES[0]))

    def add(self, events):
        self.steps += walk(self.match, events, self.now)
        self.match = self.steps[-1].after
        return events

    def wait(self, ms, outages=()):
        self.now += ms
        return self.add(timing.due_events(self.match, self.now, outages))

    def act(self, action=None, nonce=None):
        action = action or self.rng.choice(self.match.state.legal_actions())
        return self.add(play.take_action(self.match, action, nonce))

    def play(self, actions=10_000):
        while self.match.status == "playing" and actions:
            self.act()
            actions -= 1
        return self.match
