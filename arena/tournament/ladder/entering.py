"""This module brings a ladder up to date with its file and the submitted bots."""

from collections.abc import Iterator

from msgspec.structs import replace

from arena.errors import InputError, Warn
from arena.execution.runtime import Runtime
from arena.records.settings import HOUSE, Entry, Fixture, Tournament
from arena.store.results import Results
from arena.store.tournaments import Tournaments
from arena.tournament.drafting import house_bots, require_same_games, tournament_of
from arena.tournament.entries import keep_terms
from arena.tournament.file import SHORTER_FOR_SETTLING, TournamentFile

_SHORTER = 10


def enter_bots(file: TournamentFile, runtime: Runtime, warn: Warn) -> Results:
    """Store the ladder with its bots' present versions, and schedule the matches among those."""
    require_secret_deals(file)
    tournaments = Tournaments(runtime.database)
    earlier = tournaments.find(file.name)
    tournament = tournament_of(as_ladder(file), earlier, runtime, warn)
    require_same_games(tournament.settings.games, file, tournament, earlier)
    entries = [
        *tournament.entries,
        *(_disqualified(earlier.tournament, tournament) if earlier else ()),
    ]
    entries.sort(key=lambda entry: entry.name)
    # Every page reads the pins, and a term brings hundreds of versions.
    versions = {entry.version for entry in (*entries, *house_bots(tournament.pins))}
    recipes = {key: each for key, each in tournament.pins.recipes.items() if key in versions}
    pins = replace(tournament.pins, recipes=recipes)
    tournament = replace(tournament, entries=tuple(entries), pins=pins)
    schedule = _counting(earlier, tournament) if earlier else []
    with runtime.database.writing():
        keep_terms(file, runtime.database)
        return tournaments.save(tournament, file.location, schedule)


def require_secret_deals(file: TournamentFile) -> None:
    if file.settings.seed is not None:
        raise InputError(
            f"{file.label}: seed: a ladder cannot have one, since a new bot could work out its "
            "deals. Remove it, and if the file has been run, give it another name."
        )


def as_ladder(file: TournamentFile) -> TournamentFile:
    """Return the file with short matches, so that a new bot soon meets several others."""
    settings = file.settings
    shorter = _SHORTER / (SHORTER_FOR_SETTLING if settings.settle else 1)
    boards = {game: max(round(settings.boards[game] / shorter), 1) for game in file.unsized}
    settings = replace(
        settings, boards=settings.boards | boards, rounds=1, settle=0, margin=None, ladder=True
    )
    return file._replace(settings=settings, names_games=False)


def _disqualified(before: Tournament, now: Tournament) -> Iterator[Entry]:
    """Yield the disqualified bots that stay as entries, so that the export keeps their boards.

    One leaves if the others need a house bot, since no match with spare sides would count.
    """
    for entry in before.entries:
        games = [game for game in now.settings.games if game in entry.games]
        can_stay = all(len(now.bots_in(game)) >= len(now.game(game).sides) for game in games)
        if entry.name in now.pins.left_out and games and can_stay:
            yield entry


def _counting(earlier: Results, tournament: Tournament) -> list[Fixture]:
    """Return the played matches among the entries, with those that already count first."""
    versions = {(entry.name, entry.version) for entry in tournament.entries}
    versions |= {(HOUSE, entry.version) for entry in house_bots(tournament.pins)}
    spare_sides = {
        game: max(len(tournament.game(game).sides) - len(tournament.bots_in(game)), 0)
        for game in tournament.settings.games
    }
    played = earlier.played_ids() - set(_before_a_replacement(earlier, tournament))
    return [
        fixture
        for fixture in dict.fromkeys((*earlier.schedule(), *earlier.played_fixtures()))
        if fixture.id in played
        and fixture.bots.count(HOUSE) == spare_sides.get(fixture.game)
        and versions.issuperset(zip(fixture.bots, fixture.versions, strict=True))
    ]


def _before_a_replacement(earlier: Results, tournament: Tournament) -> Iterator[str]:
    """Yield the matches that a bot played before another version of it did.

    They never count again, or an owner could send copies and then go back to the luckiest.
    """
    present = {entry.name: entry.version for entry in tournament.entries}
    replaced: set[str] = set()
    for fixture in earlier.latest_first():
        seated = zip(fixture.bots, fixture.versions, strict=True)
        replaced.update(bot for bot, version in seated if present.get(bot, version) != version)
        if not replaced.isdisjoint(fixture.bots):
            yield fixture.id
