"""This module tries a version's proposals in turn, until the bot passes its check under one."""

import time
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from arena.bots.basic_recipe import basic_recipe
from arena.bots.languages import shell_line
from arena.bots.packages.fetching import Locked, lock_packages
from arena.bots.packages.needs import Needs, needs_of
from arena.bots.packages.rules import allows
from arena.bots.recognition.explanation import lines_on, notes_on
from arena.bots.recognition.files import BotFiles
from arena.bots.recognition.made_program import changed_data, with_made_program
from arena.bots.recognition.makefile import MAKE
from arena.bots.recognition.project_folder import project_folder
from arena.bots.recognition.proposal import Proposal
from arena.bots.recognition.proposals import proposals_for
from arena.bots.recognition.wanted_packages import wanted_packages
from arena.errors import CheckError, InputError
from arena.execution.runtime import Runtime
from arena.records.settings import Conditions, Entry, Setup
from arena.submission.checking import Checked, check
from arena.submission.redaction import without_host_folders
from arena.text import listed, printable, quoted

MAX_SECONDS = 600
"""After this long, only the basic recipe is still tried."""


class _Attempt(NamedTuple):
    proposal: Proposal
    needs: Needs
    with_packages: bool


class _Failure(NamedTuple):
    attempt: _Attempt
    error: InputError | CheckError
    setup: Setup | None
    is_built: bool


class Attempts:
    """These are each proposal with the packages that it wants, and then some with none."""

    def __init__(self, entry: Entry, runtime: Runtime, conditions: Conditions) -> None:
        self._entry, self._runtime, self._conditions = entry, runtime, conditions
        self._snapshot = runtime.bot_store.snapshot(entry.version)
        self._files, self._folder = BotFiles(self._snapshot), project_folder(self._snapshot)
        needs = needs_of(self._snapshot / self._folder)
        self._locks: dict[Needs, Locked | CheckError] = {}
        self._failures: list[_Failure] = []
        self._all = [
            _Attempt(proposal, wanted_packages(self._snapshot, self._folder, needs, proposal), True)
            for proposal in proposals_for(self._snapshot)
        ]
        self._all += [
            attempt._replace(with_packages=False)
            for attempt in self._all
            if attempt.needs and (not attempt.proposal.npm_tools or attempt is self._all[-1])
        ]

    def only_setup(self) -> Setup | None:
        """Return the setup without a check, if there is nothing to choose."""
        self._runtime.bot_store.require_may_start(self._entry.version)
        first, *others = self._all
        return None if others else self._with_program(first, self._locked(first))

    def wants_more_than(self, setup: Setup) -> bool:
        """Return whether the bot asks for a package that is allowed, and that this setup lacks."""
        lacking = set(self._all[0].needs.names()) - setup.recipe.asked_for()
        return any(allows(self._conditions.packages, *each) for each in lacking)

    def first_to_pass(self) -> Checked | None:
        self._runtime.bot_store.require_may_start(self._entry.version)
        deadline = time.monotonic() + MAX_SECONDS
        for attempt in self._all:
            if self._failures and time.monotonic() > deadline and not self._is_basic(attempt):
                continue
            setup, is_built = None, False
            try:
                setup = self._locked(attempt)
                setup = self._with_program(attempt, setup)
                if any(each.recipe == setup.recipe for each in self.built()):
                    continue
                limits = self._conditions.limits
                program = self._runtime.program(self._entry.version, limits, setup.recipe)
                is_built = True
                checks = check(self._entry, program, self._runtime, self._conditions)
            except (InputError, CheckError) as error:
                self._failures.append(_Failure(attempt, error, setup, is_built))
            else:
                warnings = (self._why_not_the_first(attempt, setup),) if self._failures else ()
                return Checked(replace(setup, warnings=setup.warnings + warnings), checks)
        return None

    def built(self) -> list[Setup]:
        """Return the setups under which the bot was built, and then failed its check."""
        return [each.setup for each in self._failures if each.setup and each.is_built]

    def refusal(self, notes: Sequence[str] = ()) -> InputError | CheckError:
        """Return the likeliest recipe's error, with that of the first which could be built."""
        first = self._failures[0]
        shown = next((each for each in self._failures if each.is_built), first)
        if first.attempt.proposal.obstacle:
            shown = first
        lines = [str(first.error)]
        if shown is not first:
            lines.append(f"Tried without that, it {str(shown.error).removeprefix('it ')}")
        details = shown.attempt.needs.warnings
        if setup := shown.setup:
            details = (*(lines_on(setup) if shown.is_built else setup.notes), *setup.warnings)
        lines += (f"  {line}" for line in (*details, *notes))
        return type(first.error)("\n".join(lines), hint=shown.error.hint)

    def _is_basic(self, attempt: _Attempt) -> bool:
        with suppress(InputError):
            return attempt.proposal.recipe == basic_recipe(self._snapshot)
        return False

    def _locked(self, attempt: _Attempt) -> Setup:
        proposal, needs, with_packages = attempt
        if proposal.obstacle:
            raise proposal.obstacle
        packages, warnings = self._lock(needs) if needs and with_packages else Locked((), ())
        return Setup(
            proposal.recipe._replace(packages=packages),
            notes_on(self._files, self._folder, proposal, needs.files),
            (*proposal.warnings, *needs.warnings, *warnings),
        )

    def _lock(self, needs: Needs) -> Locked:
        if needs not in self._locks:
            try:
                store = self._runtime.bot_store.packages
                self._locks[needs] = lock_packages(store, needs, self._conditions.packages)
            except CheckError as error:
                self._locks[needs] = error
        if isinstance(outcome := self._locks[needs], CheckError):
            raise outcome
        return outcome

    def _with_program(self, attempt: _Attempt, setup: Setup) -> Setup:
        recipe, store = setup.recipe, self._runtime.bot_store
        uses_make = MAKE in str(recipe.build)
        if not (uses_make or attempt.proposal.runs_what_is_made):
            return setup
        installed = store.packages.installed(recipe.packages)
        built = store.ready_folder(self._entry.version, recipe, installed)
        if attempt.proposal.runs_what_is_made:
            setup = replace(setup, recipe=with_made_program(recipe, self._snapshot, built))
        if uses_make and (changed := changed_data(self._files, built)):
            warning = f"its Makefile changed or removed {listed(changed)}, which was handed in."
            setup = replace(setup, warnings=(*setup.warnings, warning))
        return setup

    def _why_not_the_first(self, passed: _Attempt, setup: Setup) -> str:
        first = self._failures[0]
        tried = first.attempt.proposal
        cause = without_host_folders(str(first.error), self._runtime.home)
        if passed.proposal == tried:
            return f"it plays without its packages, which could not be used: {cause}"
        unbuilt = ", with nothing built" if tried.recipe.build and not setup.recipe.build else ""
        return (
            f"the likeliest way to build and run it failed, so it plays as "
            f"{quoted(shell_line(setup.recipe.run))}{unbuilt}. Make sure that you mean that "
            f"program. Tried first: {printable(tried.recognised)}: {cause}"
        )
