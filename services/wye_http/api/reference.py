"""The API, described for people."""

from wye_http.endpoint import Endpoint

REFERENCE = Endpoint(
    "get_reference",
    "GET",
    "/docs",
    "Read this description as a page",
    None,
    media=("text/html",),
    auth="none",
)
