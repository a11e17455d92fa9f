"""The server's background work: the checks of uploads, trials, and the ladder.

Each runs in a process of the pool, since a thread that computes would hold up the pages.
"""

import logging
import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple, NoReturn

from arena.contest.terms import Contest
from arena.errors import ArenaError, Warn
from arena.execution.pool import Pool, call_in_process
from arena.sandbox.cores import usable_cores
from arena.store.database import open_database
from arena.store.owners import owner_key
from arena.store.uploads import Upload, Uploads
from arena.text import quoted
from arena.tournament.live import LiveLadder
from arena.web.server.trials import run_trial
from arena.web.server.upload_check import check_upload

_LEAST_SIDE_BY_SIDE = 8
_LONGEST_PAUSE_SECONDS = 30
_HOST_FAILED = (
    "The server failed to check it, and will try again. The bot is not to blame, and the upload "
    "counts from when it arrived."
)
_LOOK_SECONDS = 0.2
_PAUSE_AFTER_FAILURE_SECONDS = 5
_NICENESS_OF_PLAY = 5  # Pages and the checks of uploads go ahead of play.

logger = logging.getLogger(__name__)


def start_checking(contest: Contest) -> Callable[[], None]:
    """Work off what the last server left, and return a function to call when more is queued."""
    queues = [in_background(QueueChecker(contest, kind).check_all) for kind in (False, True)]

    def check_uploads() -> None:
        for wake in queues:
            wake()

    check_uploads()
    return check_uploads


def in_background(job: Callable[[], object]) -> Callable[[], None]:
    """Return a function that has the job done once more, as soon as its thread is free."""
    wanted = threading.Event()

    def work() -> None:
        while wanted.wait():
            wanted.clear()
            try:
                job()
            except (ArenaError, OSError) as error:
                logger.error("Error: %s", error)
                time.sleep(_PAUSE_AFTER_FAILURE_SECONDS)
                wanted.set()

    threading.Thread(target=work, daemon=True).start()
    return wanted.set


def start_playing(contest: Contest, workers: int, warn: Warn) -> None:
    """Keep the ladder going in a process that dies with the server."""

    def keep_going() -> None:
        while True:
            cause = call_in_process(partial(_play, contest, workers))
            if _is_ending():
                return
            warn(f"the ladder stopped, and starts again: {cause}")
            time.sleep(_PAUSE_AFTER_FAILURE_SECONDS)

    threading.Thread(target=keep_going, daemon=True).start()


def _is_ending() -> bool:
    """Return whether the server is exiting, which ends its processes through no failure."""
    return not threading.main_thread().is_alive()


def _play(contest: Contest, workers: int) -> NoReturn:
    os.nice(_NICENESS_OF_PLAY)
    logging.basicConfig(format="Warning: %(message)s")
    file = contest.file or contest.tournament
    assert file is not None
    LiveLadder(contest.home, file, workers, partial(logging.warning, "%s")).keep_playing()


def _try(contest: Contest, number: int) -> None:
    os.nice(_NICENESS_OF_PLAY)
    run_trial(contest, number)


class _Retry(NamedTuple):
    at: float = 0.0
    pause: float = 0.5
    cause: str = ""


class QueueChecker:
    """The work on queued uploads or trials: side by side, and again if the host fails one."""

    def __init__(self, contest: Contest, are_trials: bool = False) -> None:
        self._contest, self._are_trials = contest, are_trials
        cores = usable_cores()
        size = max(1, cores // 2) if are_trials else max(_LEAST_SIDE_BY_SIDE, cores)
        self._pool = Pool[Upload, None](size, isolated=True, fresh=True)
        self._retries: dict[int, _Retry] = {}

    def check_all(self) -> None:
        """Return once the queue is empty."""
        with open_database(self._contest.home, create=False) as database:
            while True:
                allowed = self._contest.terms(database).bots_per_owner
                uploads = Uploads(database, self._are_trials).next_to_check(allowed)
                if not uploads and not self._pool.in_hand:
                    return
                self._start_due(uploads)
                upload, failure = self._pool.next_to_end(_LOOK_SECONDS) or (None, None)
                if _is_ending():
                    return
                if upload and failure:
                    self._postpone(upload, str(failure))

    def _start_due(self, uploads: list[Upload]) -> None:
        # Those that keep failing go last, or they could take every turn.
        for upload in sorted(uploads, key=lambda each: self._retry_of(each).at):
            # Each owner has one check at a time, so that their last upload is entered last.
            is_free = all(
                each.token_hash != upload.token_hash  # The owner may have been renamed.
                and owner_key(each.owner) != owner_key(upload.owner)
                for each in self._pool.in_hand
            )
            if is_free and self._pool.has_room and self._retry_of(upload).at <= time.monotonic():
                try:
                    work = _try if self._are_trials else check_upload
                    self._pool.start(upload, partial(work, self._contest, upload.id))
                except OSError as error:
                    self._postpone(upload, str(error))

    def _retry_of(self, upload: Upload) -> _Retry:
        return self._retries.get(upload.id, _Retry())

    def _postpone(self, upload: Upload, cause: str) -> None:
        earlier = self._retry_of(upload)
        pause = min(2 * earlier.pause, _LONGEST_PAUSE_SECONDS)
        self._retries[upload.id] = _Retry(time.monotonic() + pause, pause, cause)
        if cause != earlier.cause:
            logger.error(
                "Error: the host failed to check the upload of %s, which stays queued and is tried "
                "again: %s",
                *(quoted(upload.owner), cause),
            )
        # On a full disk this fails too, and the upload is queued all the same.
        with (
            suppress(ArenaError, OSError),
            open_database(self._contest.home, create=False) as database,
        ):
            Uploads(database).postpone(upload.id, _HOST_FAILED)
