"""The live site's Flask application, and the waitress server in front of it."""

import logging
import socket
from collections.abc import Callable
from http import HTTPStatus
from typing import Any
from wsgiref.types import WSGIApplication

from flask import Flask, Response, redirect
from waitress.channel import HTTPChannel
from waitress.server import BaseWSGIServer, create_server
from waitress.task import ErrorTask, Task, WSGITask
from werkzeug.middleware.proxy_fix import ProxyFix

from arena.contest.terms import MAX_UPLOAD_MB, Contest
from arena.sandbox.program import MEGABYTE
from arena.web.pages.rendering import CONTENT_POLICY, STATIC_FOLDER
from arena.web.server.admission import MAX_FIELD_BYTES, MAX_FIELDS
from arena.web.server.entrant_routes import Entrants
from arena.web.server.public_routes import add_public_routes
from arena.web.server.replies import REFUSED_UNREAD, add_error_pages
from arena.web.server.sign_in import SignIn, refuse_other_sites
from arena.web.server.trial_routes import Trials

_HEADERS = {
    "Content-Security-Policy": f"{CONTENT_POLICY}; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}

THREADS = 4
_MAX_CONNECTIONS = 300
_MAX_HEADER_BYTES = 32 * 1024
_IDLE_SECONDS = 30
# waitress reads a whole request first. Past this size it refuses at once, and hangs up.
MAX_BODY_MB = 2 * MAX_UPLOAD_MB


def create_app(contest: Contest, check_uploads: Callable[[], None] | None) -> Flask:
    """Return the site. `check_uploads` starts a job and returns; with None, no upload is taken."""
    app = Flask(__name__, static_folder=STATIC_FOLDER)
    app.config.update(
        MAX_CONTENT_LENGTH=MAX_UPLOAD_MB * MEGABYTE + MAX_FIELD_BYTES,
        MAX_FORM_MEMORY_SIZE=MAX_FIELD_BYTES,
        MAX_FORM_PARTS=MAX_FIELDS,
    )
    # These headers need no trust: they shape only the reply to whoever sent them.
    app.wsgi_app = ProxyFix(app.wsgi_app, x_for=0, x_proto=1, x_host=1, x_prefix=1)  # type: ignore[method-assign]
    add_error_pages(app, contest)
    sign_in = SignIn(contest.home)
    add_public_routes(app, contest, sign_in, takes_uploads=check_uploads is not None)
    entrants = Entrants(contest, sign_in, check_uploads)
    trials = Trials(contest, sign_in, entrants)
    app.post("/sign-in")(sign_in.sign_in)
    app.post("/sign-out")(sign_in.sign_out)
    app.get("/upload")(entrants.overview)
    app.post("/upload")(entrants.upload)
    app.get("/versions/<bot>/<version>.zip")(entrants.download)
    app.post("/versions/<bot>/<version>/enter")(entrants.enter_again)
    app.post("/versions/<bot>/<version>/note")(entrants.note)
    app.get("/trials", endpoint="to trials")(lambda: redirect("upload"))
    app.post("/trials")(trials.send_trial)
    app.get("/trials/<int:number>")(trials.trial)
    app.post("/trials/<int:number>/enter")(trials.enter_trial)
    app.get("/trials/<int:number>/logs")(trials.trial_logs)
    app.get("/trials/<int:number>/boards/<board>.html")(trials.trial_replay)
    app.get("/trials/<int:number>/boards/<board>.seat<int:seat>.json")(trials.trial_seat_history)
    for folder in ("", "/t/<folder>"):
        logs, history = f"{folder}/logs/<bot>", f"{folder}/boards/<board>.seat<int:seat>.json"
        app.get(logs, endpoint=logs)(entrants.logs)
        app.get(history, endpoint=history)(entrants.seat_history)
    app.before_request(refuse_other_sites)
    app.after_request(_with_headers)
    return app


def _with_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    return response


class _TooLargeTask(WSGITask):
    """A task that has the application word the refusal of a body that waitress will not read."""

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
        connection_limit=_MAX_CONNECTIONS,
        channel_timeout=_IDLE_SECONDS,
        max_request_header_size=_MAX_HEADER_BYTES,
        max_request_body_size=MAX_BODY_MB * MEGABYTE,
        asyncore_use_poll=True,
        clear_untrusted_proxy_headers=False,  # The application says which of them it reads.
    )
    assert isinstance(server, BaseWSGIServer)  # It is one server, as there is one socket.
    server.channel_class = _Channel
    return server.run
