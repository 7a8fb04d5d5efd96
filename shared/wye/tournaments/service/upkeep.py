"""Tournaments' part in audit, rebuild and backup."""

import contextlib
import re
from collections.abc import Iterator, Sequence

from wye.core.refusals import Conflict
from wye.core.services import Feature, Finding, SavedKey
from wye.matches.log import BrokenLog, MatchLog, UnknownMatch
from wye.matches.service.feed import FeedService
from wye.matches.service.upkeep import MatchUpkeep
from wye.players.directory import PlayerDirectory
from wye.records.referee import Unsound
from wye.storage.archive import Archive
from wye.storage.store import Store
from wye.tournaments.model import progress
from wye.tournaments.model.tournament import Board, Tournament
from wye.tournaments.model.view import summarise
from wye.tournaments.records import referee
from wye.tournaments.service.director import Director
from wye.tournaments.store.agenda import match_in
from wye.tournaments.store.keys import DERIVED, LOGS, log_key
from wye.tournaments.store.lists import TournamentLists
from wye.tournaments.store.log import BrokenTournament, TournamentLog, UnknownTournament


class TournamentUpkeep(Feature):
    archives = LOGS

    def __init__(
        self,
        store: Store,
        archive: Archive,
        log: TournamentLog,
        director: Director,
        matches: MatchLog,
        upkeep: MatchUpkeep,
        feed: FeedService,
        players: PlayerDirectory,
    ) -> None:
        self._archive, self._log, self._lists, self._director = archive, log, TournamentLists(store), director
        self._matches, self._upkeep, self._feed, self._players = matches, upkeep, feed, players
        # A log that can have a part in the archive is backed up whole by `archived_keys`.
        self.disposable_keys = (DERIVED, *([LOGS] if archive.exists else []))

    def archived_keys(self) -> Iterator[SavedKey]:
        for tournament_id in self._log.ids() if self._archive.exists else ():
            entries = [(entry.encode(), {b"e": value}) for entry, value in self._log.entries(tournament_id)]
            yield SavedKey(log_key(tournament_id), "stream", entries)

    def restore_archived(self, keys: Sequence[SavedKey]) -> None:
        for key, _, items in keys:
            entries = [(entry.decode(), fields[b"e"]) for entry, fields in items]
            self._log.restore_archived(re.sub(LOGS, r"\1", key), entries)

    def broken_logs(self) -> Iterator[Finding]:
        for tournament_id in self._log.ids():
            if isinstance(fault := self._replay(tournament_id), str):
                yield _finding(tournament_id, fault)

    def set_aside(self, tournament_id: str) -> bool:
        """Take a broken log out of use, and keep it. Returns False if no tournament has the id."""
        if self._log.exists(tournament_id):
            if not isinstance(self._replay(tournament_id), str):
                raise Conflict("not_broken", "That tournament's log is sound, so it is left as it is.")
            self._log.set_aside(tournament_id)
        elif not self._log.is_set_aside(tournament_id):
            return False
        self._remove_strays()
        return True

    def audit(self) -> Iterator[Finding]:
        for tournament_id in self._only_in_archive():
            yield _finding(tournament_id, "the archive holds it, but the store does not know that")
        for tournament_id in self._log.ids():
            # What differs twice at the same head is not just a command that came during the look.
            head, faults = self._examine(tournament_id)
            if faults and (again := self._examine(tournament_id))[0] == head:
                yield from (_finding(tournament_id, fault) for fault in faults if fault in again[1])
        for key, _, tournament_id in self._strays():
            yield _finding(tournament_id, f"no log accounts for its entry in {key}")

    def rebuild(self) -> Iterator[Finding]:
        """Write the lists again, and queue each match that is missing or uncounted for the worker."""
        for tournament_id in {*self._log.ids(), *self._only_in_archive()}:
            try:
                if not self._log.exists(tournament_id):
                    self._log.bring_back(tournament_id)
                self._rebuild(tournament_id)
            except BrokenTournament as error:
                yield _finding(tournament_id, f"left as it is, since it is broken at event {error.version}")
        self._remove_strays()

    def _remove_strays(self) -> None:
        for key, member, _ in list(self._strays()):
            self._lists.remove(key, member)

    def _rebuild(self, tournament_id: str) -> None:
        tournament = self._log.history(tournament_id)[0]
        behind = [board.match for board in tournament.boards.values() if self._fault_at(tournament, board)]
        while not self._log.relist(tournament, self._members(tournament), behind):
            tournament = self._log.load(tournament_id)

    def _replay(self, tournament_id: str) -> Tournament | str:
        """Check a log as `wye verify` would. Return its tournament, or what is wrong with it."""
        try:
            tournament, events = self._log.history(tournament_id)
            referee.follow(events)
        except BrokenTournament as error:
            return f"broken at event {error.version}: it cannot be read, or does not give its hash"
        except Unsound as error:
            return f"broken at {error}"
        except UnknownTournament:
            return "its log has no events"
        return tournament

    def _examine(self, tournament_id: str) -> tuple[str, list[str]]:
        """Return a tournament's head, and all that is wrong with it."""
        if isinstance(tournament := self._replay(tournament_id), str):
            return "", [tournament]
        wrong = self._lists.differences(tournament, self._members(tournament))
        faults = [f"the list {key} differs from its log" for key in wrong]
        if self._lists.summaries([tournament_id]) != [summarise(tournament)]:
            faults.append("its summary differs from its log")
        if self._has_work(tournament) and not self._director.agenda.is_scheduled(tournament_id):
            faults.append("it has work to come, but no worker will look at it")
        queued = set(map(match_in, self._director.agenda.notes(tournament_id)))
        for board in tournament.boards.values():
            fault = board.match not in queued and self._fault_at(tournament, board)
            if fault and not self._feed.holds(self._director, board.match):
                faults.append(f"match {board.match} {fault}")
        return tournament.head, faults

    def _fault_at(self, tournament: Tournament, board: Board) -> str | None:
        """Say how a board differs from its match's log. A broken match is reported as a match."""
        with contextlib.suppress(BrokenLog):
            try:
                match = self._matches.load(board.match)
            except UnknownMatch:
                is_owed = board.result or board.match in tournament.open_boards
                return "does not exist" if is_owed and not self._upkeep.is_set_aside(board.match) else None
            if progress.score(tournament, result := progress.result_of(match)):
                return "has a result that is not counted"
            if board.result not in (None, result) and tournament.status != "cancelled":
                return "does not have the result that was counted"
            return referee.misfit(tournament, board, match.setup)
        return None

    def _has_work(self, tournament: Tournament) -> bool:
        if tournament.over:
            return False
        now = self._log.now()
        return bool(progress.wake_at(tournament, now) or progress.due_events(tournament, now))

    def _members(self, tournament: Tournament) -> list[str]:
        """Return everybody who has had a part in a tournament, and has not been erased."""
        return list(self._players.find([tournament.setup.organiser, *tournament.joins]))

    def _only_in_archive(self) -> Iterator[str]:
        return (
            one
            for one in self._log.archived_ids()
            if not (self._log.exists(one) or self._log.is_set_aside(one))
        )

    def _strays(self) -> Iterator[tuple[str, str, str]]:
        return (entry for entry in self._lists.entries() if not self._log.exists(entry[2]))


def _finding(tournament_id: str, fault: str) -> Finding:
    return Finding(f"tournament {tournament_id}", fault)
