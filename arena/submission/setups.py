"""This module gives a version its setup: the likeliest recipe under which the bot plays."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from arena.bots.basic_recipe import basic_recipe
from arena.bots.packages.needs import Needs
from arena.bots.packages.rules import require_allowed, require_fit
from arena.bots.packages.store import Locked
from arena.bots.recognition.explanation import lines_on, notes_on
from arena.bots.recognition.made_program import with_made_program
from arena.bots.recognition.proposal import Proposal
from arena.bots.recognition.proposals import proposals_for
from arena.bots.recognition.wanted_packages import wanted_packages
from arena.checks.trial import Passed, check_bot
from arena.errors import Advice, CheckError, DamageError, InputError, Warn
from arena.execution.runtime import Runtime
from arena.records.settings import Conditions, Entry, Recipe, Setup
from arena.store.setups import Setups
from arena.submission.redaction import without_host_folders
from arena.text import printable

_KEEPS_ITS_RECIPE = "An earlier release stored this version, and it keeps that release's recipe."


class Checked(NamedTuple):
    setup: Setup
    checks: list[Passed]


class _Attempt(NamedTuple):
    proposal: Proposal
    prepare: Callable[[], Setup]


class _Failure(NamedTuple):
    proposal: Proposal
    error: InputError | CheckError
    setup: Setup | None
    """If it has a setup, the bot was built, and failed only its check."""


def stored_setup(version: str, runtime: Runtime) -> Setup | None:
    def of_older_version() -> Setup:
        return Setup(basic_recipe(runtime.bot_store.snapshot(version)), (_KEEPS_ITS_RECIPE,))

    return Setups(runtime.database).find(version, of_older_version)


def check_entry(entry: Entry, runtime: Runtime, conditions: Conditions) -> Checked:
    """Build and check a bot, by its stored setup or else by the first under which it passes."""
    if setup := _usable_setup(entry.version, runtime):
        require_allowed(setup.recipe.packages, conditions.packages)
        return Checked(setup, _check(entry, setup.recipe, runtime, conditions))
    attempts = list(_attempts(entry.version, runtime, conditions))
    checked, failures = _first_to_pass(attempts, entry, runtime, conditions)
    if checked is None:
        raise _refusal(failures)
    return checked


def _usable_setup(version: str, runtime: Runtime) -> Setup | None:
    """Return the stored setup, unless it is damaged or its lock is for another kind of host."""
    with suppress(DamageError, InputError):
        setup = stored_setup(version, runtime)
        require_fit(setup.recipe.packages if setup else ())
        return setup
    return None


def setup_for_play(entry: Entry, runtime: Runtime, conditions: Conditions, warn: Warn) -> Setup:
    """Return the setup of a bot that needs no check, and so is checked only to choose one."""
    if setup := stored_setup(entry.version, runtime):
        return setup
    attempts = list(_attempts(entry.version, runtime, conditions))
    if len(attempts) == 1:
        setup = attempts[0].prepare()
    else:
        checked, failures = _first_to_pass(attempts, entry, runtime, conditions)
        built = (failure.setup for failure in failures if failure.setup)
        if (setup := checked.setup if checked else next(built, None)) is None:
            raise _refusal(failures)
    for warning in setup.warnings:
        warn(f"{entry.name}: {warning}")
    return setup


def _attempts(version: str, runtime: Runtime, conditions: Conditions) -> Iterator[_Attempt]:
    """Yield each proposal with the packages that it wants, and then some with none."""
    store = runtime.bot_store
    snapshot = store.snapshot(version)
    locks: dict[Needs, Locked | CheckError] = {}

    def lock(needs: Needs) -> Locked:
        if needs not in locks:
            try:
                locks[needs] = store.packages.lock(needs, conditions.packages)
            except CheckError as error:
                locks[needs] = error
        if isinstance(outcome := locks[needs], CheckError):
            raise outcome
        return outcome

    def prepare(proposal: Proposal, with_packages: bool) -> Setup:
        if proposal.obstacle:
            raise proposal.obstacle
        needs, recipe = wanted_packages(snapshot, proposal), proposal.recipe
        warnings = needs.warnings
        if needs and with_packages:
            locked = lock(needs)
            recipe, warnings = recipe._replace(packages=locked.packages), warnings + locked.warnings
        if proposal.runs_what_is_made:
            recipe = with_made_program(recipe, version, store)
        return Setup(recipe, notes_on(snapshot, proposal, needs), warnings)

    proposals = proposals_for(snapshot)
    wanting = [proposal for proposal in proposals if wanted_packages(snapshot, proposal)]
    for proposal in proposals:
        yield _Attempt(proposal, partial(prepare, proposal, True))
    for proposal in wanting:
        if not proposal.npm_tools or proposal.recipe == proposals[-1].recipe:
            yield _Attempt(proposal, partial(prepare, proposal, False))


def _first_to_pass(
    attempts: list[_Attempt], entry: Entry, runtime: Runtime, conditions: Conditions
) -> tuple[Checked | None, list[_Failure]]:
    failures: list[_Failure] = []
    for attempt in attempts:
        setup = None
        try:
            unbuilt = attempt.prepare()
            if any(each.setup and each.setup.recipe == unbuilt.recipe for each in failures):
                continue
            runtime.program(entry.version, conditions.limits, unbuilt.recipe)
            setup = unbuilt
            checks = _check(entry, setup.recipe, runtime, conditions)
        except (InputError, CheckError) as error:
            failures.append(_Failure(attempt.proposal, error, setup))
            continue
        if failures:
            cause = without_host_folders(str(failures[0].error), runtime.home)
            warning = f"{_what_it_plays_without(attempt, failures[0])}: {cause}"
            setup = replace(setup, warnings=(*setup.warnings, warning))
        return Checked(setup, checks), failures
    return None, failures


def _what_it_plays_without(passed: _Attempt, first: _Failure) -> str:
    if passed.proposal == first.proposal:
        return "It plays without the packages that it asks for, which could not be used"
    as_what = printable(first.proposal.recognised)
    failed = f"it failed as {as_what}" if as_what else "no better way was found"
    return f"It plays as {printable(passed.proposal.recognised)}, since {failed}"


def _refusal(failures: list[_Failure]) -> InputError | CheckError:
    """Return the likeliest recipe's error, and that of the first under which the bot was built."""
    first = failures[0]
    if first.proposal.obstacle:
        return first.proposal.obstacle
    shown = next((each for each in failures if each.setup), first)
    lines = [str(first.error)]
    if shown is not first:
        lines.append(f"Tried without that, it {str(shown.error).removeprefix('it ')}")
    if shown.setup:
        lines += (f"  {line}" for line in (*lines_on(shown.setup), *shown.setup.warnings))
    else:
        lines.append(f"  Recognised: {printable(first.proposal.recognised)}.")
    return type(first.error)(Advice("\n".join(lines), shown.error.advice.remedy))


def _check(entry: Entry, recipe: Recipe, runtime: Runtime, conditions: Conditions) -> list[Passed]:
    played = [game for game in entry.games if game in conditions.games] or entry.games
    games, limits = list(map(conditions.game, played)), conditions.limits
    program = runtime.program(entry.version, limits, recipe)
    transcript = runtime.home.checks / f"{entry.name}-{entry.version[:8]}.jsonl"
    return check_bot(program, games, limits, runtime.bot_store.sandbox_config, transcript)
