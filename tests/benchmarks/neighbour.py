"""One guest who does all that they can to slow a server. Usage: COMMAND_URL QUERY_URL [NAME_OF_A_HABIT ...]

It prints a line once all has begun, and runs until its input closes. It heeds no Retry-After.
"""

import asyncio
import contextlib
import itertools
import os
import random
import sys
from collections import Counter

import msgspec

from tests.support.long_matches import long_import
from tests.support.people import ME, OPEN, ai
from wye_cli.bench.wire import Address, BenchFailed, Commands

READERS, AI_MATCHES, EXHIBITIONS = 100, 100, 150
OWN_ADDRESS = "127.0.0.2"
CUT_OFF = (BenchFailed, OSError, asyncio.IncompleteReadError)


class Neighbour:
    def __init__(self, command_url, query_url):
        self.commands, self.queries, self.statuses = Address(command_url), Address(query_url), Counter()

    async def begin(self):
        line = Commands(self.commands)
        self.me, self.victim = [await line.ask("/v1/players", {}) for _ in "ab"]
        self.token, self.file = self.me["token"], long_import(10_000)
        self.long = msgspec.json.decode(await self.send("POST", "/v1/imports", self.file))["id"]
        table = {"game": "yspahan", "seats": [ME, OPEN, OPEN, OPEN]}
        self.table = (await line.ask("/v1/matches", table, self.victim["token"]))["id"]

    async def send(self, method, path, body=b"", *, signed=True, headers=b""):
        """The body of the reply to a request on a connection of its own."""
        at = self.queries if method == "GET" else self.commands
        body = body if isinstance(body, bytes) else msgspec.json.encode(body)
        reader, writer = await asyncio.open_connection(at.host, at.port, local_addr=(OWN_ADDRESS, 0))
        with contextlib.closing(writer):
            head = at.head(f"{method} {path} HTTP/1.0", self.token if signed else None)
            writer.write(head + headers + b"Content-Length: %d\r\n\r\n" % len(body))
            for start in range(0, len(body), 1 << 18):
                writer.write(body[start : start + (1 << 18)])
                await writer.drain()
            head, _, reply = (await reader.read()).partition(b"\r\n\r\n")
        self.statuses[head[9:12].decode()] += 1
        return reply

    async def keep(self, *request, **more):
        while True:
            with contextlib.suppress(*CUT_OFF):
                await self.send(*request, **more)

    async def read(self):
        ways = itertools.cycle(["?ply=1", "/events", "/record", "/stream"])
        paths = [f"/v1/matches/{self.long}{next(ways)}" for _ in range(READERS)]
        await asyncio.gather(*(self.keep("GET", path, signed=False) for path in paths))

    async def come_and_go(self):
        for way in itertools.cycle(("join", "leave")):
            await self.send("POST", f"/v1/matches/{self.table}/{way}")

    async def hold_the_ai(self):
        async def play(view):
            path = f"/v1/matches/{view.get('id')}"
            while view.get("status") == "playing":
                if view["legal_actions"]:
                    action = {"action": random.choice(view["legal_actions"]), "ply": view["ply"]}
                    await self.send("POST", f"{path}/actions", action)
                reply = await self.send("GET", f"{path}?min_version={view['version'] + 1}")
                view = view | msgspec.json.decode(reply) if b'"legal_actions"' in reply else view

        wanted = [{"game": game, "seats": [ai(8), ME]} for game in ("yinsh", "yote") * (AI_MATCHES // 2)]
        views = [msgspec.json.decode(await self.send("POST", "/v1/matches", one)) for one in wanted]
        await asyncio.gather(*map(play, views))

    async def exhibit(self):
        for _ in range(EXHIBITIONS):
            await self.send("POST", "/v1/matches", {"game": "yinsh", "seats": [ai(8), ai(8)]})

    async def upload(self):
        files = [b"Options: " + b"a=1 " * 1_310_000, self.file, bytes(50_000_000)]
        await asyncio.gather(*(self.keep("POST", "/v1/imports", file) for file in files))

    async def use_keys(self):
        while True:
            key = b"Idempotency-Key: %b\r\n" % os.urandom(8).hex().encode()
            await self.send("POST", f"/v1/matches/{self.long}/resign", headers=key)

    async def invite(self):
        seats = [ME, {"kind": "invite", "player": self.victim["id"]}]
        await self.keep("POST", "/v1/matches", {"game": "yinsh", "seats": seats})

    async def open_tables(self):
        await self.keep("POST", "/v1/matches", {"game": "yinsh", "seats": [ME, OPEN]})


HABITS = ("hold_the_ai", "exhibit", "read", "come_and_go", "upload", "use_keys", "invite", "open_tables")


async def main(command_url, query_url, *habits):
    neighbour, running = Neighbour(command_url, query_url), []
    await neighbour.begin()
    for name in habits or HABITS:
        running.append(asyncio.create_task(getattr(neighbour, name)()))
        if name in ("hold_the_ai", "exhibit"):
            await asyncio.sleep(1.5)  # Before the other habits use up the limit on new matches.
    print("begun", flush=True)
    ending = asyncio.create_task(asyncio.to_thread(sys.stdin.read))
    while not ending.done():
        await asyncio.sleep(0.1)
        for task in running:
            assert not task.done() or not task.exception(), task.exception()
    print(dict(neighbour.statuses), flush=True)
    os._exit(0)


if __name__ == "__main__":
    # A real neighbour brings a machine of their own.
    os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))
    asyncio.run(main(*sys.argv[1:]))
