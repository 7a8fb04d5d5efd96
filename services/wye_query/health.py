"""Whether a match can be played, judged by what is getting done and not only by who is alive."""

from wye.settings import ROLES
from wye.store.backend import Backend
from wye.store.connection import STORE_FAULTS

LONGEST_WAIT_SECONDS = 30
_LONGEST_SILENCE_SECONDS = 5
_NEEDED_FOR_PLAY = ("project", "tend", "think")


def troubles(backend: Backend) -> list[str]:
    found = []
    if heartbeat_age(backend) > _LONGEST_SILENCE_SECONDS:
        found.append("Clocks are stopped: the command service, a projector or part of the store is down.")
    try:
        alive = workers_alive(backend)
        found += [f"No `{role}` worker is running." for role in _NEEDED_FOR_PLAY if not alive[role]]
    except STORE_FAULTS:
        found.append("The broker cannot be reached.")
    if (lag := projection_lag(backend)) > LONGEST_WAIT_SECONDS:
        found.append(f"A command has waited {lag:.0f} s to be projected.")
    if (owed := oldest_owed(backend)) > LONGEST_WAIT_SECONDS:
        found.append(f"An AI has owed a move for {owed:.0f} s.")
    return found


def workers_alive(backend: Backend) -> dict[str, bool]:
    return {role: backend.broker.is_alive(role) for role in ROLES}


def heartbeat_age(backend: Backend) -> float:
    return _seconds_since(backend, backend.pulse.last_beat(0).now)


def projection_lag(backend: Backend) -> float:
    return _seconds_since(backend, backend.outbox.oldest())


def oldest_owed(backend: Backend) -> float:
    return _seconds_since(backend, backend.schedule.oldest_owed())


def notes(compiled: dict[str, bool]) -> list[str]:
    if all(compiled.values()):
        return []
    return [
        "The AI runs uncompiled, so it is slow and its upper levels are weak. "
        "Install a C compiler and Python's headers, then install Wye again."
    ]


def _seconds_since(backend: Backend, then: int | None) -> float:
    return 0 if then is None else max(0, backend.store.now() - then) / 1000
