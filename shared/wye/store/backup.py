"""Copying all that cannot be rebuilt to a file and back, as plain values that any Redis or Valkey takes.

The file is gzip: a title line, then MessagePack parts, each after its length, and last a length of zero.
"""

import gzip
import itertools
import re
import zlib
from collections.abc import Iterable, Iterator
from typing import IO, Any, Literal

import msgspec
from msgspec import Struct

from wye.domain import ids
from wye.domain.refusals import Conflict, Invalid
from wye.store.connection import Client
from wye.store.store import LAYOUT, META, Store

TITLE = b"wye-backup-1\n"
RESTORING = "restoring"
"""A field of `META`, there from the first write of a restore until it is complete."""

_AT_ONCE = 1000
_LARGEST_PART = 256 * 1024 * 1024
_OF_MATCH = re.compile(rf"wye:\{{p\d+\}}:(\w+):({ids.PATTERN})(.*)")
_STAGES = (_OF_MATCH, re.compile(r"wye:\{u"), re.compile(r"wye:\{n"))
"""Ratings and the lobby go first, then matches, players and names, so that none refers to a missing one."""
_DISPOSABLE = re.compile(
    r"wye:([^{].*|\{lists\}:.*|\{.*\}:barrier|\{(lobby|pool:.*)\}:(?!events$).*"
    r"|\{p\d+\}:(outbox|deadlines|owed|pulse|view:.*)|\{u\w+\}:(active|matches))"
)
"""Projections, and the broker's notes, which have no hash tag. Any new kind of key is kept by default."""


class Header(Struct, frozen=True):
    layout: int
    made_at: int
    pulses: list[dict[bytes, bytes]]
    """Each partition's last heartbeat. The time since then is an outage, which costs nobody clock time."""
    signing_keys: bytes


class Piece(Struct, frozen=True, array_like=True):
    """A key, or some of a large one's contents."""

    key: str
    kind: Literal["string", "hash", "set", "zset", "stream"]
    first: bool
    expires_at: int
    items: list[Any]

    @property
    def starts_log(self) -> bool:
        return self.first and ":log:" in self.key


def save(store: Store, file: IO[bytes], signing_keys: bytes) -> Iterator[Piece]:
    """Play may go on meanwhile. Yields each piece once it is written."""
    pulses = [store.client.hgetall(store.key(partition, "pulse")) for partition in range(store.partitions)]
    with gzip.GzipFile("", "wb", 6, file) as packed:
        packed.write(TITLE)
        _write(packed, Header(LAYOUT, store.now(), pulses, signing_keys))
        for stage in range(len(_STAGES) + 1):
            for key in _lasting_keys(store):
                if _stage_of(key) == stage:
                    for piece in _pieces(store.client, key):
                        _write(packed, piece)
                        yield piece
        packed.write(bytes(4))


def inspect(file: IO[bytes]) -> tuple[Header, int]:
    """The header and the number of matches. It reads the whole file, to find damage before any write."""
    header, pieces = _read(file)
    return header, sum(piece.starts_log for piece in pieces)


def is_backup(file: IO[bytes]) -> bool:
    try:
        return gzip.GzipFile(fileobj=file, mode="rb").read(len(TITLE)) == TITLE
    except (OSError, EOFError, zlib.error):
        return False


def require_empty(store: Store) -> None:
    if not store.client.hexists(META, RESTORING) and next(_lasting_keys(store), None):
        raise Conflict("not_empty", "The store holds players or matches already. Restore into an empty one.")


def load(store: Store, file: IO[bytes]) -> Iterator[Piece]:
    """Yields each piece as it goes. Projections must be rebuilt next, and then `finish` called."""
    require_empty(store)
    header, pieces = _read(file)
    store.client.hset(META, RESTORING, 1)
    _set_pulses(store, header)
    pipeline, queued, held_back = store.client.pipeline(transaction=False), 0, set()
    for piece in pieces:
        key = _key_in(store, piece.key)
        if key.endswith(":events"):
            # A running worker must not act on half a lobby, or before the matches are there.
            held_back.add(key)
            key += ":incoming"
        _put(pipeline, key, piece)
        if (queued := queued + len(piece.items)) >= _AT_ONCE:
            pipeline.execute()
            queued = 0
        yield piece
    pipeline.execute()
    for key in held_back:
        store.client.rename(f"{key}:incoming", key)
    # Again, since a server that is running has counted the restore as time in which it was up.
    _set_pulses(store, header)


