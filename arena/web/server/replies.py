"""Replies as a page for a browser or as plain text for curl, and the reply to each failure.

An error page has the site's own header, the cause, and a way on.
"""

import re
from contextlib import suppress
from http import HTTPStatus
from urllib.parse import quote, urlencode, urlsplit

from flask import Flask, Response, abort, request
from werkzeug.exceptions import HTTPException

from arena.contest.terms import MAX_UPLOAD_MB, Contest
from arena.errors import ArenaError, DamageError, InputError
from arena.sandbox.program import MEGABYTE
from arena.store.database import open_database
from arena.web.pages.rendering import Masthead, render
from arena.web.server.admission import MAX_FIELD_BYTES, MAX_FIELDS, TOO_LARGE, RefusalError
from arena.web.server.public_routes import masthead_of, published_at

REFUSED_UNREAD = "arena.refused_unread"
"""The key in a request's environ for the status with which waitress refused to read it."""

_SERVER_FAILED = (
    "the server failed to make this page. Try again, and tell the organiser if it still fails."
)


def is_browser() -> bool:
    return "text/html" in request.accept_mimetypes.values()


def reply(
    template: str, masthead: Masthead, status: HTTPStatus = HTTPStatus.OK, /, **context: object
) -> Response:
    """Return the template's `.html` form or its `.txt` form, as the request asks."""
    ending, kind = ("html", "text/html") if is_browser() else ("txt", "text/plain")
    text = render(f"{template}.{ending}", request.path[1:], masthead, **context)
    challenge = {"WWW-Authenticate": "Bearer"} if status == HTTPStatus.UNAUTHORIZED else {}
    return Response(text.rstrip() + "\n", status, challenge, mimetype=kind)


def add_error_pages(app: Flask, contest: Contest) -> None:
    @app.before_request
    def refuse_if_unread() -> None:
        if status := request.environ.get(REFUSED_UNREAD):
            abort(status)

    @app.errorhandler(HTTPException)
    def http_error(error: HTTPException) -> Response:
        status = HTTPStatus(error.code or HTTPStatus.INTERNAL_SERVER_ERROR)
        response = _error_page(contest, status, _cause_of(status))
        response.headers.extend(header for header in error.get_headers() if header[0] == "Allow")
        return response

    @app.errorhandler(InputError)
    def input_error(error: InputError) -> Response:
        status = error.status if isinstance(error, RefusalError) else HTTPStatus.BAD_REQUEST
        return _error_page(contest, status, str(error))

    @app.errorhandler(ArenaError)
    def host_error(error: ArenaError) -> Response:
        app.logger.error("Error: %s", error)  # It may name the organiser's paths.
        is_damage = isinstance(error, DamageError)
        cause = str(error) if is_damage else "the server cannot use its database."
        return _error_page(contest, HTTPStatus.SERVICE_UNAVAILABLE, cause)


def _cause_of(status: HTTPStatus) -> str:
    if status == HTTPStatus.INTERNAL_SERVER_ERROR:
        return _SERVER_FAILED
    if status != HTTPStatus.REQUEST_ENTITY_TOO_LARGE:
        return f"{status.description}."
    if (
        REFUSED_UNREAD in request.environ
        or (request.content_length or 0) > MAX_UPLOAD_MB * MEGABYTE
    ):
        return TOO_LARGE
    return f"a form may have {MAX_FIELDS} fields, of {MAX_FIELD_BYTES // 1024} KiB each."


def _error_page(contest: Contest, status: HTTPStatus, cause: str) -> Response:
    return reply(
        "error",
        _masthead(contest),
        status,
        title="Sign in" if status == HTTPStatus.UNAUTHORIZED else status.phrase,
        message=cause[0].upper() + cause[1:],
        site_root=_site_root(),
        asks_for_token=status == HTTPStatus.UNAUTHORIZED,
        returns_to=_page_asked_for() if status == HTTPStatus.UNAUTHORIZED else None,
    )


def _page_asked_for() -> str | None:
    if request.method == "GET":
        return f"{quote(request.path[1:])}?{urlencode(request.args)}".removesuffix("?")
    return request.form.get("next") if request.path == "/sign-in" else None


def _masthead(contest: Contest) -> Masthead:
    if is_browser():
        # Whatever failed may fail again here, and has been reported once.
        with suppress(Exception), open_database(contest.home, create=False) as database:
            below = re.match("/t/([^/]+)/", request.path)
            return masthead_of(contest, database, below and published_at(below[1], database))
    return Masthead.before_play(contest.tournament)


def _site_root() -> str:
    """Return the way to the site's root from any address, even one with `//` or `%2F` in it."""
    if prefix := request.script_root.strip("/"):
        return f"/{quote(prefix)}/"
    as_sent = request.environ.get("REQUEST_URI", request.path)
    path = urlsplit(f"//host{as_sent}").path if as_sent.startswith("/") else request.path
    return "../" * (path.count("/") - 1)
