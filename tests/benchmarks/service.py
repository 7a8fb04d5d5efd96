"""The service's speed, beside the release and boardgame.io in the same run.

`make bench` runs it, on Linux with npm and git. Give it the names of parts to run only those.
"""

import asyncio
import random
import resource
import statistics
import subprocess
import sys
import time
from contextlib import contextmanager
from functools import partial

import msgspec

from tests.benchmarks.servers import DEFAULT_LIMITS, MATCHES, NO_LIMITS, peer, server
from tests.support.long_matches import ENDLESS, long_import, shuffling
from tests.support.people import ME, OPEN, Person, ai, eventually, ok
from tests.support.site import Parts
from wye_cli.bench.wire import Address, Commands, follow

ROUNDS, FORMS = 5, ("separate", "up")
RATE, STREAMS, SPECTATORS, MANY_MATCHES = 300, 10_000, 2000, 5000


def median(results, field):
    return statistics.median(getattr(one, field) for one in results)


def summary(results):
    rates, tails = ([getattr(one, field) for one in results] for field in ("per_second", "p99_ms"))
    return (
        f"{median(results, 'per_second'):,.0f} a second ({min(rates):,.0f} to {max(rates):,.0f}), "
        f"p50 {median(results, 'p50_ms'):.1f} ms, "
        f"p99 {median(results, 'p99_ms'):.1f} ms ({min(tails)} to {max(tails)})"
    )


def cost():
    for form in FORMS:
        with server(form) as wye:
            print(form, *wye.run(), wye.run(rate=RATE)[0], sep="\n  ")


def speed():
    """The release cannot scale its limits, so it is spared them."""
    for form in FORMS:
        with server(form) as wye, server(form, NO_LIMITS, release=True) as old:
            rounds = [(*wye.run(), old.run()[0], peer(False), peer(True)) for _ in range(ROUNDS)]
        ours, costs, *others = zip(*rounds, strict=True)
        print(f"Wye, {form}: {summary(ours)}")
        for name, theirs in zip(("release", "boardgame.io", "its flat file"), others, strict=True):
            ratio = median(ours, "per_second") / median(theirs, "per_second")
            print(f"  {name}: {summary(theirs)}. Wye makes {ratio:.2f} times as many")
        print(
            "  Microseconds of CPU an action:",
            {part: statistics.median(one[part] for one in costs) for part in costs[0]},
        )


def delay():
    """Each server is new, since the default limits allow only 300 sign-ups an hour."""
    for form in FORMS:
        results = {False: [], True: []}
        for release in (False, True) * 2:
            with server(form, DEFAULT_LIMITS, release=release) as wye:
                results[release] += [wye.run(rate=RATE)[0] for _ in range(3)]
        ratios = [median(results[False], one) / median(results[True], one) for one in ("p50_ms", "p99_ms")]
        print(f"Wye, {form}: {summary(results[False])}\n  release: {summary(results[True])}")
        print("  p50 is {:.2f} of the release's, and p99 {:.2f}".format(*ratios))


