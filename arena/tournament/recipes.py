"""This module gives a tournament the recipe of each of its bots, which it then keeps."""

from collections.abc import Iterable, Mapping

from arena.errors import CheckError, InputError, Warn
from arena.execution.runtime import Runtime
from arena.records.settings import Conditions, Entry, Recipe, Settings
from arena.sandbox.program import Sandbox
from arena.submission.setups import (
    check_entry,
    is_allowed,
    keep_setup,
    require_recognisable,
    setup_for_play,
    stored_setup,
)
from arena.text import about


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
