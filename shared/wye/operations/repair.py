"""Dealing with one broken log: setting it aside, or bringing it back from a backup."""

import contextlib
import itertools
from typing import IO

from wye.core.refusals import Conflict, Invalid, NotFound
from wye.matches.log import BrokenLog, UnknownMatch
from wye.matches.model import timing
from wye.matches.model.match import Match, Step, walk
from wye.matches.service.archiver import Archiver
from wye.matches.store import codec
from wye.matches.store.aside import AsideLogs
from wye.matches.store.codec import Entry
from wye.matches.store.stored_log import StoredMatchLog, replay
from wye.operations import backup_file
from wye.operations.service import UpkeepService
from wye.operations.soundness import examine, judge
from wye.storage.store import Store


class RepairService:
    def __init__(self, store: Store, log: StoredMatchLog, archiver: Archiver, upkeep: UpkeepService) -> None:
        self._archiver = archiver
        self._store, self._log, self._upkeep, self._aside = store, log, upkeep, AsideLogs(store)

    def set_aside(self, match_id: str) -> None:
        """Take a broken log out of use, and keep it for a later restore. It can be repeated."""
        if self._log.exists(match_id):
            if not isinstance(examine(self._log, match_id), str):
                raise Conflict("not_broken", "That match's log is sound, so it is left as it is.")
            entries = []
            with contextlib.suppress(BrokenLog):  # The archive has lost it.
                entries = self._log.entries(match_id)
            self._aside.add(match_id, entries)
            self._archiver.remove([match_id], for_good=False)
        elif not self._aside.holds(match_id):
            raise UnknownMatch

    def restore(self, match_id: str, file: IO[bytes]) -> tuple[Match, int]:
        """Replace a broken or missing log with a backup's copy, and whatever sound commands came after it.

        Returns the match, and how many commands of the broken log could not be kept.
        """
        entries, steps = _saved_log(file, match_id)
        if self._log.exists(match_id):
            self.set_aside(match_id)
        later = list(itertools.islice(self._aside.entries(match_id), len(entries), None))
        kept = _sound_continuation(match_id, steps, later)
        match = steps[-1].after
        # Nobody could play meanwhile, so the time since the last event is credited like an outage.
        now = max(self._store.now(), match.at)
        credit = walk(match, timing.due_events(match, now, [(match.at, now)]), now)
        if not self._aside.put_back(
            match_id, [*entries, *later[:kept], *([codec.entry(credit)] if credit else [])]
        ):
            raise Conflict("busy", "The match was restored by somebody else meanwhile.")
        match = self._log.load(match_id)
        self._upkeep.rebuild_one(match)
        return match, len(later) - kept


def _saved_log(file: IO[bytes], match_id: str) -> tuple[list[Entry], list[Step]]:
    pieces = (piece for piece in backup_file.read(file)[1] if piece.key.endswith(f":log:{match_id}"))
    if not (entries := [(entry, fields) for piece in pieces for entry, fields in piece.items]):
        raise NotFound("unknown_match", "The backup has no match with that id.")
    with contextlib.suppress(BrokenLog):
        if not judge(match_id, steps := replay(match_id, None, entries)):
            return entries, steps
    raise Invalid("bad_backup", "The backup's copy of that match is broken too. Use an older backup.")


def _sound_continuation(match_id: str, steps: list[Step], later: list[Entry]) -> int:
    """Extend `steps` with as many of the later entries as are sound, and return how many those are."""
    more: list[list[Step]] = []
    with contextlib.suppress(BrokenLog):
        for entry in later:
            more.append(replay(match_id, (more[-1] if more else steps)[-1].after, [entry]))
    # A hidden card is outside the hashes, so only the verifier's checks find damage to it.
    while more and judge(match_id, [*steps, *itertools.chain(*more)]):
        more.pop()
    steps += itertools.chain(*more)
    return len(more)
