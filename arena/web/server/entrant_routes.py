"""The routes that need a token: uploads, their reports, and logs."""

from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from http import HTTPStatus

from flask import Response, redirect, request
from werkzeug.wrappers import Response as BaseResponse

from arena.analysis.boards import SeatLog, logs_in
from arena.bots.intake import SUFFIXES
from arena.bots.names import valid_name
from arena.contest.terms import Contest
from arena.errors import InputError
from arena.store.database import Database, open_database, read_database
from arena.store.home import Home
from arena.store.owners import is_same_owner
from arena.store.results import Results
from arena.store.roster import Roster
from arena.store.rulings import Disqualifications
from arena.store.uploads import Uploads
from arena.submission.redaction import without_host_folders
from arena.text import counted, quoted
from arena.web.server import admission
from arena.web.server.admission import RefusalError
from arena.web.server.bot_states import OwnerStates, entries_elsewhere
from arena.web.server.public_routes import masthead_of, name_at, shown_results
from arena.web.server.replies import is_browser, reply
from arena.web.server.sign_in import SignIn

_LISTED_UPLOADS = 20
_MATCHES_PER_PAGE = 5


class Entrants:
    def __init__(
        self, contest: Contest, sign_in: SignIn, check_uploads: Callable[[], None] | None
    ) -> None:
        self._contest = contest
        self._sign_in = sign_in
        self._check_uploads = check_uploads

    def overview(self) -> Response:
        contest = self._contest
        with read_database(contest.home) as database:
            masthead = masthead_of(contest, database)
            if is_browser() and not self._sign_in.sender(database):
                return reply("sign_in", masthead, deadline=contest.terms(database).deadline)
            owner = self._sign_in.require_sender(database).owner
            uploads, states = Uploads(database), OwnerStates(contest, database, owner)
            latest = uploads.latest_of(owner, _LISTED_UPLOADS)
            return reply(
                "uploads",
                masthead,
                owner=owner,
                suffixes=SUFFIXES,
                bots_per_owner=contest.terms(database).bots_per_owner,
                takes_uploads=self._check_uploads is not None,
                no_uploads=admission.NO_UPLOADS,
                is_disqualified=Disqualifications(database).of_owner(owner) is not None,
                closure=contest.why_closed(database),
                frozen_elsewhere=states.frozen_elsewhere(),
                names=Roster(database).bots_of(owner),
                bots=states.bots(),
                elsewhere=entries_elsewhere(database, masthead.published, owner),
                uploads=[(upload, states.fate_of(upload)) for upload in latest],
                queue=uploads.queue(),
                address=request.base_url,
                **self._deadline_of(database, owner),
            )

    def upload(self) -> BaseResponse:
        contest = self._contest
        with open_database(contest.home, create=False) as database:
            sender = self._sign_in.require_sender(database)
            admission.require_qualified(database, sender.owner)
            if self._check_uploads is None:
                raise RefusalError(HTTPStatus.SERVICE_UNAVAILABLE, admission.NO_UPLOADS)
            file = request.files.get("file")
            if file is None or not file.filename:
                raise InputError("no file came. Choose one, or give curl: -F file=@bot.py")
            name = valid_name(given) if (given := request.form.get("name", "").strip()) else None
            admission.enqueue(contest, database, sender, file.filename, name, file.read())
            self._check_uploads()
            if is_browser():
                return redirect("upload", HTTPStatus.SEE_OTHER)
            return reply(
                "queued",
                masthead_of(contest, database),
                HTTPStatus.ACCEPTED,
                closure=None,
                frozen_elsewhere=OwnerStates(contest, database, sender.owner).frozen_elsewhere(),
                **self._deadline_of(database, sender.owner),
            )

    def logs(self, bot: str, folder: str | None = None) -> Response:
        with read_database(self._contest.home) as database:
            owner = self._sign_in.require_sender(database).owner
            name = name_at(folder, database)
            results = shown_results(self._contest, database, name)
            bot = Roster(database).present_name(bot, owner)
            entries = results.tournament.entries if results else ()
            own = {entry.name: entry for entry in entries if is_same_owner(entry.owner, owner)}
            if results is None or bot not in own:
                raise RefusalError(
                    HTTPStatus.FORBIDDEN, f"you have no bot {quoted(bot)} in this tournament."
                )
            pages = _log_pages(results, bot)
            page = request.args.get("page", 1, type=int)
            if not 1 <= page <= len(pages):
                raise RefusalError(
                    HTTPStatus.NOT_FOUND, f"these logs have {counted(len(pages), 'page')}."
                )
            submitted = Roster(database).find(bot)
            return reply(
                "logs",
                masthead_of(self._contest, database, name),
                bot=bot,
                version=own[bot].version,
                latest=(submitted.entry if submitted else own[bot]).version,
                logs=list(_redacted_logs(results, pages[page - 1], bot, self._contest.home)),
                page=page,
                pages=len(pages),
            )

    def _deadline_of(self, database: Database, owner: str) -> dict[str, object]:
        deadline = self._contest.deadline_for(database, owner)
        return {
            "deadline": deadline,
            "is_late": deadline is not None and datetime.now(UTC) > deadline,
            "is_extended": deadline != self._contest.terms(database).deadline,
        }


def _log_pages(results: Results, bot: str) -> list[list[str]]:
    """Return the ids of the matches in which the bot logged or had a fault, in a list per page."""
    matches = [match for match, _, own in results.summaries.of(bot) if own.has_log or own.faults]
    return [
        matches[at : at + _MATCHES_PER_PAGE]
        for at in range(0, len(matches) or 1, _MATCHES_PER_PAGE)
    ]


def _redacted_logs(results: Results, matches: list[str], bot: str, home: Home) -> Iterator[SeatLog]:
    """Yield the bot's logs in these matches, without the names of the host's folders."""
    for match_id in matches:
        with results.skipping_damage():
            match = results.match(match_id)
            assert match is not None
            yield from logs_in(results, match, bot, lambda log: without_host_folders(log, home))
