"""This module gives a version its setup: the one that is stored, or else the first that works."""

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from arena.bots.basic_recipe import basic_recipe
from arena.bots.packages.rules import require_allowed, require_fit
from arena.errors import DamageError, InputError, Warn
from arena.execution.runtime import Runtime
from arena.records.settings import Conditions, Entry, Setup
from arena.store.setups import Setups
from arena.submission.checking import Checked, check

if TYPE_CHECKING:
    from arena.submission.attempts import Attempts

_KEEPS_ITS_RECIPE = "An earlier release stored this version, and it keeps that release's recipe."


def stored_setup(version: str, runtime: Runtime) -> Setup | None:
    def of_older_version() -> Setup:
        return Setup(basic_recipe(runtime.bot_store.snapshot(version)), (_KEEPS_ITS_RECIPE,))

    return Setups(runtime.database).find(version, of_older_version)


def keep_setup(version: str, setup: Setup, runtime: Runtime) -> None:
    """Store a version's setup, unless it has one that this host can use."""
    if _usable_setup(version, runtime) is None:
        Setups(runtime.database).put(version, setup)


def check_entry(
    entry: Entry, runtime: Runtime, conditions: Conditions, notes: Sequence[str] = ()
) -> Checked:
    """Build and check a bot, by its stored setup if the contest allows that one's packages.

    A refusal ends with the `notes` on its snapshot.
    """
    setup = _usable_setup(entry.version, runtime)
    if setup and is_allowed(setup, conditions):
        program = runtime.program(entry.version, conditions.limits, setup.recipe)
        return Checked(setup, check(entry, program, runtime, conditions))
    attempts = _attempts(entry, runtime, conditions)
    if checked := attempts.first_to_pass():
        return checked
    raise attempts.refusal(notes)


def setup_for_play(entry: Entry, runtime: Runtime, conditions: Conditions, warn: Warn) -> Setup:
    """Return the setup of a bot that needs no check, and so is checked only to choose one."""
    if setup := stored_setup(entry.version, runtime):
        return setup
    attempts = _attempts(entry, runtime, conditions)
    if (setup := attempts.only_setup()) is None:
        checked = attempts.first_to_pass()
        if (setup := checked.setup if checked else next(iter(attempts.built()), None)) is None:
            raise attempts.refusal()
    for warning in setup.warnings:
        warn(f"{entry.name}: {warning}")
    return setup


def require_recognisable(version: str, runtime: Runtime) -> None:
    """Raise if no way to start the bot can be read from its files. Nothing is run."""
    from arena.bots.recognition.proposals import proposals_for  # It is slow to load.

    proposals_for(runtime.bot_store.snapshot(version))


def is_allowed(setup: Setup, conditions: Conditions) -> bool:
    try:
        require_allowed(setup.recipe.packages, conditions.packages)
    except InputError:
        return False
    return True


def _attempts(entry: Entry, runtime: Runtime, conditions: Conditions) -> "Attempts":
    from arena.submission import attempts  # It is slow to load, and most commands do without.

    return attempts.Attempts(entry, runtime, conditions)


def _usable_setup(version: str, runtime: Runtime) -> Setup | None:
    """Return the stored setup, unless it is damaged or its lock is for another kind of host."""
    with suppress(DamageError, InputError):
        setup = stored_setup(version, runtime)
        require_fit(setup.recipe.packages if setup else ())
        return setup
    return None
