"""Which bot a `BotRef` means: in a tournament file, in a command, or among stored entries.

A submitted bot's name wins over a bundled bot's, that over a file, and that over `NAME@VERSION`.
"""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from arena.bots.bot_ref import BotRef, default_name, local_name, twin_names, with_version
from arena.bots.manifest import how_to_name
from arena.bots.snapshots import without_arguments
from arena.bundled import ANY_GAME_BOTS, bundled_bots
from arena.engine.game import Game
from arena.engine.scale import scale_of
from arena.errors import DamageError, InputError, Warn
from arena.execution.runtime import Runtime
from arena.games import GAMES
from arena.records.settings import HOUSE, Conditions, Entry, Limits
from arena.sandbox.program import Program
from arena.store.database import Database
from arena.store.home import Home
from arena.store.owners import is_same_owner
from arena.store.roster import Roster, Submitted
from arena.store.tournaments import Tournaments
from arena.submission.setups import keep_setup, setup_for_play, stored_setup
from arena.text import about, fold, listed, one_of, printable, quoted, suggestion

MOST_DECISIONS_TO_SEARCH = 30_000
"""A quick search makes this many in about three minutes."""


class Found(NamedTuple):
    entry: Entry
    is_bundled: bool = False
    is_withdrawn: bool = False
    notes: tuple[str, ...] = ()
    """What was unpacked or left out, for a bot given by path."""
    is_path: bool = False
    names_version: bool = False


class UnknownBotError(InputError):
    """No bot has this name or path."""


def find_bot(ref: BotRef, runtime: Runtime) -> Found:
    """Return the bot that a tournament file means, before any arguments are added to it."""
    roster = Roster(runtime.database)
    if submitted := roster.find(ref.text):
        return Found(submitted.entry, is_withdrawn=submitted.withdrawn)
    if fold(ref.text) in bundled_bots():
        return bundled_bot(fold(ref.text), runtime)
    if ref.is_on_disk():
        with about(ref.text):
            version, manifest, notes = runtime.bot_store.take(ref.path)
        entry = Entry(default_name(ref.path), "", version, manifest.games)
        return Found(entry, notes=notes, is_path=True)
    if ref.looks_like_path:
        raise UnknownBotError(f"there is no file or folder {quoted(str(ref.path))}.")
    if ref.prefix is not None and (versions := versions_of(ref.name, runtime)):
        entries = {each.entry.version: each.entry for each in versions}
        entry = entries[version_meant(versions[0].entry.name, ref.prefix, entries)]
        is_withdrawn = bool((submitted := roster.find(ref.name)) and submitted.withdrawn)
        return Found(entry, is_withdrawn=is_withdrawn, names_version=True)
    known = [*(bot.entry.name for bot in roster.all()), *bundled_bots()]
    raise UnknownBotError(f"unknown bot {quoted(ref.name)}. {suggestion(ref.name, known)}")


def with_arguments(found: Found, arguments: Sequence[str], runtime: Runtime) -> Found:
    """Return the variant that starts with these arguments, and with the bot's own recipe."""
    if not arguments:
        return found
    version = runtime.bot_store.with_arguments(found.entry.version, arguments)
    if setup := stored_setup(found.entry.version, runtime):
        keep_setup(version, setup, runtime)
    return found._replace(entry=replace(found.entry, version=version))


def bundled_bot(name: str, runtime: Runtime) -> Found:
    version, manifest, _ = runtime.bot_store.take(bundled_bots()[name])
    runtime.bot_store.trusted.add(version)
    games = tuple(GAMES) if name in ANY_GAME_BOTS else manifest.games
    return Found(Entry(name, "", version, games), is_bundled=True)


def house_bot(game: Game, boards: float, runtime: Runtime) -> Entry:
    """Return the bot that fills a game's spare sides, which is trusted as the game is."""
    bot, store = house_bot_for(game, boards), runtime.bot_store
    with about(f"the house bot of {game.name}, {bot}"):
        version = store.take(bundled_bots().get(bot, Path(bot))).version
    store.trusted.add(version)
    if bot == "search":
        version = store.with_arguments(version, ["--quick"])
    return Entry(HOUSE, "", version, (game.name,))


def house_bot_for(game: Game, boards: float) -> str:
    """Return the game's own house bot, or else the best that can play so many boards at a stretch.

    Each table's boards count. A job that goes on until it is told to stop has `math.inf`.
    """
    if game.house_bot:
        return game.house_bot
    return "search" if boards * scale_of(game).decisions <= MOST_DECISIONS_TO_SEARCH else "random"


