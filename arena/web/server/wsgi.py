"""This module puts waitress in front of the Flask application."""

import logging
import socket
from collections.abc import Callable
from http import HTTPStatus
from typing import Any
from wsgiref.types import WSGIApplication

from waitress.channel import HTTPChannel
from waitress.server import BaseWSGIServer, create_server
from waitress.task import ErrorTask, Task, WSGITask

from arena.sandbox.program import MEGABYTE
from arena.web.pages.upload_limits import MAX_MB
from arena.web.server.error_pages import REFUSED_UNREAD

THREADS = 4
MAX_CONNECTIONS = 300
MAX_HEADER_BYTES = 32 * 1024
IDLE_SECONDS = 30
# waitress reads a whole request first. Past this size it refuses at once, and hangs up.
MAX_BODY_MB = 2 * MAX_MB


class _TooLargeTask(WSGITask):
    """This task has the application word the refusal of a body that waitress will not read."""

    def get_environment(self) -> dict[str, Any]:
        self.set_close_on_finish()
        return {**super().get_environment(), REFUSED_UNREAD: HTTPStatus.REQUEST_ENTITY_TOO_LARGE}


class _Channel(HTTPChannel):
    @staticmethod
    def error_task_class(channel: HTTPChannel, request: Any) -> Task:  # type: ignore[override]
        is_too_large = request.error.code == HTTPStatus.REQUEST_ENTITY_TOO_LARGE
        return (_TooLargeTask if is_too_large else ErrorTask)(channel, request)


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
        clear_untrusted_proxy_headers=False,  # The application says which of them it reads.
    )
    assert isinstance(server, BaseWSGIServer)  # It is one server, as there is one socket.
    server.channel_class = _Channel
    return server.run
