"""A tournament's entries: which bots its file enters, under which names, and by which recipes."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from arena.bots.bot_ref import BotRef, default_name, local_name, with_version
from arena.bots.snapshots import arguments_in
from arena.bundled import ANY_GAME_BOTS, bundled_bots
from arena.errors import CheckError, InputError, Warn
from arena.execution.runtime import Runtime
from arena.games import DEFAULT_GAMES
from arena.records.settings import HOUSE, Conditions, Entry, Recipe, Settings, Tournament
from arena.sandbox.program import Sandbox
from arena.store.database import Database
from arena.store.roster import Roster
from arena.store.rulings import Disqualifications, StoredTerms
from arena.submission.lookup import (
    Found,
    UnknownBotError,
    bundled_bot,
    entries_named,
    find_bot,
    origin_of,
    sources_of,
    with_arguments,
)
from arena.submission.setups import (
    check_entry,
    is_allowed,
    keep_setup,
    require_recognisable,
    setup_for_play,
    stored_setup,
)
from arena.text import about, fold, listed, quoted
from arena.tournament.file import TournamentFile
from arena.tournament.formats import format_of
from arena.tournament.renames import with_present_names
from arena.tournament.seeding import best_of, seeded_entries
from arena.tournament.variants import MAX_BOTS, VARIANT_EXAMPLE


class Listed(NamedTuple):
    entry: Entry
    """The name and the version that play."""
    found: Found
    """The bot that the file names, of which the entry may be a variant."""
    is_baseline: bool = False


class Entries(NamedTuple):
    entries: tuple[Entry, ...]
    """Sorted by name, so that the order in the file changes nothing."""
    bundled: dict[str, Entry]
    baselines: tuple[str, ...]
    disqualified: list[Listed]
    """The bots that are left out for that reason."""
    seeds: tuple[str, ...]
    """The entries in the order of the file's `seeding`, if it has one."""


def entries_of(
    file: TournamentFile, runtime: Runtime, earlier: Tournament | None, warn: Warn
) -> Entries:
    """Return the entries, baselines included. A bundled bot keeps its `earlier` version.

    Here, and in `earlier`, each bot has its present name.
    """
    file = with_present_names(file, Roster(runtime.database))
    bundled: dict[str, Entry] = {}

    def pin(bot: Found) -> Found:
        if bot.is_bundled and bot.entry.name not in bundled:
            bundled[bot.entry.name] = _as_pinned(bot.entry, file, earlier, warn)
            runtime.bot_store.trusted.add(bundled[bot.entry.name].version)
        return bot._replace(entry=bundled[bot.entry.name]) if bot.is_bundled else bot

    terms = StoredTerms(runtime.database).of(file.name)
    seeded = seeded_entries(file, earlier, runtime.database, warn) if file.settings.seeding else {}
    if terms.frozen_at:
        bots = _frozen_bots(file, terms.frozen_entries, runtime, pin, warn)
        bots += (
            _as_seeded(e, True, runtime, pin) for e in seeded if file.bots is None and seeded[e]
        )
    elif seeded and file.bots is None:
        bots = [_as_seeded(*each, runtime, pin) for each in seeded.items()]
    else:
        bots = _listed_bots(file, runtime, pin, set(earlier.entries if earlier else ()))
    disqualifications, disqualified = Disqualifications(runtime.database), []
    entries, baselines = [], []
    for each in bots:
        entry, found, is_baseline = each
        if disqualifications.find(found.entry):
            warn(f"{entry.name} is disqualified, and is left out.")
            disqualified.append(each)
        elif found.is_withdrawn:
            warn(f"{entry.name} was withdrawn, and is left out. Submit it again to bring it back.")
        elif set(entry.games).isdisjoint(file.settings.games):
            cure = f' A tournament file can name its game: games = ["{entry.games[0]}"]'
            told = f"{entry.name} plays none of this tournament's games, and is left out."
            warn(told if file.names_games else told + cure)
        else:
            entries.append(entry)
            baselines += [entry.name] * is_baseline
    if format_of(file.settings).needs_every_game:
        entries = _in_every_game(entries, file, warn)
    if seeded:
        entries = best_of(entries, seeded, file.settings.top, warn)
    seeds = tuple(entry.name for entry in entries) if seeded else ()
    entries.sort(key=lambda entry: entry.name)
    return Entries(tuple(entries), bundled, tuple(sorted(baselines)), disqualified, seeds)


