"""Copying every key that cannot be rebuilt to a file and back, as values that any Redis or Valkey takes."""

import itertools
import re
from collections.abc import Iterable, Iterator
from typing import IO, Any

from wye.core import ids
from wye.core.batches import batches
from wye.core.refusals import Conflict, Invalid
from wye.core.services import Feature, Finding, SavedKey, Services
from wye.core.settings import OF_THE_CLUB, Settings
from wye.matches.log import MatchLog
from wye.matches.store.heartbeat import Heartbeat
from wye.operations import backup_file
from wye.operations.backup_file import Header, Piece
from wye.operations.service import Progress, UpkeepService
from wye.operations.soundness import examine
from wye.storage.archive import Archive
from wye.storage.connection import Client
from wye.storage.store import LAYOUT, MATCH_KEY, META, Store

_RESTORING = "restoring"
"""A field of `META`, there from the first write of a restore until it is complete."""
_ITEMS_A_KEY_COSTS = 100
_OF_MATCH = re.compile(rf"{MATCH_KEY}(\w+):({ids.PATTERN})(.*)")
_STAGES = (_OF_MATCH, re.compile(r"wye:\{u"), re.compile(r"wye:\{n"))
"""Other keys are copied first, then matches, players and names, so that none refers to a missing one."""


class BackupService(Feature):
    # `META`, and the broker's keys if it shares the server, have no hash tag.
    disposable_keys = (r"wye:[^{].*", r"wye:\{.*\}:barrier")
    batch = 1000
    """How many items of a key go into one piece."""
    archive_batch = 30_000
    """About how many items a restore puts into the archive at once."""

    def __init__(
        self, store: Store, archive: Archive, log: MatchLog, upkeep: UpkeepService, services: Services
    ) -> None:
        self._store, self._heartbeat, self._upkeep, self._services = store, Heartbeat(store), upkeep, services
        self._archive, self._log = archive, log

    def save(
        self, file: IO[bytes], signing_keys: bytes, progress: Progress = iter
    ) -> tuple[int, list[Finding]]:
        """Write a backup while play goes on. Returns the number of matches in it, and the broken logs."""
        self.require_complete()
        heartbeats, settings = self._heartbeat.save(), self._services[Settings]
        club = {name: value for name in OF_THE_CLUB if (value := getattr(settings, name))}
        header = Header(LAYOUT, self._store.now(), heartbeats, signing_keys, club)
        count, broken = 0, []
        for match_id in progress(_match_ids(backup_file.write(file, header, self._all_pieces()))):
            count += 1
            if isinstance(fault := examine(self._log, match_id), str):
                broken.append(Finding(f"match {match_id}", fault))
        return count, broken + [
            one for feature in self._services.all(Feature) for one in feature.broken_logs()
        ]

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
        for piece in self._restoring_archived(pieces) if self._archive.exists else pieces:
            if piece.archived and self._archive.exists:
                yield piece
                continue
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

    def _restoring_archived(self, pieces: Iterable[Piece]) -> Iterator[Piece]:
        """Pass all the pieces on, and put those that came from an archive into this one."""
        for feature, own in itertools.groupby(pieces, self._archiver_of):
            if feature is None:
                yield from own
                continue
            keys: list[SavedKey] = []
            items = 0
            for piece in own:
                # A log goes in whole, so a batch does not end inside a match's key.
                if items >= self.archive_batch and (piece.first or not _OF_MATCH.match(piece.key)):
                    feature.restore_archived(keys)
                    keys, items = [], 0
                earlier = keys.pop().items if keys and not piece.first else []
                keys.append(SavedKey(piece.key, piece.kind, [*earlier, *piece.items]))
                items += len(piece.items) + _ITEMS_A_KEY_COSTS
                yield piece
            feature.restore_archived(keys)

    def _archiver_of(self, piece: Piece) -> Feature | None:
        owners = (
            one
            for one in self._services.all(Feature)
            if one.archives and re.fullmatch(one.archives, piece.key)
        )
        return next(owners) if piece.archived else None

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
            # The store first and the archive second, so that what moves meanwhile is not missed.
            owners = [one for one in self._services.all(Feature) if _stage_of_archived(one) == stage]
            copied: set[str] = set()
            for key in self._lasting_keys():
                if _stage_of(key) == stage:
                    for piece in self._pieces_in_store(key):
                        copied.update([key] if owners and self._archive.exists else ())
                        yield piece
            for key, kind, items in (saved for owner in owners for saved in owner.archived_keys()):
                if key not in copied:
                    yield from self._pieces(key, kind, items, archived=True)

    def _pieces_in_store(self, key: str) -> Iterator[Piece]:
        kind, expires_at = self._store.client.pipeline(transaction=False).type(key).pexpiretime(key).execute()
        return self._pieces(key, kind.decode(), self._items(key, kind.decode()), max(0, expires_at))

    def _pieces(
        self, key: str, kind: Any, items: Iterable[Any], expires_at: int = 0, archived: bool = False
    ) -> Iterator[Piece]:
        for number, some in enumerate(batches(items, self.batch)):
            yield Piece(key, kind, number == 0, expires_at, some, archived)

    def _items(self, key: str, kind: str) -> Iterable[Any]:
        client = self._store.client
        match kind:
            case "none":
                return []
            case "string":
                return [value] if (value := client.get(key)) is not None else []
            case "stream" if _OF_MATCH.match(key):
                entries: Iterable[Any] = client.xrange(key)  # In one read, since it may move at any time.
                return entries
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


def _stage_of_archived(feature: Feature) -> int | None:
    """Return 1 for a feature that archives matches' keys, and 0 for one that archives others."""
    return None if feature.archives is None else int(feature.archives.startswith(MATCH_KEY))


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
