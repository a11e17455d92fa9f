"""The routes that need no token, for each tournament that the site shows."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from http import HTTPStatus
from itertools import dropwhile, islice
from typing import NamedTuple, get_args
from urllib.parse import quote, urlencode

from flask import Flask, Response, abort, redirect, request
from werkzeug.wrappers import Response as BaseResponse

from arena.analysis.boards import Listed, StoredBoard, board_in, boards_of
from arena.analysis.logs import prints_on
from arena.contest.terms import Contest
from arena.errors import FaultKind
from arena.games import GAMES
from arena.records.games import GameInfo
from arena.records.settings import Entry
from arena.store.database import Database, read_database
from arena.store.renamed_results import as_ranked
from arena.store.results import Results
from arena.store.roster import Roster
from arena.store.rulings import StoredTerms
from arena.store.tournaments import Tournaments
from arena.submission.redaction import without_host_folders
from arena.text import one_of, quoted
from arena.tournament.keeper import StandingsKeeper
from arena.web.pages import addresses
from arena.web.pages.manual import rule_sheet_page
from arena.web.pages.rendering import Masthead, render
from arena.web.pages.site import Site
from arena.web.pages.start import start_page, starter_files
from arena.web.pages.status import Activity
from arena.web.server.admission import RefusalError
from arena.web.server.sign_in import SignIn
from arena.web.server.versions import own_seats

PAGE_SIZE = 50
FAULTS = ("any", *get_args(FaultKind))


def add_public_routes(app: Flask, contest: Contest, sign_in: SignIn, takes_uploads: bool) -> None:
    public = _Public(contest, sign_in, takes_uploads)
    views: dict[str, Callable[..., str | BaseResponse]] = {
        "/": public.leaderboard,
        "/index.html": public.leaderboard,
        "/rankings.json": public.rankings,
        "/bracket.html": public.bracket,
        "/head-to-head/<game>.html": public.head_to_head,
        "/bots/<name>.html": public.bot,
        "/explain/<one>/<other>.html": public.explanation,
        "/boards.html": public.boards,
        "/boards/<board>.html": public.replay,
        "/rules/<game>.html": public.rules,
    }
    for rule, view in views.items():
        for whole in (rule, f"/t/<folder>{rule}"):
            app.get(whole, endpoint=whole)(view)
    app.get("/t/<folder>")(_add_slash)
    app.get("/start.html")(public.start)
    app.get("/starters/<name>")(public.starter)


def shown_results(contest: Contest, database: Database, name: str | None) -> Results | None:
    """Return the tournament of this name if the site shows it, or with None the served one."""
    if name is None or name == contest.name(database):
        return contest.results(database)
    return Tournaments(database).named(name) if name in _published(database) else None


def masthead_of(contest: Contest, database: Database, name: str | None = None) -> Masthead:
    """Return the masthead of the served tournament, or of the one shown under this name."""
    served = contest.name(database)
    if results := shown_results(contest, database, name):
        masthead = Masthead.of(results, is_live=True)
    else:
        masthead = Masthead.before_play(served, contest.settings(database))
    if name in (None, served):  # Its file may have changed since its terms were stored.
        masthead = masthead._replace(terms=contest.terms(database))
    others = [each for each in _published(database) if each != served]
    return masthead._replace(
        folder=addresses.tournament_folder(name) if name else "",
        served=served,
        published=tuple(others),
    )


def _published(database: Database) -> list[str]:
    """Return the published tournaments that have been run. A comparison is never among them."""
    published = StoredTerms(database).published()
    return [name for name in Tournaments(database).names() if name in published]


def name_at(folder: str | None, database: Database) -> str | None:
    """Return the name of the tournament in a folder below `t/`, or None for the site's root."""
    return None if folder is None else published_at(folder, database) or abort(404)


def published_at(folder: str, database: Database) -> str | None:
    """Return the name of the published tournament in a folder below `t/`, if there is one."""
    names = {addresses.tournament_folder(name): name for name in _published(database)}
    return names.get(f"t/{quote(folder, safe='')}/")


def _add_slash(folder: str) -> BaseResponse:
    return redirect(f"{quote(folder, safe='')}/")  # Flask's own would drop a proxy's sub-path.


