"""This module starts the server's two long-lived threads, which run its jobs one at a time."""

import logging
import threading
import time
from collections.abc import Callable

from arena.errors import ArenaError
from arena.store.database import open_database
from arena.store.uploads import Uploads
from arena.web.server.contest import Contest
from arena.web.server.jobs import check_in_process

HOST_FAILED = (
    "The server failed while checking this upload, which is not the bot's fault. Upload it again, "
    "and tell the organiser if that fails too."
)
_PAUSE_AFTER_FAILURE_SECONDS = 5

logger = logging.getLogger(__name__)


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


def check_queue(contest: Contest) -> None:
    with open_database(contest.home, create=False) as database:
        uploads = Uploads(database)
        for number in uploads.queue():
            if not check_in_process(contest, number):
                logger.error("Error: the host failed while checking upload %d.", number)
                uploads.finish(number, "refused", HOST_FAILED)
