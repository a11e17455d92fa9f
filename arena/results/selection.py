"""This module finds the stored matches that a bot's name means, in a tournament or a comparison."""

import os
import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from arena.bots.variants import words_of
from arena.errors import DamageError, InputError
from arena.records.match import MatchResult
from arena.records.settings import HOUSE
from arena.results.house import house_entries
from arena.store.database import Database
from arena.store.results import Results
from arena.store.roster import Roster
from arena.store.tournaments import Tournaments, is_comparison
from arena.store.versions import LOCAL, entry_meant, known_versions, split_version, version_meant
from arena.submission.lookup import default_name, looks_like_path
from arena.submission.typed_bots import is_name_taken
from arena.text import fold, one_of, printable, quoted


class Selection(NamedTuple):
    results: Results
    bot: str
    """The bot has this name in these results."""
    version: str | None = None
    """If the user named a version, its matches are meant even if they no longer count."""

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
    spellings = list(_spellings(given, database))
    for results in sources:
        if submitted and is_comparison(results.tournament.name):
            # The name may have meant an earlier version then, and this one have been a path.
            entries, version = results.tournament.entries[:2], submitted.entry.version
            bot = next((each.name for each in entries if each.version == version), None)
        else:
            bot = _spelled(spellings, results)
        if bot:
            return Selection(results, bot)
    name, prefix = split_version(given)
    if prefix is not None and (known := known_versions(database, name)):
        version = version_meant(name, prefix, [each.entry.version for each in known])
        return _with_version(sources, name, version)
    if submitted and any(_spelled(spellings, results) for results in sources):
        raise InputError(
            f"only earlier versions of {submitted.entry.name} have played. Name one as "
            "NAME@VERSION."
        )
    is_only_source = bool(tournament) or not tournaments.names()
    results = sources[0] if sources and is_only_source else tournaments.named(None)
    return Selection(results, one_of(given, _names_in(results), "bot"))


def entry_name(results: Results, given: str, database: Database) -> str:
    """Return the entry or the house bot that a user means. Any version must be the one entered."""
    entries = results.tournament.entries
    others = _names_in(results)[len(entries) :]
    return _spelled(list(_spellings(given, database)), results) or entry_meant(
        given, entries, others
    )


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
                yield results


def _spelled(spellings: Sequence[str], results: Results) -> str | None:
    names = _names_in(results)
    if spellings[0] in names:
        return spellings[0]
    by_key = {_key(name): name for name in names}
    return next(filter(None, map(by_key.get, map(_key, spellings))), None)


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


def _spellings(given: str, database: Database) -> Iterator[str]:
    """Yield the names that a tournament or a comparison may have given this bot."""
    ways = [(given, "")]
    with suppress(InputError, ValueError):
        first, *arguments = words_of(given)
        ways.append((first, f" {shlex.join(arguments)}".rstrip()))
    for bot, rest in ways:
        names = [bot]
        if looks_like_path(bot) or (os.path.exists(bot) and not is_name_taken(bot, database)):
            own = default_name(Path(bot))
            names.append(f"{own}@{LOCAL}" if is_name_taken(own, database) else own)
        for name in names:
            yield from (printable(name + rest), printable(f"{name}{rest} (A)"))


def _key(name: str) -> str:
    """Return one spelling of a name in any case, or of a path with or without its last slash."""
    return f"./{os.path.normpath(name)}" if looks_like_path(name) else fold(name)
