"""Running tournaments. They have their own worker, so that a pairing delays no move and no flag."""

from wye.tournaments.service.director import Director
from wye_worker.jobs import Send, loop, task


@loop("organise", 0.2)
def sweep_tournaments(director: Director, send: Send) -> None:
    for tournament_id in director.claim_due():
        send(advance_tournament, tournament_id)


# If it is lost, the sweep sends it again.
@task("organise", acks_late=False)
def advance_tournament(director: Director, send: Send, tournament_id: str) -> None:
    director.advance(tournament_id)
