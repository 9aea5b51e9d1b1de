"""Runs the application until it is stopped."""

import ipaddress
import logging
import socket
from collections.abc import Callable, Collection

import uvicorn

from phylodep.errors import InputError
from phylodep.serving.app import create_app
from phylodep.serving.service import Service

_SECONDS_TO_FINISH = 5


def serve(
    service: Service,
    *,
    host: str,
    port: int,
    megabytes: float,
    origins: Collection[str],
    on_start: Callable[[str], None],
) -> None:
    """`on_start` is told the address. Port 0 is any that is free."""
    if not 0 < megabytes < 1000 or not 0 <= port < 2**16:
        raise InputError("the size must be over 0 and under 1000 MB, and the port under 65536")
    is_six = ":" in host
    family, name = (socket.AF_INET6, f"[{host}]") if is_six else (socket.AF_INET, host)
    with socket.create_server((host, port), family=family) as listener:
        # Without it, an answer's body waits 40 ms for its header to be acknowledged.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        address, port = listener.getsockname()[:2]
        # Any other name for a loopback address is a foreign site's, which has been pointed here.
        is_private = ipaddress.ip_address(address).is_loopback
        hosts = [name, address, "localhost"] if is_private else ["*"]
        app = create_app(service, most_bytes=int(megabytes * 1e6), hosts=hosts, origins=origins)
        # Notes, warnings of bad forms and the log of addresses can all quote a request.
        for logger in ("phylodep", "python_multipart"):
            logging.getLogger(logger).setLevel(logging.ERROR)
        config = uvicorn.Config(
            app,
            access_log=False,
            log_config=None,
            server_header=False,
            timeout_graceful_shutdown=_SECONDS_TO_FINISH,
        )
        on_start(f"http://{name}:{port}")
        uvicorn.Server(config).run([listener])
