"""One fault run: players play while the services, the store and the archive are made to fail at once."""

import random
import resource
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from tests.chaos import faults
from tests.chaos.players import Club, Player
from tests.chaos.verdict import judge
from tests.support.people import ME, ai, eventually

_PATIENCE = 90
"""Seconds without a new event for anybody, after the last fault, before open matches count as stuck."""
_OPEN_FILES = 10_000
_HASTY_TABLES = 6


@dataclass(frozen=True)
class Plan:
    matches: int = 300
    faults: int = 100
    """At least. Each kind comes once before any comes again."""
    reserve: int = 10
    increment: int = 6
    longest_outage: float = 13
    calm: float = 5
    """The mean seconds from the end of one fault to the next of its sort."""
    walks_off: float = 0.05
    """The share of matches in which a player leaves, to show that flags still fall."""
    archive: str = "postgresql"
    seed: int = 0


def run(store, folder, plan, sorts, say=lambda line: None):
    """Gives the verdict, and how often each fault struck. `sorts` are lists of faults, which overlap."""
    hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (_OPEN_FILES if hard < 0 else min(hard, _OPEN_FILES), hard))
    site = faults.Deployment(store, folder, plan.longest_outage, plan.archive)
    with site, ThreadPoolExecutor(3) as pool:
        site.start()
        ports = ([service.port for service in kind] for kind in (site.commands, site.queries))
        club, struck = Club(*ports, plan.reserve, plan.walks_off), Counter()
        site.callback(club.over.set)
        players = [Player(club, f"{plan.seed} {n}", *wish) for n, wish in enumerate(_wishes(plan))]
        list(pool.map(Player.sign_up, players))
        for player in players:
            player.thread.start()
            time.sleep(0.02)
        eventually(lambda: any(receipts.acknowledged for receipts in club.receipts), _PATIENCE)

        def strike(kinds):
            rng, first = random.Random(f"{plan.seed} {len(kinds)}"), True
            while first or struck.total() < plan.faults:
                for fault in rng.sample(kinds, len(kinds)):
                    if first or struck.total() < plan.faults:
                        time.sleep(rng.uniform(1, 2 * plan.calm - 1))
                        struck[fault.__name__] += 1
                        say(f"{time.strftime('%X')} {struck.total():4} {fault.__name__}")
                        fault(site, rng)
                        if fault in faults.of_store(store):
                            store.wait_until_healthy()
                first = False

        list(pool.map(strike, filter(None, sorts)))
        _close(club, players)
        return judge(club, site.settings), struck


def _wishes(plan):
    """What each player asks for, and whether they are hasty and brief. Half of the tables have AI seats."""
    tables = [
        [{"game": "yinsh", "rated": True}] * 2,
        [{"game": "yinsh", "seats": [ME, ai(3)], "shuffle": True}],
        [{"game": "yote"}] * 2,
        [{"game": "yote", "seats": [ME, ai(3)], "shuffle": True}],
        [{"game": "yspahan", "options": {"players": 3}}] * 3,
        [{"game": "yspahan", "seats": [ME, ai(1), ai(2)], "shuffle": True}],
    ]
    wishes = []
    for number in range(plan.matches):
        hasty = number < _HASTY_TABLES  # A clock of their own keeps them together in the lobby.
        clock = {"initial": plan.reserve + plan.increment + hasty, "increment": plan.increment}
        wishes += [(terms | {"clock": clock}, hasty) for terms in tables[number % len(tables)]]
    # One more table keeps the archive supplied with matches and rating events.
    clock = {"initial": plan.reserve + plan.increment + 2, "increment": plan.increment}
    return wishes + [({"game": "yote", "rated": True, "clock": clock}, True, True)] * 2


def _close(club, players):
    club.closing.set()
    seen, since = None, time.monotonic()
    while any(player.thread.is_alive() for player in players) and time.monotonic() - since < _PATIENCE:
        if seen != (seen := sum(len(receipts.shown) for receipts in club.receipts)):
            since = time.monotonic()
        time.sleep(0.2)
    club.over.set()
