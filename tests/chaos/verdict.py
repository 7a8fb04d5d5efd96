"""Sets what the players were told against what the store and the archive hold in the end."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, fields

import httpx

from tests.chaos.archived import check_archive, wait_until_moved
from tests.support.people import eventually, ok
from tests.support.processes import run_wye
from tests.support.site import Parts
from wye.core.refusals import NotFound
from wye.matches.log import BrokenLog
from wye.matches.model import events as ev

_PATIENCE = 60


@dataclass
class Verdict:
    """Each list names the cases of one kind of failure."""

    tally: Counter = field(default_factory=Counter)
    lost: list = field(default_factory=list)
    doubled: list = field(default_factory=list)
    stuck: list = field(default_factory=list)
    lost_on_time: list = field(default_factory=list)
    wrong_streams: list = field(default_factory=list)
    refused: list = field(default_factory=list)
    not_archived: list = field(default_factory=list)
    left_in_the_store: list = field(default_factory=list)
    wrong_searches: list = field(default_factory=list)
    audit: list = field(default_factory=list)

    @property
    def failures(self):
        return {kind.name: getattr(self, kind.name) for kind in fields(self) if kind.type is list}

    @property
    def is_clean(self):
        return not any(self.failures.values())

    def __str__(self):
        lines = [f"{count:8,} {what}" for what, count in self.tally.items()]
        for kind, cases in self.failures.items():
            lines += [f"{len(cases):8,} {kind.replace('_', ' ')}", *(f"{'':11}{case}" for case in cases[:5])]
        return "\n".join(lines)


def judge(club, settings):
    parts = Parts.connect(**settings)
    log, endings = parts.log, {one.match: one.ending for one in club.receipts if one.ending}
    if parts.archive.exists:
        wait_until_moved(parts, endings, _PATIENCE)
    verdict, by_match = Verdict(refused=list(club.complaints)), defaultdict(list)
    for receipts in club.receipts:
        by_match[receipts.match].append(receipts)
    verdict.doubled += [f"{one}: nobody was told of it" for one in set(log.match_ids()) - by_match.keys()]
    for match_id, table in by_match.items():
        try:
            steps = log.history(match_id)
        except (NotFound, BrokenLog):
            steps = []
        _check_receipts(verdict, match_id, table, steps)
        if steps:
            _check_log(verdict, table, steps)
    if parts.archive.exists:
        with httpx.Client(
            base_url=f"http://127.0.0.1:{club.query_ports[0]}", timeout=30, trust_env=False
        ) as http:
            eventually(lambda: "wye_archive_up 1" in http.get("/metrics").text, _PATIENCE)
            check_archive(verdict, parts, lambda path: ok(http.get(path)), endings)
        parts.archive.disconnect()
    audit = run_wye("audit", **settings)
    verdict.audit += (audit.stdout or audit.stderr).splitlines() if audit.returncode else []
    return verdict


def _check_receipts(verdict, match_id, table, steps):
    heads = [step.after.head for step in steps]
    stored = {_move(step.event) for step in steps if isinstance(step.event, ev.Acted)}
    for receipts in table:
        verdict.tally["acknowledged actions"] += len(receipts.acknowledged)
        for move, version, head in receipts.acknowledged:
            if move not in stored or heads[version - 1 : version] != [head]:
                verdict.lost.append(f"{match_id}: {move}")
        if not receipts.ending:
            verdict.stuck.append(
                f"{match_id}: {receipts.player} saw {len(receipts.shown)} of {len(heads)} events"
            )
        elif receipts.shown != heads:
            verdict.wrong_streams.append(f"{match_id}: {receipts.player}")


def _check_log(verdict, table, steps):
    match = steps[-1].after
    seated = {match.seat_of(receipts.player): receipts for receipts in table}
    verdict.tally["matches"] += 1
    verdict.tally["played to the rules' end"] += bool(match.state.end_reason)
    if len(seated) != len(match.players):
        verdict.doubled.append(f"{match.id}: a seat was filled unknown to its player")
    for step in steps:
        event, at = step.event, f"{match.id}, event {step.after.version}"
        if isinstance(event, ev.Acted) and step.before.ai_to_act:
            verdict.tally["AI actions"] += 1
        elif isinstance(event, ev.Acted) and event.seat in seated:
            if _move(event) not in seated[event.seat].sent:
                verdict.doubled.append(f"{at}: not sent for this ply")
        elif isinstance(event, ev.Credited):
            verdict.tally["credits of time"] += 1
        elif isinstance(event, ev.Forfeited | ev.Ended) and _is_flag(event):
            receipts = seated.get(step.before.to_act)
            if receipts and receipts.walks_off and receipts.acknowledged:
                verdict.tally["flags of players who walked off"] += 1
            else:
                verdict.lost_on_time.append(at)


def _move(event):
    return event.ply, event.action, event.nonce


def _is_flag(event):
    return event.reason == ("timeout" if isinstance(event, ev.Forfeited) else "no_first_move")
