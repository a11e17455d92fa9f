"""The routes of trials, each of which only its owner can see."""

import heapq
from collections.abc import Iterator
from functools import partial
from http import HTTPStatus

from flask import Response, redirect, request
from werkzeug.wrappers import Response as BaseResponse

from arena.analysis.boards import Listed, StoredBoard, boards_of
from arena.analysis.logs import BoardPrints, prints_on
from arena.contest.terms import Contest
from arena.records.trial import Trial
from arena.store.database import Database, open_database, read_database
from arena.store.owners import is_same_owner
from arena.store.results import Results
from arena.store.roster import Roster
from arena.store.tournaments import Tournaments
from arena.store.uploads import TRIALS_WITH_BOARDS, Sending, Upload, Uploads, trial_name
from arena.submission.redaction import without_host_folders
from arena.text import one_of
from arena.web.pages.lone_page import page_of_board
from arena.web.pages.replay_view import view_of
from arena.web.server.admission import RefusalError
from arena.web.server.entrant_routes import (
    Entrants,
    logs_reply,
    name_in_form,
    seat_history_reply,
    sent_file,
)
from arena.web.server.public_routes import board_among, masthead_of
from arena.web.server.replies import is_browser, reply
from arena.web.server.sign_in import SignIn
from arena.web.server.trials import TRIED_BOT, opponents_of

_LISTED_BOARDS = 10


class Trials:
    def __init__(self, contest: Contest, sign_in: SignIn, entrants: Entrants) -> None:
        self._contest, self._sign_in, self._entrants = contest, sign_in, entrants

    def send_trial(self) -> BaseResponse:
        contest, form = self._contest, request.form
        with open_database(contest.home, create=False) as database:
            sender, sent = self._entrants.uploader(database), sent_file()
            opponents = opponents_of(contest, database, sender.owner)
            against = one_of(form.get("against", "").strip() or opponents[0], opponents, "opponent")
            game = form.get("game", "").strip() or None
            trial = Trial(against, game and one_of(game, contest.settings(database).games, "game"))
            sent = sent._replace(bot=name_in_form(), trial=trial)
            address = f"trials/{self._entrants.enqueue(database, sender, sent)}"
        if is_browser():
            return redirect(address, HTTPStatus.SEE_OTHER)
        told = f"Queued. Its result will be at {request.url_root}{address}\n"
        return Response(told, HTTPStatus.ACCEPTED, {"Location": address}, mimetype="text/plain")

    def trial(self, number: int) -> Response:
        contest = self._contest
        with read_database(contest.home) as database:
            upload = self._own(database, number)
            stored = dict(_stored(database, upload))
            may_upload = self._entrants.may_upload(database, upload.owner)
            is_entered = any(
                bot.entry.version == upload.version and is_same_owner(bot.entry.owner, upload.owner)
                for bot in Roster(database).all()
            )
            return reply(
                "trial",
                masthead_of(contest, database),
                upload=upload,
                queue=Uploads(database, are_trials=True).queue(),
                worst={game: _worst_boards(results) for game, results in stored.items()},
                with_boards=TRIALS_WITH_BOARDS,
                is_entered=is_entered,
                may_enter=bool(stored) and may_upload and not is_entered,
                address=request.base_url,
            )

    def enter_trial(self, number: int) -> BaseResponse:
        with open_database(self._contest.home, create=False) as database:
            sender, upload = self._entrants.uploader(database), self._own(database, number)
            if not any(_stored(database, upload)):  # Its boards are what keeps its files.
                raise RefusalError(
                    HTTPStatus.CONFLICT, "this trial has no files to enter. Upload them instead."
                )
            name = name_in_form() or upload.bot
            sent = Sending(upload.file_name, name, note=upload.note, snapshot=upload.version)
            return self._entrants.enter(database, sender, sent)

    def trial_logs(self, number: int) -> Response:
        with read_database(self._contest.home) as database:
            upload = self._own(database, number)
            matches = [
                (results, match, summary)
                for _, results in _stored(database, upload)
                for match, _, summary in results.summaries.of(TRIED_BOT)
            ]
            masthead = masthead_of(self._contest, database)
            terms = {
                "version": upload.version or "",
                "latest": None,
                "boards_at": f"trials/{number}/",
            }
            return logs_reply(matches, TRIED_BOT, self._contest.home, masthead, **terms)

    def trial_replay(self, number: int, board: str) -> Response:
        """Return a replay with the owner's prints. For curl, it is one page that needs no site."""
        with read_database(home := self._contest.home) as database:
            found = self._board(database, number, board)

            def prints_of(each: StoredBoard) -> BoardPrints:
                return prints_on(each, _own_seats(each), partial(without_host_folders, home=home))

            if not is_browser():
                return Response(page_of_board(found, prints_of))
            return reply(
                "replay",
                masthead_of(self._contest, database),
                view=view_of(found, prints_of(found)),
                link="{}.html".format,
                entries={},
                bracket=None,
                offers_sign_in=False,
                own_seats=_own_seats(found),
            )

    def trial_seat_history(self, number: int, board: str, seat: int) -> Response:
        with read_database(self._contest.home) as database:
            found = self._board(database, number, board)
            return seat_history_reply(found, seat, _own_seats(found))

    def _board(self, database: Database, number: int, board: str) -> StoredBoard:
        stored = _stored(database, self._own(database, number))
        return board_among((results for _, results in stored), board)

    def _own(self, database: Database, number: int) -> Upload:
        owner = self._sign_in.require_sender(database).owner
        if upload := number < 2**63 and Uploads(database, are_trials=True).find(owner, number):
            return upload
        raise RefusalError(HTTPStatus.NOT_FOUND, f"you have no trial {number}.")


def _stored(database: Database, upload: Upload) -> Iterator[tuple[str, Results]]:
    for each in upload.trial.results:
        if results := Tournaments(database).find(trial_name(upload.id, each.game)):
            yield each.game, results


def _own_seats(board: StoredBoard) -> list[int]:
    tried, *_ = entries = board.results.tournament.entries
    own = {entry.name for entry in entries if is_same_owner(entry.owner, tried.owner)}
    return [seat for seat, name in enumerate(board.seats) if name in own]


def _worst_boards(results: Results) -> list[Listed]:
    boards = (b for match in results.counting() for b in boards_of(results, match, TRIED_BOT, None))
    return heapq.nsmallest(_LISTED_BOARDS, boards, key=Listed.badness)
