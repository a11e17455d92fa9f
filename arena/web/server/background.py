"""The server's long-lived threads, each of which does one job whenever it is wanted."""

import logging
import threading
import time
from collections.abc import Callable

from arena.errors import ArenaError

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
