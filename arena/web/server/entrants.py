"""This module serves the routes that need a token: uploads, their reports, and logs."""

from collections.abc import Callable
from http import HTTPStatus

from flask import Response, redirect, request, session
from werkzeug.wrappers import Response as BaseResponse

from arena.bots.names import valid_name
from arena.errors import InputError
from arena.store.database import Database, open_database
from arena.store.invitations import Invitation, Invitations, hash_of
from arena.store.owners import is_same_owner
from arena.store.roster import Roster
from arena.store.uploads import Uploads
from arena.text import counted, quoted
from arena.web.pages.rendering import Masthead, render
from arena.web.server import admission
from arena.web.server.admission import RefusalError
from arena.web.server.contest import Contest
from arena.web.server.logs import log_pages, redacted_logs
from arena.web.server.public import masthead_of

LISTED_UPLOADS = 20

_NO_TOKEN = (
    "this needs your token. Sign in on the upload page, or send: Authorization: Bearer TOKEN"
)
_WRONG_TOKEN = "that token is wrong, or has been revoked. The organiser can give you a new one."


def reply(
    template: str, masthead: Masthead, status: HTTPStatus = HTTPStatus.OK, **context: object
) -> Response:
    """Return the template as a page for a browser, or as plain text for curl."""
    ending, kind = ("html", "text/html") if _is_browser() else ("txt", "text/plain")
    text = render(f"{template}.{ending}", request.path[1:], masthead, **context)
    challenge = {"WWW-Authenticate": "Bearer"} if status == HTTPStatus.UNAUTHORIZED else {}
    return Response(text.rstrip() + "\n", status, challenge, mimetype=kind)


class Entrants:
    def __init__(self, contest: Contest, check_uploads: Callable[[], None] | None) -> None:
        self._contest = contest
        self._check_uploads = check_uploads

    def refuse_other_sites(self) -> None:
        """Refuse a form that was posted from another site.

        A browser says where a form came from. curl says nothing, and has no cookie to abuse.
        """
        if request.method != "POST":
            return
        # Sec-Fetch-Site survives a proxy that changes Host, but is not sent over plain HTTP.
        if (relation := request.headers.get("Sec-Fetch-Site")) is not None:
            is_own = relation == "same-origin"
        else:
            is_own = request.origin is None or request.origin.partition("://")[2] == request.host
        if not is_own:
            raise RefusalError(HTTPStatus.FORBIDDEN, "a form from another site is not accepted.")

    def sign_in(self) -> BaseResponse:
        with open_database(self._contest.home, create=False) as database:
            session["token_hash"] = _holder(hash_of(request.form["token"]), database).token_hash
        return redirect("upload", HTTPStatus.SEE_OTHER)

    def sign_out(self) -> BaseResponse:
        session.clear()
        return redirect("upload", HTTPStatus.SEE_OTHER)

    def overview(self) -> Response:
        contest = self._contest
        with open_database(contest.home, create=False) as database, database.reading():
            masthead = masthead_of(contest, database)
            if _is_browser() and not Invitations(database).find(_presented() or ""):
                return reply("sign_in", masthead)
            owner = _holder(_presented(), database).owner
            results, uploads = contest.results(database), Uploads(database)
            entries = results.tournament.entries if results else ()
            return reply(
                "uploads",
                masthead,
                owner=owner,
                contest=contest.terms(database),
                limits=admission,
                is_late=admission.is_late(contest.deadline_for(database, owner)),
                takes_uploads=self._check_uploads is not None,
                bots=Roster(database).bots_of(owner),
                playing=[entry.name for entry in entries if is_same_owner(entry.owner, owner)],
                uploads=uploads.latest_of(owner, LISTED_UPLOADS),
                queue=uploads.queue(),
                address=request.base_url,
            )

    def upload(self) -> BaseResponse:
        with open_database(self._contest.home, create=False) as database:
            sender = _holder(_presented(), database)
            if self._check_uploads is None:
                raise RefusalError(
                    HTTPStatus.SERVICE_UNAVAILABLE,
                    "this server takes no uploads. Ask the organiser how to send your bot.",
                )
            file = request.files.get("file")
            if file is None or not file.filename:
                raise InputError("no file came. Choose one, or give curl: -F file=@bot.py")
            name = valid_name(given) if (given := request.form.get("name", "").strip()) else None
            admission.enqueue(self._contest, database, sender, file.filename, name, file.read())
        self._check_uploads()
        if _is_browser():
            return redirect("upload", HTTPStatus.SEE_OTHER)
        told = "Queued. For its report, send the same request with no form.\n"
        return Response(told, HTTPStatus.ACCEPTED, mimetype="text/plain")

    def logs(self, bot: str) -> Response:
        with open_database(self._contest.home, create=False) as database, database.reading():
            owner = _holder(_presented(), database).owner
            results = self._contest.results(database)
            if results is None or not any(
                entry.name == bot and is_same_owner(entry.owner, owner)
                for entry in results.tournament.entries
            ):
                raise RefusalError(
                    HTTPStatus.FORBIDDEN, f"you have no bot {quoted(bot)} in this tournament."
                )
            pages = log_pages(results, bot)
            page = request.args.get("page", 1, type=int)
            if not 1 <= page <= len(pages):
                raise RefusalError(
                    HTTPStatus.NOT_FOUND, f"these logs have {counted(len(pages), 'page')}."
                )
            logs = list(redacted_logs(results, pages[page - 1], bot, self._contest.home))
            masthead = masthead_of(self._contest, database)
            return reply("logs", masthead, bot=bot, logs=logs, page=page, pages=len(pages))


def _is_browser() -> bool:
    return "text/html" in request.accept_mimetypes.values()


def _presented() -> str | None:
    """Return the hash of the request's token. A cookie holds only that, and is signed."""
    if request.authorization and request.authorization.type == "bearer":
        return hash_of(request.authorization.token or "")
    return session.get("token_hash")


def _holder(token_hash: str | None, database: Database) -> Invitation:
    invitation = Invitations(database).find(token_hash or "")
    if invitation is None:
        raise RefusalError(HTTPStatus.UNAUTHORIZED, _WRONG_TOKEN if token_hash else _NO_TOKEN)
    return invitation
