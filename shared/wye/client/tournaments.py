"""The client's methods for tournaments."""

from collections.abc import Iterator, Mapping, Sequence

from wye.client.connection import read
from wye.client.replies import Tournament, TournamentSummary, View
from wye.client.requests import Requests, id_of, path_of

_Tournament = TournamentSummary | str


class TournamentRequests(Requests):
    def create_tournament(
        self,
        name: str,
        game: str,
        format: str,
        clock: Mapping[str, int],
        *,
        options: Mapping[str, object] | None = None,
        rounds: int | None = None,
        double: bool = False,
        minutes: int | None = None,
        rated: bool = False,
        starts_at: int | None = None,
        pause_seconds: int | None = None,
        first_move_seconds: int | None = None,
        check_in: bool = False,
        open_to: str = "anyone",
        private: bool = False,
    ) -> Tournament:
        """Organise a `swiss`, a `round_robin` or an `arena`. With no `starts_at`, you start it yourself."""
        return self._post(
            Tournament,
            "/v1/tournaments",
            name=name,
            game=game,
            format=format,
            clock=clock,
            options=options,
            rounds=rounds,
            double=double,
            minutes=minutes,
            rated=rated,
            starts_at=starts_at,
            pause_seconds=pause_seconds,
            first_move_seconds=first_move_seconds,
            check_in=check_in,
            open_to=open_to,
            private=private,
        )

    def get_tournament(
        self, tournament: _Tournament, *, top: int | None = None, recent: int | None = None
    ) -> Tournament:
        """Return the standings and rounds.

        `top` keeps only that many standings with their boards, and in an arena `recent` that many of each.
        """
        return self._get(Tournament, path_of("tournaments", id_of(tournament)), top=top, recent=recent)

    def list_tournaments(self, *, status: str | None = None) -> Iterator[TournamentSummary]:
        return self._pages(list[TournamentSummary], "tournaments", "/v1/tournaments", status=status)

    def list_my_tournaments(self) -> Iterator[TournamentSummary]:
        return self._pages(list[TournamentSummary], "tournaments", "/v1/me/tournaments")

    def join_tournament(self, tournament: _Tournament) -> Tournament:
        """Join a tournament. Its matches then come on `follow_me`, with you seated."""
        return self._tell(tournament, "join")

    def leave_tournament(self, tournament: _Tournament) -> Tournament:
        return self._tell(tournament, "leave")

    def check_in(self, tournament: _Tournament) -> Tournament:
        return self._tell(tournament, "check-in")

    def open_check_in(self, tournament: _Tournament) -> Tournament:
        return self._tell(tournament, "open-check-in")

    def start_tournament(self, tournament: _Tournament) -> Tournament:
        return self._tell(tournament, "start")

    def pause_tournament(self, tournament: _Tournament) -> Tournament:
        return self._tell(tournament, "pause")

    def resume_tournament(self, tournament: _Tournament) -> Tournament:
        return self._tell(tournament, "resume")

    def cancel_tournament(self, tournament: _Tournament, why: str = "") -> Tournament:
        return self._tell(tournament, "cancel", why=why)

    def correct_result(
        self, tournament: _Tournament, match: View | str, places: Sequence[int], why: str
    ) -> Tournament:
        """Set each seat's place in a match, so `[1, 1]` is a draw. With no places, it counts for nobody."""
        return self._tell(tournament, "corrections", match=id_of(match), places=list(places), why=why)

    def remove_from_tournament(self, tournament: _Tournament, player: str) -> Tournament:
        return read(
            self._line.send("DELETE", path_of("tournaments", id_of(tournament), "players", player)),
            Tournament,
        )

    def get_tournament_record(self, tournament: _Tournament) -> str:
        """Return the text of a file for `wye verify`."""
        return self._line.send("GET", path_of("tournaments", id_of(tournament), "record")).decode()

    def list_tournament_records(self, tournament: _Tournament) -> Iterator[str]:
        """Yield the tournament's record, and then that of each of its matches."""
        return (
            line.decode()
            for line in self._line.lines(path_of("tournaments", id_of(tournament), "records"), {})
        )

    def get_tournament_results(self, tournament: _Tournament) -> str:
        """Return the standings as the text of a CSV file."""
        return self._line.send("GET", path_of("tournaments", id_of(tournament), "results")).decode()

    def _tell(self, tournament: _Tournament, command: str, /, **body: object) -> Tournament:
        return self._post(Tournament, path_of("tournaments", id_of(tournament), command), **body)
