"""What the client's methods are made of: paths, typed replies and paged lists."""

from collections.abc import Iterator
from typing import TypeVar
from urllib.parse import quote

from msgspec import Raw

from wye.client.connection import Connection, read
from wye.client.replies import Ticket, TournamentSummary, View

_T = TypeVar("_T")


class Requests:
    _line: Connection

    def _get(self, kind: type[_T], path: str, /, **query: object) -> _T:
        return read(self._line.send("GET", path, None, query), kind)

    def _post(self, kind: type[_T], path: str, /, **body: object) -> _T:
        return read(self._line.send("POST", path, body), kind)

    def _pages(
        self, kind: type[list[_T]], field: str, path: str, cursor: str = "cursor", /, **query: object
    ) -> Iterator[_T]:
        while True:
            page = self._get(dict[str, Raw], path, **query)
            yield from part_of(page, field, kind)
            query[cursor] = part_of(page, "next", object)
            if query[cursor] is None:
                return


def id_of(subject: View | Ticket | TournamentSummary | str) -> str:
    return subject if isinstance(subject, str) else subject.id


def path_of(*parts: str) -> str:
    # Dots too, or `..` for an id would name another route.
    return "/v1/" + "/".join(quote(part, safe="").replace(".", "%2E") for part in parts)


def part_of(message: dict[str, Raw], field: str, kind: type[_T]) -> _T:
    return read(message.get(field, b"null"), kind)
