"""The archive worker with a trap at each step of its work: `python archiver.py FOLDER`.

A file in the folder that is named after a step sets its trap. The first worker that comes to the step with
something in hand takes the file away, and sends itself SIGKILL.
"""

import contextlib
import os
import signal
import sys
import threading
from pathlib import Path

import sqlalchemy as sa

from wye.matches.service.archiver import Archiver
from wye.matches.store.archive_queue import ArchiveQueue
from wye.storage.ledger_archive import LedgerArchive
from wye_cli.main import main

STEPS = (
    "in_transaction",
    "after_commit",
    "before_deletion",
    "after_deletion",
    "before_dequeuing",
    "after_copying_ratings",
)


def lay_traps(folder):
    batch = threading.local()

    def reach(step, in_hand):
        assert step in STEPS
        with contextlib.suppress(FileNotFoundError):
            if in_hand:
                (folder / step).unlink()
                os.kill(os.getpid(), signal.SIGKILL)

    @_around(Archiver)
    def archive(proceed, match_ids):
        batch.written = batch.deleted = ()
        proceed()
        batch.written = ()

    @_around(Archiver)
    def write(proceed, connection, changed):
        proceed()
        batch.written = changed
        reach("in_transaction", changed)

    @_around(sa.Connection)
    def commit(proceed):
        proceed()
        reach("after_commit", vars(batch).pop("written", ()))  # The store has yet to count this write.

    @_around(ArchiveQueue)
    def evict(proceed, views):
        reach("before_deletion", views)
        batch.deleted = proceed()
        reach("after_deletion", batch.deleted)
        return batch.deleted

    @_around(ArchiveQueue)
    def requeue(proceed, changes):
        reach("before_dequeuing", batch.deleted)
        proceed()

    @_around(LedgerArchive)
    def add(proceed, events, values):
        proceed()
        reach("after_copying_ratings", events)


def _around(owner):
    """Puts a function around the method of the same name, which it calls as `proceed()`."""

    def wrap(outer):
        inner = getattr(owner, outer.__name__)
        setattr(owner, outer.__name__, lambda self, *given: outer(lambda: inner(self, *given), *given))

    return wrap


if __name__ == "__main__":
    lay_traps(Path(sys.argv[1]))
    main(["serve", "worker", "--role", "archive"], prog_name="wye")