@contextmanager
def beside_neighbour(wye, *habits):
    urls = wye.stack.command_urls[0], wye.stack.query_urls[0]
    argv = [sys.executable, "-m", "tests.benchmarks.neighbour", *urls, *habits]
    with subprocess.Popen(argv, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as neighbour:
        assert neighbour.stdout.readline() == "begun\n"
        yield
        print("    The neighbour's replies:", neighbour.communicate()[0].strip())
        assert neighbour.returncode == 0


def level_1_replies(wye):
    """The seconds that each of ten takes."""
    ann, waits = Person(wye.http), []
    view = ann.create("yinsh", ME, ai(1))
    while len(waits) < 10:
        began, view = time.perf_counter(), ok(ann.act(view, view["legal_actions"][0]))
        while not view["legal_actions"]:
            path, headers = f"/v1/matches/{view['id']}", {"Authorization": f"Bearer {ann.token}"}
            view = ok(wye.queries.get(path, params={"min_version": view["version"] + 1}, headers=headers))
        waits.append(time.perf_counter() - began)
    return waits


def level_8():
    neighbour("level 8 busy", ["hold_the_ai"])


def neighbour(name="the noisy neighbour", habits=()):
    for form in FORMS:
        quiet, noisy, waits = [], [], []
        for _ in range(3):
            with server(form, DEFAULT_LIMITS) as wye:
                quiet += [wye.run(rate=RATE)[0] for _ in range(2)]
                with beside_neighbour(wye, *habits):
                    noisy += [wye.run(rate=RATE)[0] for _ in range(2)]
                    waits += level_1_replies(wye)
                    assert wye.queries.get("/readyz").status_code == 200
        print(f"Wye, {form}, alone: {summary(quiet)}\n  with {name}: {summary(noisy)}")
        print(f"  p99 is {median(noisy, 'p99_ms') / median(quiet, 'p99_ms'):.2f} times as long")
        print(f"  Level 1 replies in {statistics.median(waits):.2f} s, and {max(waits):.2f} s at most")


def many():
    with server(copies=2) as wye:
        for rate in (MANY_MATCHES / 20, MANY_MATCHES / 10):  # With no pauses, the load needs 20,000 sockets.
            result = wye.run(matches=MANY_MATCHES, rate=rate, seconds=20, warm_up=5)[0]
            print(f"{MANY_MATCHES:,} matches through two of each process: {result}")


async def watch_one(wye):
    """The time until each spectator, and the opponent, has a move."""
    commands, queries = Commands(Address(wye.stack.command_urls[0])), Address(wye.stack.query_urls[0])
    people, heard = [Person(wye.http) for _ in "ab"], {}
    path = f"/v1/matches/{people[1].join(people[0].create('yote', options=ENDLESS))['id']}"

    async def all_have(count):
        while len(heard) < count:
            await asyncio.sleep(0.005)

    opened, times = [], []
    for index, token in enumerate([*[None] * SPECTATORS, *(one.token for one in people)]):
        hear = partial(lambda index, _: heard.setdefault(index, time.perf_counter()), index)
        opened.append(await follow(queries, f"{path}/stream", token, hear))
        await all_have(index - 50)
    for ply in range(40):
        await all_have(SPECTATORS + 2)
        heard.clear()
        began = time.perf_counter()
        await commands.send(f"{path}/actions", {"action": shuffling(ply), "ply": ply}, people[ply % 2].token)
        await all_have(SPECTATORS + 2)
        times.append((max(heard.values()) - began, heard[SPECTATORS + 1 - ply % 2] - began))
    last, opponent = (1000 * statistics.median(some) for some in zip(*times, strict=True))
    print(f"A move reaches all {SPECTATORS:,} spectators in {last:.0f} ms, the opponent in {opponent:.1f} ms")


def spectators():
    with server() as wye:
        asyncio.run(watch_one(wye))


async def watch_many(wye):
    """Two spectators for each of 5,000 matches, in which two actions are then played."""
    commands, queries = Commands(Address(wye.stack.command_urls[0])), Address(wye.stack.query_urls[0])
    tokens = [(await commands.ask("/v1/players", {}))["token"] for _ in "ab"]
    paths, heard = [], [[] for _ in range(STREAMS)]
    for _ in range(STREAMS // 2):
        made = await commands.ask("/v1/matches", {"game": "yinsh", "seats": [ME, OPEN]}, tokens[0])
        paths.append(f"/v1/matches/{made['id']}")
        await commands.send(f"{paths[-1]}/join", {}, tokens[1])

    def hear(index, data):
        heard[index] += (
            [event["version"] for event in msgspec.json.decode(data)["events"]] if data else ["cut"]
        )

    async def all_have(versions, count=STREAMS):
        until = time.monotonic() + 60
        while any(len(one) < versions for one in heard[:count]) and time.monotonic() < until:
            await asyncio.sleep(0.05)

    before, streams = wye.memory("query"), []
    for index in range(STREAMS):
        streams.append(await follow(queries, f"{paths[index // 2]}/stream", None, partial(hear, index)))
        if index % 200 == 199:
            await all_have(3, index + 1)
    for ply, action in enumerate(("e5", "f6")):
        for path in paths:
            await commands.send(f"{path}/actions", {"action": action, "ply": ply}, tokens[ply])
    await all_have(5)
    each, whole = (wye.memory("query") - before) / STREAMS, sum(one == [1, 2, 3, 4, 5] for one in heard)
    print(f"{STREAMS:,} streams on one process: {each / 1000:.1f} KB each; {whole:,} had every event once")


def streams():
    with server() as wye:
        asyncio.run(watch_many(wye))


def played_to(wye, plies):
    """A running match, with the tokens of its players."""

    async def play():
        commands = Commands(Address(wye.stack.command_urls[0]))
        for ply in range(plies):
            await commands.send(f"{path}/actions", {"action": shuffling(ply), "ply": ply}, tokens[ply % 2])
        commands.close()

    ann, bo = Person(wye.http), Person(wye.http)
    path, tokens = f"/v1/matches/{bo.join(ann.create('yote', options=ENDLESS))['id']}", (ann.token, bo.token)
    asyncio.run(play())
    return path, tokens


def timed(wye, path):
    """The milliseconds until a reply, or a stream's first message, has come."""
    began = time.perf_counter()
    with wye.queries.stream("GET", path) as response:
        assert response.status_code == 200 and next(response.iter_lines())
    return 1000 * (time.perf_counter() - began)


def long():
    def reads(path, plies):
        ply = random.randrange(plies - 50)
        return f"{path}?ply={ply}", f"{path}/events?after={ply}&limit=50", f"{path}/stream?after={plies - 10}"

    with server(variables={"WYE_RATE_LIMIT_SCALE": "1000", "WYE_ARCHIVE_AFTER": "0"}) as wye:
        headers = {"Authorization": f"Bearer {Person(wye.http).token}"}
        running = {plies: played_to(wye, plies)[0] for plies in (100, 9_998)}
        archived = {
            plies: "/v1/matches/"
            + ok(wye.http.post("/v1/imports", content=long_import(plies), headers=headers))["id"]
            for plies in running
        }
        log = Parts.connect(store_url=wye.stack.store_url, archive_url=wye.stack.archive_url).log
        eventually(lambda: all(log.has_moved(path.split("/")[-1]) for path in archived.values()))
        for name, paths in (("running", running), ("archived", archived)):
            first = [timed(wye, f"{path}?ply=1") for path in paths.values()]
            print(
                f"A process's first read of a {name} match's past: {first[0]:.1f} ms, and {first[1]:.1f} ms"
            )
            rounds = [
                [timed(wye, one) for plies, path in paths.items() for one in reads(path, plies)]
                for _ in range(200)
            ]
            medians = [statistics.median(some) for some in zip(*rounds, strict=True)]
            for what, short, late in zip(
                ("an old ply", "50 events", "a resumed stream"), medians, medians[3:], strict=False
            ):
                print(f"  {what}: {short:.2f} ms at 100 plies, {late:.2f} ms at 10,000: x{late / short:.2f}")


def cold():
    """One command process plays each match so far. The other takes two actions, the first of them cold."""

    async def act_twice(matches):
        commands, times = Commands(Address(wye.stack.command_urls[1])), []
        for (path, tokens), ply in ((match, plies + one) for match in matches for one in (0, 1)):
            began = time.perf_counter()
            await commands.send(f"{path}/actions", {"action": shuffling(ply), "ply": ply}, tokens[ply % 2])
            times.append(1000 * (time.perf_counter() - began))
        return statistics.median(times[::2]), statistics.median(times[1::2])

    with server(copies=2) as wye:
        for plies, count in ((40, 4 * MATCHES), (1000, MATCHES)):
            matches = [played_to(wye, plies) for _ in range(count)]
            time.sleep(1)
            first, second = asyncio.run(act_twice(matches))
            print(f"At ply {plies:,}: {first:.2f} ms cold, {second:.2f} ms cached: x{first / second:.2f}")


def size():
    """Rated matches between accounts, which have the most lasting keys."""
    with server() as wye:
        parts = Parts.connect(store_url=wye.stack.store_url, archive_url=wye.stack.archive_url)
        client, rng, count = parts.store.client, random.Random(0), 100
        people = [Person(wye.http, name=f"Player {number}", password="a long secret") for number in range(2)]

        def lasting():
            eventually(lambda: parts.outbox.oldest() is None)
            return sum(
                client.memory_usage(key, samples=0) for key in client.scan_iter() if client.ttl(key) == -1
            )

        before, plies = lasting(), 0
        for _ in range(count):
            view = people[1].join(
                people[0].create("yinsh", rated=True, clock={"initial": 600, "increment": 5})
            )
            while view["status"] == "playing":
                action = rng.choice(parts.log.load(view["id"]).state.legal_actions())
                view = people[view["to_act"]].act(view, action).json()
            plies += view["ply"]
        print(f"A rated YINSH match of {plies // count} actions: {(lasting() - before) // count:,} bytes")


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    parts = (speed, delay, level_8, neighbour, long, cold, spectators, streams, many, size)
    for name in sys.argv[1:] or [part.__name__ for part in parts]:
        globals()[name]()
