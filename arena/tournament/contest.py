"""This module finds the tournament whose terms apply to a command that is not `run`."""

from pathlib import Path

from arena.execution.runtime import Runtime
from arena.records.settings import Conditions, Limits
from arena.store.tournaments import Tournaments
from arena.tournament.file import find_tournament


def contest_conditions(tournament: str | None, runtime: Runtime) -> tuple[Conditions, str | None]:
    """Return the conditions of the named tournament, or else of the one run last, and its name."""
    stored = Tournaments(runtime.database)
    names = stored.names()
    if tournament is None and not names:
        return Conditions(Limits(), {}), None
    is_stored = tournament is None or (tournament in names and not Path(tournament).is_file())
    found = stored.named(tournament).tournament if is_stored else find_tournament(tournament)
    return Conditions.of(found.settings), found.name
