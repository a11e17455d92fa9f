"""The tournament that a command other than `run` names, by its file or as it is stored."""

from contextlib import suppress
from pathlib import Path

from arena.errors import InputError
from arena.execution.runtime import Runtime
from arena.records.settings import Conditions, Limits
from arena.store.database import Database
from arena.store.tournaments import Tournaments
from arena.tournament.file import TournamentFile, find_tournament, read_tournament


def contest_conditions(tournament: str | None, runtime: Runtime) -> tuple[Conditions, str | None]:
    """Return the conditions of the named tournament, or else of the one run last, and its name."""
    stored = Tournaments(runtime.database)
    names = stored.names()
    if tournament is None and not names:
        return Conditions(Limits(), {}), None
    is_stored = tournament is None or (tournament in names and not Path(tournament).is_file())
    found = stored.named(tournament).tournament if is_stored else find_tournament(tournament)
    return Conditions.of(found.settings), found.name


def file_of(given: str, database: Database) -> TournamentFile:
    """Return the file at a path, or the one that a stored tournament was last run from."""
    stored = None
    if not Path(given).is_file():
        with suppress(InputError):
            stored = Tournaments(database).named(given)
    if stored and (last := Path(stored.file())).is_file():
        file = read_tournament(last)
        if file.name == stored.tournament.name:  # One that was set aside has another name.
            return file
    return find_tournament(given)
