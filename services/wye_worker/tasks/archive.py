"""Moving matches and rating events to the archive. It has its own worker, so it holds nothing up."""

from wye.matches.service.archiver import Archiver
from wye.ratings.service import RatingService
from wye_worker.jobs import SWEEP_SECONDS, Send, loop, task


@loop("archive", SWEEP_SECONDS)
def sweep_matches(archiver: Archiver, send: Send) -> None:
    if archiver.claim_work():
        send(archive_matches)


@task("archive")
def archive_matches(archiver: Archiver, send: Send) -> None:
    archiver.work_for_a_while()


@loop("archive", 2 * SWEEP_SECONDS)
def sweep_ratings(ratings: RatingService, send: Send) -> None:
    if ratings.claim_archiving():
        send(archive_ratings)


@task("archive")
def archive_ratings(ratings: RatingService, send: Send) -> None:
    ratings.archive_events()
