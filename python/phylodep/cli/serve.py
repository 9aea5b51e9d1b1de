"""Serve a model to UDPipe's clients, and on a page for your browser."""

import sys
from argparse import ArgumentParser, Namespace
from importlib.util import find_spec

import phylodep
from phylodep.cli.options import add_model
from phylodep.errors import InputError


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add_model(parser)
    add("--lang", default="auto", metavar="CODE", help="for a request with none; default: auto")
    add("--host", default="127.0.0.1", help="default: 127.0.0.1, which only this computer reaches")
    add("--port", type=int, default=8001, metavar="N", help="default: 8001")
    add("--megabytes", type=float, default=4, metavar="N", help="the largest request; default: 4")
    meaning = "let this site's pages call the server; may be repeated"
    add("--allow-origin", action="append", default=[], metavar="https://SITE", help=meaning)


def run(options: Namespace) -> None:
    if not all(map(find_spec, ["python_multipart", "starlette", "uvicorn"])):
        raise InputError("the server needs an extra: pip install '.[serve]' in phylodep's folder")
    from phylodep.serving.server import serve
    from phylodep.serving.service import Service

    serve(
        Service(phylodep.load(options.model, large=options.large), options.lang),
        host=options.host,
        port=options.port,
        megabytes=options.megabytes,
        origins=options.allow_origin,
        on_start=lambda address: print(f"Serving at {address} (Ctrl-C stops it)", file=sys.stderr),
    )
