"""A contest says what `arena serve` is to show, and on what terms it takes uploads."""

from datetime import datetime
from pathlib import Path

import msgspec

from arena.store.database import Database
from arena.store.home import Home
from arena.store.results import Results
from arena.store.tournaments import Tournaments


class Contest(msgspec.Struct, frozen=True):
    home_path: str
    tournament: str | None = None
    """With None, the server shows whichever tournament was run last."""
    file: str | None = None
    """The tournament's file gives the limits even before its first run."""
    deadline: datetime | None = None
    bots_per_owner: int = 1

    @property
    def home(self) -> Home:
        return Home(Path(self.home_path))

    def results(self, database: Database) -> Results | None:
        tournaments = Tournaments(database)
        names = [name for name in tournaments.names() if self.tournament in (name, None)]
        return tournaments.find(names[0]) if names else None
