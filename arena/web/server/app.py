"""This module defines the live site's public routes, its headers and its errors."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http import HTTPStatus
from urllib.parse import urlencode

from flask import Flask, Response, abort, redirect, request
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge
from werkzeug.wrappers import Response as BaseResponse

from arena.errors import ArenaError, DamageError, InputError
from arena.games import GAMES
from arena.records.games import GameInfo
from arena.results.boards import StoredBoard, board_in
from arena.sandbox.program import MEGABYTE
from arena.store.database import open_database
from arena.store.roster import Roster
from arena.text import quoted
from arena.web.pages import addresses
from arena.web.pages.rendering import CONTENT_POLICY, STATIC_FOLDER, Masthead, render
from arena.web.pages.rule_sheets import rules
from arena.web.pages.site import Progress, Site
from arena.web.server.admission import MAX_MB, TOO_LARGE, RefusalError
from arena.web.server.contest import Contest
from arena.web.server.entrants import Entrants, masthead_of, reply
from arena.web.server.search import FAULTS, Search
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
    public, entrants = _Public(contest, standings), Entrants(contest, check_uploads)
    for rule in ("/", "/index.html"):
        app.get(rule, endpoint=rule)(public.leaderboard)
    app.get("/rankings.json")(public.rankings)
    app.get("/head-to-head/<game>.html")(public.head_to_head)
    app.get("/bots/<name>.html")(public.bot)
    app.get("/boards.html")(public.boards)
    app.get("/boards/<board>.html")(public.replay)
    app.get("/rules/<game>.html")(public.rules)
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


class _Public:
    def __init__(self, contest: Contest, standings: StandingsCache) -> None:
        self._contest = contest
        self._standings = standings

    def leaderboard(self) -> str:
        with open_database(self._contest.home, create=False) as database:
            if self._contest.results(database) is None:
                return render("waiting.html", "", masthead_of(self._contest, database))
        with self._site() as site:
            results = site.results
            if not self._contest.home.is_running(results.tournament.name):
                return site.leaderboard()
            grows = results.tournament.settings.is_open_ended
            scheduled = None if grows else results.scheduled_count()
            return site.leaderboard(Progress(results.counting_count(), scheduled))

    def rankings(self) -> Response:
        with self._site() as site:
            return Response(site.rankings(), mimetype="application/json")

    def head_to_head(self, game: str) -> str:
        with self._site() as site:
            return site.head_to_head(game) if game in site.masthead.games else abort(404)

    def bot(self, name: str) -> str:
        with self._site() as site:
            pages = {addresses.bot_page(entry.name): entry for entry in site.entries.values()}
            return site.bot(pages.get(f"bots/{name}.html") or abort(404))

    def boards(self) -> str | BaseResponse:
        with self._site() as site:
            if given := request.args.get("id"):
                return redirect(addresses.replay_page(self._board(site, given).id))
            search = Search.parse(request.args, site.results)
            start = self._board(site, request.args["from"]) if "from" in request.args else None
            listed, following = search.page(site.results, start)
            terms = {term: value for term, value in search._asdict().items() if value}
            more = following and f"boards.html?{urlencode({**terms, 'from': following})}"
            return site.boards(listed, search=search, fault_kinds=FAULTS, more=more)

    def replay(self, board: str) -> str:
        with self._site() as site:
            return site.replay(self._board(site, board))

    def rules(self, game: str) -> str:
        with open_database(self._contest.home, create=False) as database:
            masthead = masthead_of(self._contest, database)
        if game not in masthead.games and game not in GAMES:
            abort(404)
        return rules(masthead.games.get(game) or GameInfo.of(GAMES[game]), masthead)

    @staticmethod
    def _board(site: Site, given: str) -> StoredBoard:
        found = board_in(site.results, given)
        if found is None:
            raise RefusalError(HTTPStatus.NOT_FOUND, f"there is no board {quoted(given)} here.")
        return found

    @contextmanager
    def _site(self) -> Iterator[Site]:
        with open_database(self._contest.home, create=False) as database, database.reading():
            results = self._contest.results(database)
            if results is None:
                raise RefusalError(HTTPStatus.NOT_FOUND, "no match has been played yet.")
            yield Site(results, Roster(database), self._standings.latest(results))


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
