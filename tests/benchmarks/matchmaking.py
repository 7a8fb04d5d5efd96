"""How fast pairing is, and the waits and rating gaps that it gives."""

import heapq
import math
import random
import time

from wye.lobby import pairing
from wye.lobby.model import Ticket
from wye.matches.model import seating
from wye.matches.model.events import Clock

TICK_MS = 200
MATCH_MS = 10 * 60_000
QUEUES = [
    seating.make_terms(game, options, Clock(initial, 3), True)
    for game, options in (("yinsh", {}), ("yote", {}), ("yspahan", {"players": 4}))
    for initial in (180, 600)
]


def rating(rng):
    return round(rng.gauss(1500, 300))


def speed():
    """All at once, in six queues; a tenth are bots, a fifth refuse bots, and a tenth ask for the AI."""
    rng = random.Random(0)
    for count in (1000, 10_000, 100_000):
        tickets = [
            Ticket(
                f"t{number}",
                f"p{rng.randrange(count)}",
                rng.choice(QUEUES),
                rating(rng),
                rng.randrange(30_000),
                bot=number % 10 == 0,
                bots=rng.random() > 0.2,
                ai_after=20 if rng.random() < 0.1 else None,
            )
            for number in range(count)
        ]
        seconds = min(timed(tickets) for _ in range(3))
        each = 1e9 * seconds / (count * math.log2(count))
        print(f"{count:>7,} tickets: {seconds:.3f} s of CPU, {each:.0f} ns for each n log2 n")


def timed(tickets):
    began = time.process_time()
    pairing.pair(tickets, 30_000)
    return time.process_time() - began


def simulate(players, minutes, rng):
    """One queue for two. Everybody arrives within a match's length, and queues again after each match."""
    ratings = [rating(rng) for _ in range(players)]
    arrivals = sorted((rng.randrange(MATCH_MS if players > 2 else 5000), player) for player in range(players))
    waiting, waits, gaps = {}, [], []
    for now in range(0, minutes * 60_000, TICK_MS):
        while arrivals and arrivals[0][0] <= now:
            at, player = heapq.heappop(arrivals)
            waiting[str(player)] = Ticket(str(player), str(player), QUEUES[0], ratings[player], at)
        for (one, other), _ in pairing.pair(waiting.values(), now) if len(waiting) > 1 else ():
            gaps.append(abs(one.rating - other.rating))
            over = now + round(rng.uniform(0.5, 1.5) * MATCH_MS)
            for ticket in (one, other):
                waits.append((now - waiting.pop(ticket.id).created_at) / 1000)
                heapq.heappush(
                    arrivals, (over + rng.randrange(5000 if players == 2 else 120_000), int(ticket.id))
                )
    return waits, gaps


def shares(values):
    ordered = sorted(values)
    return " / ".join(f"{ordered[int(share * (len(ordered) - 1))]:,.1f}" for share in (0.5, 0.95, 1))


def waits():
    print("players  pairings  wait in s: p50 / p95 / most   rating gap: p50 / p95 / most")
    for players, minutes, runs in ((2, 1, 1000), (100, 240, 1), (10_000, 30, 1)):
        results = [simulate(players, minutes, random.Random(run)) for run in range(runs)]
        waited, gaps = ([value for result in results for value in result[part]] for part in (0, 1))
        print(f"{players:>7,}  {len(gaps):>8,}  {shares(waited):>27}   {shares(gaps):>28}")


if __name__ == "__main__":
    speed()
    waits()
