"""The routes that need a token: uploads and their reports, versions, and logs."""

import math
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from functools import partial
from http import HTTPStatus
from urllib.parse import urlencode

from flask import Response, redirect, request, send_file
from werkzeug.wrappers import Response as BaseResponse

from arena.analysis.boards import StoredBoard
from arena.analysis.logs import SeatLog, logs_in
from arena.analysis.seat_history import as_file, history_of
from arena.bots.bot_ref import with_version
from arena.bots.intake import SUFFIXES
from arena.bots.names import valid_name
from arena.contest.terms import Contest
from arena.errors import InputError
from arena.records.match import Summary
from arena.store.database import Database, open_database, read_database
from arena.store.home import Home
from arena.store.owners import Invitation, is_same_owner
from arena.store.renamed_results import as_ranked
from arena.store.results import Results
from arena.store.roster import Roster
from arena.store.rulings import Disqualifications
from arena.store.uploads import Sending, Uploads
from arena.submission.redaction import without_host_folders
from arena.text import counted, quoted
from arena.web.pages.rendering import Masthead
from arena.web.server import admission
from arena.web.server.admission import RefusalError
from arena.web.server.bot_states import OwnerStates, entries_elsewhere
from arena.web.server.public_routes import board_among, masthead_of, name_at, shown_results
from arena.web.server.replies import is_browser, reply
from arena.web.server.sign_in import SignIn, page_to_return_to
from arena.web.server.trials import opponents_of
from arena.web.server.versions import own_seats, own_version, versions_of, zip_of

_LISTED_UPLOADS = 20
_LISTED_TRIALS = 10
_MATCHES_PER_PAGE = 5


class Entrants:
    def __init__(
        self, contest: Contest, sign_in: SignIn, check_uploads: Callable[[], None] | None
    ) -> None:
        self._contest = contest
        self._sign_in = sign_in
        self._check_uploads = check_uploads

    def overview(self) -> BaseResponse:
        contest = self._contest
        with read_database(contest.home) as database:
            masthead, asked_for = masthead_of(contest, database), request.args.get("next")
            if is_browser() and not self._sign_in.sender(database):
                deadline = contest.terms(database).deadline
                return reply("sign_in", masthead, deadline=deadline, returns_to=asked_for)
            owner = self._sign_in.require_sender(database).owner
            if asked_for:
                return redirect(page_to_return_to(asked_for))
            uploads, states = Uploads(database), OwnerStates(contest, database, owner)
            latest = uploads.latest_of(owner, _LISTED_UPLOADS)
            return reply(
                "uploads",
                masthead,
                owner=owner,
                suffixes=SUFFIXES,
                bots_per_owner=contest.terms(database).bots_per_owner,
                takes_uploads=self._check_uploads is not None,
                may_upload=self.may_upload(database, owner),
                no_uploads=admission.NO_UPLOADS,
                is_disqualified=Disqualifications(database).of_owner(owner) is not None,
                closure=contest.why_closed(database),
                frozen_elsewhere=states.frozen_elsewhere(),
                names=Roster(database).bots_of(owner),
                opponents=opponents_of(contest, database, owner),
                bots=states.bots(),
                versions=versions_of(database, contest.results(database), owner),
                elsewhere=entries_elsewhere(database, masthead.published, owner),
                uploads=[(upload, states.fate_of(upload)) for upload in latest],
                queue=uploads.queue(),
                trials=Uploads(database, are_trials=True).latest_of(owner, _LISTED_TRIALS),
                plays=contest.plays,
                address=request.base_url,
                **self._deadline_of(database, owner),
            )

    def upload(self) -> BaseResponse:
        with open_database(self._contest.home, create=False) as database:
            sender = self.uploader(database)
            return self.enter(database, sender, sent_file()._replace(bot=name_in_form()))

    def enter_again(self, bot: str, version: str) -> BaseResponse:
        with open_database(self._contest.home, create=False) as database:
            sender = self.uploader(database)
            entry = own_version(database, sender.owner, bot, version)
            label = with_version(entry.name, entry.version)
            return self.enter(database, sender, Sending(label, entry.name, snapshot=entry.version))

    def download(self, bot: str, version: str) -> Response:
        with read_database(home := self._contest.home) as database:
            entry = own_version(
                database, self._sign_in.require_sender(database).owner, bot, version
            )
        name = f"{entry.name}-{entry.version[:8]}.zip"
        response = send_file(zip_of(home, entry.version), as_attachment=True, download_name=name)
        response.headers["Cache-Control"] = "no-store"
        return response

    def note(self, bot: str, version: str) -> BaseResponse:
        with open_database(self._contest.home, create=False) as database:
            entry = own_version(
                database, self._sign_in.require_sender(database).owner, bot, version
            )
            if "note" not in request.form:
                raise InputError("no note came. Give curl: -F note='What changed'")
            Roster(database).set_note(entry, admission.valid_note(request.form["note"]))
        return _to_upload_page() if is_browser() else Response("Noted.\n", mimetype="text/plain")

    def logs(self, bot: str, folder: str | None = None) -> Response:
        with read_database(self._contest.home) as database:
            owner = self._sign_in.require_sender(database).owner
            name = name_at(folder, database)
            results = shown_results(self._contest, database, name)
            bot = Roster(database).present_name(bot, owner)
            entries = results.tournament.entries if results else ()
            own = {entry.name: entry for entry in entries if is_same_owner(entry.owner, owner)}
            rated, prefix = own.get(bot), request.args.get("version")
            entry = own_version(database, owner, bot, prefix) if prefix else rated
            if results is None or entry is None:
                raise RefusalError(
                    HTTPStatus.FORBIDDEN, f"you have no bot {quoted(bot)} in this tournament."
                )
            summaries = results.summaries.of_version(entry.name, entry.version)
            if entry == rated:
                summaries = ((match, its) for match, _, its in results.summaries.of(entry.name))
            submitted = Roster(database).find(entry.name)
            return logs_reply(
                [(results, match, summary) for match, summary in summaries],
                entry.name,
                self._contest.home,
                masthead_of(self._contest, database, name),
                version=entry.version,
                latest=(submitted.entry if submitted else entry).version,
                boards_at="",
            )

    def seat_history(self, board: str, seat: int, folder: str | None = None) -> Response:
        with read_database(self._contest.home) as database:
            owner = self._sign_in.require_sender(database).owner
            results = shown_results(self._contest, database, name_at(folder, database))
            found = board_among([as_ranked(results)] if results else [], board)
            return seat_history_reply(found, seat, own_seats(found, database, owner))

    def may_upload(self, database: Database, owner: str) -> bool:
        return bool(self._check_uploads) and admission.is_open_to(self._contest, database, owner)

    def uploader(self, database: Database) -> Invitation:
        """Return the sender of a request that is to queue something."""
        sender = self._sign_in.require_sender(database)
        admission.require_qualified(database, sender.owner)
        if self._check_uploads is None:
            raise RefusalError(HTTPStatus.SERVICE_UNAVAILABLE, admission.NO_UPLOADS)
        return sender

    def enqueue(self, database: Database, sender: Invitation, sent: Sending) -> int:
        assert self._check_uploads is not None
        number = admission.enqueue(self._contest, database, sender, sent)
        self._check_uploads()
        return number

    def enter(self, database: Database, sender: Invitation, sent: Sending) -> BaseResponse:
        self.enqueue(database, sender, sent)
        if is_browser():
            return _to_upload_page()
        return reply(
            "queued",
            masthead_of(self._contest, database),
            HTTPStatus.ACCEPTED,
            is_at_upload=request.path == "/upload",
            closure=None,
            frozen_elsewhere=OwnerStates(self._contest, database, sender.owner).frozen_elsewhere(),
            **self._deadline_of(database, sender.owner),
        )

    def _deadline_of(self, database: Database, owner: str) -> dict[str, object]:
        deadline = self._contest.deadline_for(database, owner)
        return {
            "deadline": deadline,
            "is_late": deadline is not None and datetime.now(UTC) > deadline,
            "is_extended": deadline != self._contest.terms(database).deadline,
        }


