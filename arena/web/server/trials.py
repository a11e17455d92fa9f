"""One queued trial: its check, and its comparison with another bot. It enters nothing."""

import secrets
import time
from collections.abc import Iterator

from msgspec.structs import replace

from arena.analysis.comparison import comparing
from arena.analysis.comparison.comparing import Answer, Question, Seated
from arena.bots.bot_ref import with_version
from arena.contest.terms import TRIAL_SECONDS, Contest
from arena.errors import CheckError, InputError
from arena.execution.executor import program_of
from arena.execution.runtime import Runtime, open_runtime
from arena.games import DEFAULT_GAMES
from arena.records.settings import Conditions, Entry
from arena.records.trial import CostlyBoard, TrialResult
from arena.reports.comparison import (
    breakdown_of,
    cause_of,
    conduct_of,
    difference_of,
    per_deal_of,
    verdict_of,
)
from arena.sandbox import scratch
from arena.store.database import Database
from arena.store.owners import Invitations
from arena.store.roster import Roster
from arena.store.uploads import State, Upload, Uploads, trial_name
from arena.submission.check_report import passed_report
from arena.submission.lookup import ready_bot
from arena.submission.redaction import for_entrant
from arena.submission.setups import check_entry
from arena.submission.submitter import require_a_game
from arena.text import one_of
from arena.web.server.upload_check import conditions_of

TRIED_BOT = "(trial)"
"""What the upload is called at its tables. No bot can have that name."""
_KEPT_MATCHES = 10


def opponents_of(contest: Contest, database: Database, owner: str) -> list[str]:
    """Return the bots that an owner may have a trial against, with their own first."""
    results, settings = contest.results(database), contest.settings(database)
    entered = results.tournament.bots_in() if results else []
    baselines = [name for name in settings.baselines if name in entered]
    bundled = "heuristic" if set(settings.games) <= set(DEFAULT_GAMES) else "random"
    return list(dict.fromkeys((*Roster(database).bots_of(owner), *(baselines or [bundled]))))


def run_trial(contest: Contest, number: int) -> None:
    began = time.monotonic()
    with open_runtime(contest.home) as runtime:
        trials = Uploads(runtime.database, are_trials=True)
        if (begun := trials.begin(number)) is None:
            return
        upload, content = begun
        with runtime.database.writing():
            trials.remove_boards(number)  # The server may have been killed in the middle of it.
        player, trial = _Player(contest, runtime, upload), upload.trial
        state: State = "tried"
        try:
            report = player.check(content)
            trial = replace(trial, results=list(player.play()))
        except (InputError, CheckError) as error:
            state, report = "refused", f"{upload.file_name}: {for_entrant(error, runtime.home)}"
        trials.end_trial(upload, state, report, trial, player.version, time.monotonic() - began)


class _Player:
    def __init__(self, contest: Contest, runtime: Runtime, upload: Upload) -> None:
        self.version: str | None = None
        self._contest, self._runtime, self._upload = contest, runtime, upload
        self._conditions: Conditions = conditions_of(contest, runtime)

    def check(self, content: bytes) -> str:
        """Give the files the check that an upload gets, and return its report."""
        runtime, conditions = self._runtime, self._conditions
        if (sender := Invitations(runtime.database).find(self._upload.token_hash)) is None:
            raise InputError("the token that it came with has been revoked.")
        self._owner = sender.owner
        with scratch.temporary(runtime.sandbox_config.workspace) as folder:
            (path := folder / self._upload.file_name).write_bytes(content)
            version, manifest, notes = runtime.bot_store.take(path)
        entry = Entry(TRIED_BOT, sender.owner, version, manifest.games)
        require_a_game(entry, conditions)
        checked = check_entry(entry, runtime, conditions, notes)
        self._own = entry, runtime.program(version, conditions.limits, checked.setup.recipe)
        self.version = version
        return passed_report(entry, "passed", checked, notes, conditions)

    def play(self) -> Iterator[TrialResult]:
        """Yield each game's result. A game leaves the time that it does not need to the rest."""
        settings, asked = self._contest.settings(self._runtime.database), self._upload.trial.game
        wanted = [asked] if asked else self._conditions.games or settings.games
        if not (games := [game for game in wanted if game in self._own[0].games]):
            raise InputError(f"it does not play {', '.join(wanted)}.")
        end = time.monotonic() + TRIAL_SECONDS
        for done, name in enumerate(games):
            game, by = self._conditions.game(name), settings.rate_by
            if (opponent := self._opponent(name)) is None:
                yield TrialResult(name, f"{self._upload.trial.against} cannot play {game.title}.")
                continue
            question = Question(
                game=game,
                by=by,
                seed=secrets.randbits(63),
                max_boards=comparing.default_max_boards(game),
                margin=comparing.default_margin(game, by),
                limits=self._conditions.limits,
                seconds=max(end - time.monotonic(), 0) / (len(games) - done),
                kept_matches=_KEPT_MATCHES,
                stored_as=trial_name(self._upload.id, name),
            )
            answer = comparing.compare(question, (self._own, opponent), self._runtime, 1, _ignore)
            if answer:
                tried = f"{self._upload.file_name} {TRIED_BOT}"
                answer = answer._replace(names=(tried, answer.names[1]))
            yield _result_of(question, answer, is_only_game=len(games) == 1)

    def _opponent(self, game: str) -> Seated | None:
        """Return the other bot. If it fails to build, the cause may quote another's source."""
        runtime, contest, database = self._runtime, self._contest, self._runtime.database
        name = Roster(database).present_name(self._upload.trial.against, self._owner)
        name = one_of(name, opponents_of(contest, database, self._owner), "opponent")
        results, is_own = contest.results(database), name in Roster(database).bots_of(self._owner)
        entries = () if is_own or results is None else results.tournament.entries
        try:
            if results and (entry := next((e for e in entries if e.name == name), None)):
                program = program_of(entry, results.tournament, runtime.bot_store)
                return (entry, program) if game in entry.games else None
            entry, program = ready_bot(name, game, self._conditions.limits, runtime, _ignore)
        except (InputError, CheckError):
            return None
        return replace(entry, name=with_version(name, entry.version) if is_own else name), program


def _ignore(warning: object) -> None:
    pass


def _result_of(question: Question, answer: Answer | None, is_only_game: bool) -> TrialResult:
    game = question.game
    advice = "" if is_only_game else " A trial of one game alone has more time for it."
    if answer is None:
        late = f"No board of {game.title} ended within {question.seconds:.0f} s.{advice}"
        return TrialResult(game.name, late)
    conduct = map(conduct_of, answer.names, answer.faults, answer.summaries)
    return TrialResult(
        game.name,
        verdict_of(question, answer) + advice * (answer.verdict == "undecided"),
        [
            difference_of(question, answer),
            *per_deal_of(question, answer),
            *(line for lines in conduct for line in lines),
        ],
        *breakdown_of(answer),
        trailing=answer.names[answer.trailing],
        costliest=[
            CostlyBoard(
                each.id,
                each.deal,
                each.divergence.move if each.divergence else None,
                list(cause_of(each, answer, game)),
            )
            for each in answer.costliest
        ],
    )