def _as_seeded(
    entry: Entry, is_bundled: bool, runtime: Runtime, pin: Callable[[Found], Found]
) -> Listed:
    """Return a bot at the version that was ranked."""
    if is_bundled:
        found = pin(bundled_bot(entry.name, runtime))
        return Listed(found.entry, found)
    origin = origin_of(entry, runtime.home, runtime.database)
    submitted = Roster(runtime.database).find(origin.name)
    return Listed(entry, Found(origin, is_withdrawn=bool(submitted and submitted.withdrawn)))


def _in_every_game(entries: Sequence[Entry], file: TournamentFile, warn: Warn) -> list[Entry]:
    players = Counter(game for entry in entries for game in entry.games)
    games = {game for game in file.settings.games if file.names_games or players[game] > 1}
    if partial := [entry.name for entry in entries if not games.issubset(entry.games)]:
        warn(f"these play only some of the games, and are left out: {listed(partial)}.")
    return [entry for entry in entries if games.issubset(entry.games)]


def _as_pinned(
    installed: Entry, file: TournamentFile, earlier: Tournament | None, warn: Warn
) -> Entry:
    entry = earlier.pins.bundled.get(installed.name, installed) if earlier else installed
    if entry.version != installed.version:
        warn(
            InputError(
                f"{entry.name} has changed since this tournament began. The tournament keeps the "
                "earlier version.",
                hint="With --restart, the new one plays.",
            )
        )
    # An earlier `search` may know only the bundled games, so it keeps those that it began with.
    is_earlier_search = entry.name == "search" and entry.version != installed.version
    if entry.name in ANY_GAME_BOTS and not is_earlier_search:  # What else is installed is ignored.
        return replace(entry, games=tuple(dict.fromkeys((*DEFAULT_GAMES, *file.settings.games))))
    return entry


def playable_games(file: TournamentFile, entries: Sequence[Entry], warn: Warn) -> tuple[str, ...]:
    players = {
        game: [entry.name for entry in entries if game in entry.games]
        for game in file.settings.games
    }
    short = [game for game, names in players.items() if len(names) < 2]
    if short and (file.names_games or len(short) == len(players)):
        has = f"only {players[short[0]][0]}" if players[short[0]] else "none"
        cure = 'Submit more, or list bundled ones, as in: bots = ["random", "passive"]'
        if format_of(file.settings).is_live:  # A list of `bots` would shut the uploads out.
            cure = 'Wait for uploads, or add: baselines = ["random", "heuristic"]'
        raise InputError(
            f"{file.label}: bots: too few. {short[0]} needs at least two, and has {has}. {cure}"
        )
    for game in short:
        warn(f"{game} is left out, since fewer than two of the bots play it.")
    return tuple(game for game in players if game not in short)


def recipes_of(
    entries: Iterable[Entry],
    pinned: Mapping[str, Recipe],
    settings: Settings,
    runtime: Runtime,
    warn: Warn,
) -> tuple[dict[str, Recipe], set[str]]:
    """Return the recipes by version, and the versions that need packages which are not allowed.

    Choosing a recipe can start the bot, so a dry run gets only those that are already stored.
    """
    recipes, barred = dict(pinned), set()
    conditions = Conditions.of(settings)
    for entry in sorted(entries, key=lambda entry: entry.version):
        if entry.version in recipes:
            continue
        try:
            setup = stored_setup(entry.version, runtime)
        except InputError:
            continue  # A damaged snapshot matters only if the bot is to play.
        cause = f"{entry.name} was entered with packages that this tournament does not allow"
        if runtime.sandbox_config.sandbox is Sandbox.NO_PROGRAMS:
            if setup is None:
                with about(entry.name):
                    require_recognisable(entry, runtime, conditions)
                continue
            if not is_allowed(setup, conditions):
                warn(f"{cause}. A run checks whether it plays without them.")
        elif setup is None:
            with about(entry.name):
                setup = setup_for_play(entry, runtime, conditions, warn)
            if setup.recipe.packages:  # The lock holds for the version's next tournament too.
                keep_setup(entry.version, setup, runtime)
        elif not is_allowed(setup, conditions):
            try:
                setup = check_entry(entry, runtime, conditions).setup
            except (InputError, CheckError):
                warn(f"{cause}, fails without them, and is left out. `arena check` says more.")
                barred.add(entry.version)
                continue
            warn(f"{cause}, and plays without them.")
        recipes[entry.version] = setup.recipe
    return recipes, barred


