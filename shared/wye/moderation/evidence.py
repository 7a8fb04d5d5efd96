"""How a player's moves and times compare with the engine's, and with their opponents'. It is no verdict."""

import statistics
from collections.abc import Iterable, Sequence
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

from wye.advice.model import Status
from wye.advice.service import AdviceService
from wye.ai.analysis import Decision
from wye.history.service import HistoryService
from wye.matches.log import UNAVAILABLE, MatchLog
from wye.matches.model import events as ev
from wye.matches.model.match import Match
from wye.matches.model.view import View
from wye.moderation.arbiter import rated_matches
from wye.players.model import Caller

MAX_COMPARED = 30


class Play(Struct, frozen=True):
    """Figures on the actions that were a choice. One is null where there is nothing to measure."""

    judged: Annotated[int, Meta(description="How many actions the engine has judged.")]
    agreement: Annotated[float | None, Meta(description="The share of those that were its first choice.")]
    mean_loss: Annotated[float | None, Meta(description="The prospects that they gave away, from 0 to 1.")]
    median_ms: Annotated[int | None, Meta(description="The time taken for an action.")]
    spread: Annotated[
        float | None, Meta(description="The middle half of those times' width, over the median.")
    ]


class Compared(Struct, frozen=True):
    match: View
    analysis: Status
    player: Play
    opponents: Play


class Evidence(Struct, frozen=True):
    rated: Annotated[int, Meta(description="How many rated matches the period has.")]
    matches: Annotated[list[Compared], Meta(description="The newest that are over.")]
    player: Play
    opponents: Play


class _Sample(NamedTuple):
    decisions: list[Decision]
    times: list[int]


class EvidenceService:
    def __init__(self, log: MatchLog, history: HistoryService, advice: AdviceService) -> None:
        self._log, self._history, self._advice = log, history, advice

    def gather(self, player: str, since: int, until: int) -> Evidence:
        views, rows, own, others = rated_matches(self._history, player, since, until), [], [], []
        for view in _newest_over(views):
            try:
                status, mine, theirs = self._samples(view, player)
            except UNAVAILABLE:
                continue
            rows.append(Compared(view, status, _play([mine]), _play([theirs])))
            own.append(mine)
            others.append(theirs)
        return Evidence(len(views), rows, _play(own), _play(others))

    def ask_analyses(self, caller: Caller, player: str, since: int, until: int) -> None:
        for view in _newest_over(rated_matches(self._history, player, since, until)):
            self._advice.ask_analysis(caller, view.id)

    def _samples(self, view: View, player: str) -> tuple[Status, _Sample, _Sample]:
        review, seat = self._advice.analysis(view.id), [one.player for one in view.seats].index(player)
        samples = _Sample([], []), _Sample([], [])
        for decision in review.analysis.decisions if review.analysis else ():
            samples[decision.seat != seat].decisions.append(decision)
        for step in self._log.history(view.id):
            before, event = step.before, step.event
            if before and isinstance(event, ev.Acted) and _is_own_choice(before):
                samples[event.seat != seat].times.append(before.clocks.waited + step.after.at - before.at)
        return review.status, *samples


def _is_own_choice(match: Match) -> bool:
    return not match.ai_to_act and len(match.state.legal_actions()) > 1


def _newest_over(views: Iterable[View]) -> list[View]:
    return [view for view in views if view.over][:MAX_COMPARED]


def _play(samples: Sequence[_Sample]) -> Play:
    decisions = [one for sample in samples for one in sample.decisions]
    times = [one for sample in samples for one in sample.times]
    agreement = mean_loss = median = spread = None
    if decisions:
        agreement = round(statistics.fmean(one.action == one.best for one in decisions), 3)
        mean_loss = round(statistics.fmean(one.loss for one in decisions), 3)
    if len(times) > 1:
        low, middle, high = statistics.quantiles(times, method="inclusive")
        median, spread = round(middle), round((high - low) / max(1, middle), 2)
    return Play(len(decisions), agreement, mean_loss, median, spread)
