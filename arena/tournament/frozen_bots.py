"""The bots of a frozen tournament, and whether its file still agrees with them."""

from collections.abc import Callable, Sequence

from arena.bots.variants import arguments_in
from arena.bundled import bundled_bots
from arena.errors import InputError, Warn
from arena.execution.runtime import Runtime
from arena.records.settings import Entry
from arena.store.roster import Roster
from arena.store.versions import LOCAL, split_version, with_version
from arena.submission.lookup import (
    Found,
    bundled_bot,
    default_name,
    find_bot,
    looks_like_path,
    origin_of,
    sources_of,
    with_arguments,
)
from arena.text import about, fold, listed, quoted
from arena.tournament.file import TournamentFile
from arena.tournament.listed_bots import Listed
from arena.tournament.variants import Variant


def frozen_bots(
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

    def key_of(given: str) -> str:
        if fold(given) in bots or fold(given) in bundled_bots():
            return fold(given)
        name, prefix = split_version(given)
        own = fold(default_name(file.path.parent / given))
        keys = [f"{own}@{LOCAL}", own]
        if prefix:
            versions = (e for e in _entries_named(name, frozen) if e.version.startswith(prefix))
            keys += (fold(entry.name) for entry in versions)
        return next((key for key in keys if key in bots), own)

    named = (*(file.bots or ()), *file.also, *file.baselines)
    with about(file.label):
        for given in named:
            _require_same_version(given, file, frozen, runtime)
        for variant in file.variants:
            if bot := bots.get(fold(variant.name)):
                _require_same_variant(variant, bot, file, runtime)
    wanted = {given: key_of(given) for given in (*named, *(each.name for each in file.variants))}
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
            cause = f"{quoted(given)} was no entry when {file.name} was frozen, and is left out."
            warn(_refusal(cause, file, runtime))
    baselines = {wanted[given] for given in file.baselines}
    return [bot._replace(is_baseline=key in baselines) for key, bot in bots.items()]


def _entries_named(name: str, frozen: Sequence[Entry]) -> list[Entry]:
    return [entry for entry in frozen if fold(split_version(entry.name)[0]) == fold(name)]


def _names_a_version(given: str) -> bool:
    return split_version(given)[1] is not None and not looks_like_path(given)


def _require_same_version(
    given: str, file: TournamentFile, frozen: Sequence[Entry], runtime: Runtime
) -> None:
    name, prefix = split_version(given)
    if not _names_a_version(given) or not (own := _entries_named(name, frozen)):
        return
    if not any(prefix and entry.version.startswith(prefix) for entry in own):
        find_bot(given, file.path.parent, runtime)  # It lists the versions, if this is none.
        versions = [with_version(split_version(entry.name)[0], entry.version) for entry in own]
        cause = f"it names {quoted(given)}, but was frozen with {listed(versions)}."
        raise _refusal(cause, file, runtime)


def _require_same_variant(
    variant: Variant, bot: Listed, file: TournamentFile, runtime: Runtime
) -> None:
    if _names_a_version(variant.bot):
        found = find_bot(variant.bot, file.path.parent, runtime)
        is_same = (
            with_arguments(found, variant.arguments, runtime).entry.version == bot.entry.version
        )
    else:
        submitted = Roster(runtime.database).find(variant.bot)
        arguments = arguments_in(runtime.bot_store.snapshot(bot.entry.version))
        is_of_that_bot = not submitted or submitted.entry in sources_of(
            bot.entry, runtime.home, runtime.database
        )
        is_same = is_of_that_bot and tuple(arguments) == variant.arguments
    if not is_same:
        cause = f"the variant {variant.name} was frozen with another bot or other arguments."
        raise _refusal(cause, file, runtime)


def _refusal(cause: str, file: TournamentFile, runtime: Runtime) -> InputError:
    given = str(file.path) if file.path.is_file() else file.name
    freeze = runtime.home.command_line("freeze", given)
    return InputError(
        cause,
        hint="Change the file back, or freeze it afresh, which also takes the latest of each bot "
        f"that it gives no version:\n  {freeze} --undo\n  {freeze} --latest",
    )
