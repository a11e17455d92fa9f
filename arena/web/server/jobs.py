"""The server's slow jobs, each in a process of its own.

Starting a sandboxed program is unsafe among threads, and a thread that computes holds up the pages.
"""

import os
import subprocess
import sys
from functools import partial

import msgspec

from arena.checks.passes import gaps_in, summary_of
from arena.errors import ArenaError, CheckError, HostError, InputError
from arena.execution.runtime import open_runtime
from arena.results.rankings import refreshed_standings
from arena.sandbox import kernel, scratch
from arena.store.database import open_database
from arena.store.invitations import Invitation
from arena.store.uploads import Uploads
from arena.submission.submitter import Submitter
from arena.tournament.contest import contest_limits
from arena.web.server.admission import require_admissible
from arena.web.server.contest import Contest
from arena.web.server.redaction import for_entrant


def run_in_process(contest: Contest, upload: int | None) -> bool:
    """Check an upload, or with None store the standings. False if the host failed.

    The process dies with the calling thread. Its own session keeps Ctrl-C from failing an upload.
    """
    order = msgspec.json.encode((os.getpid(), contest, upload))
    command = [sys.executable, "-P", "-m", __name__]
    return subprocess.run(command, input=order, start_new_session=True).returncode == 0


def check_upload(contest: Contest, number: int) -> None:
    with open_runtime(contest.home, sandbox=True) as runtime:
        if runtime.obstacle:
            raise HostError(f"this host cannot confine bots: {runtime.obstacle}.")
        limits, _ = contest_limits(contest.file or contest.tournament, runtime)
        uploads = Uploads(runtime.database)
        upload, content = uploads.begin(number)
        sender = Invitation(upload.owner, upload.token_hash)
        admit = partial(require_admissible, contest, runtime.database, sender)
        with scratch.temporary(runtime.bot_store.sandbox_config.workspace) as folder:
            path = folder / upload.file_name
            path.write_bytes(content)
            try:
                submitter = Submitter(runtime, limits, [path])
                entry, is_new, _, checks = submitter.submit(path, upload.bot, upload.owner, admit)
            except (InputError, CheckError) as error:
                report = f"{upload.file_name}: {for_entrant(error, runtime.home)}"
                uploads.finish(number, "refused", report)
                return
        state = "entered" if is_new else "unchanged"
        verdict = f"{entry.name}: {state}, version {entry.version[:8]}, {summary_of(checks)}."
        lines = [verdict, *gaps_in(checks, entry.name, limits)]
        uploads.finish(number, "accepted", "\n".join(lines))


def store_standings(contest: Contest) -> None:
    """Recompute the standings that an interrupted run left out of date."""
    with open_database(contest.home, create=False) as database:
        if results := contest.results(database):
            refreshed_standings(database, contest.home, results.tournament.name)


def _main() -> None:
    order = sys.stdin.buffer.read()
    parent, contest, upload = msgspec.json.decode(order, type=tuple[int, Contest, int | None])
    kernel.die_with(parent)
    try:
        if upload is None:
            store_standings(contest)
        else:
            check_upload(contest, upload)
    except (ArenaError, OSError) as error:
        sys.exit(f"Error: {error}")


if __name__ == "__main__":
    _main()
