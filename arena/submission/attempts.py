"""Attempts at a version's proposals, in turn, until the bot passes its check under one."""

import time
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from arena.bots.explanation import lines_on, notes_on
from arena.bots.file_hints import lfs_pointers, on_lfs_pointers
from arena.bots.makefiles import changed_data, with_made_program
from arena.bots.manifest import run_line
from arena.bots.packages.needs import Needs, needs_of, wanted_packages
from arena.bots.packages.package_store import Locked
from arena.bots.packages.rules import allows
from arena.bots.recognition import project_folder, proposals_for
from arena.checks.bot_check import Passed, check_bot
from arena.errors import CheckError, InputError
from arena.execution.runtime import Runtime
from arena.languages.bot_files import BotFiles
from arena.languages.language import Proposal
from arena.languages.toolchains import shell_line
from arena.records.settings import Conditions, Entry, Recipe, Setup
from arena.sandbox.program import Program
from arena.submission.redaction import without_host_folders
from arena.text import listed, printable, quoted

MAX_SECONDS = 600
"""The time after which only the plainest proposal is still tried."""

_NO_PACKAGES = "  Likely cause: it has none of its packages, for the reason in the first line."


class Checked(NamedTuple):
    setup: Setup
    checks: list[Passed]


def check(entry: Entry, program: Program, runtime: Runtime, conditions: Conditions) -> list[Passed]:
    """Check a bot in those of its games that the contest plays, or in all if there is none."""
    played = [game for game in entry.games if game in conditions.games] or entry.games
    games, limits = list(map(conditions.game, played)), conditions.limits
    transcript = runtime.home.checks / f"{entry.name}-{entry.version[:8]}.jsonl"
    return check_bot(program, games, limits, runtime.sandbox_config, transcript)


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
    """Each proposal with the packages that it wants, and then some with none."""

    def __init__(self, entry: Entry, runtime: Runtime, conditions: Conditions) -> None:
        self._entry, self._runtime, self._conditions = entry, runtime, conditions
        self._snapshot = runtime.bot_store.snapshot(entry.version)
        self._files, self._folder = BotFiles(self._snapshot), project_folder(self._snapshot)
        needs = needs_of(self._snapshot / self._folder)
        self._locks: dict[Needs, Locked | CheckError] = {}
        self._failures: list[_Failure] = []
        pointers = lfs_pointers(self._files)
        self._warnings = (on_lfs_pointers(pointers),) if pointers else ()
        try:
            proposals = proposals_for(self._snapshot)
        except InputError as error:
            raise InputError("\n  ".join((str(error), *self._warnings)), error.hint) from None
        unbuilt = [proposal for proposal in proposals if not proposal.recipe.build]
        self._plainest = (unbuilt or proposals)[-1]
        self._all = [
            _Attempt(proposal, wanted_packages(self._snapshot, self._folder, needs, proposal), True)
            for proposal in proposals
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
            is_late = self._failures and time.monotonic() > deadline
            if is_late and attempt.proposal is not self._plainest:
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
        """Return the likeliest recipe's error, with that of the first which failed its check."""
        first = self._failures[0]
        checked = (e for e in self._failures if e.is_built and isinstance(e.error, CheckError))
        shown = next(checked, first)
        lines, cause = [str(first.error)], shown.error.likely_cause
        if shown is not first:
            report = str(shown.error)
            if cause and first.setup is None:  # Advice to list a package would lead nowhere.
                cause = f"  Likely cause: it has no packages. {first.error}"
                report = report.replace(shown.error.likely_cause, _NO_PACKAGES)
            lines.append(f"Tried without that, it {report}")
        details = shown.attempt.needs.warnings
        if setup := shown.setup:
            details = (*(lines_on(setup) if shown.is_built else setup.notes), *setup.warnings)
        lines += (f"  {line}" for line in (*details, *notes) if line not in cause)
        return type(first.error)("\n".join(lines), shown.error.hint, cause)

    def _locked(self, attempt: _Attempt) -> Setup:
        proposal, needs, with_packages = attempt
        packages, warnings = self._lock(needs) if needs and with_packages else Locked((), ())
        return Setup(
            proposal.recipe._replace(packages=packages),
            notes_on(self._files, self._folder, proposal, needs.files),
            (*self._warnings, *proposal.warnings, *needs.warnings, *warnings),
        )

    def _lock(self, needs: Needs) -> Locked:
        if needs not in self._locks:
            try:
                store = self._runtime.bot_store.packages
                self._locks[needs] = store.lock(needs, self._conditions.packages)
            except CheckError as error:
                self._locks[needs] = error
        if isinstance(outcome := self._locks[needs], CheckError):
            raise outcome
        return outcome

    def _with_program(self, attempt: _Attempt, setup: Setup) -> Setup:
        recipe, store = setup.recipe, self._runtime.bot_store
        uses_make = attempt.proposal.runs_a_makefile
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
        is_plain = setup.recipe == Recipe(None, setup.recipe.run, setup.recipe.packages)
        cure = f" If you do, put {run_line(setup.recipe.run)} in a bot.toml." if is_plain else ""
        return (
            "the first attempt to build and run it failed, so it plays as "
            f"{quoted(shell_line(setup.recipe.run))}{unbuilt}. Make sure that you mean that "
            f"program.{cure} Tried first: {printable(tried.recognised)}: {cause}"
        )
