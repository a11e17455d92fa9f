"""A served contest and its terms: the tournament's file, and the organiser's stored rulings."""

import logging
from datetime import datetime
from functools import lru_cache
from pathlib import Path

import msgspec
from msgspec.structs import replace

from arena.errors import InputError
from arena.records.settings import Settings
from arena.store.database import Database
from arena.store.home import Home
from arena.store.results import Results
from arena.store.rulings import Extensions, StoredTerms, Terms
from arena.store.tournaments import Tournaments
from arena.tournament.file import TournamentFile, find_tournament
from arena.tournament.formats.ladder import Ladder

logger = logging.getLogger(__name__)

MAX_UPLOAD_MB = 32
MAX_UPLOADS_PER_HOUR = 20
MAX_TRIALS_PER_HOUR = 10
TRIAL_SECONDS = 120
MAX_NOTE = 200


class Contest(msgspec.Struct, frozen=True):
    home_path: str
    tournament: str | None = None
    """None if the home had no tournament when the server started. Its first is then shown."""
    file: str | None = None
    """The tournament's file, which gives the limits even before its first run."""
    plays: bool = False

    @property
    def home(self) -> Home:
        return Home(Path(self.home_path))

    def name(self, database: Database) -> str | None:
        return self.tournament or Tournaments(database).first_but_for_finals()

    def results(self, database: Database) -> Results | None:
        tournaments, name = Tournaments(database), self.name(database)
        return tournaments.named(name) if name and name in tournaments.names() else None

    def read_file(self) -> TournamentFile | None:
        try:
            return find_tournament(self.file) if self.file else None
        except InputError as error:  # The organiser may be editing it.
            _warn_of_file(str(error))
            return None

    def settings(self, database: Database) -> Settings:
        """Return the settings in play, or before any play those that are planned."""
        if results := self.results(database):
            return results.tournament.settings
        file = self.read_file() or find_tournament(None)
        return Ladder.settings_for(file.settings, file.unsized) if self.plays else file.settings

    def terms(self, database: Database) -> Terms:
        """Return the stored terms, with the file's as they are now if it can be read."""
        name = self.name(database)
        terms = StoredTerms(database).of(name) if name else Terms()
        if file := self.read_file():
            terms = replace(terms, deadline=file.deadline, bots_per_owner=file.bots_per_owner)
        return terms

    def why_closed(self, database: Database) -> str | None:
        """Return why the tournament takes nobody's upload, whatever the deadline."""
        results, file = self.results(database), self.read_file()
        if results and results.is_closed():
            return "the tournament is closed, so no upload is taken."
        if self.terms(database).frozen_at:
            return "the tournament is frozen, so no upload is taken."
        settings = [each.settings for each in (results and results.tournament, file) if each]
        if any(each.seed is not None for each in settings):
            return (
                "the tournament has a seed, from which a new bot could work out its deals, so no "
                "upload is taken."
            )
        return None

    def deadline_for(self, database: Database, owner: str) -> datetime | None:
        """Return the owner's deadline, which an extension can only make later."""
        deadline = self.terms(database).deadline
        return deadline and max(deadline, Extensions(database).of(owner) or deadline)


@lru_cache(maxsize=1)  # Every request reads the file, and one warning is enough.
def _warn_of_file(error: str) -> None:
    logger.warning("Warning: %s Until the file is fixed, the previous deadline applies.", error)
