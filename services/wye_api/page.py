"""The page that people play in, and its files."""

from flask import Response

from wye.core.refusals import NotFound
from wye_http.call import Call
from wye_http.routes import Routes
from wye_web.files import INDEX, Client

api = Routes(__name__)

POLICY = (
    "default-src 'none'; script-src 'self'; worker-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; manifest-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types wye"
)
_FOR_GOOD = "public, max-age=31536000, immutable"

_client = Client()


@api.route("GET", "/", auth="public", media=("text/html",))
def get_page(call: Call) -> Response:
    """Open the web page."""
    _client.refresh()
    return _send(call, INDEX, "no-cache")


@api.route("GET", "/static/{edition}/{path:name}", auth="public", public=False)
def get_part(call: Call, edition: str, name: str) -> Response:
    if edition != _client.edition:
        _client.refresh()
    if name not in _client.files or name == INDEX:
        raise NotFound("unknown_file", "The page has no such file. Load the page again.")
    # During an upgrade another process may have served the page. What it gets here must not be kept.
    return _send(call, name, _FOR_GOOD if edition == _client.edition else "no-cache")


@api.route("GET", "/service-worker.js", auth="public", public=False)
def get_service_worker(call: Call) -> Response:
    """Serve it beside the page, since a worker's address bounds what it serves and must never change."""
    _client.refresh()
    return _send(call, "service-worker.js", "no-cache")


def _send(call: Call, name: str, caching: str) -> Response:
    file = _client.files[name]
    headers = {"Cache-Control": caching, "ETag": f'W/"{file.digest}"', "Vary": "Accept-Encoding"}
    # A policy binds only a document or a worker. On all the rest it would add a sixth to the download.
    if name.endswith((".html", ".svg", "worker.js")):
        headers |= {"Content-Security-Policy": POLICY, "Referrer-Policy": "no-referrer"}
    if call.request.if_none_match.contains_weak(file.digest):
        return Response(status=304, headers=headers)
    if call.request.accept_encodings["gzip"]:
        return Response(
            file.gzipped, 200, headers | {"Content-Encoding": "gzip"}, content_type=file.content_type
        )
    return Response(file.plain, 200, headers, content_type=file.content_type)
