"""A version's setup: the one that is stored, or else the first that works."""

from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from arena.bots.frozen_recipe import recipe_before_schema_5
from arena.bots.packages.rules import require_allowed, require_fit
from arena.errors import DamageError, InputError, Warn
from arena.execution.runtime import Runtime
from arena.records.settings import Conditions, Entry, Setup
from arena.store.tournaments import Tournaments
from arena.store.versions import Setups
from arena.submission.attempts import Attempts, Checked, check

_KEEPS_ITS_RECIPE = (
    "An earlier release stored this version, so it is still built and started in that release's "
    "way."
)


def stored_setup(version: str, runtime: Runtime) -> Setup | None:
    def of_older_version() -> Setup:
        recipe = recipe_before_schema_5(runtime.bot_store.snapshot(version))
        return Setup(recipe, (_KEEPS_ITS_RECIPE,))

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
    attempts = Attempts(entry, runtime, conditions)
    if checked := attempts.first_to_pass():
        return checked
    raise attempts.refusal(notes)


def lacks_packages(entry: Entry, runtime: Runtime, conditions: Conditions) -> bool:
    """Return whether a version was stored without a package that it wants and may have."""
    setup = _usable_setup(entry.version, runtime)
    if setup is None or not setup.warnings:  # Whatever is left out has a warning.
        return False
    return Attempts(entry, runtime, conditions).wants_more_than(setup)


def repaired(
    entry: Entry, runtime: Runtime, conditions: Conditions
) -> tuple[Entry, Checked] | None:
    """Lock a version that `lacks_packages` afresh, and store that if it gains one and loses none.

    What has played or is frozen must not change, so such a bot comes back as a new version.
    """
    before = _usable_setup(entry.version, runtime)
    assert before is not None
    if Tournaments(runtime.database).hold(entry.version):
        entry = replace(entry, version=runtime.bot_store.with_arguments(entry.version, ()))
        if _usable_setup(entry.version, runtime):  # It has been repaired before.
            return entry, check_entry(entry, runtime, conditions)
    checked = Attempts(entry, runtime, conditions).first_to_pass()
    if checked is None or not checked.setup.recipe.asked_for() > before.recipe.asked_for():
        return None
    Setups(runtime.database).put(entry.version, checked.setup)
    return entry, checked


def setup_for_play(entry: Entry, runtime: Runtime, conditions: Conditions, warn: Warn) -> Setup:
    """Return the setup of a bot that needs no check, and so is checked only to choose one."""
    if setup := stored_setup(entry.version, runtime):
        return setup
    attempts = Attempts(entry, runtime, conditions)
    if (setup := attempts.only_setup()) is None:
        checked = attempts.first_to_pass()
        if (setup := checked.setup if checked else next(iter(attempts.built()), None)) is None:
            raise attempts.refusal()
    for warning in setup.warnings:
        warn(f"{entry.name}: {warning}")
    return setup


def require_recognisable(entry: Entry, runtime: Runtime, conditions: Conditions) -> None:
    """Raise if no way to start the bot can be read from its files. Nothing is run."""
    Attempts(entry, runtime, conditions)


def is_allowed(setup: Setup, conditions: Conditions) -> bool:
    try:
        require_allowed(setup.recipe.packages, conditions.packages)
    except InputError:
        return False
    return True


def _usable_setup(version: str, runtime: Runtime) -> Setup | None:
    """Return the stored setup, unless it is damaged or its lock is for another kind of host."""
    with suppress(DamageError, InputError):
        setup = stored_setup(version, runtime)
        require_fit(setup.recipe.packages if setup else ())
        return setup
    return None
