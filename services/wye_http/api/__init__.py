"""Every route of the HTTP API, one module a feature. Both services and `/openapi.json` are built from it."""

import sys
from functools import cache

from wye_http.discovery import find_all
from wye_http.endpoint import Endpoint


@cache
def endpoints() -> list[Endpoint]:
    return find_all(sys.modules[__name__], Endpoint)
