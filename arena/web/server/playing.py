"""This module keeps the ladder in a process of its own, which dies with the server."""

import logging
import os
import subprocess
import sys
import threading
import time

import msgspec

from arena.contest.terms import Contest
from arena.errors import ArenaError, Warn
from arena.sandbox import kernel
from arena.tournament.ladder.watching import Ladder

_PAUSE_SECONDS = 5
_NICENESS = 5  # Pages and the checks of uploads go ahead of play.


def start_playing(contest: Contest, workers: int, warn: Warn) -> None:
    def keep_going() -> None:
        order = msgspec.json.encode((os.getpid(), contest, workers))
        while True:
            command = [sys.executable, "-P", "-m", __name__]
            # What a game prints must not follow the site's address on stdout.
            done = subprocess.run(command, input=order, stdout=sys.stderr, start_new_session=True)
            warn(f"the ladder's process ended with status {done.returncode}, and starts again.")
            time.sleep(_PAUSE_SECONDS)

    threading.Thread(target=keep_going, daemon=True).start()


def _main() -> None:
    order = sys.stdin.buffer.read()
    parent, contest, workers = msgspec.json.decode(order, type=tuple[int, Contest, int])
    kernel.die_with(parent)
    os.nice(_NICENESS)
    logging.basicConfig(format="Warning: %(message)s")

    def warn(message: str | ArenaError) -> None:
        logging.warning("%s", message)

    file = contest.file or contest.tournament
    assert file is not None
    Ladder(contest.home, file, workers, warn).keep_playing()


if __name__ == "__main__":
    _main()
