"""The client's methods for positions, evaluations and puzzles."""

from collections.abc import Iterator, Mapping, Sequence

from wye.client import replies
from wye.client.connection import read
from wye.client.requests import Requests, id_of, path_of


class StudyRequests(Requests):
    def show_position(
        self,
        game: str | None = None,
        actions: Sequence[str] = (),
        *,
        options: Mapping[str, object] | None = None,
        match: replies.View | str | None = None,
        ply: int = 0,
        seat: int | None = None,
    ) -> replies.Position:
        """See the position after `actions`, from a game's start or from a ply of a match that is over."""
        body = _place(game, actions, options, match, ply) | {"seat": seat}
        return read(self._line.send("POST", "/v1/positions", body, keyed=False), replies.Position)

    def ask_evaluation(
        self,
        game: str | None = None,
        actions: Sequence[str] = (),
        *,
        options: Mapping[str, object] | None = None,
        match: replies.View | str | None = None,
        ply: int = 0,
        action: str | None = None,
    ) -> replies.Evaluation:
        """Ask for the best actions in a position, and for a verdict on `action`. Poll `get_evaluation`."""
        place = _place(game, actions, options, match, ply)
        return self._post(replies.Evaluation, "/v1/evaluations", action=action, **place)

    def get_evaluation(self, evaluation: str) -> replies.Evaluation:
        return self._get(replies.Evaluation, path_of("evaluations", evaluation))

    def list_puzzles(self, game: str | None = None) -> Iterator[replies.Puzzle]:
        return self._pages(list[replies.Puzzle], "puzzles", "/v1/puzzles", game=game)

    def get_puzzle(self, puzzle: str) -> replies.PuzzleOffer:
        return self._get(replies.PuzzleOffer, path_of("puzzles", puzzle))

    def get_daily_puzzle(self, game: str) -> replies.PuzzleOffer:
        return self._get(replies.PuzzleOffer, "/v1/puzzles/daily", game=game)

    def get_next_puzzle(self, game: str) -> replies.PuzzleOffer:
        return self._get(replies.PuzzleOffer, "/v1/puzzles/next", game=game)

    def try_puzzle(
        self, puzzle: str, actions: Sequence[str], *, give_up: bool = False
    ) -> replies.PuzzleVerdict:
        """Send all of your own actions so far, without the replies."""
        path = path_of("puzzles", puzzle, "attempts")
        return self._post(replies.PuzzleVerdict, path, actions=actions, give_up=give_up)


def _place(
    game: str | None,
    actions: Sequence[str],
    options: Mapping[str, object] | None,
    match: replies.View | str | None,
    ply: int,
) -> dict[str, object]:
    return {"game": game, "options": options, "match": match and id_of(match), "ply": ply, "actions": actions}
