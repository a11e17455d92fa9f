"""This module finds the bots that a tournament file lists, and gives each a name of its own."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from arena.bundled import bundled_bots
from arena.errors import InputError
from arena.execution.runtime import Runtime
from arena.records.settings import HOUSE, Entry
from arena.store.disqualifications import Disqualifications
from arena.store.roster import Roster
from arena.store.versions import LOCAL, with_version
from arena.submission.lookup import Found, UnknownBotError, find_bot, with_arguments
from arena.text import about, fold, quoted
from arena.tournament.file import MAX_BOTS, TournamentFile
from arena.tournament.variants import EXAMPLE, Variant


class Listed(NamedTuple):
    entry: Entry
    """This has the name and the version that play."""
    found: Found
    """This is the bot that the file names, of which the entry may be a variant."""
    is_baseline: bool = False


def listed_bots(
    file: TournamentFile, runtime: Runtime, pin: Callable[[Found], Found], played: Collection[Entry]
) -> list[Listed]:
    """Return the bots that the file enters. `played` has the entries of its last run."""
    names = file.bots
    if names is None:
        # A withdrawal must not hide a disqualification from the export.
        is_disqualified = Disqualifications(runtime.database).find
        bots = Roster(runtime.database).all()
        names = [bot.entry.name for bot in bots if not bot.withdrawn or is_disqualified(bot.entry)]

    def find(given: str) -> Found:
        try:
            return pin(find_bot(given, file.path.parent, runtime))
        except UnknownBotError as error:
            if " -" not in given:
                raise
            raise InputError(f"{error} Give arguments in a variant, as in {EXAMPLE}.") from None

    variant_names = {fold(variant.name) for variant in file.variants}
    with about(f"{file.label}: baselines"):
        _require_few(len(file.baselines))
        baselines = [find(name) for name in file.baselines if fold(name) not in variant_names]
    with about(f"{file.label}: bots"):
        _require_few(len(names) + len(file.variants))
        found = [find(name) for name in (*names, *file.also)]
        entered, marked = {bot.entry for bot in found}, {bot.entry for bot in baselines}
        found += {bot.entry: bot for bot in baselines if bot.entry not in entered}.values()
        _require_few(len(found) + len(file.variants), "with the baselines, ")
        counts = Counter(fold(bot.entry.name) for bot in found)
        listed = [
            Listed(_named(bot, counts, played, runtime), bot, bot.entry in marked) for bot in found
        ]
        for variant in file.variants:
            bot = find(variant.bot)
            is_baseline = fold(variant.name) in map(fold, file.baselines)
            listed.append(Listed(_entry_of(variant, bot, runtime), bot, is_baseline))
        _require_distinct([each.entry.name for each in listed])
    return listed


def _named(bot: Found, counts: Counter[str], played: Collection[Entry], runtime: Runtime) -> Entry:
    """Return the entry, with `@` in its name if it could be taken for another bot."""
    entry = bot.entry
    has_namesake = counts[fold(entry.name)] > 1
    if bot.names_version and has_namesake:
        return replace(entry, name=with_version(entry.name, entry.version))
    if bot.is_path and (submitted := Roster(runtime.database).find(entry.name)):
        # A new name would make a finished tournament play again.
        may_keep = submitted.entry.version == entry.version or entry in played
        local = replace(entry, name=f"{entry.name}@{LOCAL}")
        if has_namesake or local in played or not may_keep:
            return local
    return entry


def _entry_of(variant: Variant, bot: Found, runtime: Runtime) -> Entry:
    with about(variant.name):
        entry = with_arguments(bot, variant.arguments, runtime).entry
        submitted = Roster(runtime.database).find(variant.name)
        is_another = submitted is not None and (bot.is_path or submitted.entry.name != entry.name)
        if fold(variant.name) in bundled_bots() and (variant.name, entry) != (
            entry.name,
            bot.entry,
        ):
            raise InputError("that is a bundled bot's name. Give the variant another `name`.")
        if is_another:
            raise InputError("that is a submitted bot's name. Give the variant another `name`.")
    return replace(entry, name=variant.name)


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
