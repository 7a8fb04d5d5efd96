"""A network on loopback that can be cut: a process that relays TCP between named parties.

A cut link is silent, as in a real partition. Nothing is refused, and what was sent arrives once it heals.
"""

import asyncio
import contextlib
import itertools
import json
import subprocess
import sys
from functools import partial

HALVES = ("half-a", "half-b")
"""Wye's processes. Those of the second half sign in to the servers under its name."""


class Network:
    def __enter__(self):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self._relay, self._hosts = subprocess.Popen([sys.executable, "-P", __file__], text=True, **pipes), {}
        return self

    def __exit__(self, *_):
        self._relay.kill()
        self._relay.communicate()

    def address_of(self, name):
        """The address that a server must call from, to be known by its name."""
        address = self._hosts.setdefault(name, f"127.0.0.{2 + len(self._hosts)}")
        self._tell("name", address, name)
        return address

    def front(self, name, port):
        """A new port that leads to a server's own."""
        return self._tell("listen", name, port)

    @contextlib.contextmanager
    def cut(self, senders, receivers, *, both_ways=True):
        links = [*itertools.product(senders, receivers), *itertools.product(receivers, senders * both_ways)]
        self._tell("cut", links)
        try:
            yield
        finally:
            self._tell("cut", [])

    def _tell(self, *order):
        print(json.dumps(order), file=self._relay.stdin, flush=True)
        return json.loads(self._relay.stdout.readline())


class Relay:
    def __init__(self):
        self._names, self._cut, self._changed = {}, set(), asyncio.Event()

    async def obey(self):
        while line := await asyncio.to_thread(sys.stdin.readline):
            order, *arguments = json.loads(line)
            print(json.dumps(await getattr(self, order)(*arguments)), flush=True)

    async def name(self, address, name):
        self._names[address] = name

    async def listen(self, name, port):
        server = await asyncio.start_server(partial(self._join, name, port), "127.0.0.1", backlog=1024)
        return server.sockets[0].getsockname()[1]

    async def cut(self, links):
        self._cut = set(map(tuple, links))
        self._changed.set()
        self._changed.clear()

    async def _join(self, server, port, from_client, to_client):
        with contextlib.suppress(OSError), contextlib.closing(to_client):
            first = await from_client.read(1 << 16)
            half = HALVES[HALVES[1].encode() in first]
            client = self._names.get(to_client.get_extra_info("peername")[0], half)
            await self._wait_for((client, server))
            from_server, to_server = await asyncio.open_connection("127.0.0.1", port)
            to_server.write(first)
            await asyncio.gather(
                self._carry((client, server), from_client, to_server),
                self._carry((server, client), from_server, to_client),
            )

    async def _carry(self, link, reader, writer):
        with contextlib.closing(writer):
            with contextlib.suppress(OSError):
                while data := await reader.read(1 << 16):
                    await self._wait_for(link)
                    writer.write(data)
                    await writer.drain()
            await self._wait_for(link)

    async def _wait_for(self, link):
        while link in self._cut:
            await self._changed.wait()


if __name__ == "__main__":
    asyncio.run(Relay().obey())
