"""This module wakes a ladder whenever its bots, its file or the organiser's decisions change."""

import time
from contextlib import closing, suppress
from typing import NoReturn

from arena.errors import ArenaError, Warn
from arena.execution.runtime import open_runtime
from arena.execution.workers import Workers
from arena.store.database import Database, open_database
from arena.store.home import Home
from arena.store.roster import Roster
from arena.store.rulings import Disqualifications, StoredTerms
from arena.store.tournaments import Tournaments
from arena.tournament.file import TournamentFile, find_tournament
from arena.tournament.ladder.entering import enter_bots
from arena.tournament.ladder.match_loop import MatchLoop
from arena.tournament.ladder.turns import Usage

_LOOK_SECONDS = 0.5
_RETRY_SECONDS = 60
_SECONDS_BETWEEN_REPEATS = 3600


class Ladder:
    def __init__(self, home: Home, file: str, workers: int, warn: Warn) -> None:
        self._home, self._file, self._workers = home, file, workers
        self._tell = warn
        self._told: dict[str, float] = {}
        self._usage = Usage()

    def keep_playing(self) -> NoReturn:
        with open_database(self._home, create=True) as database:
            rested_at: object = None
            retry_at = 0.0
            while True:
                try:
                    file = find_tournament(self._file)
                    state = self._state(file, database)
                    if state != rested_at or 0 < retry_at <= time.monotonic():
                        rested_at, retry_at = state, time.monotonic() + _RETRY_SECONDS
                        rested_at, is_whole = self._take_turn(file, database)
                        retry_at = 0 if is_whole else time.monotonic() + _RETRY_SECONDS
                except (ArenaError, OSError) as error:
                    self._warn(f"the ladder waits: {error}")
                    with suppress(OSError):  # The disk may be what failed.
                        self._home.ladder_paused.touch()
                    retry_at = retry_at or time.monotonic()
                time.sleep(_LOOK_SECONDS)

    def _take_turn(self, file: TournamentFile, database: Database) -> tuple[object, bool]:
        """Play, and return the state in which it came to rest and whether every bot could play.

        The state is None if it stopped for another reason.
        """
        with self._home.ladder_turn(file.name) as may_play:
            if not may_play:
                self._home.ladder_paused.touch()
                return None, True
            self._home.ladder_paused.unlink(missing_ok=True)
            if obstacle := _obstacle(file, database):
                self._warn(f"the ladder rests, since {obstacle}.")
                return self._state(file, database), True
            with (
                open_runtime(self._home) as runtime,
                closing(Workers(self._workers, self._home.log)) as workers,
            ):
                runtime.sandbox_config.require_may_start(is_trusted=False)
                loop = MatchLoop(runtime, workers, self._usage, self._warn)
                followed, next_look = None, 0.0
                while True:
                    if time.monotonic() >= next_look:
                        file = find_tournament(self._file)
                        if self._home.must_give_way() or _obstacle(file, database):
                            return None, True
                        if (inputs := _inputs(file, database)) != followed:
                            followed = inputs
                            loop.follow(enter_bots(file, runtime, self._warn), file.ladder_margin)
                        next_look = time.monotonic() + _LOOK_SECONDS
                    if not loop.step():
                        return (followed, _stored(file, database)), not loop.unplayable

    @staticmethod
    def _state(file: TournamentFile, database: Database) -> object:
        return _inputs(file, database), _stored(file, database)

    def _warn(self, message: str | ArenaError) -> None:
        """Give a warning once per hour, and no hint, since those name other commands' options."""
        text = str(message)
        if self._told.get(text, 0) <= time.monotonic():
            self._told[text] = time.monotonic() + _SECONDS_BETWEEN_REPEATS
            self._tell(text)


def _inputs(file: TournamentFile, database: Database) -> object:
    """Return all that decides the entries, as a value to compare."""
    frozen = StoredTerms(database).of(file.name).frozen_at
    return file, Roster(database).all(), Disqualifications(database).all(), frozen


def _stored(file: TournamentFile, database: Database) -> object:
    results = Tournaments(database).find(file.name)
    return results and results.tournament


def _obstacle(file: TournamentFile, database: Database) -> str | None:
    results = Tournaments(database).find(file.name)
    if results and results.is_closed():
        return f"{file.name} is closed"
    is_ladder = results and results.tournament.settings.ladder
    if StoredTerms(database).of(file.name).frozen_at and not is_ladder:
        return f"{file.name} is frozen, and left to `arena run`"
    return None