def keep_terms(file: TournamentFile, database: Database) -> None:
    """Store the file's terms, for a site that is not given the file. Call it while writing."""
    StoredTerms(database).change(
        file.name, deadline=file.deadline, bots_per_owner=file.bots_per_owner
    )


# Before a freeze


def _listed_bots(
    file: TournamentFile, runtime: Runtime, pin: Callable[[Found], Found], played: Collection[Entry]
) -> list[Listed]:
    """Return the bots that the file enters. `played` has the entries of its last run."""
    refs = file.bots
    if refs is None:
        # A withdrawal must not hide a disqualification from the export.
        is_disqualified = Disqualifications(runtime.database).find
        submitted = Roster(runtime.database).all()
        refs = [
            BotRef(b.entry.name) for b in submitted if not b.withdrawn or is_disqualified(b.entry)
        ]

    def find(ref: BotRef) -> Found:
        try:
            return pin(find_bot(ref, runtime))
        except UnknownBotError as error:
            if " -" not in ref.text:
                raise
            raise InputError(
                f"{error} Give arguments in a variant, as in {VARIANT_EXAMPLE}."
            ) from None

    variant_names = {fold(variant.variant_name) for variant in file.variants}
    with about(f"{file.label}: baselines"):
        _require_few(len(file.baselines))
        baselines = [find(ref) for ref in file.baselines if fold(ref.text) not in variant_names]
    with about(f"{file.label}: bots"):
        _require_few(len(refs) + len(file.variants))
        found = [find(ref) for ref in (*refs, *file.also)]
        entered, marked = {bot.entry for bot in found}, {bot.entry for bot in baselines}
        found += {bot.entry: bot for bot in baselines if bot.entry not in entered}.values()
        _require_few(len(found) + len(file.variants), "with the baselines, ")
        counts = Counter(fold(bot.entry.name) for bot in found)
        bots = [
            Listed(_named(bot, counts, played, runtime), bot, bot.entry in marked) for bot in found
        ]
        for variant in file.variants:
            bot = find(variant)
            is_baseline = fold(variant.variant_name) in (fold(ref.text) for ref in file.baselines)
            bots.append(Listed(_variant_entry(variant, bot, runtime), bot, is_baseline))
        _require_distinct([each.entry.name for each in bots])
    return bots


def _named(bot: Found, counts: Counter[str], played: Collection[Entry], runtime: Runtime) -> Entry:
    """Return the entry, with `@` in its name if it could be taken for another bot."""
    entry = bot.entry
    has_namesake = counts[fold(entry.name)] > 1
    if bot.names_version and has_namesake:
        return replace(entry, name=with_version(entry.name, entry.version))
    # A new name would make a finished tournament play again.
    local = replace(entry, name=local_name(entry.name))
    if bot.is_path and local in played:
        return local
    if bot.is_path and (submitted := Roster(runtime.database).find(entry.name)):
        may_keep = submitted.entry.version == entry.version or entry in played
        if has_namesake or not may_keep:
            return local
    return entry


def _variant_entry(variant: BotRef, bot: Found, runtime: Runtime) -> Entry:
    name = variant.variant_name
    with about(name):
        entry = with_arguments(bot, variant.arguments, runtime).entry
        if fold(name) in bundled_bots() and (name, entry) != (entry.name, bot.entry):
            raise InputError("that is a bundled bot's name. Give the variant another `name`.")
        submitted = Roster(runtime.database).find(name)
        if submitted and (bot.is_path or submitted.entry.name != entry.name):
            raise InputError("that is a submitted bot's name. Give the variant another `name`.")
    return replace(entry, name=name)


def _require_few(count: int, counting: str = "") -> None:
    if count > MAX_BOTS:
        raise InputError(f"{counting}there are more than the limit of {MAX_BOTS:,}.")


