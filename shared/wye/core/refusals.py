"""The ways in which a request can be turned down."""


class Refusal(Exception):
    """A request that is turned down. `code` is for programs, and `detail` tells people what to do."""

    def __init__(self, code: str, detail: str) -> None:
        super().__init__(detail)
        self.code = code
        self.detail = detail


class Malformed(Refusal):
    """The request cannot be read."""


class Unidentified(Refusal):
    """Nobody knows who is asking."""


class Forbidden(Refusal):
    """Somebody else might do this, but not the one who asks."""


class NotFound(Refusal):
    """No such thing exists."""


class Conflict(Refusal):
    """The request does not fit the present state of things."""


class Invalid(Refusal):
    """The request breaks a rule."""


class TooLarge(Refusal):
    """The request is past a limit on size."""


class TooMany(Refusal):
    """The request is past a limit on rate."""

    def __init__(self, code: str, detail: str, retry_after: int) -> None:
        super().__init__(code, detail)
        self.retry_after = retry_after
