"""The service's speed, beside boardgame.io in the same run. `make bench` runs it; it needs Linux and npm.

Give it the names of parts to run only those.
"""

import asyncio
import os
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

import httpx
import msgspec

from tests.support.people import ME, OPEN, Person, ai, eventually
from tests.support.processes import descendants
from tests.support.site import Parts
from wye_cli import valkey
from wye_cli.bench.driver import Load, Result, drive
from wye_cli.bench.stack import temporary_stack
from wye_cli.bench.wire import Address, Commands, follow

MATCHES, SECONDS, ROUNDS = 32, 8, 5
STREAMS = 10_000
PEER = ["boardgame.io@0.50.2", "node-persist@3.1.0"]
HERE = Path(__file__).parent


class Server:
    def __init__(self, stack):
        self.stack, self.load = stack, Load(stack.command_url, stack.query_url, "yinsh", MATCHES, SECONDS)
        self.parts = Parts.connect(store_url=stack.store_url, archive_url=stack.archive_url)
        self.http = httpx.Client(base_url=stack.command_url, trust_env=False, timeout=60)

    def pids(self, child):
        return [child.process.pid, *descendants(child.process.pid)]

    def cpu(self):
        """Seconds so far, for each part."""
        return {child.name: sum(map(cpu_of, self.pids(child))) for child in self.stack.children}

    def run(self, **changes):
        """The result, and each part's microseconds of CPU for one action."""
        load, before, own = replace(self.load, warm_up=0, **changes), self.cpu(), time.process_time()
        result = asyncio.run(drive(load))
        spent = {name: now - before[name] for name, now in self.cpu().items()}
        spent["(the load itself)"] = time.process_time() - own
        return result, {name: round(1e6 * seconds / result.actions) for name, seconds in spent.items()}

    def memory(self, name):
        child = next(child for child in self.stack.children if child.name == name)
        return sum(int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * 4096 for pid in self.pids(child))


def cpu_of(pid):
    return (
        sum(int((task / "schedstat").read_text().split()[0]) for task in Path(f"/proc/{pid}/task").iterdir())
        / 1e9
    )


@contextmanager
def server():
    with temporary_stack(Path.cwd()) as stack:
        running = Server(stack)
        running.run(seconds=2)
        yield running