def _require_distinct(names: Sequence[str]) -> None:
    seen = set()
    for name in names:
        if fold(name) == HOUSE:
            raise InputError(f"the name {HOUSE} is reserved. Rename that bot's file or folder.")
        if fold(name) in seen:
            raise InputError(
                f"two bots are named {quoted(name)}. A bot given by path is named after its file "
                'or folder: list it once, or name one, as in { bot = "v2/mine.py", name = "v2" }.'
            )
        seen.add(fold(name))


# After a freeze


def _frozen_bots(
    file: TournamentFile,
    frozen: Sequence[Entry],
    runtime: Runtime,
    pin: Callable[[Found], Found],
    warn: Warn,
) -> list[Listed]:
    """Return the frozen entries with the file's bundled bots, or refuse any other version."""
    bots = {
        fold(entry.name): Listed(entry, Found(origin_of(entry, runtime.home, runtime.database)))
        for entry in frozen
    }

    def key_of(ref: BotRef) -> str:
        if fold(ref.text) in bots or fold(ref.text) in bundled_bots():
            return fold(ref.text)
        own = fold(default_name(ref.path))
        keys = [local_name(own), own]
        if prefix := ref.prefix:
            versions = (e for e in entries_named(ref.name, frozen) if e.version.startswith(prefix))
            keys += (fold(entry.name) for entry in versions)
        return next((key for key in keys if key in bots), own)

    named = [*(file.bots or ()), *file.also, *file.baselines]
    with about(file.label):
        for ref in named:
            _require_same_version(ref, file, frozen, runtime)
        for variant in file.variants:
            if bot := bots.get(fold(variant.variant_name)):
                _require_same_variant(variant, bot, file, runtime)
    named += (BotRef(variant.variant_name, variant.folder) for variant in file.variants)
    wanted = {ref.text: key_of(ref) for ref in named}
    dropped = [bots[key].entry.name for key in sorted(bots.keys() - wanted.values())]
    if dropped and file.bots is not None:
        warn(
            f"{file.name} is frozen, so it keeps what its file no longer lists: {listed(dropped)}."
        )
    for given, key in wanted.items():
        if key not in bots and fold(given) in bundled_bots():
            found = pin(bundled_bot(key, runtime))
            bots[key] = Listed(found.entry, found)
        elif key not in bots:
            cause = f"{quoted(given)} was not entered when {file.name} was frozen, and is left out."
            warn(_refusal(cause, file, runtime))
    baselines = {wanted[ref.text] for ref in file.baselines}
    return [bot._replace(is_baseline=key in baselines) for key, bot in bots.items()]


def _require_same_version(
    ref: BotRef, file: TournamentFile, frozen: Sequence[Entry], runtime: Runtime
) -> None:
    if not ref.names_version or not (own := entries_named(ref.name, frozen)):
        return
    if not any(ref.prefix and entry.version.startswith(ref.prefix) for entry in own):
        find_bot(ref, runtime)  # It lists the versions, if this is none.
        versions = [with_version(BotRef(entry.name).name, entry.version) for entry in own]
        cause = f"it names {quoted(ref.text)}, but was frozen with {listed(versions)}."
        raise _refusal(cause, file, runtime)


def _require_same_variant(
    variant: BotRef, bot: Listed, file: TournamentFile, runtime: Runtime
) -> None:
    if variant.names_version:
        found = with_arguments(find_bot(variant, runtime), variant.arguments, runtime)
        is_same = found.entry.version == bot.entry.version
    else:
        submitted = Roster(runtime.database).find(variant.text)
        arguments = arguments_in(runtime.bot_store.snapshot(bot.entry.version))
        is_of_that_bot = not submitted or submitted.entry in sources_of(
            bot.entry, runtime.home, runtime.database
        )
        is_same = is_of_that_bot and tuple(arguments) == variant.arguments
    if not is_same:
        name = variant.variant_name
        cause = f"the variant {name} was frozen with another bot or other arguments."
        raise _refusal(cause, file, runtime)


def _refusal(cause: str, file: TournamentFile, runtime: Runtime) -> InputError:
    given = str(file.path) if file.path.is_file() else file.name
    freeze = runtime.home.command_line("freeze", given)
    return InputError(
        cause,
        hint="Change the file back, or freeze it again. That also enters the latest version "
        f"of each bot for which the file names none:\n  {freeze} --undo\n  {freeze} "
        "--latest",
    )
