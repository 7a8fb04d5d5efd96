"""Pairing tickets, and creating the matches of pairings."""

from wye.lobby.service import LobbyService
from wye_worker.jobs import OVERDUE_MS, SWEEP_SECONDS, Send, loop, task

_PAIR_MS = 200


@loop("tend", _PAIR_MS / 1000)
def pair(lobby: LobbyService, send: Send) -> None:
    for match_ids in lobby.pair() if lobby.try_turn_to_pair(_PAIR_MS) else ():
        send(seat, match_ids)


@loop("tend", SWEEP_SECONDS)
def sweep_lobby(lobby: LobbyService, send: Send, overdue_ms: int = OVERDUE_MS) -> None:
    for match_ids in lobby.sweep(overdue_ms):
        send(seat, match_ids)


@task("tend")
def seat(lobby: LobbyService, send: Send, match_ids: list[str]) -> None:
    lobby.seat(match_ids)
