"""This module runs waitress in front of the Flask application, for `arena serve`."""

import fcntl
import logging
import socket
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial

from waitress.server import create_server

from arena.errors import Advice, ArenaError, HostError, InputError, Remedy, Warn
from arena.execution.runtime import open_runtime
from arena.sandbox.program import MEGABYTE
from arena.store.database import open_database
from arena.store.home import Home
from arena.text import quoted
from arena.web.server.admission import MAX_MB
from arena.web.server.app import create_app
from arena.web.server.background import check_queue, in_background
from arena.web.server.contest import Contest
from arena.web.server.standings_cache import StandingsCache

THREADS = 4
MAX_CONNECTIONS = 300
MAX_HEADER_BYTES = 32 * 1024
IDLE_SECONDS = 30
# waitress reads a whole request first. Up to this size, the refusal is in our own words.
MAX_BODY_MB = 2 * MAX_MB


def serve(
    contest: Contest,
    host: str,
    port: int,
    on_listening: Callable[[str], None],
    warn: Warn,
) -> None:
    """Serve the site, and return after Ctrl-C."""
    with ExitStack() as stack:
        listener = stack.enter_context(_listener(host, port))
        # Kept open, which also tells a later release not to migrate it.
        stack.enter_context(open_database(contest.home, create=not contest.home.database.exists()))
        check_uploads = None
        if obstacle := _sandbox_obstacle(contest.home) or _claim_uploads(contest.home, stack):
            warn(obstacle.about("taking no uploads"))
        else:
            check_uploads = in_background(partial(check_queue, contest))
            check_uploads()  # Those that the last server left.
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # Else a line for each wait.
        server = create_server(
            create_app(contest, check_uploads, StandingsCache(contest, in_background)),
            sockets=[listener],
            threads=THREADS,
            connection_limit=MAX_CONNECTIONS,
            channel_timeout=IDLE_SECONDS,
            max_request_header_size=MAX_HEADER_BYTES,
            max_request_body_size=MAX_BODY_MB * MEGABYTE,
            asyncore_use_poll=True,
        )
        address, port = listener.getsockname()[:2]
        on_listening(f"http://{f'[{address}]' if ':' in address else address}:{port}/")
        server.run()


def _listener(host: str, port: int) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        return socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        cause = getattr(error, "strerror", error)
        raise InputError(
            Advice(f"cannot listen on {quoted(host)}, port {port}: {cause}.", Remedy.OTHER_ADDRESS)
        ) from None


def _sandbox_obstacle(home: Home) -> ArenaError | None:
    try:
        with open_runtime(home, sandbox=True) as runtime:
            if runtime.obstacle:
                return HostError(f"this host cannot confine bots: {runtime.obstacle}.")
    except ArenaError as error:
        return error
    except OSError as error:
        return HostError(f"{error}.")
    return None


def _claim_uploads(home: Home, stack: ExitStack) -> ArenaError | None:
    try:
        fcntl.flock(stack.enter_context(home.uploads_lock.open("w")), fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return HostError("another `arena serve` takes them for this home.")
    return None
