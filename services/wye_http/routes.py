"""The decorator that declares a route beside its handler."""

import inspect
from collections.abc import Callable
from typing import Literal, TypeVar

from flask import Blueprint, Response, current_app, request
from marshmallow import Schema

from wye_http.dispatch import answer
from wye_http.endpoint import ENDPOINTS, JSON, MAX_BODY_BYTES, Auth, Endpoint, Handler, Method

_Handler = TypeVar("_Handler", bound=Handler)


class Routes:
    """One feature's routes, as a blueprint for the command API and another for the query service."""

    def __init__(self, module: str) -> None:
        feature = module.rpartition(".")[2]
        self.commands = Blueprint(f"{feature}_commands", module)
        self.queries = Blueprint(f"{feature}_queries", module)
        self.endpoints: list[Endpoint] = []
        """Those that are public, and so in `/openapi.json`."""

    def route(
        self,
        method: Method,
        path: str,
        *,
        status: int = 200,
        auth: Auth | None = None,
        body: Schema | Literal["file"] | None = None,
        max_bytes: int = MAX_BODY_BYTES,
        query: Schema | None = None,
        again: Handler | Literal["rerun"] | None = None,
        reply: object = None,
        media: tuple[str, ...] = (JSON,),
        public: bool = True,
        quick: bool = False,
    ) -> Callable[[_Handler], _Handler]:
        """Serve a function. Its name, docstring and return type go into `/openapi.json`.

        `auth` says whether a token is needed. By default a command needs one and a query may have one. With
        "none" it is ignored, unless the server is for members only, which leaves only "public" routes open.
        "account" refuses a token that is limited to play, and so do "moderator" and "admin".
        `body` and `query` are checked before the function runs, and are given to it in its `Call`.
        `again` answers a command whose Idempotency-Key shows that it was carried out. It is a handler that
        can take the `id` of the first reply as `outcome`, or "rerun" if running twice does no harm.
        `reply` is the type of what is sent, or of each message, where the function returns a `Response`.
        A route runs in the side process unless it is `quick`. Then it runs on the loop that serves moves, and
        must hand anything that can take over a millisecond or two to `Offload`.
        """

        def declare(handler: _Handler) -> _Handler:
            summary, _, description = (inspect.getdoc(handler) or "").partition("\n\n")
            returned = inspect.signature(handler).return_annotation
            endpoint = Endpoint(
                handler=handler,
                method=method,
                path=path,
                summary=summary.removesuffix("."),
                description=" ".join(description.split()),
                reply=reply or (None if returned is Response else returned),
                status=204 if returned is None else status,
                media=media,
                auth=auth or ("optional" if method == "GET" else "required"),
                body=body,
                max_bytes=max_bytes,
                query=query,
                again=again,
                quick=quick,
            )
            if endpoint.takes_idempotency_key and endpoint.reply and not again:
                raise TypeError(f"{endpoint.name} needs `again`, to say how a retry is answered")
            ENDPOINTS[handler] = endpoint
            blueprint = self.queries if method == "GET" else self.commands
            blueprint.add_url_rule(endpoint.rule, endpoint.name, _flask_view(endpoint), methods=[method])
            if public:
                self.endpoints.append(endpoint)
            return handler

        return declare


def _flask_view(endpoint: Endpoint) -> Callable[..., Response]:
    def view(**path: str) -> Response:
        reply, headers = answer(current_app.extensions["wye"], endpoint, request.environ, path)
        return (
            Response(reply, endpoint.status, headers, content_type=JSON)
            if isinstance(reply, bytes)
            else reply
        )

    return view
