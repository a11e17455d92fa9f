"""This module puts waitress in front of the Flask application."""

import logging
import socket
from collections.abc import Callable
from wsgiref.types import WSGIApplication

from waitress.server import create_server

from arena.sandbox.program import MEGABYTE
from arena.web.server.admission import MAX_MB

THREADS = 4
MAX_CONNECTIONS = 300
MAX_HEADER_BYTES = 32 * 1024
IDLE_SECONDS = 30
# waitress reads a whole request first. Up to this size, the refusal is in our own words.
MAX_BODY_MB = 2 * MAX_MB


def server_for(app: WSGIApplication, listener: socket.socket) -> Callable[[], None]:
    """Return a function that answers requests until it is interrupted."""
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # Else a line for each wait.
    server = create_server(
        app,
        sockets=[listener],
        threads=THREADS,
        connection_limit=MAX_CONNECTIONS,
        channel_timeout=IDLE_SECONDS,
        max_request_header_size=MAX_HEADER_BYTES,
        max_request_body_size=MAX_BODY_MB * MEGABYTE,
        asyncore_use_poll=True,
    )
    return server.run
