"""Plays entrants against each other, and says how sure the result is."""

import math
import multiprocessing
import random
import signal
import time
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from contextlib import ExitStack
from itertools import islice, takewhile
from pathlib import Path
from statistics import NormalDist, fmean
from typing import NamedTuple

import msgspec

from wye import games
from wye.ai import bot_files
from wye.ai.entrants import Entrant
from wye.ai.outside import PATIENCE, EngineError
from wye.ai.player import SEED_BITS
from wye.games.options import Value

MAX_ACTIONS = 10_000
"""A game that runs longer, as some options allow, counts as a draw."""
CONFIDENCE = 0.95
STAND_IN = Entrant("level", 4, None)
"""Plays on for a player who forfeits at a large table, as on a server."""


class Contest(msgspec.Struct, frozen=True):
    """All that decides how games go. To be played, it needs one entrant for each seat."""

    game: str
    options: dict[str, Value]
    entrants: tuple[Entrant, ...]
    opening: int = 2
    """How many decisions at the start are made at random."""
    seed: int = 0


class Result(msgspec.Struct, frozen=True):
    """One game. Its lists, `actions` aside, are in the order of the entrants and not of the seats."""

    contest: Contest
    number: int
    seats: list[int]
    scores: list[int]
    won: list[bool]
    decisions: list[int]
    cpu_seconds: list[float]
    """Spent in this process, so next to nothing for an outside program."""
    actions: list[str]
    rules: int = 1
    """The rules version under which `actions` replay."""
    forfeits: dict[int, str] = {}
    """What went wrong, for each entrant whose program failed."""


class Standing(NamedTuple):
    wins: int
    draws: int
    losses: int
    score: float
    """The mean share of the one point that each game is worth."""
    interval: tuple[float, float]
    mean_points: float
    cpu_per_decision: float


def play(contest: Contest, number: int, patience: float = PATIENCE) -> Result:
    """Play one game. Each round of games has one opening and one stream of dice, and rotates the seats.

    A program that fails, or is silent for `patience` seconds beyond its time, forfeits the game.
    """
    count = len(contest.entrants)
    round_, shift = divmod(number, count)
    opening, dice = (random.Random(f"{purpose} {contest.seed} {round_}") for purpose in ("opening", "dice"))
    seeds = random.Random(f"players {contest.seed} {number}")
    state = games.get(contest.game).new(contest.options)
    actions: list[str] = []
    decisions, cpu_seconds, random_left = [0] * count, [0.0] * count, contest.opening
    forfeits: dict[int, str] = {}
    with ExitStack() as cleanup:
        players = [entrant.seat(contest.game, cleanup, actions, patience) for entrant in contest.entrants]
        while (seat := state.to_act) is not None and len(actions) < MAX_ACTIONS and len(forfeits) < count - 1:
            if not isinstance(seat, int):
                action = state.sample_chance(dice)
            elif forced := state.forced_action():
                action = forced
            elif random_left:
                action, random_left = opening.choice(state.legal_actions()), random_left - 1
            else:
                entrant, started = (seat - shift) % count, time.thread_time()
                try:
                    action = players[entrant](state, seeds.getrandbits(SEED_BITS))
                except EngineError as fault:
                    forfeits[entrant] = f"ply {len(actions)}: {fault}"
                    players[entrant] = STAND_IN.seat(contest.game, cleanup)
                    continue
                cpu_seconds[entrant] += time.thread_time() - started
                decisions[entrant] += 1
            state = state.apply(action)
            actions.append(action)
    seats = [(entrant + shift) % count for entrant in range(count)]
    scores, won = [state.scores[seat] for seat in seats], [seat in state.winners for seat in seats]
    if forfeits:
        best = max(score for entrant, score in enumerate(scores) if entrant not in forfeits)
        won = [score == best and entrant not in forfeits for entrant, score in enumerate(scores)]
    spent = [round(seconds, 4) for seconds in cpu_seconds]
    return Result(contest, number, seats, scores, won, decisions, spent, actions, _rules(contest), forfeits)


