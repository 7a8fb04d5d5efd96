"""Copying every key that cannot be rebuilt to a file and back, as values that any Redis or Valkey takes."""

import itertools
import re
from collections.abc import Iterable, Iterator
from typing import IO, Any

from wye.core import ids
from wye.core.refusals import Conflict, Invalid
from wye.core.services import Feature, Finding, Services
from wye.matches.log import MatchLog
from wye.matches.store.heartbeat import Heartbeat
from wye.operations import backup_file
from wye.operations.backup_file import Header, Piece
from wye.operations.service import Progress, UpkeepService
from wye.operations.soundness import examine
from wye.storage.connection import Client
from wye.storage.store import LAYOUT, META, Store

_RESTORING = "restoring"
"""A field of `META`, there from the first write of a restore until it is complete."""
_OF_MATCH = re.compile(rf"wye:\{{p\d+\}}:(\w+):({ids.PATTERN})(.*)")
_STAGES = (_OF_MATCH, re.compile(r"wye:\{u"), re.compile(r"wye:\{n"))
"""Other keys are copied first, then matches, players and names, so that none refers to a missing one."""


class BackupService(Feature):
    # `META`, and the broker's keys if it shares the server, have no hash tag.
    disposable_keys = (r"wye:[^{].*", r"wye:\{.*\}:barrier")
    batch = 1000
    """How many items of a key go into one piece."""

    def __init__(self, store: Store, log: MatchLog, upkeep: UpkeepService, services: Services) -> None:
        self._store, self._heartbeat, self._upkeep, self._services = store, Heartbeat(store), upkeep, services
        self._log = log

    def save(
        self, file: IO[bytes], signing_keys: bytes, progress: Progress = iter
    ) -> tuple[int, list[Finding]]:
        """Write a backup while play goes on. Returns the number of matches in it, and the broken ones."""
        self.require_complete()
        heartbeats = self._heartbeat.save()
        header = Header(LAYOUT, self._store.now(), heartbeats, signing_keys)
        count, broken = 0, []
        for match_id in progress(_match_ids(backup_file.write(file, header, self._all_pieces()))):
            count += 1
            if isinstance(fault := examine(self._log, match_id), str):
                broken.append(Finding(f"match {match_id}", fault))
        return count, broken

    def require_complete(self) -> None:
        """Refuse a store that holds only part of a backup."""
        if self._store.client.hexists(META, _RESTORING):
            detail = "A restore into this store has not finished. If it was cut off, run `wye restore` again."
            raise Conflict("restore_unfinished", detail)

    def require_empty(self) -> None:
        if not self._store.client.hexists(META, _RESTORING) and next(self._lasting_keys(), None):
            raise Conflict(
                "not_empty", "The store holds players or matches already. Restore into an empty one."
            )

    def restore(
        self, file: IO[bytes], copying: Progress = iter, rebuilding: Progress = iter
    ) -> Iterator[Finding]:
        """Fill an empty store from a backup and rebuild its projections. Yields the logs that are broken."""
        self.require_empty()
        for _ in copying(_match_ids(self._load(file))):
            pass
        yield from self._upkeep.rebuild(rebuilding)
        self._heartbeat.credit_again()
        self._store.client.hdel(META, _RESTORING)

    def audit(self) -> Iterator[Finding]:
        if self._store.client.hexists(META, _RESTORING):
            yield Finding("store", "a restore was cut off. Run `wye restore` again")

    def _load(self, file: IO[bytes]) -> Iterator[Piece]:
        client, (header, pieces) = self._store.client, backup_file.read(file)
        client.hset(META, _RESTORING, 1)
        self._heartbeat.restore(header.pulses, header.made_at)
        pipeline, queued, held_back = client.pipeline(transaction=False), 0, set()
        for piece in pieces:
            key = self._local_key(piece.key)
            if key.endswith(":events"):
                # A running worker must not act on half a lobby, or before the matches are there.
                held_back.add(key)
                key += ":incoming"
            _put(pipeline, key, piece)
            if (queued := queued + len(piece.items)) >= self.batch:
                pipeline.execute()
                queued = 0
            yield piece
        pipeline.execute()
        for key in held_back:
            client.rename(f"{key}:incoming", key)
        # Again, since a server that is running has counted the restore as time in which it was up.
        self._heartbeat.restore(header.pulses, header.made_at)

    def _local_key(self, key: str) -> str:
        """Rename a match's key for this store, which may have another number of partitions."""
        found = _OF_MATCH.fullmatch(key)
        return self._store.match_key(found[2], found[1]) + found[3] if found else key

    def _lasting_keys(self) -> Iterator[str]:
        patterns = (one for feature in self._services.all(Feature) for one in feature.disposable_keys)
        disposable = re.compile("|".join(patterns))
        keys = map(bytes.decode, self._store.client.scan_iter("wye:*", count=1000))
        return itertools.filterfalse(disposable.fullmatch, keys)

    def _all_pieces(self) -> Iterator[Piece]:
        for stage in range(len(_STAGES) + 1):
            for key in self._lasting_keys():
                if _stage_of(key) == stage:
                    yield from self._pieces(key)

    def _pieces(self, key: str) -> Iterator[Piece]:
        kind, expires_at = self._store.client.pipeline(transaction=False).type(key).pexpiretime(key).execute()
        items, first = iter(self._items(key, kind.decode())), True
        while some := list(itertools.islice(items, self.batch)):
            yield Piece(key, kind.decode(), first, max(0, expires_at), some)
            first = False

    def _items(self, key: str, kind: str) -> Iterable[Any]:
        client = self._store.client
        match kind:
            case "none":
                return []
            case "string":
                return [value] if (value := client.get(key)) is not None else []
            case "stream":
                return self._store.scan_stream(key)
            case "hash" | "set" | "zset":
                scanned: Iterable[Any] = getattr(client, f"{kind[0]}scan_iter")(key, count=self.batch)
                return scanned
        raise Invalid(
            "unknown_key", f"The key {key} is a {kind}, which Wye does not write and cannot back up."
        )


def _match_ids(pieces: Iterable[Piece]) -> Iterator[str]:
    """Run through all the pieces, and yield the id of each log among them."""
    return (piece.key.rpartition(":")[2] for piece in pieces if piece.starts_log)


def _stage_of(key: str) -> int:
    return next((stage for stage, start in enumerate(_STAGES, 1) if start.match(key)), 0)


def _put(pipeline: Client, key: str, piece: Piece) -> None:
    if piece.first:
        pipeline.delete(key)
    match piece.kind:
        case "string":
            pipeline.set(key, piece.items[0])
        case "hash":
            pipeline.hset(key, mapping=dict(piece.items))
        case "set":
            pipeline.sadd(key, *piece.items)
        case "zset":
            pipeline.zadd(key, dict(piece.items))
        case "stream":
            for entry, fields in piece.items:
                pipeline.xadd(key, fields, entry)
    if piece.expires_at:
        pipeline.pexpireat(key, piece.expires_at)
