"""This module defines what came of a team's hand-in, and words the report that the team is sent."""

from enum import Enum
from typing import NamedTuple

from arena.errors import ArenaError, HostError
from arena.store.home import Home
from arena.submission.classes.teams import Team
from arena.submission.redaction import for_entrant, without_host_folders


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
    """A pass is what is kept of a check that a bot passed."""

    report: str
    warnings: int


class Outcome(NamedTuple):
    team: Team
    state: State
    hand_ins: tuple[str, ...] = ()
    """These are the labels of the hand-ins that are the team's."""
    version: str = ""
    is_late: bool = False
    result: Pass | ArenaError | None = None
    """This is None if the bot was neither checked nor refused."""
    notes: tuple[str, ...] = ()
    """These say what was done with the team's files."""
    warnings: tuple[str, ...] = ()
    """These are for the organiser as well as for the team."""


def write_report(outcome: Outcome, home: Home) -> None:
    """Write the team's report into the home, unless the same is there already."""
    text = _report(outcome, home).encode(errors="backslashreplace")
    file = home.reports / f"{outcome.team.bot}.txt"
    if not file.is_file() or file.read_bytes() != text:
        file.parent.mkdir(0o700, exist_ok=True)
        file.write_bytes(text)


def _report(outcome: Outcome, home: Home) -> str:
    bot, result = outcome.team.bot, outcome.result
    if isinstance(result, HostError):
        verdict = f"{bot}: not checked, since the host failed. That is no fault of the bot's."
    elif isinstance(result, ArenaError):
        verdict = f"{bot}: not entered: {for_entrant(result, home)}"
    else:
        verdict = result.report if result else f"{bot}: {_SENTENCES[outcome.state]}"
    late = ["It was handed in late."] * outcome.is_late
    lines = [verdict, *late, *outcome.warnings, *outcome.notes]
    return without_host_folders("\n".join(lines), home) + "\n"
