"""The checks of queued uploads: side by side, and again if the host fails one."""

import logging
import threading
import time
from contextlib import suppress
from typing import NamedTuple

from arena.contest.terms import Contest
from arena.errors import ArenaError
from arena.sandbox.cores import usable_cores
from arena.store.database import open_database
from arena.store.owners import owner_key
from arena.store.uploads import Upload, Uploads
from arena.text import quoted
from arena.web.server.jobs import check_in_process

_LEAST_SIDE_BY_SIDE = 8
_LONGEST_PAUSE_SECONDS = 30
_HOST_FAILED = (
    "The server failed to check it, which is no fault of the bot's, and will try again. It counts "
    "from when it arrived."
)
_LOOK_SECONDS = 0.2

logger = logging.getLogger(__name__)


class _Retry(NamedTuple):
    at: float = 0.0
    pause: float = 0.5
    cause: str = ""


class QueueChecker:
    def __init__(self, contest: Contest) -> None:
        self._contest = contest
        self._most = max(_LEAST_SIDE_BY_SIDE, usable_cores())
        self._running: dict[str, threading.Thread] = {}
        """Each owner has one check at a time, so that their last upload is entered last."""
        self._retries: dict[int, _Retry] = {}

    def check_all(self) -> None:
        """Return once the queue is empty."""
        with open_database(self._contest.home, create=False) as database:
            while True:
                self._running = {
                    key: each for key, each in self._running.items() if each.is_alive()
                }
                allowed = self._contest.terms(database).bots_per_owner
                if not (uploads := Uploads(database).next_to_check(allowed)):
                    return
                self._start_due(uploads)
                time.sleep(_LOOK_SECONDS)

    def _start_due(self, uploads: list[Upload]) -> None:
        # Those that keep failing go last, or they could take every turn.
        for upload in sorted(uploads, key=lambda each: self._retry_of(each).at):
            owner, is_due = owner_key(upload.owner), self._retry_of(upload).at <= time.monotonic()
            if is_due and owner not in self._running and len(self._running) < self._most:
                thread = threading.Thread(target=self._check, args=[upload], daemon=True)
                thread.start()
                self._running[owner] = thread

    def _retry_of(self, upload: Upload) -> _Retry:
        return self._retries.get(upload.id, _Retry())

    def _check(self, upload: Upload) -> None:
        try:
            check_in_process(self._contest, upload.id)
        except (ArenaError, OSError) as error:
            self._postpone(upload, str(error))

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
