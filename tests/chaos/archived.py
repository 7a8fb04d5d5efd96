"""The part of the verdict that is about the archive: each match that is over is there, and only there."""

import contextlib
from collections import Counter, defaultdict
from urllib.parse import urlencode

import sqlalchemy as sa

from tests.support.people import eventually
from wye import games
from wye.core.ids import new_id
from wye.matches.store.codec import is_tip
from wye.storage import ledger_archive

_ID_LENGTH = len(new_id())


def wait_until_moved(parts, match_ids, seconds):
    def moved():
        held = any(parts.log.is_in_store(one) for one in match_ids)
        return not (held or parts.archiver.backlog() or _ratings_in_store(parts))

    with contextlib.suppress(AssertionError):  # The checks name what is left.
        eventually(moved, seconds)


def check_archive(verdict, parts, get, endings):
    """`endings` are the last views that players saw of matches that are over. `get` asks the API."""
    for match_id, view in endings.items():
        copy = parts.log.archived.summaries([match_id]).get(match_id)
        if copy and is_tip(copy.last_entry, view["version"], view["head"]):
            verdict.tally["matches in the archive"] += 1
        else:
            verdict.not_archived.append(f"{match_id}: {'it has another head' if copy else 'it is not there'}")
    with parts.archive.reading() as connection:
        moved = connection.scalar(sa.select(sa.func.count()).select_from(ledger_archive.events))
    verdict.tally["rating events in the archive"] = moved
    verdict.left_in_the_store += [*_traces(parts.store.client, endings), *_ratings_in_store(parts)]
    verdict.wrong_searches += _wrong_searches(get, endings)


def _ratings_in_store(parts):
    ledgers = parts.ratings._archived
    return [f"events of {stream}" for stream, ledger in ledgers.items() if ledger.due_for_archive(2**53)]


def _traces(client, endings):
    """Each lasting key that is named after one of the matches, and each list or queue that holds one."""
    for key in map(bytes.decode, client.scan_iter("wye:*", count=1000)):
        if client.ttl(key) == -1:
            members = client.zrange(key, 0, -1) if client.type(key) == b"zset" else []
            words = [key.rpartition(":")[2], *(one.decode() for one in members)]
            yield from (f"{found}: {key}" for word in words if (found := word[-_ID_LENGTH:]) in endings)


def _wrong_searches(get, endings):
    by_player = defaultdict(list)
    for view in endings.values():
        for seat in view["seats"]:
            by_player[seat["player"]].append(view)
    by_player.pop(None, None)
    finished = [view for view in endings.values() if view["status"] == "finished"]
    yield from _differences(get, "/v1/matches", {"status": "finished"}, finished)
    for player, views in by_player.items():
        path = f"/v1/players/{player}"
        yield from _differences(get, f"{path}/matches", {}, views)
        won = [view for view in views if _result(view, player) == "won"]
        yield from _differences(get, f"{path}/matches", {"result": "won"}, won)
        totals = get(f"{path}/stats")["games"]
        for game in games.names():
            results = Counter(_result(view, player) for view in views if view["game"] == game)
            due = {result: results[result] for result in ("won", "drawn", "lost")}
            if totals[game] != (due := {"played": sum(due.values()), **due}):
                yield f"{path}/stats: {game} is {totals[game]}, and not {due}"


def _differences(get, path, query, views):
    found, cursor = Counter(), {}
    while cursor is not None:
        page = get(f"{path}?{urlencode({**query, **cursor, 'limit': 100})}")
        found.update((view["id"], view["head"]) for view in page["matches"])
        cursor = page["next"] and {"cursor": page["next"]}
    due = Counter((view["id"], view["head"]) for view in views)
    for words, cases in (("lacks", due - found), ("has too many of", found - due)):
        yield from (f"{path}?{urlencode(query)} {words} {match_id}" for match_id, _ in cases)


def _result(view, player):
    if view["status"] != "finished":
        return None
    seat = [seat["player"] for seat in view["seats"]].index(player)
    return "drawn" if not view["winners"] else "won" if seat in view["winners"] else "lost"