def finish(store: Store) -> None:
    for partition in range(store.partitions):
        store.client.hdel(store.key(partition, "pulse"), "credited")
    store.client.hdel(META, RESTORING)


def _lasting_keys(store: Store) -> Iterator[str]:
    for key in store.client.scan_iter("wye:*", count=_AT_ONCE):
        if not _DISPOSABLE.fullmatch(name := key.decode()):
            yield name


def _stage_of(key: str) -> int:
    return next((stage for stage, start in enumerate(_STAGES, 1) if start.match(key)), 0)


def _key_in(store: Store, key: str) -> str:
    """The new store may have another number of partitions."""
    found = _OF_MATCH.fullmatch(key)
    return store.match_key(found[2], found[1]) + found[3] if found else key


def _set_pulses(store: Store, header: Header) -> None:
    for partition, pulse in zip(range(store.partitions), itertools.cycle(header.pulses)):
        beat = {"beat": pulse.get(b"beat", header.made_at), "outages": pulse.get(b"outages", b"")}
        store.client.hset(store.key(partition, "pulse"), mapping=beat)


def _pieces(client: Client, key: str) -> Iterator[Piece]:
    kind, expires_at = client.pipeline(transaction=False).type(key).pexpiretime(key).execute()
    items, first = iter(_items(client, key, kind.decode())), True
    while some := list(itertools.islice(items, _AT_ONCE)):
        yield Piece(key, kind.decode(), first, max(0, expires_at), some)
        first = False


def _items(client: Client, key: str, kind: str) -> Iterable[Any]:
    match kind:
        case "none":
            return []
        case "string":
            return [value] if (value := client.get(key)) is not None else []
        case "stream":
            return _entries(client, key)
        case "hash" | "set" | "zset":
            scanned: Iterable[Any] = getattr(client, f"{kind[0]}scan_iter")(key, count=_AT_ONCE)
            return scanned
    raise Invalid("unknown_key", f"The key {key} is a {kind}, which Wye does not write and cannot back up.")


def _entries(client: Client, key: str) -> Iterator[Any]:
    after = b"-"
    while True:
        yield from (entries := client.xrange(key, after, count=_AT_ONCE))
        if len(entries) < _AT_ONCE:
            return
        after = b"(" + entries[-1][0]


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


def _write(packed: gzip.GzipFile, part: Struct) -> None:
    data = msgspec.msgpack.encode(part)
    packed.write(len(data).to_bytes(4) + data)


def _read(file: IO[bytes]) -> tuple[Header, Iterator[Piece]]:
    file.seek(0)
    if not is_backup(file):
        raise Invalid("bad_backup", "The file is not one that `wye backup` wrote, or it needs a newer Wye.")
    file.seek(0)
    parts = _parts(gzip.GzipFile(fileobj=file, mode="rb"))
    header = next(parts)
    if header.layout > LAYOUT:
        raise Invalid("bad_backup", "The backup was made by a newer Wye. Upgrade this one.")
    return header, parts


def _parts(packed: gzip.GzipFile) -> Iterator[Any]:
    try:
        packed.read(len(TITLE))
        kind: type[Struct] = Header
        while (length := packed.read(4)) != bytes(4) or kind is Header:
            yield msgspec.msgpack.decode(packed.read(min(int.from_bytes(length), _LARGEST_PART)), type=kind)
            kind = Piece
        packed.read(1)  # Reaching the end is what checks gzip's CRC.
    except (OSError, EOFError, zlib.error, msgspec.DecodeError, UnicodeError):
        raise Invalid("bad_backup", "The backup is damaged or cut short. Use another copy.") from None
