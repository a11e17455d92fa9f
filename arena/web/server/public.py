"""This module serves the routes that need no token."""

from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from urllib.parse import urlencode

from flask import Flask, Response, abort, redirect, request
from werkzeug.wrappers import Response as BaseResponse

from arena.games import GAMES
from arena.records.games import GameInfo
from arena.results.boards import StoredBoard, board_in
from arena.store.database import Database, open_database
from arena.store.roster import Roster
from arena.text import quoted
from arena.web.pages import addresses
from arena.web.pages.rendering import Masthead, render
from arena.web.pages.rule_sheets import rules
from arena.web.pages.site import Progress, Site
from arena.web.server.admission import RefusalError
from arena.web.server.contest import Contest
from arena.web.server.search import FAULTS, Search
from arena.web.server.standings_cache import StandingsCache


def add_public_routes(app: Flask, contest: Contest, standings: StandingsCache) -> None:
    public = _Public(contest, standings)
    for rule in ("/", "/index.html"):
        app.get(rule, endpoint=rule)(public.leaderboard)
    app.get("/rankings.json")(public.rankings)
    app.get("/head-to-head/<game>.html")(public.head_to_head)
    app.get("/bots/<name>.html")(public.bot)
    app.get("/boards.html")(public.boards)
    app.get("/boards/<board>.html")(public.replay)
    app.get("/rules/<game>.html")(public.rules)


def masthead_of(contest: Contest, database: Database) -> Masthead:
    if results := contest.results(database):
        return Masthead.of(results.tournament, is_live=True)
    return Masthead.before_play(contest.tournament, contest.settings(database))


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
