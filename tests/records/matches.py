"""Matches played through the domain as the server plays them, with no store."""

import contextlib
import hashlib
import json
import random
from functools import cache

from wye.core.ids import id_from
from wye.core.refusals import Refusal
from wye.matches.model import chain, play, rulings, seating, timing
from wye.matches.model import events as ev
from wye.matches.model.match import walk
from wye.players.model import Player
from wye.records import export
from wye.records.keys import Key

START = 1_800_000_000_000
KEY = Key.from_seed(bytes(range(32)), START)
OTHER_KEY = Key.from_seed(bytes(32), START)
PEOPLE = [Player(id_from(name.encode()), name) for name in ("Zoë", "Björn", "Ana", "Dé")]
KNOWN = {person.id: person for person in PEOPLE}
TABLES = [("yinsh", 2), ("yote", 2), ("yspahan", 2), ("yspahan", 3), ("yspahan", 4)]
BLITZ = ev.Clock(300, 3)


class Played:
    def __init__(self, game, seats=2, *, seed=0, clock=BLITZ, options=None, ai=0, fill=True, takebacks=False):
        self.rng, self.now = random.Random(seed), START
        kinds = [ev.Seat("player", PEOPLE[0].id)]
        kinds += [ev.Seat("open")] * (seats - 1 - ai) + [ev.Seat("ai", level=1)] * ai
        terms = seating.make_terms(game, options or {}, clock, False, seats)
        name = f"{game} {seats} {seed}".encode()
        events = seating.create(
            id_from(name),
            hashlib.sha256(name).hexdigest(),
            terms,
            kinds,
            creator=PEOPLE[0].id,
            takebacks=takebacks,
        )
        self.steps = walk(None, events, self.now)
        for person in PEOPLE[1 : seats - ai] if fill else ():
            self.command(seating.join, person.id, False)

    @property
    def match(self):
        return self.steps[-1].after

    def append(self, *events):
        """Whatever the domain would say to them."""
        self.steps += walk(self.match, events, self.now)
        return self

    def wait(self, ms, outage=0):
        self.now += ms
        return self.append(*timing.due_events(self.match, self.now, [(self.now - outage, self.now)]))

    def command(self, decide, *args):
        self.wait(self.rng.randrange(1, 900))
        return self.append(*decide(self.match, *args))

    def rule(self, ruling, seat=None, ms=None):
        return self.append(
            *rulings.rule(self.match, ev.Ruled(ruling, "Opérateur", 'a "fair" cause', seat, ms))
        )

    def play(self, actions=100_000):
        for _ in range(actions):
            if self.match.ending:
                break
            self.command(self._act)
        return self

    def stir(self, commands):
        """Every kind of command, in any order. Those that the domain refuses leave no trace."""
        rng = self.rng
        for _ in range(commands):
            player, seat = rng.choice(PEOPLE).id, rng.randrange(len(self.match.seats))
            weights, options = zip(
                (60, lambda: self.play(1) if self.match.on_the_clock is not None else None),
                (8, lambda player=player: self.command(seating.join, player, False)),
                (1, lambda player=player: self.command(seating.leave, player)),
                (3, lambda player=player: self.command(play.offer_draw, player)),
                (6, lambda player=player: self.command(play.decline_draw, player)),
                (1, lambda player=player: self.command(play.resign, player)),
                (3, lambda: self.wait(20_000, outage=rng.randrange(20_000))),
                (0.7, lambda: self.wait(rng.choice([400_000, timing.IDLE]))),
                (2, lambda seat=seat: self.rule("add_time", seat, 5000)),
                (1, lambda: self.rule("pause")),
                (10, lambda: self.rule("resume")),
                (0.3, lambda: self.rule("void")),
                strict=True,
            )
            with contextlib.suppress(Refusal):
                rng.choices(options, weights)[0]()
        return self

    def record(self, key=KEY):
        return json.loads(export.pretty(export.sign(export.export(self.steps, KNOWN), key, self.now)))

    def _act(self, match):
        if match.ending:
            return []
        action = self.rng.choice(match.state.legal_actions())
        if match.ai_to_act:
            return play.take_action(match, action)
        nonce = f"n{self.rng.getrandbits(32)}" if match.game.has_chance else None
        return play.act(match, match.seats[match.to_act].player, match.ply, action, nonce)


@cache
def _finished(game, seats):
    return json.dumps(Played(game, seats).play().record())


def finished(game, seats=2):
    return json.loads(_finished(game, seats))


def forge(record, key=KEY):
    """What somebody who holds the key does after an edit: number, hash and sign everything again."""
    head = chain.GENESIS
    for version, event in enumerate(record["events"], 1):
        event["version"] = version
        head = event["hash"] = chain.link(head, event)
    summary = {**record, "head": head, "count": len(record["events"]), "public_key": key.public_key}
    del summary["events"], summary["signature"]
    return {**summary, "signature": key.sign(chain.canonical(summary)), "events": record["events"]}


def actions_of(record):
    return [event["action"] for event in record["events"] if "action" in event]
