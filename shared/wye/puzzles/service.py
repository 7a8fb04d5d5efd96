"""Handing out puzzles, judging attempts at them, and each player's puzzle rating."""

import random
from collections.abc import Sequence
from functools import cache
from typing import Annotated

from msgspec import Meta, Struct

from wye import games
from wye.core.clock import DAY
from wye.core.refusals import Invalid, NotFound
from wye.core.services import Feature
from wye.players.directory import PlayerDirectory
from wye.players.model import Caller
from wye.puzzles import catalogue, model, proofs
from wye.puzzles.model import Attempt, Puzzle
from wye.puzzles.store import AttemptStore
from wye.storage.rate_limits import RateLimit, RateLimiter
from wye.storage.store import Store

ATTEMPTS = RateLimit("attempts at puzzles", each="3000/hour", address="15000/hour")
_DAILY_LEVELS = range(3, 7)


class PuzzleStanding(Struct):
    rating: Annotated[int, Meta(description="Your puzzle rating in this game.")]
    tried: int
    solved: int


class PuzzleOffer(Struct):
    puzzle: Puzzle
    goal: Annotated[str, Meta(description="What the seat to act is to do, in words.")]
    was_solved: Annotated[bool | None, Meta(description="At your first attempt. Null if you have made none.")]
    standing: PuzzleStanding


class PuzzleVerdict(Struct):
    result: proofs.Result
    line: Annotated[
        list[str],
        Meta(description="Both sides' actions from the puzzle's position, with the reply to your last."),
    ]
    standing: PuzzleStanding


class PuzzleService(Feature):
    def __init__(self, store: Store, limiter: RateLimiter, players: PlayerDirectory) -> None:
        self._store, self._attempts, self._limiter, self._players = (
            store,
            AttemptStore(store),
            limiter,
            players,
        )

    def has_puzzles(self, game: str) -> bool:
        return game in catalogue.files()

    def page(self, game: str | None, cursor: str | None, limit: int) -> tuple[list[Puzzle], str | None]:
        """Return a page of puzzles in the order of their ids, and the cursor of the next."""
        later = [one for one in (_of(game) if game else _by_id().values()) if one.id > (cursor or "")]
        return later[:limit], later[limit - 1].id if later[limit:] else None

    def offer(self, viewer: str | None, puzzle_id: str) -> PuzzleOffer:
        return self._offer(viewer, _find(puzzle_id))

    def daily(self, viewer: str | None, game: str) -> PuzzleOffer:
        """Return the puzzle of the day, by UTC. It is the same on every server of one release."""
        fitting = [one for one in _of(game) if one.level in _DAILY_LEVELS]
        return self._offer(viewer, fitting[self._store.estimate_now() // DAY % len(fitting)])

    def next(self, viewer: str | None, game: str) -> PuzzleOffer:
        """Return an untried puzzle near the viewer's rating. Once all are tried, they come round again."""
        puzzles, attempts = _of(game), self._attempts_of(viewer, game)
        if not (untried := [one for one in puzzles if one.id not in attempts]):
            return self._offer(viewer, random.choice(puzzles))
        rating = model.rating_after(attempts.values())
        return self._offer(viewer, model.nearest(untried, rating, viewer or str(random.random())))

    def attempt(self, caller: Caller, puzzle_id: str, actions: Sequence[str], give_up: bool) -> PuzzleVerdict:
        """Judge the solver's actions so far. The first attempt that comes to an end counts for the rating."""
        puzzle, me = _find(puzzle_id), caller.me.id
        self._limiter.hit(ATTEMPTS, me, caller.address)
        try:
            result, line = proofs.judge(puzzle, [action.strip().lower() for action in actions], give_up)
        except games.IllegalAction as error:
            raise Invalid("illegal_action", str(error)) from None
        if result != "right":
            self._players.keep([me])  # Or a guest would expire and leave this behind.
            attempt = Attempt(self._store.now(), puzzle.rating, result == "solved")
            self._attempts.add(me, puzzle.game, puzzle.id, attempt)
            if not self._players.find([me]):  # The account was erased meanwhile.
                self.erase(me)
        return PuzzleVerdict(result, list(line.actions), _standing(self._attempts_of(me, puzzle.game)))

    def erase(self, player_id: str) -> None:
        for game in games.names():
            self._attempts.erase(player_id, game)

    def _offer(self, viewer: str | None, puzzle: Puzzle) -> PuzzleOffer:
        attempts = self._attempts_of(viewer, puzzle.game)
        first, goal = attempts.get(puzzle.id), proofs.prover_for(puzzle.game).GOAL
        return PuzzleOffer(puzzle, goal, first.solved if first else None, _standing(attempts))

    def _attempts_of(self, viewer: str | None, game: str) -> dict[str, Attempt]:
        return self._attempts.of(viewer, game) if viewer else {}


def _standing(attempts: dict[str, Attempt]) -> PuzzleStanding:
    made = attempts.values()
    return PuzzleStanding(model.rating_after(made), len(made), sum(one.solved for one in made))


def _of(game: str) -> list[Puzzle]:
    if game not in (shipped := catalogue.shipped()):
        raise NotFound("no_puzzles", f"There are puzzles only for {' and '.join(shipped)}.")
    return shipped[game]


def _find(puzzle_id: str) -> Puzzle:
    if puzzle_id not in _by_id():
        raise NotFound("unknown_puzzle", "There is no puzzle with that id.")
    return _by_id()[puzzle_id]


@cache
def _by_id() -> dict[str, Puzzle]:
    return dict(sorted((one.id, one) for some in catalogue.shipped().values() for one in some))
