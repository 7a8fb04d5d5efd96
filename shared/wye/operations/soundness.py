"""Whether one match's log can be trusted."""

from collections.abc import Sequence

from msgspec.structs import replace

from wye.matches.log import BrokenLog, MatchLog, UnknownMatch
from wye.matches.model import events as ev
from wye.matches.model.match import Step
from wye.records.referee import Referee, Timed, Unsound


def examine(log: MatchLog, match_id: str) -> list[Step] | str:
    """Return the steps of a sound log, or else say what is wrong with it."""
    try:
        steps = log.history(match_id)
    except BrokenLog as error:
        return f"broken at event {error.version}: {error.cause}"
    except UnknownMatch:
        return "its log has no events"
    return judge(match_id, steps) or steps


def judge(match_id: str, steps: Sequence[Step]) -> str | None:
    """Run the checks of `wye verify` on a log, which also catch one that was rewritten with its hashes."""
    if (found := steps[-1].after.id) != match_id:
        return f"its log is that of match {found}"
    log = [Timed(step.after.at, step.event) for step in steps]
    created = steps[0].event
    assert isinstance(created, ev.Created)
    referee = Referee([Timed(log[0].at, replace(created, secret=None)), *log[1:]], created.secret)
    try:
        referee.follow()
    except Unsound as error:
        return f"broken at {error}"
    if not referee.knows_secret:
        return "broken at event 1: the stored secret is not the one that it commits to"
    return (
        f"broken at event {len(steps) + 1}: the last command is incomplete" if referee.mid_command else None
    )