# In a command


class TypedBot(NamedTuple):
    found: Found
    label: str
    """What the output calls it, which is never the name of another submitted or bundled bot."""


def typed_bot(given: str, runtime: Runtime) -> TypedBot:
    """Return the bot that one word of a command means, as in `mine@1a2b` or `mine.py --depth 3`.

    Unlike a tournament file, a command may add arguments, or use a name that a tournament gave.
    """
    whole = BotRef(given)
    try:
        return _labelled(whole, runtime)
    except InputError as error:
        if not (ref := whole.split()).arguments:
            raise
        try:
            found, label = _labelled(ref, runtime)
        except UnknownBotError:
            if ref.arguments[0].startswith("-"):
                raise
            raise error from None  # It is more likely one path with a space in it.
    with about(ref.text):
        return TypedBot(with_arguments(found, ref.arguments, runtime), label)


def ready_bot(
    given: str, game: str, limits: Limits, runtime: Runtime, warn: Warn
) -> tuple[Entry, Program]:
    """Find and build a bot that is to play one game outside a tournament, under its label."""
    found, label = typed_bot(given, runtime)
    entry = found.entry
    with about(given):
        if game not in entry.games:
            cure = (
                f"These play every game: {', '.join(ANY_GAME_BOTS)}."
                if found.is_bundled
                else how_to_name([game])
            )
            raise InputError(f"it does not play {game}, only {', '.join(entry.games)}. {cure}")
        setup = setup_for_play(entry, runtime, Conditions(limits, {}, (game,)), warn)
        return replace(entry, name=label), runtime.program(entry.version, limits, setup.recipe)


def ready_house_bot(
    game: Game, boards: float, limits: Limits, runtime: Runtime, warn: Warn
) -> tuple[Entry, Program]:
    """Build a game's house bot, to play outside a tournament."""
    house = house_bot(game, boards, runtime)
    setup = setup_for_play(house, runtime, Conditions(limits, {}, (game.name,)), warn)
    return house, runtime.program(house.version, limits, setup.recipe)


def submitted_bot(given: str, roster: Roster) -> Submitted:
    """Return the submitted bot that a ruling is about, which applies to all of its versions."""
    ref = BotRef(given)
    if (found := roster.find(ref.name)) is None:
        known = [bot.entry.name for bot in roster.all()]
        cure = suggestion(ref.name, known) if known else "None has been submitted to this home."
        if ref.name.strip() and (owned := roster.bots_of(ref.name)):
            cure = f"That is the owner of: {', '.join(owned)}."
        if renamed := roster.earlier_names().get(fold(ref.name)):
            cure = f"It has been renamed to {renamed}."
        raise InputError(f"unknown bot {quoted(ref.name)}. {cure}")
    if ref.prefix is not None:
        versions = dict.fromkeys(entry.version for entry, _ in roster.history(ref.name))
        if version_meant(found.entry.name, ref.prefix, versions) != found.entry.version:
            raise InputError(
                "that names one version, but this command applies to all of them. Give only the "
                f"bot's name: {found.entry.name}"
            )
    return found


def _labelled(ref: BotRef, runtime: Runtime) -> TypedBot:
    try:
        found = find_bot(ref, runtime)
    except InputError:
        # A file that is refused must not give way to an earlier snapshot of it.
        if ref.is_on_disk() or not (entered := known_versions(runtime.database, ref.text)):
            raise
        found = Found(entered[0].entry)
    name = found.entry.name
    if found.names_version:
        name = with_version(name, found.entry.version)
    elif found.is_path and _is_name_taken(name, runtime.database):
        name = ref.text
    return TypedBot(found, ref.label(name))


def _is_name_taken(name: str, database: Database) -> bool:
    return fold(name) in bundled_bots() or Roster(database).find(name) is not None


# Versions


class KnownVersion(NamedTuple):
    entry: Entry
    submitted_at: str | None
    tournament: str | None
    """Where a version that was never submitted has played."""


def versions_of(name: str, runtime: Runtime) -> list[KnownVersion]:
    """Return the versions that `NAME@VERSION` can mean, the latest first."""
    known = known_versions(runtime.database, name)
    if fold(name) not in bundled_bots():
        return known
    installed = bundled_bot(fold(name), runtime).entry
    earlier = (each for each in known if each.entry.version != installed.version)
    return [KnownVersion(installed, None, None), *earlier]


