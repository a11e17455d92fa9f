"""This module finds the tournament whose terms apply to a command that is not `run`."""

from pathlib import Path

from arena.execution.runtime import Runtime
from arena.records.settings import Limits
from arena.store.tournaments import Tournaments
from arena.tournament.file import find_tournament


def contest_limits(tournament: str | None, runtime: Runtime) -> tuple[Limits, str | None]:
    """Those of the tournament named, or else of the one run last; and that tournament's name."""
    stored = Tournaments(runtime.database)
    names = stored.names()
    if tournament is None and not names:
        return Limits(), None
    if tournament is None or (tournament in names and not Path(tournament).is_file()):
        found = stored.named(tournament).tournament
        return found.settings.limits, found.name
    file = find_tournament(tournament)
    return file.settings.limits, file.name