def middle(results):
    return sorted(results, key=lambda result: result.per_second)[len(results) // 2]


def spread(results):
    rates = [result.per_second for result in results]
    return f"{middle(results)} (rounds: {min(rates):,.0f} to {max(rates):,.0f})"


def peer(flat_file):
    home = Path(tempfile.gettempdir(), "wye-bench-peer")
    if not (home / "node_modules").is_dir():
        subprocess.run(
            ["npm", "install", "--silent", "--ignore-scripts", "--prefix", home, *PEER], check=True
        )
    with tempfile.TemporaryDirectory(prefix="wye-bench-", dir=Path.cwd()) as folder:
        arguments = [valkey.free_port(), MATCHES, SECONDS, *([folder] if flat_file else [])]
        env = {**os.environ, "NODE_PATH": str(home / "node_modules"), "NODE_ENV": "production"}
        printed = subprocess.check_output(["node", HERE / "boardgame_io.cjs", *map(str, arguments)], env=env)
    return msgspec.json.decode(printed, type=Result)


def cost():
    with server() as wye:
        print(*wye.run(), sep="\n")


def speed():
    with server() as wye:
        rounds = [(wye.run(), peer(True), peer(False)) for _ in range(ROUNDS)]
        ours, flat, memory = (
            [one[0][0] for one in rounds],
            [one[1] for one in rounds],
            [one[2] for one in rounds],
        )
        print(f"Wye:                      {spread(ours)}")
        for name, theirs in (("flat file", flat), ("in memory", memory)):
            ratio = middle(ours).per_second / middle(theirs).per_second
            print(f"boardgame.io, {name}:  {spread(theirs)}. Wye makes {ratio:.2f} times as many")
        print("Microseconds of CPU an action:", rounds[ours.index(middle(ours))][0][1])
        half, quiet, busy = middle(ours).per_second / 2, [], []
        for _ in range(ROUNDS):
            quiet.append(wye.run(rate=half)[0])
        thinking = [Person(wye.http).create("yinsh", ai(8), ai(8)) for _ in range(60)]
        for _ in range(ROUNDS):
            busy.append(wye.run(rate=half)[0])
        assert wye.parts.schedule.oldest_pending_ai_move(), "the AI's queue ran dry"
        plies = sum(wye.parts.log.load(match["id"]).ply for match in thinking)
        for name, results in (("At half that rate", quiet), (f"With level 8 busy ({plies} moves)", busy)):
            p50, p99 = (statistics.median(getattr(one, p) for one in results) for p in ("p50_ms", "p99_ms"))
            print(f"{name}: p50 {p50} ms, p99 {p99} ms; rounds: {'; '.join(map(str, results))}")


async def watch_many(wye):
    """Two spectators for each of 5,000 matches, in which two actions are then played."""
    commands, queries = Commands(Address(wye.stack.command_url)), Address(wye.stack.query_url)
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
    resource.setrlimit(
        resource.RLIMIT_NOFILE, (STREAMS + 1000, resource.getrlimit(resource.RLIMIT_NOFILE)[1])
    )
    with server() as wye:
        asyncio.run(watch_many(wye))


async def shuffle_pieces(wye, tables, plies):
    """Yoté in which each side drops a piece and moves it to and fro, with both seats' streams open."""
    queries = Address(wye.stack.query_url)

    async def one(match, tokens, first):
        commands, path = Commands(Address(wye.stack.command_url)), f"/v1/matches/{match}"
        for ply in range(first, first + plies):
            there, back = (("a1", "a2"), ("f5", "f4"))[ply % 2][:: 1 if ply // 2 % 2 else -1]
            action = back if ply < 2 else f"{there}-{back}"
            await commands.send(f"{path}/actions", {"action": action, "ply": ply}, tokens[ply % 2])
        commands.close()

    opened = []
    for match, tokens, _ in tables:
        for token in tokens:
            # A stream's first message has the whole history, which is no part of an action's cost.
            begun = asyncio.Event()
            opened.append(
                await follow(queries, f"/v1/matches/{match}/stream", token, lambda _, e=begun: e.set())
            )
            await begun.wait()
    before = sum(wye.cpu().values())
    await asyncio.gather(*(one(*table) for table in tables))
    await asyncio.sleep(0.1)
    spent = sum(wye.cpu().values()) - before
    for stream in opened:
        stream.close()
    return round(1e6 * spent / (plies * len(tables)))


def long():
    with server() as wye:

        def tables(ply):
            made = []
            for _ in range(MATCHES):
                ann, bo = Person(wye.http), Person(wye.http)
                match = bo.join(ann.create("yote", options={"no_progress_limit": 0}))
                made.append((match["id"], (ann.token, bo.token), 0))
            asyncio.run(shuffle_pieces(wye, made, ply))
            return [(match, tokens, ply) for match, tokens, _ in made]

        late, rounds = tables(1000), []
        for number in range(4 * ROUNDS):  # Each is short, and so noisy.
            going_on = [(match, tokens, ply + 40 * number) for match, tokens, ply in late]
            rounds.append([asyncio.run(shuffle_pieces(wye, some, 40)) for some in (tables(10), going_on)])
        early, later = map(statistics.median, zip(*rounds, strict=True))
        print(f"CPU an action: {early} us from ply 10, {later} us from ply 1,000: {later / early:.2f} times")


def size():
    """Rated matches between accounts, which have the most lasting keys."""
    with server() as wye:
        client, rng, count = wye.parts.store.client, random.Random(0), 100
        people = [Person(wye.http, name=f"Player {number}", password="a long secret") for number in range(2)]

        def lasting():
            eventually(lambda: wye.parts.outbox.oldest() is None)
            return sum(
                client.memory_usage(key, samples=0) for key in client.scan_iter() if client.ttl(key) == -1
            )

        before, plies = lasting(), 0
        for _ in range(count):
            view = people[1].join(
                people[0].create("yinsh", rated=True, clock={"initial": 600, "increment": 5})
            )
            while view["status"] == "playing":
                action = rng.choice(wye.parts.log.load(view["id"]).state.legal_actions())
                view = people[view["to_act"]].act(view, action).json()
            plies += view["ply"]
        print(f"A rated YINSH match of {plies // count} actions: {(lasting() - before) // count:,} bytes")


if __name__ == "__main__":
    for name in sys.argv[1:] or ("speed", "streams", "long", "size"):
        globals()[name]()
