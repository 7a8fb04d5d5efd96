"""Showing positions outside a match, and having the engine evaluate them."""

import random

import msgspec
from msgspec.structs import replace

import wye
from wye.ai.analysis import FIRST_LOOK
from wye.core.ids import id_from, is_id
from wye.core.refusals import Conflict, Invalid, NotFound
from wye.games import CHANCE
from wye.matches.model.positions import Place, follow
from wye.matches.service.queries import MatchQueries
from wye.players.model import Caller
from wye.storage.broker import Broker
from wye.storage.fair_queue import FairQueues
from wye.storage.rate_limits import RateLimit, RateLimiter
from wye.study import engine, model
from wye.study.model import Evaluation, PositionView
from wye.study.store import Entry, EvaluationStore

EVALUATIONS = RateLimit("evaluations", each="2000/hour", address="10000/hour")
_COST_MS = 1000


class StudyService:
    looks: engine.Looks = ((FIRST_LOOK, 0, 1.0), (8, 8, 0.3), (8, 3, 2.0))

    def __init__(
        self, broker: Broker, queues: FairQueues, limiter: RateLimiter, matches: MatchQueries
    ) -> None:
        self._entries, self._queues, self._limiter, self._matches = (
            EvaluationStore(broker),
            queues,
            limiter,
            matches,
        )
        queues.handle("evaluation", self._work_out)

    def position(self, place: Place, seat: int | None) -> PositionView:
        """Return a position as a seat sees it, which by default is the one to act."""
        *earlier, state = self._matches.positions(place)
        steps = enumerate(zip(earlier, place.actions, strict=True), place.ply)
        events = [model.event_of(before, action, ply) for ply, (before, action) in steps]
        if seat is None:
            seat = state.to_act if isinstance(state.to_act, int) else state.turn_seat
        elif seat >= len(state.scores):
            raise Invalid("bad_request", f"seat: This game has seats 0 to {len(state.scores) - 1}.")
        view = model.show(state, seat, place.ply + len(events), events)
        return replace(view, chance=state.sample_chance(random.Random())) if state.to_act == CHANCE else view

    def ask_evaluation(self, caller: Caller, place: Place, action: str | None) -> Evaluation:
        state = self._matches.positions(place)[-1]
        if not isinstance(seat := state.to_act, int):
            raise Conflict("nobody_to_act", "The engine needs a position in which a seat is to act.")
        follow(state, [action] if action else [])
        work = engine.Work.of(state, seat, action or None)
        evaluation_id = id_from(msgspec.json.encode([wye.__version__, work], order="sorted"))
        if not self._entries.get(evaluation_id):
            self._limiter.hit(EVALUATIONS, caller.id, caller.address)
            nothing_yet = Evaluation(evaluation_id, "pending", 0.0, [], None)
            self._entries.put(Entry(nothing_yet, work, caller.me.id), only_if_new=True)
        return self.evaluation(evaluation_id)

    def evaluation(self, evaluation_id: str) -> Evaluation:
        """Return an evaluation as far as it has come. It goes on only while somebody reads it."""
        if not (entry := self._entries.get(evaluation_id) if is_id(evaluation_id) else None):
            raise NotFound("unknown_evaluation", "That evaluation is no longer kept. Ask for it again.")
        if entry.work:
            self._entries.note_wanted(evaluation_id)
            if not self._entries.is_running(evaluation_id):
                owner = f"{entry.owner}:study"
                self._queues.add("analyse", "evaluation", evaluation_id, 0, owner=owner, cost_ms=_COST_MS)
        return entry.evaluation

    def _work_out(self, evaluation_id: str, _: int) -> None:
        entry = self._entries.get(evaluation_id)
        while entry and entry.work:
            self._entries.note_running(evaluation_id, True)
            work, evaluation = engine.look_again(entry.work, evaluation_id, self.looks)
            entry = (
                Entry(evaluation, work, entry.owner)
                if evaluation.status == "pending"
                else Entry(evaluation, None, "")
            )
            self._entries.put(entry)
            if not self._entries.is_wanted(evaluation_id):
                break
        self._entries.note_running(evaluation_id, False)
