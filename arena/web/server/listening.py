"""The start of `arena serve`: its socket, its background jobs and its site."""

import socket
import sqlite3
from collections.abc import Callable
from contextlib import ExitStack, suppress

from arena.contest.terms import Contest
from arena.errors import ArenaError, DamageError, HostError, InputError, NoSandboxError, Warn
from arena.execution.runtime import open_runtime
from arena.store.database import Database, open_database
from arena.store.home import Home
from arena.store.tournaments import Tournaments
from arena.text import quoted
from arena.tournament.entries import keep_terms
from arena.web.server.app import create_app, server_for
from arena.web.server.background import start_checking, start_playing


def serve(
    contest: Contest,
    host: str,
    port: int,
    workers: int,
    on_listening: Callable[[str], None],
    warn: Warn,
) -> None:
    """Serve the site, and return after Ctrl-C."""
    with ExitStack() as stack:
        listener = stack.enter_context(_listener(host, port))
        # Kept open, which also tells a later release not to migrate it.
        is_new = not contest.home.database.exists()
        database = stack.enter_context(open_database(contest.home, create=is_new))
        _repair_totals(database)
        check_uploads = None
        if obstacle := _sandbox_obstacle(contest.home) or _claim_uploads(contest.home, stack):
            warn(obstacle.about("taking no uploads" + " and playing no match" * contest.plays))
        else:
            if file := contest.read_file():
                with database.writing():
                    keep_terms(file, database)
            if closure := contest.why_closed(database):
                warn(f"taking no uploads: {closure}")
            check_uploads = start_checking(contest)
            if contest.plays:
                start_playing(contest, workers, warn)
        app = create_app(contest, check_uploads)
        run_server = server_for(app, listener)
        address, port = listener.getsockname()[:2]
        on_listening(f"http://{f'[{address}]' if ':' in address else address}:{port}/")
        run_server()


def _listener(host: str, port: int) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        return socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        cause = getattr(error, "strerror", error)
        raise InputError(
            f"cannot listen on {quoted(host)}, port {port}: {cause}.",
            hint="Choose another --host or --port.",
        ) from None


def _repair_totals(database: Database) -> None:
    """Store the totals that an upgrade left out, or each page would add the matches up again."""
    for name in Tournaments(database).names():
        with suppress(sqlite3.OperationalError, DamageError), database.writing():
            Tournaments(database).named(name).repair_totals()


def _sandbox_obstacle(home: Home) -> ArenaError | None:
    try:
        with open_runtime(home) as runtime:
            runtime.sandbox_config.require_may_start(is_trusted=False)
    except NoSandboxError as error:
        return HostError(str(error))  # Its hint names an option that a server does not have.
    except ArenaError as error:
        return error
    except OSError as error:
        return HostError(f"{error}.")
    return None


def _claim_uploads(home: Home, stack: ExitStack) -> ArenaError | None:
    if not stack.enter_context(home.taking_uploads()):
        return HostError("another `arena serve` already takes this home's uploads.")
    return None
