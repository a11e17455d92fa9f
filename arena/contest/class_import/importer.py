"""Entering each team's hand-in, unless the home already has it."""

import hashlib
from collections.abc import Generator, Sequence
from contextlib import ExitStack, closing, suppress
from functools import partial
from pathlib import Path

import msgspec

from arena.bots.bot_store import BotStore
from arena.contest.class_import.hand_ins import HandIn
from arena.contest.class_import.matching import files_of_unknown_groups, hand_ins_by_owner
from arena.contest.class_import.staging import SOURCE, stage
from arena.contest.class_import.team_outcomes import (
    Outcome,
    Pass,
    State,
    record_absence,
    record_unmatched,
    write_report,
)
from arena.contest.class_import.teams import Team
from arena.errors import ArenaError, HostError
from arena.execution.pool import Pool
from arena.execution.runtime import Runtime
from arena.records.settings import Conditions
from arena.sandbox import scratch
from arena.sandbox.host import require_room_for_workers
from arena.sandbox.program import SandboxConfig
from arena.store.database import open_database
from arena.store.home import Home
from arena.store.roster import Roster
from arena.submission.check_report import entry_report, warnings_of
from arena.submission.setups import lacks_packages
from arena.submission.submitter import Submitter
from arena.text import fold, listed, printable
from arena.tournament.deadline import time_in_words

_Checks = Pool[tuple[Outcome, ExitStack], Pass]


