"""This module puts the live site together: its routes, its headers and its errors."""

from collections.abc import Callable

from flask import Flask, Response
from werkzeug.middleware.proxy_fix import ProxyFix

from arena.sandbox.program import MEGABYTE
from arena.web.pages.rendering import CONTENT_POLICY, STATIC_FOLDER
from arena.web.pages.upload_limits import MAX_MB
from arena.web.server.admission import MAX_FIELD_BYTES, MAX_FIELDS
from arena.web.server.contest import Contest
from arena.web.server.entrants import Entrants
from arena.web.server.error_pages import add_error_pages
from arena.web.server.public import add_public_routes
from arena.web.server.sign_in import SignIn, refuse_other_sites
from arena.web.server.standings_cache import StandingsCache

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
        MAX_CONTENT_LENGTH=MAX_MB * MEGABYTE + MAX_FIELD_BYTES,
        MAX_FORM_MEMORY_SIZE=MAX_FIELD_BYTES,
        MAX_FORM_PARTS=MAX_FIELDS,
    )
    # These headers need no trust: they shape only the reply to whoever sent them.
    app.wsgi_app = ProxyFix(app.wsgi_app, x_for=0, x_proto=1, x_host=1, x_prefix=1)  # type: ignore[method-assign]
    add_error_pages(app, contest)
    add_public_routes(app, contest, standings)
    sign_in = SignIn(contest.home)
    entrants = Entrants(contest, sign_in, check_uploads)
    app.post("/sign-in")(sign_in.sign_in)
    app.post("/sign-out")(sign_in.sign_out)
    app.get("/upload")(entrants.overview)
    app.post("/upload")(entrants.upload)
    for rule in ("/logs/<bot>", "/t/<folder>/logs/<bot>"):
        app.get(rule, endpoint=rule)(entrants.logs)
    app.before_request(refuse_other_sites)
    app.after_request(_with_headers)
    return app


def _with_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    return response
