"""What a run would play: the entries, the schedule, and which of its matches are missing."""

from typing import NamedTuple

from msgspec.structs import asdict, replace

from arena.errors import InputError
from arena.records.settings import Entry, Fixture, Settings, Tournament
from arena.store.results import Results
from arena.store.tournaments import Tournaments
from arena.text import quoted
from arena.tournament.entries import Warn, about, entries_of, house_bot, playable_games
from arena.tournament.file import TournamentFile
from arena.tournament.schedule import new_secret, schedule_of
from arena.tournament.workshop import Workshop


class Plan(NamedTuple):
    tournament: Tournament
    house: Entry
    schedule: list[Fixture]
    missing: list[Fixture]
    earlier: Results | None


def plan_of(file: TournamentFile, workshop: Workshop, restart: bool, warn: Warn) -> Plan:
    """Changes no stored tournament."""
    earlier = None if restart else Tournaments(workshop.database).find(file.name)
    settings = _continued(earlier, file, warn) if earlier else file.settings
    entries = entries_of(file, workshop, warn)
    settings = replace(settings, games=playable_games(file, entries, warn))
    secret = earlier.tournament.secret if earlier else new_secret(settings.seed)
    tournament = Tournament(file.name, secret, settings, entries)
    house = house_bot(workshop)
    with about(file.label):
        known = earlier.known_fixtures() if earlier else ()
        schedule = schedule_of(tournament, house.version, known)
    played = earlier.played_ids() if earlier else set()
    missing = [fixture for fixture in schedule if fixture.id not in played]
    return Plan(tournament, house, schedule, missing, earlier)


def _continued(earlier: Results, file: TournamentFile, warn: Warn) -> Settings:
    if earlier.is_closed():
        raise InputError(
            f"the tournament {quoted(file.name)} is closed: its secret is known, so no more can "
            "be played. Add --restart to set it aside and start afresh."
        )
    # Results under other settings could not share a table with the stored ones.
    old = earlier.tournament.settings
    before = _fixed(old)
    for key, value in _fixed(file.settings).items():
        if before.get(key, value) != value:
            raise InputError(
                f"{file.label}: {key}: it was {before[key]} when this tournament began, and is "
                f"now {value}. Change it back, or add --restart to set the results aside and "
                "start afresh."
            )
    if earlier.file() != file.location:
        warn(
            f"this goes on with the tournament {quoted(file.name)}, last run from "
            f"{earlier.file()}. For a separate one, give the file another name."
        )
    return replace(file.settings, boards=old.boards | file.settings.boards)


def _fixed(settings: Settings) -> dict[str, object]:
    return {
        "seed": "unset" if settings.seed is None else settings.seed,
        **{f"boards.{game}": count for game, count in settings.boards.items()},
        **{f"limits.{key}": value for key, value in asdict(settings.limits).items()},
    }