def known_versions(database: Database, name: str) -> list[KnownVersion]:
    """Return a submitted bot's versions, or else those that tournaments entered under this name.

    The latest comes first.
    """
    history = Roster(database).history(name)
    found = [KnownVersion(entry, at, None) for entry, at in history] or _entered(database, name)
    distinct: dict[str, KnownVersion] = {}
    for each in found:
        distinct.setdefault(each.entry.version, each)
    return list(distinct.values())


def version_meant(name: str, prefix: str, versions: Collection[str]) -> str:
    """Return the one version that starts with this prefix, or else list them in an error."""
    matching = [version for version in versions if prefix and version.startswith(prefix)]
    if len(matching) == 1:
        return matching[0]
    cause = (
        f"{quoted(prefix)} starts {len(matching)} versions of {printable(name)}"
        if matching
        else f"{printable(name)} has no version that starts with {quoted(prefix)}"
    )
    choices = [with_version(name, version) for version in matching or versions]
    raise InputError(f"{cause}. Choose from: {listed(choices)}.")


def _entered(database: Database, name: str) -> Iterator[KnownVersion]:
    tournaments = Tournaments(database)
    for tournament in tournaments.names():
        with suppress(DamageError):
            results = tournaments.named(tournament)
            for entry in results.tournament.entries:
                if fold(entry.name) == fold(name):
                    for version in (entry.version, *results.versions_of(entry.name)):
                        yield KnownVersion(replace(entry, version=version), None, tournament)


# Among stored entries


def entry_meant(given: str, entries: Collection[Entry], others: Collection[str]) -> str:
    """Return the name of the entry that a user means. Any version must be the one entered."""
    ref, names = BotRef(given), [*(entry.name for entry in entries), *others]
    own = {entry.version: entry.name for entry in entries_named(ref.name, entries)}
    if ref.prefix is None or not own or fold(given) in map(fold, names):
        return one_of(given, names, "bot")
    with about("among the tournament's entries"):
        return own[version_meant(BotRef(next(iter(own.values()))).name, ref.prefix, own)]


def entries_named(name: str, entries: Collection[Entry]) -> list[Entry]:
    """Return the entries that are called by this name, with or without an `@` after it."""
    return [entry for entry in entries if fold(BotRef(entry.name).name) == fold(name)]


def name_given_to(ref: BotRef, names: Collection[str], database: Database) -> str | None:
    """Return the one of these names that a tournament or a comparison gave to this bot.

    A stored entry does not say how it was typed, and its files may have changed or gone since. So
    the names that it could have been given are made again, by the functions that gave them.
    """
    if ref.text in names:
        return ref.text
    by_key = {BotRef(name).key: name for name in names}
    keys = (BotRef(name).key for name in _possible_names(ref, database))
    return next(filter(None, map(by_key.get, keys)), None)


def _possible_names(whole: BotRef, database: Database) -> Iterator[str]:
    readings = [whole]
    with suppress(InputError):
        readings.append(whole.split())
    for ref in readings:
        names = [ref.text]
        if ref.looks_like_path or (ref.is_on_disk() and not _is_name_taken(ref.text, database)):
            own = default_name(ref.path)
            names.append(local_name(own) if _is_name_taken(own, database) else own)
        for label in map(ref.label, names):
            yield from (label, twin_names(label)[0])
    # A closed table may show a name that the bot no longer has.
    for earlier, present in Roster(database).earlier_names().items():
        if fold(whole.text) in (earlier, fold(present)):
            yield from (present, earlier)


def origin_of(entry: Entry, home: Home, database: Database) -> Entry:
    """Return the submitted bot of which a tournament's entry is a version or a variant, if any.

    Otherwise return the entry.
    """
    roster = Roster(database)
    if (namesake := roster.find(entry.name)) and is_same_owner(namesake.entry.owner, entry.owner):
        return namesake.entry
    return next(iter(sources_of(entry, home, database)), entry)


def sources_of(entry: Entry, home: Home, database: Database) -> list[Entry]:
    """Return the submitted bots of which a version has the entry's files, arguments aside."""
    versions = {entry.version, without_arguments(home.snapshots / entry.version)}
    return [bot.entry for bot in Roster(database).bots_with(entry.owner, versions)]