class Importer:
    def __init__(
        self,
        home: Home,
        runtime: Runtime,
        conditions: Conditions,
        teams: Sequence[Team],
        hand_ins: Sequence[HandIn],
    ) -> None:
        """For a preview, the runtime has the database of `home`, and its files elsewhere."""
        self._home = home
        self._runtime = runtime
        self._conditions = conditions
        self._roster = Roster(runtime.database)
        self._sandbox_config = runtime.sandbox_config
        self._teams = teams
        self._hand_ins, self.unmatched = hand_ins_by_owner(teams, hand_ins)
        self._of_unknown_groups = files_of_unknown_groups(teams, hand_ins)

    def left_over(self) -> list[str]:
        """Return the bots that an earlier import entered for none of the teams."""
        current = {fold(team.bot) for team in self._teams}
        imported = (bot for bot in self._roster.all() if bot.source == SOURCE and not bot.withdrawn)
        return [bot.entry.name for bot in imported if fold(bot.entry.name) not in current]

    def preview(self) -> Generator[Outcome, None, None]:
        """Yield what is known of each team's hand-in without running it."""
        for team in self._teams:
            with scratch.temporary(self._sandbox_config.workspace) as folder:
                outcome, _ = self._examine(team, folder)
            yield self._with_warnings(outcome)

    def enter(self, workers: int, is_for_contest: bool) -> Generator[Outcome, None, None]:
        """Yield each team's outcome, once its report is written. Closing it ends the checks."""
        require_room_for_workers(min(workers, len(self._teams)))
        record_unmatched(len(self.unmatched) + len(self._of_unknown_groups), self._home)
        with closing(self._outcomes(workers, is_for_contest)) as outcomes:
            for outcome in map(self._with_warnings, outcomes):
                write_report(outcome, self._home)
                record_absence(outcome, self._home)
                yield outcome

    def _outcomes(self, most: int, is_for_contest: bool) -> Generator[Outcome, None, None]:
        with closing(_Checks(most, isolated=True)) as checks:
            for team in self._teams:
                if not checks.has_room:
                    yield self._checked(checks)
                with ExitStack() as stack:
                    folder = stack.enter_context(scratch.temporary(self._sandbox_config.workspace))
                    outcome, staged = self._examine(team, folder)
                    if outcome.state is State.TO_CHECK:
                        terms = (self._home, self._sandbox_config, self._conditions)
                        check = partial(_enter, team, staged, *terms, is_for_contest)
                        checks.start((outcome, stack.pop_all()), check)
                        continue
                yield outcome
            while checks.in_hand:
                yield self._checked(checks)

    def _checked(self, checks: _Checks) -> Outcome:
        """Wait for the next check to end."""
        (outcome, staged), result = next(checks.as_finished([]))
        staged.close()
        if isinstance(result, Pass):
            self._pass_file(outcome).write_bytes(msgspec.json.encode(result))
        state = State.ENTERED if isinstance(result, Pass) else State.FAILED
        return outcome._replace(state=state, result=result)

    def _examine(self, team: Team, folder: Path) -> tuple[Outcome, Path]:
        """Stage a team's files below the folder, and decide whether they need a check."""
        hand_ins = self._hand_ins.get(team.owner)
        if not hand_ins:
            in_doubt = (each.hand_in.senders.students for each in self.unmatched)
            is_unclear = any(not students.isdisjoint(team.students) for students in in_doubt)
            state = State.UNCLEAR if is_unclear else State.NOTHING
            return Outcome(team, state), folder
        labels, is_late = [each.label for each in hand_ins], any(each.is_late for each in hand_ins)
        outcome = Outcome(team, State.FAILED, tuple(labels), is_late=is_late)
        try:
            staged = stage(hand_ins, team.students, self._runtime.bot_store, folder)
        except ArenaError as error:
            return outcome._replace(result=error), folder
        except OSError as error:
            return outcome._replace(result=HostError(f"{error.strerror or error}.")), folder
        shown = tuple("(earlier) " * (label in staged.earlier) + label for label in labels)
        outcome = outcome._replace(
            hand_ins=shown, version=staged.version, notes=tuple(staged.notes)
        )
        return self._against_the_home(outcome), staged.folder

    def _against_the_home(self, outcome: Outcome) -> Outcome:
        known = self._roster.find(outcome.team.bot)
        if known is None:
            return outcome._replace(state=State.TO_CHECK)
        is_latest = known.entry.version == outcome.version
        earlier = {entry.version for entry, _ in self._roster.history(outcome.team.bot)}
        if known.withdrawn and outcome.version in earlier:
            return outcome._replace(state=State.WITHDRAWN)
        if not is_latest and outcome.version in earlier and known.source != SOURCE:
            return outcome._replace(state=State.SUPERSEDED)
        if is_latest and not lacks_packages(known.entry, self._runtime, self._conditions):
            with suppress(FileNotFoundError, msgspec.DecodeError):  # It is then checked again.
                passed = msgspec.json.decode(self._pass_file(outcome).read_bytes(), type=Pass)
                return outcome._replace(state=State.UNCHANGED, result=passed)
        warnings = []
        if known.withdrawn:
            warnings.append("The bot was withdrawn. New files that pass bring it back.")
        elif not is_latest and known.source != SOURCE:
            warnings.append(
                f"If these files pass, they replace version {known.entry.version[:8]}, which was "
                f"uploaded or submitted at {time_in_words(known.submitted_at, seconds=False)}."
            )
        return outcome._replace(state=State.TO_CHECK, warnings=tuple(warnings))

    def _with_warnings(self, outcome: Outcome) -> Outcome:
        team, warnings = outcome.team, list(outcome.warnings)
        known = self._roster.find(team.bot)
        is_missing = outcome.state in (State.FAILED, State.NOTHING, State.UNCLEAR)
        if is_missing and known and not known.withdrawn:
            warnings.append(f"Its earlier version, {known.entry.version[:8]}, stays entered.")
        if others := [
            bot for bot in self._roster.bots_of(team.owner) if fold(bot) != fold(team.bot)
        ]:
            warnings.append(f"The team also has {listed(others)} entered.")
        return outcome._replace(warnings=tuple(warnings))

    def _pass_file(self, outcome: Outcome) -> Path:
        """Return the file that keeps the report, if this version passed under these conditions."""
        terms = msgspec.json.encode((outcome.team.bot, self._conditions), order="deterministic")
        digest = hashlib.sha256(terms).hexdigest()[:16]
        return self._home.checks / f"{outcome.version}-{digest}.json"


def _enter(
    team: Team,
    folder: Path,
    home: Home,
    sandbox_config: SandboxConfig,
    conditions: Conditions,
    is_for_contest: bool,
) -> Pass:
    # The import has probed the host, and holds the workspace for all of its workers.
    with open_database(home, create=True) as database:
        runtime = Runtime(home, database, BotStore(home.snapshots, home.builds, sandbox_config))
        submitter = Submitter(runtime, conditions, [folder], is_for_contest)
        accepted = submitter.submit(folder, team.bot, team.owner)
    warnings = list(warnings_of(accepted.entry, accepted.checked, conditions))
    return Pass(printable(entry_report(accepted, conditions), keep="\n\t"), len(warnings))
