"""This module answers a browser with a page, and curl with plain text."""

from http import HTTPStatus

from flask import Response, request

from arena.web.pages.rendering import Masthead, render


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
