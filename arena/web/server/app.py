"""This module puts the live site together: its routes, its headers and its errors."""

import secrets
from collections.abc import Callable
from http import HTTPStatus

from flask import Flask, Response, request
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from arena.errors import ArenaError, DamageError, InputError
from arena.sandbox.program import MEGABYTE
from arena.web.pages.rendering import CONTENT_POLICY, STATIC_FOLDER, Masthead
from arena.web.server.admission import MAX_MB, TOO_LARGE, RefusalError
from arena.web.server.contest import Contest
from arena.web.server.entrants import Entrants, reply
from arena.web.server.public import add_public_routes
from arena.web.server.standings_cache import StandingsCache

MAX_FIELDS = 10
MAX_FIELD_BYTES = 256 * 1024

_HEADERS = {
    "Content-Security-Policy": f"{CONTENT_POLICY}; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


def create_app(
    contest: Contest,
    check_uploads: Callable[[], None] | None,
    standings: StandingsCache,
) -> Flask:
    """Return the site. `check_uploads` starts a job and returns; with None, no upload is taken."""
    app = Flask(__name__, static_folder=STATIC_FOLDER)
    app.config.update(
        SECRET_KEY=secrets.token_bytes(32),
        SESSION_COOKIE_NAME="arena",
        SESSION_COOKIE_SAMESITE="Lax",
        MAX_CONTENT_LENGTH=MAX_MB * MEGABYTE + MAX_FIELD_BYTES,
        MAX_FORM_MEMORY_SIZE=MAX_FIELD_BYTES,
        MAX_FORM_PARTS=MAX_FIELDS,
    )
    add_public_routes(app, contest, standings)
    entrants = Entrants(contest, check_uploads)
    app.get("/upload")(entrants.overview)
    app.post("/upload")(entrants.upload)
    app.post("/sign-in")(entrants.sign_in)
    app.post("/sign-out")(entrants.sign_out)
    app.get("/logs/<bot>")(entrants.logs)
    app.before_request(entrants.refuse_other_sites)
    app.after_request(_with_headers)
    app.register_error_handler(HTTPException, _http_error)
    app.register_error_handler(InputError, _input_error)

    @app.errorhandler(ArenaError)
    def host_error(error: ArenaError) -> Response:
        app.logger.error("Error: %s", error)  # It may name the organiser's paths.
        cause = (
            str(error) if isinstance(error, DamageError) else "the server cannot use its database."
        )
        return _error_page(HTTPStatus.SERVICE_UNAVAILABLE, cause)

    return app


def _with_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    return response


def _http_error(error: HTTPException) -> Response:
    status = HTTPStatus(error.code or HTTPStatus.INTERNAL_SERVER_ERROR)
    if isinstance(error, RequestEntityTooLarge):
        fields = f"A form may have {MAX_FIELDS} fields, of {MAX_FIELD_BYTES // 1024} KiB each."
        is_large = (request.content_length or 0) > MAX_MB * MEGABYTE
        return _error_page(status, TOO_LARGE if is_large else fields)
    response = _error_page(status, f"{status.description}.")
    response.headers.extend((key, value) for key, value in error.get_headers() if key == "Allow")
    return response


def _input_error(error: InputError) -> Response:
    status = error.status if isinstance(error, RefusalError) else HTTPStatus.BAD_REQUEST
    return _error_page(status, str(error))


def _error_page(status: HTTPStatus, message: str) -> Response:
    message = message[0].upper() + message[1:]
    return reply("error", Masthead.before_play(None), status, title=status.phrase, message=message)
