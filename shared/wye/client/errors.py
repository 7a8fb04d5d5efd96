"""What can go wrong between a client and a server."""


class ClientError(Exception):
    """The base of the client's errors. It is raised itself for a reply that is not Wye's."""


class Refused(ClientError):
    """The server said no. `code` is stable, and `detail` says what to do."""

    def __init__(self, status: int, code: str, detail: str) -> None:
        super().__init__(status, code, detail)
        self.status, self.code, self.detail = status, code, detail

    def __str__(self) -> str:
        return f"{self.detail} ({self.status} {self.code})"


class Unreachable(ClientError):
    """The server was down for longer than the client's patience. A command may have been carried out."""


class BrokenHistory(ClientError):
    """A match's history no longer holds something that the server had shown or accepted.

    `head` is the latest head from before the break: `wye verify --head` checks a record against it.
    """

    def __init__(self, match: str, head: str, fault: str) -> None:
        super().__init__(match, head, fault)
        self.match, self.head, self._fault = match, head, fault

    def __str__(self) -> str:
        return f"In match {self.match}, {self._fault}. The head kept from before is {self.head}."
