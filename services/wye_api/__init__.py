"""The HTTP API. Each module has one feature's schemas and routes, and is found by itself."""

import sys
from functools import cache

from wye.core.discovery import find_all
from wye_http.endpoint import Endpoint
from wye_http.routes import Routes


@cache
def features() -> list[Routes]:
    return find_all(sys.modules[__name__], Routes)


def endpoints() -> list[Endpoint]:
    return [endpoint for routes in features() for endpoint in routes.endpoints]
