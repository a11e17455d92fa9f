"""Where each of an owner's bots and uploads stands."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from arena.contest.terms import Contest
from arena.errors import DamageError, InputError
from arena.records.settings import Conditions, Entry, Recipe, Settings, Setup
from arena.store.database import Database
from arena.store.owners import is_same_owner
from arena.store.renamed_results import as_present
from arena.store.roster import Roster
from arena.store.rulings import Disqualifications, StoredTerms
from arena.store.tournaments import Tournaments
from arena.store.uploads import Upload
from arena.store.versions import Setups
from arena.submission.setups import is_allowed
from arena.text import fold, printable
from arena.tournament.file import TournamentFile, read_tournament
from arena.tournament.formats import format_of
from arena.tournament.renames import with_present_names


class BotState(NamedTuple):
    name: str
    label: str
    """A word or two, such as `playing` or `left out`."""
    detail: str
    has_results: bool
    is_pending: bool = False
    """Whether play will soon change it."""


class OwnerStates:
    """One owner's bots, as they stand in the tournament that is served."""

    def __init__(self, contest: Contest, database: Database, owner: str) -> None:
        self._contest, self._database = contest, database
        self._results = results = contest.results(database)
        file = contest.read_file() or self._file_last_run()
        self._file = file and with_present_names(file, Roster(database))
        self._settings = self._file.settings if self._file else contest.settings(database)
        self._submitted = {
            bot.entry.name: bot
            for bot in Roster(database).all()
            if is_same_owner(bot.entry.owner, owner)
        }
        terms = contest.terms(database)
        is_closed = results is not None and results.is_closed()
        self._lock = "closed" if is_closed else "frozen" if terms.frozen_at else None
        """Why no upload can enter the tournament, if none can."""
        entered, frozen = (
            {entry.name: entry for entry in entries if is_same_owner(entry.owner, owner)}
            for entries in (results.tournament.entries if results else (), terms.frozen_entries)
        )
        self._owner = owner
        self._other_freezes = StoredTerms(database).frozen()
        self._other_freezes.pop(contest.name(database) or "", None)
        # Beside a frozen final, "the tournament" could be taken for that.
        served = self._other_freezes and contest.name(database)
        self._place = printable(served) if served else "the tournament"
        self._entered = entered
        self._fixed = entered if is_closed else frozen

    def bots(self) -> list[BotState]:
        latest = self._entered | {name: bot.entry for name, bot in self._submitted.items()}
        return [self._state_of(entry) for entry in latest.values()]

    def frozen_elsewhere(self) -> list[str]:
        """Return a sentence on each other frozen tournament, such as a final, private or not."""
        sentences = []
        for name, entries in self._other_freezes.items():
            own = [entry for entry in entries if is_same_owner(entry.owner, self._owner)]
            fixed = " and ".join(f"{_version(entry).lower()} of {entry.name}" for entry in own)
            sentences.append(
                f"{printable(name)} is frozen, with {fixed or 'no bot of yours'}. Its entries are "
                "fixed, and no later upload enters it."
            )
            with self._database.skipping_damage():
                sentences += (
                    f"{printable(name)} does not allow the packages of {entry.name}, which can "
                    "play there only if it works without them."
                    for entry in self._barred_from(name, own)
                )
        return sentences

    def fate_of(self, upload: Upload) -> str | None:
        """Return what has become of an accepted upload, unless it is simply the one that counts."""
        bot = self._submitted.get(upload.entered_as or "")
        if bot is None:
            return None
        if Disqualifications(self._database).find(bot.entry):
            return "disqualified"
        fixed = self._fixed.get(bot.entry.name)
        if fixed and fixed.version == upload.version:
            return None
        if bot.entry.version != upload.version:
            return "replaced"
        if bot.withdrawn:
            return "withdrawn"
        return "not in this tournament" if self._lock or self._why_left_out(bot.entry) else None

    def _state_of(self, latest: Entry) -> BotState:
        name, entered = latest.name, self._entered.get(latest.name)
        submitted = self._submitted.get(name)
        is_withdrawn = submitted is not None and submitted.withdrawn

        def state(label: str, detail: str, is_pending: bool = False) -> BotState:
            return BotState(name, label, detail, entered is not None, is_pending)

        if ruling := Disqualifications(self._database).find(latest):
            return state("disqualified", f"The organiser's reason: {printable(ruling.reason)}")
        if self._lock:
            return state(*self._when_locked(latest, is_withdrawn))
        if is_withdrawn:
            stays = " Its results stay until the next run." if entered else ""
            return state(
                "withdrawn",
                f"The organiser withdrew it. To bring it back, upload changed files.{stays}",
            )
        plays = self._contest.plays
        waits = "is waiting for its first boards" if plays else "is waiting for the next run"
        if cause := self._why_left_out(latest):
            return state("left out", f"{_version(latest)} {cause}.")
        if entered is None:
            return state("entered", f"{_version(latest)} {waits}.", plays)
        if entered.version != latest.version:
            detail = f"{_version(entered)} plays now. The newer {_version(latest).lower()} {waits}."
            return state("playing", detail, plays)
        if doubt := self._why_unsure(name):
            return state("playing", f"{_version(entered)} is in {self._place}, {doubt}.", plays)
        return state("playing", f"{_version(entered)} is in {self._place}.")

    def _when_locked(self, latest: Entry, is_withdrawn: bool) -> tuple[str, str]:
        fixed, since = self._fixed.get(latest.name), f"The tournament is {self._lock}"
        if fixed is None:
            label = "withdrawn" if is_withdrawn else "left out"
            return label, f"{since}, and {_version(latest).lower()} is not in it."
        detail = f"{since}, with {_version(fixed).lower()}."
        if fixed.version != latest.version:
            detail += f" The newer {_version(latest).lower()} does not enter it."
            detail += "" if is_withdrawn else " A later tournament would take that one."
        if is_withdrawn:
            return "withdrawn", f"{detail} It stays there, and enters no later tournament."
        if self._lock == "closed":
            return "finished", detail
        return "playing" if latest.name in self._entered else "entered", detail

    def _why_left_out(self, entry: Entry) -> str | None:
        file, games = self._file, self._settings.games
        if file and file.bots is not None:
            listed = (*file.bots, *file.baselines)
            prefixes = [ref.prefix or "" for ref in listed if fold(ref.name) == fold(entry.name)]
            if not entry.version.startswith(tuple(prefixes)):
                other = f", which names version {printable(prefixes[0])}" if prefixes else ""
                return f"is not on the organiser's list of bots for this tournament{other}"
        if set(entry.games).isdisjoint(games):
            return f"plays none of this tournament's games: {', '.join(games)}"
        if self._entered.get(entry.name) != entry and not self._has_allowed_packages(
            entry, self._settings
        ):
            return (
                "was entered with packages that this tournament does not allow, and can play only "
                "if it works without them"
            )
        return None

    def _barred_from(self, name: str, entries: list[Entry]) -> list[Entry]:
        """Return the entries that a tournament has not played, and whose packages it forbids."""
        if (results := Tournaments(self._database).find(name)) is None:
            return []
        played = as_present(results).tournament
        absent = (entry for entry in entries if entry not in played.entries)
        return [each for each in absent if not self._has_allowed_packages(each, played.settings)]

    def _has_allowed_packages(self, entry: Entry, settings: Settings) -> bool:
        with suppress(DamageError):
            setup = Setups(self._database).find(entry.version, lambda: Setup(Recipe(None, ())))
            return setup is None or is_allowed(setup, Conditions.of(settings))
        return True

    def _why_unsure(self, name: str) -> str | None:
        if self._results is None or not format_of(self._results.tournament.settings).is_live:
            return None
        standings, _ = self._results.stored_standings()
        rankings = standings.games.values() if standings else ()
        rows = [row for ranking in rankings for row in ranking.rows if row.bot == name]
        # For a moment after a new version enters, the stored rows are still the old one's.
        if not rows or next(self._results.summaries.of(name), None) is None:
            return "and has no place yet"
        return "and its place is provisional" if any(row.provisional for row in rows) else None

    def _file_last_run(self) -> TournamentFile | None:
        with suppress(InputError):
            return read_tournament(Path(self._results.file())) if self._results else None
        return None


def entries_elsewhere(
    database: Database, tournaments: Iterable[str], owner: str
) -> list[tuple[str, Entry | None]]:
    """Return the owner's entries in these tournaments by their names, or None where it has none."""
    found: list[tuple[str, Entry | None]] = []
    for name in tournaments:
        with database.skipping_damage():
            entries = Tournaments(database).named(name).tournament.entries
            own = [(name, entry) for entry in entries if is_same_owner(entry.owner, owner)]
            found += own or [(name, None)]
    return found


def _version(entry: Entry) -> str:
    return f"Version {entry.version[:8]}"
