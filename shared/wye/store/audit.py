"""Comparing what the store derives with what the logs say, one match at a time, while play goes on."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import msgspec

from wye.domain import events as ev
from wye.domain import rating, timing
from wye.domain.ids import is_id
from wye.domain.match import Match, Step
from wye.domain.refusals import NotFound
from wye.store import codec, lists
from wye.store.backend import Backend
from wye.store.backup import RESTORING
from wye.store.ledger import Ledger
from wye.store.log import BrokenLog
from wye.store.store import META

Judge = Callable[[Sequence[Step]], str | None]
"""Says what is wrong with a log that replays, if anything is."""

_AT_ONCE = 1000
_LISTS = ("wye:{lists}:*", "wye:{u*}:active", "wye:{u*}:matches")


class Finding(NamedTuple):
    subject: str
    fault: str


class Stray(NamedTuple):
    """A key, or a member of a sorted set, that no log accounts for."""

    key: str
    member: bytes | None
    match: str


def check_match(backend: Backend, match_id: str, judge: Judge) -> list[Finding]:
    subject = f"match {match_id}"
    try:
        steps = backend.log.history(match_id)
    except BrokenLog as error:
        return [Finding(subject, f"broken at event {error.version}:{str(error).partition(':')[2]}")]
    except NotFound:
        return [Finding(subject, "its log has no events")]
    match = steps[-1].after
    if match.id != match_id:
        return [Finding(subject, f"its log is that of match {match.id}")]
    if fault := judge(steps):
        return [Finding(subject, f"broken at {fault}")]
    # Projections may differ while a worker has yet to see a command, or if another one comes meanwhile.
    if not list(_differences(backend, steps)) or _is_pending(backend, match_id):
        return []
    faults = list(_differences(backend, steps))
    settled = backend.log.ends_with(match_id, match.version, match.head)
    return [Finding(subject, fault) for fault in faults if settled]


def check_rest(backend: Backend) -> Iterator[Finding]:
    """What going from each log to its projections cannot find."""
    if backend.store.client.hexists(META, RESTORING):
        yield Finding("store", "a restore was cut off. Run `wye restore` again")
    for stray in strays(backend):
        yield Finding(f"match {stray.match}", f"no log accounts for its entry in {stray.key}")
    yield from mend_ledgers(backend, repair=False)
    for pool in backend.ratings.pools.values():
        with contextlib.suppress(msgspec.DecodeError, KeyError):  # Reported just above.
            yield from _check_pool(backend, pool)


def mend_ledgers(backend: Backend, *, repair: bool) -> Iterator[Finding]:
    """What is wrong with the tables of the lobby and the ratings, and stays wrong."""
    ledgers: list[Ledger[Any]] = [backend.lobby.ledger, *backend.ratings.pools.values()]
    for ledger in ledgers:
        try:
            wrong = ledger.mend(repair=repair)
        except (msgspec.DecodeError, KeyError):
            yield Finding(ledger.stream, "an event of this stream cannot be read")
        else:
            yield from (Finding(*line.split(": ", 1)) for line in wrong if not repair)


def _check_pool(backend: Backend, pool: Ledger[rating.Event]) -> Iterator[Finding]:
    """Each change must start from the one before, and have a match behind it."""
    standings: dict[str, rating.Standing] = {}
    after = "0-0"
    while batch := pool.events(after):
        after = batch[-1][0]
        for _, event in batch:
            subject = f"match {event.match}"
            if not _is_accounted_for(backend, event):
                yield Finding(subject, f"no log accounts for its event in {pool.stream}")
            if any(one.before != standings.get(one.player, rating.Standing()) for one in event.changes):
                yield Finding(subject, "its rating changes do not start from the players' earlier ratings")
            standings |= {one.player: one.after for one in event.changes}


def _is_accounted_for(backend: Backend, event: rating.Event) -> bool:
    try:
        events = list(backend.log.events(event.match))
    except (NotFound, ValueError, LookupError, TypeError):
        return False
    if isinstance(event, rating.Refunded):
        return any(isinstance(one, ev.Ruled) and one.ruling == "void" for one in events)
    return any(isinstance(one, ev.Ended) for one in events) and getattr(events[0], "rated", False)


def strays(backend: Backend) -> Iterator[Stray]:
    client, store = backend.store.client, backend.store
    for pattern in _LISTS:
        for key in map(bytes.decode, client.scan_iter(pattern, count=_AT_ONCE)):
            for member, _ in client.zscan_iter(key, count=_AT_ONCE):
                if not _could_list(backend, key, text := member.decode(errors="replace")):
                    yield Stray(key, member, text[13:])
    for partition in range(store.partitions):
        for key in (store.key(partition, "deadlines"), store.key(partition, "owed")):
            for member, _ in client.zscan_iter(key, count=_AT_ONCE):
                match_id = member.decode(errors="replace")
                if not client.exists(store.key(partition, f"log:{match_id}")):
                    yield Stray(key, member, match_id)
    for key in map(bytes.decode, client.scan_iter("wye:{p*}:view:*", count=_AT_ONCE)):
        if not client.exists(key.replace(":view:", ":log:")):
            yield Stray(key, None, key.rpartition(":")[2])


def remove(backend: Backend, stray: Stray) -> None:
    if stray.member is None:
        backend.store.client.delete(stray.key)
    else:
        backend.store.client.zrem(stray.key, stray.member)


def forget_view(backend: Backend, match_id: str) -> None:
    backend.store.client.delete(backend.store.match_key(match_id, "view"))


def _differences(backend: Backend, steps: Sequence[Step]) -> Iterator[str]:
    match, store = steps[-1].after, backend.store
    partition, listed = store.partition_of(match.id), lists.memberships(match)
    pipeline = store.client.pipeline(transaction=False)
    pipeline.exists(store.match_key(match.id, "view"))
    pipeline.zscore(store.key(partition, "deadlines"), match.id)
    pipeline.zscore(store.key(partition, "owed"), match.id)
    for key in listed:
        pipeline.zscore(key, lists.member(match))
    has_view, deadline, owed, *scores = pipeline.execute()
    if has_view and (fault := _view_fault(backend, steps)):
        yield fault
    if fault := backend.ratings.fault_in(match):
        yield fault
    if deadline != timing.deadline(match):
        yield "its stored deadline differs from the log"
    if (owed is not None) != bool(match.ai_to_act):
        yield "the list of owed AI moves differs from the log"
    for (key, belongs), score in zip(listed.items(), scores, strict=True):
        if belongs != (score is not None) and not (belongs and _has_aged_out(backend, key, match)):
            yield f"it is {'missing from' if belongs else 'wrongly in'} the list {key}"


def _view_fault(backend: Backend, steps: Sequence[Step]) -> str | None:
    """A view that is absent or behind is no fault, since readers then replay."""
    stored = backend.views.stored(steps[-1].after.id)
    if stored is None:
        return "its stored view is damaged, or was written by another release"
    if stored.public.version not in range(1, len(steps) + 1):
        return f"its stored view has {stored.public.version} events, but the log has only {len(steps)}"
    if stored != backend.views.of(steps[stored.public.version - 1].after):
        return "its stored view differs from the log"
    return None


def _has_aged_out(backend: Backend, key: str, match: Match) -> bool:
    if key != lists.public_key("finished", match.setup.game):
        return False
    return bool(backend.store.client.zlexcount(key, f"({lists.member(match)}", "+") >= lists.FINISHED_KEPT)


def _is_pending(backend: Backend, match_id: str) -> bool:
    key, after = backend.store.key(backend.store.partition_of(match_id), "outbox"), b"-"
    while entries := backend.store.client.xrange(key, after, count=_AT_ONCE):
        if any(fields[b"m"] == match_id.encode() for _, fields in entries):
            return True
        after = b"(" + entries[-1][0]
    return False


def _could_list(backend: Backend, key: str, member: str) -> bool:
    """Whether the list is one that `check_match` looks at for this match. It needs no replay."""
    match_id = member[13:]
    if not is_id(match_id) or not (entries := backend.store.client.xrange(backend.log.key(match_id))):
        return False
    try:
        created_at, (created, *_) = codec.unpack(entries[0][1][b"e"])
        if not isinstance(created, ev.Created):
            return True
        joined = (event for _, fields in entries for event in codec.unpack(fields[b"e"])[1])
        keys = [lists.public_key(status, created.game) for status in lists.PUBLIC_STATUSES]
        return member[:13] == f"{created_at:013}" and (
            key in keys or any(_is_list_of(key, player) for player in _players(created, joined))
        )
    except (ValueError, LookupError, TypeError):
        return True  # A broken log is reported as such, and its entries are left alone.


def _players(created: ev.Created, events: Iterator[ev.Event]) -> Iterator[str]:
    yield from (seat.player for seat in created.seats if seat.player)
    yield from (event.player for event in events if isinstance(event, ev.Joined))


def _is_list_of(key: str, player: str) -> bool:
    return key in (lists.player_key(player, active=True), lists.player_key(player, active=False))
