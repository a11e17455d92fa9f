"""Entering each team's hand-in, unless the home already has it."""

import hashlib
from collections.abc import Generator, Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import msgspec

from arena.contest.class_import.hand_ins import HandIn
from arena.contest.class_import.staging import SOURCE, stage
from arena.contest.class_import.team_outcomes import (
    Outcome,
    Pass,
    State,
    record_absence,
    write_report,
)
from arena.contest.class_import.teams import Team
from arena.contest.class_import.workers import Order, Workers
from arena.errors import ArenaError, HostError
from arena.execution.runtime import Runtime
from arena.records.settings import Conditions
from arena.sandbox import scratch
from arena.sandbox.host import require_room_for_workers
from arena.store.home import Home
from arena.store.roster import Roster
from arena.submission.setups import lacks_packages
from arena.text import fold, listed


class Importer:
    def __init__(
        self, home: Home, runtime: Runtime, conditions: Conditions, hand_ins: Sequence[HandIn]
    ) -> None:
        """For a preview, the runtime has the database of `home`, and its files elsewhere."""
        self._home = home
        self._runtime = runtime
        self._conditions = conditions
        self._roster = Roster(runtime.database)
        self._sandbox_config = runtime.sandbox_config
        self._hand_ins: dict[str | None, list[HandIn]] = {}
        for hand_in in hand_ins:
            self._hand_ins.setdefault(hand_in.team_key, []).append(hand_in)
        self._in_doubt = {student.team_key for each in self.unmatched for student in each.senders}

    @property
    def unmatched(self) -> list[HandIn]:
        return self._hand_ins.get(None, [])

    def left_over(self, teams: Sequence[Team]) -> list[str]:
        """Return the bots that an earlier import entered for none of these teams."""
        current = {fold(team.bot) for team in teams}
        imported = (bot for bot in self._roster.all() if bot.source == SOURCE and not bot.withdrawn)
        return [bot.entry.name for bot in imported if fold(bot.entry.name) not in current]

    def preview(self, teams: Sequence[Team]) -> Generator[Outcome, None, None]:
        """Yield what is known of each team's hand-in without running it."""
        for team in teams:
            with scratch.temporary(self._sandbox_config.workspace) as folder:
                outcome, _ = self._examine(team, folder)
            yield self._with_warnings(outcome)

    def enter(
        self, teams: Sequence[Team], workers: int, is_for_contest: bool
    ) -> Generator[Outcome, None, None]:
        """Yield each team's outcome, once its report is written. Closing it ends the checks."""
        require_room_for_workers(min(workers, len(teams)))
        with closing(self._outcomes(teams, workers, is_for_contest)) as outcomes:
            for outcome in map(self._with_warnings, outcomes):
                write_report(outcome, self._home)
                record_absence(outcome, self._home)
                yield outcome

    def _outcomes(
        self, teams: Sequence[Team], most: int, is_for_contest: bool
    ) -> Generator[Outcome, None, None]:
        with closing(Workers[tuple[Outcome, ExitStack]]()) as workers:
            for team in teams:
                if len(workers) >= most:
                    yield from self._checked(workers)
                with ExitStack() as stack:
                    folder = stack.enter_context(scratch.temporary(self._sandbox_config.workspace))
                    outcome, staged = self._examine(team, folder)
                    if outcome.state is State.TO_CHECK:
                        terms = (self._home, self._sandbox_config.sandbox, self._conditions)
                        order = Order(*terms, is_for_contest, staged, team.bot, team.owner)
                        workers.start(order, (outcome, stack.pop_all()))
                        continue
                yield outcome
            while workers:
                yield from self._checked(workers)

    def _checked(self, workers: Workers[tuple[Outcome, ExitStack]]) -> Iterator[Outcome]:
        for (outcome, staged), result in workers.finished():
            staged.close()
            if isinstance(result, Pass):
                self._pass_file(outcome).write_bytes(msgspec.json.encode(result))
            state = State.ENTERED if isinstance(result, Pass) else State.FAILED
            yield outcome._replace(state=state, result=result)

    def _examine(self, team: Team, folder: Path) -> tuple[Outcome, Path]:
        """Stage a team's files below the folder, and decide whether they need a check."""
        hand_ins = self._hand_ins.get(team.key)
        if not hand_ins:
            state = State.UNCLEAR if team.key in self._in_doubt else State.NOTHING
            return Outcome(team, state), folder
        labels, is_late = [each.label for each in hand_ins], any(each.is_late for each in hand_ins)
        outcome = Outcome(team, State.FAILED, tuple(labels), is_late=is_late)
        try:
            staged = stage(hand_ins, team.students, self._runtime.bot_store, folder)
        except ArenaError as error:
            return outcome._replace(result=error), folder
        except OSError as error:
            return outcome._replace(result=HostError(f"{error.strerror or error}.")), folder
        outcome = outcome._replace(version=staged.version, notes=tuple(staged.notes))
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
                f"Files that pass replace version {known.entry.version[:8]}, which came another "
                f"way on {known.submitted_at[:10]}."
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
