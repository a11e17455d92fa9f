"""A ladder on a live site, which wakes whenever its bots, its file or the rulings change."""

import time
from collections.abc import Iterator
from contextlib import closing, suppress
from typing import NoReturn

from msgspec.structs import replace

from arena.errors import ArenaError, InputError, Warn
from arena.execution.executor import LocalExecutor
from arena.execution.runtime import Runtime, open_runtime
from arena.records.settings import Entry, Tournament
from arena.store.database import Database, open_database
from arena.store.home import Home
from arena.store.results import Results
from arena.store.roster import Roster
from arena.store.rulings import Disqualifications, StoredTerms
from arena.store.tournaments import Tournaments
from arena.tournament.entries import keep_terms
from arena.tournament.file import TournamentFile, find_tournament
from arena.tournament.formats import format_of
from arena.tournament.formats.base import RunState
from arena.tournament.formats.ladder import Ladder, Usage
from arena.tournament.pace import Pace
from arena.tournament.plan import require_same_games, tournament_of
from arena.tournament.run import Run

_LOOK_SECONDS = 0.5
_RETRY_SECONDS = 60
_SECONDS_BETWEEN_REPEATS = 3600


class LiveLadder:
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
            with open_runtime(self._home) as runtime:
                runtime.sandbox_config.require_may_start(is_trusted=False)
                return self._play(file, runtime)

    def _play(self, file: TournamentFile, runtime: Runtime) -> tuple[object, bool]:
        database = runtime.database
        followed, results = _inputs(file, database), enter_bots(file, runtime, self._warn)
        ladder, executor = Ladder(results.tournament), LocalExecutor(runtime, self._workers)
        run = Run(
            ladder, RunState(results, runtime, executor, Pace(results.tournament), self._warn)
        )
        ladder.follow(results, file.ladder_margin, self._usage)
        next_look = time.monotonic() + _LOOK_SECONDS
        with closing(run.play()) as moments:
            for _ in moments:
                if time.monotonic() >= next_look:
                    file = find_tournament(self._file)
                    if self._home.must_give_way() or _obstacle(file, database):
                        return None, True
                    if (inputs := _inputs(file, database)) != followed:
                        followed, results = inputs, enter_bots(file, runtime, self._warn)
                        ladder.follow(results, file.ladder_margin, self._usage)
                    next_look = time.monotonic() + _LOOK_SECONDS
        return (followed, _stored(file, database)), not ladder.passed_over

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
    is_ladder = results and format_of(results.tournament.settings).is_live
    if StoredTerms(database).of(file.name).frozen_at and not is_ladder:
        return f"{file.name} is frozen, and left to `arena run`"
    return None


def enter_bots(file: TournamentFile, runtime: Runtime, warn: Warn) -> Results:
    """Store the ladder with its bots' present versions, and schedule the matches among those."""
    require_secret_deals(file)
    tournaments, roster = Tournaments(runtime.database), Roster(runtime.database)
    names, earlier = roster.names(), tournaments.find(file.name)
    settings = Ladder.settings_for(file.settings, file.unsized)
    tournament = tournament_of(
        file._replace(settings=settings, names_games=False), earlier, runtime, warn
    )
    require_same_games(tournament.settings.games, file, tournament, earlier)
    entries = [
        *tournament.entries,
        *(_disqualified(earlier.tournament, tournament) if earlier else ()),
    ]
    entries.sort(key=lambda entry: entry.name)
    # Every page reads the pins, and a term brings hundreds of versions.
    versions = {entry.version for entry in (*entries, *tournament.pins.house_bots())}
    recipes = {key: each for key, each in tournament.pins.recipes.items() if key in versions}
    pins = replace(tournament.pins, recipes=recipes)
    tournament = replace(tournament, entries=tuple(entries), pins=pins)
    schedule = Ladder(tournament).draw(earlier)
    with runtime.database.writing():
        if names <= roster.names():
            keep_terms(file, runtime.database)
            # Or it would pass a final as the tournament that was run last.
            return tournaments.save(tournament, file.location, schedule, keeps_place=True)
    return enter_bots(file, runtime, warn)  # A team was renamed meanwhile.


def require_secret_deals(file: TournamentFile) -> None:
    if file.settings.seed is not None:
        raise InputError(
            f"{file.label}: seed: a ladder cannot have one, since a new bot could work out its "
            "deals. Remove it, and if the file has been run, give it another name."
        )


def _disqualified(before: Tournament, now: Tournament) -> Iterator[Entry]:
    """Yield the disqualified bots that stay as entries, so that the export keeps their boards.

    One leaves if the others need a house bot, since no match with spare sides would count.
    """
    for entry in before.entries:
        games = [game for game in now.settings.games if game in entry.games]
        can_stay = all(len(now.bots_in(game)) >= len(now.game(game).sides) for game in games)
        if entry.name in now.pins.left_out and games and can_stay:
            yield entry
