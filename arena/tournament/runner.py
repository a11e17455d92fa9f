"""A run: settle who plays, refuse what cannot work, then play and store what is missing."""

import time
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from typing import NamedTuple

from msgspec.structs import asdict, replace

from arena.errors import CheckError, InputError
from arena.records.match import MatchResult, MatchSpec
from arena.records.settings import Entry, Fixture, Settings, Tournament
from arena.records.standings import Standings
from arena.sandbox.program import Program
from arena.store.results import Results
from arena.store.tournaments import Tournaments
from arena.text import printable, quoted
from arena.tournament.entries import Warn, about, entries_of, house_bot, playable_games
from arena.tournament.file import TournamentFile
from arena.tournament.pool import play_all
from arena.tournament.rankings import computed_standings
from arena.tournament.schedule import luck_of, new_secret, schedule_of, seatings_of
from arena.tournament.workshop import Workshop

# Standings are stored for readers this often at most, and take at most a twentieth of the time.
_REFRESH_SECONDS = 5
_REFRESH_SHARE = 20


class Run(NamedTuple):
    workshop: Workshop
    results: Results
    programs: dict[str, Program]
    scheduled: int
    missing: list[Fixture]

    def play(self, workers: int) -> Generator[MatchResult, None, None]:
        """Yields each match once it is stored."""
        # Ids are random, so this mixes the games, and the pace so far predicts the rest.
        order = sorted(self.missing, key=lambda fixture: (fixture.round, fixture.id))
        records = play_all(map(self._spec, order), workers, self.workshop.home.log)
        next_refresh = 0.0
        with closing(records):
            for record in records:
                with self.workshop.database.writing():
                    self.results.add(record)
                yield record.result
                if (started := time.monotonic()) >= next_refresh:
                    self.standings()
                    cost = time.monotonic() - started
                    next_refresh = started + max(_REFRESH_SECONDS, cost * _REFRESH_SHARE)

    def standings(self) -> Standings:
        standings, are_current = self.results.stored_standings()
        if standings is None or not are_current:
            standings = computed_standings(self.results)
            self.results.store_standings(standings)
        return standings

    def _spec(self, fixture: Fixture) -> MatchSpec:
        tournament = self.results.tournament
        luck = luck_of(tournament, fixture)
        return MatchSpec(
            fixture=fixture,
            programs=tuple(self.programs[bot] for bot in fixture.bots),
            seatings=seatings_of(fixture, luck),
            boards=tournament.settings.boards[fixture.game],
            luck=luck.key,
            limits=tournament.settings.limits,
            cell=self.workshop.shelf.cell,
        )


@contextmanager
def begin_run(file: TournamentFile, workshop: Workshop, restart: bool, warn: Warn) -> Iterator[Run]:
    """The stored tournament is changed only once nothing is left to refuse."""
    tournaments = Tournaments(workshop.database)
    with workshop.home.sole_run(file.name):
        stored = tournaments.find(file.name)
        earlier = None if restart else stored
        settings = file.settings
        path = printable(str(file.path.resolve()))
        if earlier:
            if earlier.is_closed():
                raise InputError(
                    f"the tournament {quoted(file.name)} is closed: its secret is known, so no "
                    "more can be played. Add --restart to set it aside and start afresh."
                )
            if earlier.file() != path:
                warn(
                    f"this goes on with the tournament {quoted(file.name)}, last run from "
                    f"{earlier.file()}. For a separate one, give the file another name."
                )
            settings = _continued(earlier.tournament.settings, file)
        entries = entries_of(file, workshop, warn)
        settings = replace(settings, games=playable_games(file, entries, warn))
        secret = earlier.tournament.secret if earlier else new_secret(settings.seed)
        tournament = Tournament(file.name, secret, settings, entries)

        house = house_bot(workshop)
        programs = {each.name: _program(each, file, workshop) for each in (*entries, house)}
        with about(file.label):
            known = earlier.known_fixtures() if earlier else ()
            schedule = schedule_of(tournament, house.version, known)

        with workshop.database.writing():
            if stored and restart:
                name = tournaments.set_aside(file.name)
                warn(f"the earlier results are kept as the tournament {quoted(name)}.")
            results = tournaments.save(tournament, path, schedule)
        played = results.played_ids()
        missing = [fixture for fixture in schedule if fixture.id not in played]
        yield Run(workshop, results, programs, len(schedule), missing)


def _program(entry: Entry, file: TournamentFile, workshop: Workshop) -> Program:
    try:
        return workshop.shelf.program(entry.version, file.settings.limits.memory_mb)
    except (InputError, CheckError) as error:
        raise InputError(f"{file.label}: bots: {entry.name}: {error}") from None


def _continued(old: Settings, file: TournamentFile) -> Settings:
    """Results under other settings could not share a table with the stored ones."""
    before, now = _fixed(old), _fixed(file.settings)
    for key, value in now.items():
        if before.get(key, value) != value:
            raise InputError(
                f"{file.label}: {key}: it was {before[key]} when this tournament began, and is "
                f"now {value}. Change it back, or add --restart to set the results aside and "
                "start afresh."
            )
    return replace(file.settings, boards=old.boards | file.settings.boards)


def _fixed(settings: Settings) -> dict[str, object]:
    return {
        "seed": "unset" if settings.seed is None else settings.seed,
        **{f"boards.{game}": count for game, count in settings.boards.items()},
        **{f"limits.{key}": value for key, value in asdict(settings.limits).items()},
    }
