"""The web application: its addresses, its limits, and who may use it."""

import json
import logging
import traceback
from collections.abc import Awaitable, Callable, Collection
from functools import partial

import anyio
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Route

from phylodep.errors import PhylodepError
from phylodep.serving.forms import Fields, fields_of
from phylodep.serving.orders import Order
from phylodep.serving.page import order_from_page, page_for
from phylodep.serving.service import Service

log = logging.getLogger(__name__)

Handler = Callable[[Service, Fields], Response]

_SHORT_BYTES = 20_000
# Short requests have threads of their own, so that they never wait behind long ones.
_SHORT_THREADS, _LONG_THREADS = 2, 2
_SECONDS_TO_SEND = 60
_HEADERS = {"X-Content-Type-Options": "nosniff", "Cache-Control": "no-store"}


def create_app(
    service: Service, *, most_bytes: int, hosts: Collection[str], origins: Collection[str]
) -> Starlette:
    """`hosts` are the names that it answers to, and `origins` the other sites that may call it."""
    short, long = anyio.CapacityLimiter(_SHORT_THREADS), anyio.CapacityLimiter(_LONG_THREADS)

    def endpoint(handle: Handler) -> Callable[[Request], Awaitable[Response]]:
        async def respond(request: Request) -> Response:
            if not _is_from_allowed_site(request, origins):
                return PlainTextResponse("other sites may not call this server\n", 403)
            try:
                with anyio.fail_after(_SECONDS_TO_SEND):
                    body = await request.body()
            except (TimeoutError, ClientDisconnect):
                return PlainTextResponse("the request did not arrive in time\n", 408)
            size = len(body) + len(request.scope["query_string"])
            limiter = short if size <= _SHORT_BYTES else long
            work = partial(_response_to, request, body, handle, service)
            response = await anyio.to_thread.run_sync(work, limiter=limiter)
            response.headers.update(_HEADERS)
            return response

        return respond

    handlers = {"/": _page, "/download": _download, "/models": _models, "/process": _process}
    return Starlette(
        routes=[
            Route(path, endpoint(handlers[path]), methods=["GET", "POST"]) for path in handlers
        ],
        middleware=[
            Middleware(TrustedHostMiddleware, allowed_hosts=list(hosts)),
            Middleware(CORSMiddleware, allow_origins=list(origins), allow_methods=["GET", "POST"]),
        ],
        max_body_size=most_bytes,
    )


def _is_from_allowed_site(request: Request, origins: Collection[str]) -> bool:
    """CORS alone would hide the answer from another site, but still let it set the server work."""
    origin = request.headers.get("origin")
    is_own = origin is None or origin.partition("://")[2] == request.headers.get("host")
    return is_own or origin in origins or "*" in origins


def _response_to(request: Request, body: bytes, handle: Handler, service: Service) -> Response:
    try:
        content_type = request.headers.get("content-type", "")
        return handle(service, fields_of(request.scope["query_string"], content_type, body))
    except PhylodepError as error:
        return PlainTextResponse(f"{error}\n", 400)
    except Exception as error:  # Its message may quote the user's text, and so is not logged.
        place = "".join(traceback.format_tb(error.__traceback__))
        log.error("a request failed with %s, at:\n%s", type(error).__name__, place)
        return PlainTextResponse("the server failed on this request\n", 500)


def _page(service: Service, fields: Fields) -> Response:
    return HTMLResponse(page_for(service, fields))


def _download(service: Service, fields: Fields) -> Response:
    attachment = {"Content-Disposition": 'attachment; filename="parsed.conllu"'}
    document = service.analyse(order_from_page(fields)).document
    return PlainTextResponse(str(document), headers=attachment)


def _models(service: Service, fields: Fields) -> Response:
    return _json(service.models())


def _process(service: Service, fields: Fields) -> Response:
    return _json(service.process(Order.of(fields)))


def _json(value: object) -> Response:
    """In ASCII, as one client decodes it in its platform's charset."""
    return Response(json.dumps(value), media_type="application/json")
