"""This module gives a tournament the recipe of each of its bots, which it then keeps."""

from collections.abc import Iterable, Mapping

from arena.bots.packages.rules import require_allowed
from arena.errors import InputError, Warn
from arena.execution.runtime import Runtime
from arena.records.settings import Conditions, Entry, Recipe, Settings
from arena.store.setups import Setups
from arena.submission.setups import setup_for_play, stored_setup
from arena.text import about


def recipes_of(
    entries: Iterable[Entry],
    pinned: Mapping[str, Recipe],
    settings: Settings,
    runtime: Runtime,
    warn: Warn,
) -> dict[str, Recipe]:
    """Return the recipes by version: those that are pinned, and one for each new version."""
    recipes = dict(pinned)
    conditions = Conditions(settings.limits, settings.rules, settings.games, settings.packages)
    for entry in sorted(entries, key=lambda entry: entry.version):
        if entry.version in recipes:
            continue
        try:
            setup = stored_setup(entry.version, runtime)
        except InputError:
            continue  # A damaged snapshot matters only if the bot is to play.
        with about(entry.name):
            setup = setup or setup_for_play(entry, runtime, conditions, warn)
            require_allowed(setup.recipe.packages, conditions.packages)
        if setup.recipe.packages:  # The lock holds for the version's next tournament too.
            Setups(runtime.database).put(entry.version, setup)
        recipes[entry.version] = setup.recipe
    return recipes
