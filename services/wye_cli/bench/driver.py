"""Plays random matches, and times each action from its POST until every other seat's stream shows it."""

import asyncio
import math
import random
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import msgspec

from wye import games
from wye_cli.bench.wire import Address, BenchFailed, Commands, follow

_PATIENCE_SECONDS = 30
_OPENING_AT_ONCE = 32


@dataclass(frozen=True)
class Load:
    command_urls: Sequence[str]
    """Each request goes to any of them, as behind a load balancer."""
    query_urls: Sequence[str]
    game: str
    matches: int = 32
    seconds: float = 10
    rate: float | None = None
    """Actions a second in all, at random moments. Without it, each is sent as soon as the last was seen."""
    warm_up: float = 2


class Result(msgspec.Struct, frozen=True):
    actions: int
    per_second: float
    p50_ms: float
    p99_ms: float

    @classmethod
    def of(cls, latencies: list[float], seconds: float) -> "Result":
        if not latencies:
            raise BenchFailed("No action was seen in that time.")
        ordered = sorted(latencies)
        p50, p99 = (round(1000 * ordered[int(share * len(ordered))], 1) for share in (0.5, 0.99))
        return cls(len(ordered), round(len(ordered) / seconds, 1), p50, p99)

    def __str__(self) -> str:
        return f"{self.per_second:,.0f} actions a second, p50 {self.p50_ms} ms, p99 {self.p99_ms} ms"


class _Seen(msgspec.Struct):
    ply: int = -1
    to_act: int | None = None
    legal_actions: list[str] = []
    end: bool = False


_decode = msgspec.json.Decoder(_Seen).decode


class _Stopwatch:
    """Times the actions between the warm-up and the end. It starts once every table is ready."""

    def __init__(self, load: Load) -> None:
        self._load, self._ready = load, asyncio.Barrier(load.matches)
        self.opening = asyncio.Semaphore(_OPENING_AT_ONCE)
        self.began = self.until = math.inf
        self.latencies: list[float] = []

    async def start(self) -> None:
        if self.began == math.inf:
            await self._ready.wait()
            self.began = min(self.began, time.perf_counter() + self._load.warm_up)
            self.until = self.began + self._load.seconds


async def drive(load: Load) -> Result:
    stopwatch = _Stopwatch(load)
    try:
        await asyncio.gather(*(_Table(load, number, stopwatch).play() for number in range(load.matches)))
    except (OSError, asyncio.IncompleteReadError) as error:
        raise BenchFailed(f"The server cannot be reached: {error}") from None
    return Result.of(stopwatch.latencies, load.seconds)


class _Table:
    """The same guests play match after match, each with a stream of their own."""

    def __init__(self, load: Load, number: int, stopwatch: _Stopwatch) -> None:
        self._load, self._stopwatch = load, stopwatch
        self._lines, self._rng = [Commands(Address(url)) for url in load.command_urls], random.Random(number)
        self._due = 0.0

    @property
    def _commands(self) -> Commands:
        return self._rng.choice(self._lines)

    async def play(self) -> None:
        try:
            seats = games.get(self._load.game).seat_counts[0]
            async with self._stopwatch.opening:
                tokens = [(await self._commands.ask("/v1/players", {}))["token"] for _ in range(seats)]
            while time.perf_counter() < self._stopwatch.until:
                await self._play_one(tokens)
        finally:
            for line in self._lines:
                line.close()

    async def _play_one(self, tokens: list[str]) -> None:
        seats = [{"kind": "me"}, *[{"kind": "open"}] * (len(tokens) - 1)]
        wanted = {"game": self._load.game, "seats": seats, "private": True}
        watch, streams = _Watch(len(tokens)), []
        try:
            async with self._stopwatch.opening:
                path = "/v1/matches/" + (await self._commands.ask("/v1/matches", wanted, tokens[0]))["id"]
                for token in tokens[1:]:
                    await self._commands.send(f"{path}/join", {}, token)
                for number, token in enumerate(tokens):
                    queries = Address(self._rng.choice(self._load.query_urls))
                    streams.append(
                        await follow(queries, f"{path}/stream", token, partial(watch.hear, number))
                    )
                await watch.past(-1)
            await self._stopwatch.start()
            while (seat := watch.seen[0].to_act) is not None and await self._wait_for_turn():
                view, sent = watch.seen[seat], time.perf_counter()
                action = {"action": self._rng.choice(view.legal_actions), "ply": view.ply}
                await self._commands.send(f"{path}/actions", action, tokens[seat])
                await watch.past(view.ply)
                shown = max(at for other, at in enumerate(watch.heard_at) if other != seat)
                if self._stopwatch.began <= sent < self._stopwatch.until:
                    self._stopwatch.latencies.append(shown - sent)
        finally:
            for stream in streams:
                stream.close()

    async def _wait_for_turn(self) -> bool:
        if self._load.rate:
            pause = self._rng.expovariate(self._load.rate / self._load.matches)
            self._due = (self._due or time.perf_counter()) + pause
            await asyncio.sleep(min(self._due, self._stopwatch.until) - time.perf_counter())
        return time.perf_counter() < self._stopwatch.until


class _Watch:
    """What each seat's stream last showed, and when."""

    def __init__(self, seats: int) -> None:
        self.seen, self.heard_at = [_Seen()] * seats, [0.0] * seats
        self._news, self._cut, self._wanted = asyncio.Event(), False, -1

    def hear(self, seat: int, data: bytes | None) -> None:
        if data is None:
            self._cut |= not self.seen[seat].end
        else:
            self.seen[seat], self.heard_at[seat] = _decode(data), time.perf_counter()
        if self._cut or self._is_past():
            self._news.set()

    async def past(self, ply: int) -> None:
        self._wanted = ply
        if not (self._cut or self._is_past()):
            self._news.clear()
            alarm = asyncio.get_running_loop().call_later(_PATIENCE_SECONDS, self._news.set)
            await self._news.wait()
            alarm.cancel()
        if not self._is_past():
            if self._cut:
                raise BenchFailed("A stream was refused or cut off. Raise the server's WYE_RATE_LIMIT_SCALE.")
            raise BenchFailed(f"A stream showed nothing for {_PATIENCE_SECONDS} s.")

    def _is_past(self) -> bool:
        return all(seen.ply > self._wanted for seen in self.seen)
