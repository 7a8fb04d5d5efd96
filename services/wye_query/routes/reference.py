from functools import cache

from flask import Response

from wye_http import openapi
from wye_http.api import reference as api
from wye_http.app import serves
from wye_http.call import Call
from wye_query.reference import page


@cache
def _page() -> page.Page:
    return page.render(openapi.document())


@serves(api.REFERENCE)
def reference(call: Call) -> Response:
    html, policy = _page()
    return Response(html, mimetype="text/html", headers={"Content-Security-Policy": policy})
