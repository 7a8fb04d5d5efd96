"""The lists of tournaments, and the summaries that they show. The append script writes them."""

import contextlib
from collections.abc import Iterable, Iterator, Sequence

import msgspec

from wye.matches.model.view import match_id_at, position
from wye.storage.store import Store
from wye.tournaments.model import events as ev
from wye.tournaments.model.tournament import Tournament
from wye.tournaments.model.view import TournamentSummary
from wye.tournaments.store import keys

_DECODER = msgspec.msgpack.Decoder(TournamentSummary)


def memberships(tournament: Tournament, players: Iterable[str]) -> dict[str, bool]:
    """Say for each public list, and for those of these players, whether the tournament belongs in it."""
    listed = not tournament.terms.private and tournament.status != "cancelled"
    public = {
        keys.public_list(name): listed and name in ("all", tournament.status) for name in keys.PUBLIC_LISTS
    }
    organiser = tournament.setup.organiser
    return public | {keys.player_list(one): one == organiser or one in tournament.entrants for one in players}


def changes(before: Tournament | None, after: Tournament, events: Sequence[ev.Event]) -> dict[str, bool]:
    """Return the `memberships` that one command can have changed."""
    if before is None:
        return memberships(after, [after.setup.organiser])
    joined = [event.player for event in events if isinstance(event, ev.Joined)]
    gone = before.entrants.keys() - after.entrants.keys() - {after.setup.organiser}
    return memberships(after, [*joined, *gone])


class TournamentLists:
    def __init__(self, store: Store) -> None:
        self._store, self._client = store, store.client

    def page(self, key: str, cursor: str | None, limit: int) -> tuple[list[TournamentSummary], str | None]:
        """Return a page of a list, newest first, and the cursor of the next."""
        found = self._client.zrevrangebylex(key, f"({cursor}" if cursor else "+", "-", 0, limit + 1)
        positions = [member.decode() for member in found[:limit]]
        return self.summaries(list(map(match_id_at, positions))), positions[-1] if found[limit:] else None

    def summaries(self, tournament_ids: Sequence[str]) -> list[TournamentSummary]:
        """Return the summaries of these tournaments, skipping any that is missing or damaged."""
        found = []
        for stored in self._client.hmget(keys.SUMMARIES, tournament_ids) if tournament_ids else ():
            with contextlib.suppress(msgspec.DecodeError):
                found.append(_DECODER.decode(stored or b""))
        return found

    def of_player(self, player_id: str) -> list[TournamentSummary]:
        members = self._client.zrange(keys.player_list(player_id), 0, -1)
        return self.summaries([match_id_at(member.decode()) for member in members])

    def erase(self, player_id: str) -> None:
        self._client.delete(keys.player_list(player_id))

    def differences(self, tournament: Tournament, players: Iterable[str]) -> list[str]:
        """Return the keys of the lists that wrongly hold the tournament, or wrongly lack it."""
        expected, at = memberships(tournament, players), position(tournament.created_at, tournament.id)
        scores = self._store.all_durably([("ZSCORE", key, at) for key in expected])
        return [
            key for key, score in zip(expected, scores, strict=True) if expected[key] != (score is not None)
        ]

    def entries(self) -> Iterator[tuple[str, str, str]]:
        """Yield each list's key with each of its members, and the id of the tournament that it names."""
        for key in self._client.scan_iter(keys.public_list("*"), count=1000):
            for member, _ in self._client.zscan_iter(key):
                at = member.decode(errors="replace")
                yield key.decode(), at, match_id_at(at)

    def remove(self, key: str, member: str) -> None:
        self._client.zrem(key, member)
        self._client.hdel(keys.SUMMARIES, match_id_at(member))
