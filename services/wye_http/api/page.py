"""The page that people play in."""

from wye_http.endpoint import Endpoint

PAGE = Endpoint("get_page", "GET", "/", "Open the web page", None, media=("text/html",), auth="none")
