"""This module runs the server's slow jobs, each in a process of its own.

Starting a sandboxed program is unsafe among threads, and a thread that computes holds up the pages.
"""

import logging
import os
import pickle
import subprocess
import sys
from contextlib import redirect_stdout

import msgspec

from arena.contest.terms import Contest
from arena.errors import ArenaError, HostError
from arena.records.settings import Disqualified, Tournament
from arena.records.standings import Standings
from arena.sandbox import kernel
from arena.store.database import open_database
from arena.store.results import Results
from arena.tournament.standings import computed_standings
from arena.web.server.upload_check import check_upload

Stamp = tuple[Tournament, int, int, int, tuple[Disqualified, ...]]
"""A stamp changes whenever a tournament's standings may have."""
Stamped = tuple[Stamp, Standings]

logger = logging.getLogger(__name__)


def check_in_process(contest: Contest, upload: int) -> None:
    """Check an upload and store its report, or raise a `HostError`."""
    _run_in_process(contest, upload)


def standings_in_process(contest: Contest) -> Stamped | None:
    """Return the standings of every stored match, or None if there are none or the host failed."""
    try:
        return _run_in_process(contest, None)
    except HostError as error:
        logger.error("Error: %s", error)
        return None


def stamp_of(results: Results) -> Stamp:
    return (
        results.tournament,
        results.last_match_number(),
        results.counting_count(),
        results.scheduled_count(),
        results.disqualified(),
    )


def _run_in_process(contest: Contest, upload: int | None) -> Stamped | None:
    """Run a job and return its result, or raise a `HostError`.

    The process dies with the calling thread. Its own session keeps Ctrl-C from failing an upload.
    """
    order = msgspec.json.encode((os.getpid(), contest, upload))
    command = [sys.executable, "-P", "-m", __name__]
    done = subprocess.run(command, input=order, stdout=subprocess.PIPE, start_new_session=True)
    if done.returncode:
        raise HostError(f"the job's process ended with status {done.returncode}.")
    outcome: Stamped | HostError | None = pickle.loads(done.stdout)
    if isinstance(outcome, HostError):
        raise outcome
    return outcome


def _compute_standings(contest: Contest) -> Stamped | None:
    with open_database(contest.home, create=False) as database, database.reading():
        results = contest.results(database)
        return (stamp_of(results), computed_standings(results)) if results else None


def _main() -> None:
    order = sys.stdin.buffer.read()
    parent, contest, upload = msgspec.json.decode(order, type=tuple[int, Contest, int | None])
    kernel.die_with(parent)
    outcome: Stamped | Exception | None = None
    try:
        with redirect_stdout(sys.stderr):  # A game's code may print, and stdout is for the outcome.
            if upload is None:
                outcome = _compute_standings(contest)
            else:
                check_upload(contest, upload)
    except ArenaError as error:
        outcome = HostError(str(error), error.hint)
    except OSError as error:
        outcome = HostError(str(error))
    sys.stdout.buffer.write(pickle.dumps(outcome))


if __name__ == "__main__":
    _main()
