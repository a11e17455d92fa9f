"""The check of one queued upload, which enters its bot or stores why not."""

from functools import partial

from arena.contest.terms import Contest
from arena.errors import CheckError, InputError
from arena.execution.runtime import Runtime, open_runtime
from arena.records.settings import Conditions, Entry
from arena.sandbox import scratch
from arena.store.database import Database
from arena.store.owners import Invitation, Invitations, is_same_owner
from arena.store.roster import Roster
from arena.store.uploads import Upload, Uploads
from arena.submission.check_report import entry_report
from arena.submission.redaction import for_entrant
from arena.submission.submitter import Accepted, EntryHooks, Submitter, require_a_game
from arena.tournament.finding import contest_conditions
from arena.web.server.admission import (
    choose_name,
    is_taken,
    require_admissible,
    require_not_withdrawn,
)


def check_upload(contest: Contest, number: int) -> None:
    while not _is_checked(contest, number):
        pass


def _is_checked(contest: Contest, number: int) -> bool:
    """Check an upload. Return False if its owner was renamed meanwhile, and nothing is stored."""
    with open_runtime(contest.home) as runtime:
        uploads = Uploads(runtime.database)
        if (begun := uploads.begin(number)) is None:
            return True
        upload, content = begun
        conditions = conditions_of(contest, runtime)
        hooks = _UploadHooks(contest, runtime.database, upload, conditions)
        with scratch.temporary(runtime.sandbox_config.workspace) as folder:
            path = folder / upload.file_name
            path.write_bytes(content)
            try:
                snapshot = runtime.bot_store.stored(upload.snapshot) if upload.snapshot else None
                submitter = Submitter(runtime, conditions, [path], is_for_contest=True)
                submitter.submit(path, upload.bot, upload.owner, hooks, snapshot)
            except (InputError, CheckError) as error:
                if hooks.is_owner_renamed():
                    return False
                report = f"{upload.file_name}: {for_entrant(error, runtime.home)}"
                uploads.finish(number, "refused", report)
    return True


def conditions_of(contest: Contest, runtime: Runtime) -> Conditions:
    try:
        return contest_conditions(contest.file or contest.name(runtime.database), runtime)[0]
    except InputError:
        # A slip in the organiser's file must not cost an upload, if an earlier run can stand in.
        if contest.tournament and (results := contest.results(runtime.database)):
            return Conditions.of(results.tournament.settings)
        raise


class _UploadHooks(EntryHooks):
    """An upload's checks and report.

    The report is stored with the entry, so no kill can part them or enter an upload twice.
    """

    def __init__(
        self, contest: Contest, database: Database, upload: Upload, conditions: Conditions
    ) -> None:
        self._contest, self._database, self._upload = contest, database, upload
        self._conditions, self.note = conditions, upload.note
        self._notes: tuple[str, ...] = ()

    def name(self, suggested: str, source: str) -> str:
        contest, database, owner = self._contest, self._database, self._upload.owner
        own = [bot for bot in Roster(database).all() if is_same_owner(bot.entry.owner, owner)]
        allowed = contest.terms(database).bots_per_owner
        taken = partial(is_taken, contest, database, owner)
        name, note = choose_name(suggested, source, owner, own, allowed, taken)
        self._notes = (note,) if note else ()
        return name

    def is_owner_renamed(self) -> bool:
        sender = Invitations(self._database).find(self._upload.token_hash)
        return sender is not None and sender.owner != self._upload.owner

    def admit(self, entry: Entry) -> None:
        if self.is_owner_renamed():
            raise InputError("its owner was renamed during the check.")
        sender = Invitation(self._upload.owner, self._upload.token_hash)
        require_admissible(self._contest, self._database, sender, entry.name)
        require_not_withdrawn(self._database, sender.owner, entry.version)
        require_a_game(entry, self._conditions)

    def record(self, accepted: Accepted) -> None:
        notes = self._notes + accepted.notes
        if missing := [game for game in self._conditions.games if game not in accepted.entry.games]:
            notes += (f"Warning: it does not play {', '.join(missing)}, and has no overall rank.",)
        accepted = accepted._replace(notes=notes)
        report = entry_report(accepted, self._conditions)
        allowed = self._contest.terms(self._database).bots_per_owner
        Uploads(self._database).accept(self._upload.id, accepted.entry, report, allowed)
