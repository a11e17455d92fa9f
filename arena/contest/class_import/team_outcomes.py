"""What came of a team's hand-in: the report that it is sent, and the record that it has no bot."""

import hashlib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from enum import Enum
from pathlib import Path
from typing import NamedTuple

import msgspec

from arena.contest.class_import.memberships import Memberships, move_members
from arena.contest.class_import.teams import Team
from arena.errors import ArenaError, HostError
from arena.store.home import Home
from arena.store.owners import owner_key
from arena.store.uploads import with_new_name
from arena.submission.redaction import for_entrant, without_host_folders

_ABSENTEES_FOLDER = "teams"
_UNMATCHED_FILE = "unmatched"


class State(Enum):
    ENTERED = "entered"
    TO_CHECK = "to be checked"
    UNCHANGED = "unchanged"
    SUPERSEDED = "superseded"
    WITHDRAWN = "withdrawn"
    FAILED = "failed"
    NOTHING = "nothing handed in"
    UNCLEAR = "unclear"


_SENTENCES = {
    State.SUPERSEDED: "these files were entered before, and the version sent since then stays.",
    State.WITHDRAWN: "these files were entered before, and the organiser has withdrawn the bot.",
    State.NOTHING: "nothing was found for this team in the download.",
    State.UNCLEAR: "a hand-in may be this team's, but that is not certain. Ask the organiser.",
}


class Pass(NamedTuple):
    """What is kept of a check that a bot passed."""

    report: str
    warnings: int


class Outcome(NamedTuple):
    team: Team
    state: State
    hand_ins: tuple[str, ...] = ()
    """The labels of the hand-ins that are the team's."""
    version: str = ""
    is_late: bool = False
    result: Pass | ArenaError | None = None
    """None if the bot was neither checked nor refused."""
    notes: tuple[str, ...] = ()
    """What was done with the team's files."""
    warnings: tuple[str, ...] = ()
    """Warnings for the organiser as well as for the team."""


def write_report(outcome: Outcome, home: Home) -> None:
    """Write the team's report into the home, unless the same is there already."""
    text = _report(outcome, home).encode(errors="backslashreplace")
    file = report_file(home, outcome.team.bot)
    if not file.is_file() or file.read_bytes() != text:
        file.parent.mkdir(0o700, exist_ok=True)
        file.write_bytes(text)


def _report(outcome: Outcome, home: Home) -> str:
    bot, result = outcome.team.bot, outcome.result
    if isinstance(result, HostError):
        verdict = f"{bot}: not checked, since the host failed. The bot is not to blame."
    elif isinstance(result, ArenaError):
        verdict = f"{bot}: not entered: {for_entrant(result, home)}"
    else:
        verdict = result.report if result else f"{bot}: {_SENTENCES[outcome.state]}"
    late = ["It was handed in late."] * outcome.is_late
    lines = [verdict, *late, *outcome.warnings, *outcome.notes]
    return without_host_folders("\n".join(lines), home) + "\n"


def record_absence(outcome: Outcome, home: Home) -> None:
    """Record a team whose hand-in entered no bot, or forget that once one has.

    The database has no row for such a team, and the grades must list it.
    """
    owner = outcome.team.owner
    file = _absence_file(home, owner)
    if outcome.state not in (State.FAILED, State.NOTHING, State.UNCLEAR):
        file.unlink(missing_ok=True)
        return
    state = State.TO_CHECK if isinstance(outcome.result, HostError) else outcome.state
    content = msgspec.json.encode((owner, state))
    if not file.is_file() or file.read_bytes() != content:
        file.parent.mkdir(0o700, exist_ok=True)
        file.write_bytes(content)


def absentees(home: Home) -> list[tuple[str, State]]:
    """Return the owner of each imported team that has no bot, with its last outcome."""
    found = []
    for file in sorted((home.path / _ABSENTEES_FOLDER).glob("*.json")):
        with suppress(msgspec.DecodeError):  # An import was killed, and its next run writes it.
            found.append(msgspec.json.decode(file.read_bytes(), type=tuple[str, State]))
    return found


def record_unmatched(count: int, home: Home) -> None:
    """Record how many hand-ins fit no whole team. Their labels may be names, so none is kept."""
    if count != unmatched_count(home):
        (home.path / _ABSENTEES_FOLDER).mkdir(0o700, exist_ok=True)
        (home.path / _ABSENTEES_FOLDER / _UNMATCHED_FILE).write_text(str(count))


def unmatched_count(home: Home) -> int:
    with suppress(FileNotFoundError, ValueError):
        return int((home.path / _ABSENTEES_FOLDER / _UNMATCHED_FILE).read_text())
    return 0


def remember(teams: Sequence[Team], memberships: Memberships, home: Home) -> None:
    """Store who is in which team. A team that all have left gets no row in the grades."""
    for owner in memberships.store((each, team.owner) for team in teams for each in team.students):
        forget_team(home, owner, ())


def rename_team(home: Home, old: str, new: str, bots: tuple[str, str] | None) -> None:
    """Move a team's record to its new name, and its report from one of the `bots` to the other."""
    move_members(home, old, new)
    for owner, state in absentees(home):
        if owner_key(owner) == owner_key(old):
            content = msgspec.json.encode((new, state))
            _move(_absence_file(home, old), _absence_file(home, new), content)
    if bots and (report := report_file(home, bots[0])).is_file():
        text = with_new_name(report.read_text("utf-8", "replace"), *bots)
        _move(report, report_file(home, bots[1]), text.encode())


def forget_team(home: Home, owner: str, bots: Iterable[str]) -> None:
    """Remove a team's record, and the reports under these names."""
    move_members(home, owner, "")
    for file in (_absence_file(home, owner), *(report_file(home, bot) for bot in bots)):
        file.unlink(missing_ok=True)


def _move(old: Path, new: Path, content: bytes) -> None:
    new.write_bytes(content)
    if not old.samefile(new):
        old.unlink()


def report_file(home: Home, bot: str) -> Path:
    return home.reports / f"{bot}.txt"


def _absence_file(home: Home, owner: str) -> Path:
    name = hashlib.sha256(owner_key(owner).encode()).hexdigest()[:16]
    return home.path / _ABSENTEES_FOLDER / f"{name}.json"
