"""The stored matches that a bot's name means, in a tournament or a comparison."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from arena.bots.bot_ref import BotRef
from arena.errors import DamageError, InputError
from arena.records.match import MatchResult
from arena.records.settings import HOUSE, Entry
from arena.store.database import Database
from arena.store.renamed_results import as_present
from arena.store.results import Results
from arena.store.roster import Roster
from arena.store.tournaments import Tournaments, is_comparison
from arena.submission.lookup import entry_meant, known_versions, name_given_to, version_meant
from arena.text import fold, one_of, quoted


class Selection(NamedTuple):
    results: Results
    bot: str
    """Its name in these results."""
    version: str | None = None
    """The version that the user named, whose matches are meant even if they no longer count."""

    def matches(self, game: str) -> Iterator[MatchResult]:
        if self.version is None:
            return self.results.counting(game)
        return (
            match
            for match in self.results.played_by(self.version, game)
            if (self.bot, self.version)
            in zip(match.fixture.bots, match.fixture.versions, strict=True)
        )


def select(
    database: Database, given: str, tournament: str | None, game: str | None, *, latest: bool
) -> Selection:
    """Return where a bot played: in the named tournament, else the one run last, else most lately.

    With `latest`, a comparison since the last run comes before that run.
    """
    tournaments = Tournaments(database)
    if tournament is not None:
        sources = [tournaments.named_or_comparison(tournament)]
    else:
        sources = list(_sources(database, game, latest))
    submitted = None if tournament else Roster(database).find(given)
    ref = BotRef(given)

    def name_in(results: Results) -> str | None:
        return name_given_to(ref, _names_in(results), database)

    for results in sources:
        if submitted and is_comparison(results.tournament.name):
            # The name may have meant an earlier version then, and this one have been a path.
            entries, version = results.tournament.entries[:2], submitted.entry.version
            bot = next((each.name for each in entries if each.version == version), None)
        else:
            bot = name_in(results)
        if bot:
            return Selection(results, bot)
    if ref.prefix is not None and (known := known_versions(database, ref.name)):
        version = version_meant(ref.name, ref.prefix, [each.entry.version for each in known])
        return _with_version(sources, ref.name, version)
    if submitted and any(map(name_in, sources)):
        raise InputError(
            f"only earlier versions of {submitted.entry.name} have played. Name one as "
            "NAME@VERSION."
        )
    is_only_source = bool(tournament) or not tournaments.names()
    results = sources[0] if sources and is_only_source else tournaments.named(None)
    return Selection(results, one_of(given, _names_in(results), "bot"))


def entry_name(results: Results, given: str, database: Database) -> str:
    """Return the entry or the house bot that a user means. Any version must be the one entered."""
    entries, names = results.tournament.entries, _names_in(results)
    found = name_given_to(BotRef(given), names, database)
    return found or entry_meant(given, entries, names[len(entries) :])


def _sources(database: Database, game: str | None, latest: bool) -> Iterator[Results]:
    """Yield the tournaments and comparisons in the order in which a bot is looked for."""
    tournaments = Tournaments(database)
    runs = tournaments.names()
    names = tournaments.by_last_match([*runs, *tournaments.comparisons()])
    since = names[: names.index(runs[0])] if latest and runs else []
    for name in dict.fromkeys((*filter(is_comparison, since), *runs[:1], *names)):
        with suppress(DamageError):  # It is reported if no other has the bot.
            if (results := tournaments.find(name)) and (
                name in runs[:1] or game is None or fold(game) in results.tournament.settings.games
            ):
                yield as_present(results)


def _names_in(results: Results) -> list[str]:
    names = [entry.name for entry in results.tournament.entries]
    return [*names, HOUSE] if HOUSE not in names and house_entries(results) else names


def _with_version(sources: list[Results], name: str, version: str) -> Selection:
    for results in sources:
        seated = (zip(f.bots, f.versions, strict=True) for f in results.played_fixtures())
        if bots := {bot for pairs in seated for bot, each in pairs if each == version}:
            return Selection(
                results, min(bots, key=lambda bot: (fold(bot) != fold(name), bot)), version
            )
    where = f" in {sources[0].tournament.name}" if len(sources) == 1 else ""
    raise InputError(f"that version of {quoted(name)} has not played{where}.")


def house_entries(results: Results) -> list[Entry]:
    """Return an entry for each version of the house bot that played in a match that counts."""
    played = results.played_ids()
    games: dict[str, set[str]] = {}
    for fixture in results.schedule():
        if fixture.id in played and HOUSE in fixture.bots:
            version = fixture.versions[fixture.bots.index(HOUSE)]
            games.setdefault(version, set()).add(fixture.game)
    return [Entry(HOUSE, "", version, tuple(sorted(its))) for version, its in games.items()]