def run(
    contest: Contest, numbers: Iterable[int], jobs: int = 1, seconds: float = math.inf
) -> Iterator[Result]:
    """Play these games of one contest, as `run_all` does."""
    return run_all(((contest, number) for number in numbers), jobs, seconds)


def run_all(
    schedule: Iterable[tuple[Contest, int]], jobs: int, seconds: float, patience: float = PATIENCE
) -> Iterator[Result]:
    """Play these games on `jobs` processes. After `seconds` of wall time, those begun are still finished."""
    deadline = time.monotonic() + seconds
    waiting = takewhile(lambda _: time.monotonic() < deadline, schedule)
    if jobs == 1:
        try:
            yield from (play(*game, patience) for game in waiting)
        finally:
            bot_files.close_idle()
        return
    with ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _end_quietly_on_interrupt) as pool:
        playing: set[Future[Result]] = set()
        while playing := playing | {
            pool.submit(play, *game, patience) for game in islice(waiting, jobs - len(playing))
        }:
            done, playing = wait(playing, return_when=FIRST_COMPLETED)
            yield from (future.result() for future in done)


def shares(result: Result) -> list[float]:
    """Return each entrant's part of the one point that a game is worth."""
    return [won / sum(result.won) if any(result.won) else 1 / len(result.won) for won in result.won]


def standing(results: Sequence[Result], entrant: int | Entrant) -> Standing:
    """Sum up the games of an entrant, or of a place among the entrants. A shared first place is a win."""
    played = [
        (r, entrant if isinstance(entrant, int) else r.contest.entrants.index(entrant)) for r in results
    ]
    score = fmean(shares(r)[place] for r, place in played)
    wins, draws = sum(r.won[place] for r, place in played), sum(not any(r.won) for r in results)
    decisions = sum(r.decisions[place] for r, place in played)
    return Standing(
        wins,
        draws,
        len(results) - wins - draws,
        score,
        wilson_interval(score, len(results)),
        fmean(r.scores[place] for r, place in played),
        sum(r.cpu_seconds[place] for r, place in played) / max(decisions, 1),
    )


def wilson_interval(score: float, count: int) -> tuple[float, float]:
    """It stays honest near 0 and 1, and errs on the wide side where there are draws."""
    weight = NormalDist().inv_cdf((1 + CONFIDENCE) / 2) ** 2 / count
    centre, spread = score + weight / 2, math.sqrt(weight * score * (1 - score) + weight**2 / 4)
    low, high = (centre - spread) / (1 + weight), (centre + spread) / (1 + weight)
    return (low if score > 0 else 0.0), (high if score < 1 else 1.0)


def elo(score: float, seats: int = 2) -> float:
    """The lead over equal opponents that would give this score; 0 at par, which is 1 / seats."""
    if not 0 < score < 1:
        return math.copysign(math.inf, score - 0.5)
    return 400 * math.log10((seats - 1) * score / (1 - score))


def load(path: Path, contest: Contest) -> dict[int, Result]:
    """Return the games in a results file that count for this contest, by number."""
    return {result.number: result for result in read(path) if counts(result, contest)}


def read(path: Path) -> Iterator[Result]:
    lines = path.read_text("utf-8-sig", "replace").splitlines() if path.exists() else []
    for place, line in enumerate(lines, 1):
        if line.strip():
            try:
                yield msgspec.json.decode(line, type=Result)
            except msgspec.DecodeError as fault:
                raise ValueError(f"line {place} of {path} is not an arena result: {fault}") from fault


def counts(saved: Result, contest: Contest) -> bool:
    """Return whether a saved game need not be played again. A forfeit must, as its cause may be mended."""
    return saved.contest == contest and saved.rules == _rules(contest) and not saved.forfeits


def save(path: Path, result: Result) -> None:
    with path.open("a+b") as file:
        file.seek(max(file.tell() - 1, 0))
        gap = b"" if file.read(1) in (b"", b"\n") else b"\n"
        file.write(gap + msgspec.json.encode(result) + b"\n")


def _rules(contest: Contest) -> int:
    game = games.get(contest.game)
    return game.oldest_rules(game.resolve(contest.options))


def _end_quietly_on_interrupt() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