def sent_file() -> Sending:
    file = request.files.get("file")
    if file is None or not file.filename:
        raise InputError("no file came. Choose one, or give curl: -F file=@bot.py")
    note = admission.valid_note(request.form.get("note", ""))
    return Sending(admission.safe_file_name(file.filename), None, file.read(), note)


def name_in_form() -> str | None:
    return valid_name(given) if (given := request.form.get("name", "").strip()) else None


def _to_upload_page() -> BaseResponse:
    return redirect("../" * (request.path.count("/") - 1) + "upload", HTTPStatus.SEE_OTHER)


def seat_history_reply(board: StoredBoard, seat: int, own: Sequence[int]) -> Response:
    if seat not in own:
        raise RefusalError(HTTPStatus.FORBIDDEN, f"no bot of yours had seat {seat} there.")
    saved = {"Content-Disposition": "attachment"}
    return Response(as_file(history_of(board, seat)), headers=saved, mimetype="application/json")


def logs_reply(
    matches: Sequence[tuple[Results, str, Summary]],
    bot: str,
    home: Home,
    masthead: Masthead,
    **context: object,
) -> Response:
    """Return a page of the bot's logs in these matches, without the names of the host's folders."""
    only_faults = request.args.get("faults", "0") != "0"
    wanted = [each for each in matches if each[2].faults or (each[2].has_log and not only_faults)]
    pages, page = (
        math.ceil(len(wanted) / _MATCHES_PER_PAGE) or 1,
        request.args.get("page", 1, type=int),
    )
    if not 1 <= page <= pages:
        raise RefusalError(HTTPStatus.NOT_FOUND, f"these logs have {counted(pages, 'page')}.")
    logs: list[SeatLog] = []
    for results, identity, _ in wanted[(page - 1) * _MATCHES_PER_PAGE : page * _MATCHES_PER_PAGE]:
        with results.skipping_damage():
            match = results.match(identity)
            assert match is not None
            logs += logs_in(
                results, match, bot, partial(without_host_folders, home=home), only_faults
            )

    def query(**changes: object) -> str:
        terms = {"version": request.args.get("version"), "faults": int(only_faults), **changes}
        return "?" + urlencode({key: value for key, value in terms.items() if value})

    return reply(
        "logs",
        masthead,
        bot=bot,
        logs=logs,
        page=page,
        pages=pages,
        only_faults=only_faults,
        has_played=bool(matches),
        query=query,
        **context,
    )