class _Public:
    def __init__(self, contest: Contest, sign_in: SignIn, takes_uploads: bool) -> None:
        self._contest, self._sign_in, self._takes_uploads = contest, sign_in, takes_uploads
        self._standings = StandingsKeeper(contest.home)

    def leaderboard(self, folder: str | None = None) -> str:
        contest = self._contest
        with read_database(self._contest.home) as database:
            if folder is None and contest.results(database) is None:
                masthead = masthead_of(contest, database)
                return render("waiting.html", "", masthead, plays=contest.plays)
            return self._site_in(database, folder).leaderboard()

    def rankings(self, folder: str | None = None) -> Response:
        with self._site(folder) as site:
            return Response(site.rankings(), mimetype="application/json")

    def bracket(self, folder: str | None = None) -> str:
        with self._site(folder) as site:
            if not site.masthead.has_bracket:
                cause = "this tournament is not a knockout, so it has no bracket."
                raise RefusalError(HTTPStatus.NOT_FOUND, cause)
            return site.bracket()

    def head_to_head(self, game: str, folder: str | None = None) -> str:
        with self._site(folder) as site:
            return site.head_to_head(game) if game in site.masthead.games else abort(404)

    def bot(self, name: str, folder: str | None = None) -> str:
        with self._site(folder) as site:
            return site.bot(_entry(site, name))

    def explanation(self, one: str, other: str, folder: str | None = None) -> str:
        with self._site(folder) as site:
            first, second = _entry(site, one), _entry(site, other)
            return site.explanation(first.name, second.name) if first != second else abort(404)

    def boards(self, folder: str | None = None) -> str | BaseResponse:
        with self._site(folder) as site:
            if given := request.args.get("id"):
                return redirect(addresses.replay_page(board_among([site.results], given).id))
            search = _Search.parse(request.args, site.results)
            start = (
                board_among([site.results], request.args["from"])
                if "from" in request.args
                else None
            )
            listed, following = search.page(site.results, start)
            terms = {term: value for term, value in search._asdict().items() if value}
            more = following and f"boards.html?{urlencode({**terms, 'from': following})}"
            return site.boards(listed, search=search, fault_kinds=FAULTS, more=more)

    def replay(self, board: str, folder: str | None = None) -> str:
        with read_database(home := self._contest.home) as database:
            site = self._site_in(database, folder)
            found, sender = board_among([site.results], board), self._sign_in.sender(database)
            seats = own_seats(found, database, sender.owner) if sender else []
            prints = prints_on(found, seats, partial(without_host_folders, home=home))
            return site.replay(found, prints if seats else None, seats, sender is None)

    def rules(self, game: str, folder: str | None = None) -> str:
        with read_database(self._contest.home) as database:
            masthead = masthead_of(self._contest, database, name_at(folder, database))
        if game not in masthead.games and game not in GAMES:
            abort(404)
        return rule_sheet_page(masthead.games.get(game) or GameInfo.of(GAMES[game]), masthead)

    def start(self) -> str:
        with read_database(self._contest.home) as database:
            masthead = masthead_of(self._contest, database)
            is_open = self._takes_uploads and not self._contest.why_closed(database)
            return start_page(masthead, self._contest.settings(database), takes_uploads=is_open)

    def starter(self, name: str) -> Response:
        with read_database(self._contest.home) as database:
            masthead = masthead_of(self._contest, database)
            files = starter_files(masthead, self._contest.settings(database))
        kind = "application/zip" if name.endswith((".zip", ".whl")) else "text/plain"
        return Response(files.get(f"starters/{name}") or abort(404), mimetype=kind)

    @contextmanager
    def _site(self, folder: str | None) -> Iterator[Site]:
        with read_database(self._contest.home) as database:
            yield self._site_in(database, folder)

    def _site_in(self, database: Database, folder: str | None) -> Site:
        contest, name = self._contest, name_at(folder, database)
        results = shown_results(contest, database, name)
        if results is None:
            raise RefusalError(HTTPStatus.NOT_FOUND, "no match has been played yet.")
        masthead = masthead_of(contest, database, name)
        if contest.home.is_running(results.tournament.name):
            activity = Activity.PLAYING
        elif contest.plays and masthead.is_served:
            activity = Activity.PAUSED if contest.home.ladder_paused.exists() else Activity.RESTING
        else:
            activity = Activity.NONE
        results = as_ranked(results)
        return Site(results, Roster(database), self._standings.latest(results), masthead, activity)


def _entry(site: Site, name: str) -> Entry:
    address = f"bots/{name}.html"
    if entry := site.bot_pages().get(address) or site.renamed_bot(address):
        return entry
    withdrawn = site.withdrawn_bot(address) or abort(404)
    raise RefusalError(
        HTTPStatus.NOT_FOUND,
        f"the organiser withdrew {withdrawn}, so it has no rank here, and its matches no longer "
        "count.",
    )


def board_among(tournaments: Iterable[Results], given: str) -> StoredBoard:
    for results in tournaments:
        if found := board_in(results, given):
            return found
    raise RefusalError(HTTPStatus.NOT_FOUND, f"there is no board {quoted(given)} here.")


class _Search(NamedTuple):
    """A search of boards by game, bots and fault, one page at a time."""

    game: str | None
    bot: str | None
    against: str | None
    fault: str | None

    @classmethod
    def parse(cls, query: Mapping[str, str], results: Results) -> "_Search":
        tournament = results.tournament
        bots = [each.name for each in tournament.entries]
        choices = (tournament.settings.games, bots, bots, FAULTS)
        return cls._make(
            one_of(query[term], known, term) if query.get(term) else None
            for term, known in zip(cls._fields, choices, strict=True)
        )

    def page(self, results: Results, start: StoredBoard | None) -> tuple[list[Listed], str | None]:
        """Return a page of boards, and the id of the board that begins the next page."""
        found = list(islice(self._boards(results, start), PAGE_SIZE + 1))
        return found[:PAGE_SIZE], found[-1].board.id if len(found) > PAGE_SIZE else None

    def _boards(self, results: Results, start: StoredBoard | None) -> Iterator[Listed]:
        def is_before_start(listed: Listed) -> bool:
            _, match, *place = listed.board
            return bool(start and match == start.match and place < [start.table, start.number])

        first = start.match.fixture.id if start else None
        for match_id in results.summaries.search(self.game, self.bot, self.fault, first):
            with results.skipping_damage():
                match = results.match(match_id)
                assert match is not None
                if self.against in (None, *match.fixture.bots):
                    listed = boards_of(results, match, self.bot, self.fault)
                    yield from dropwhile(is_before_start, listed)
