"""How far a tournament has got, with the one count of matches on a page."""

from enum import Enum, auto
from typing import NamedTuple

from msgspec.structs import replace

from arena.records.standings import Standings
from arena.reports.sentences import fairness_caveats, progress_caveat
from arena.store.results import Results
from arena.text import counted
from arena.tournament.formats import format_of

_MAY_CHANGE = "The tournament is unfinished, so its figures may change."


class Activity(Enum):
    NONE = auto()
    PLAYING = auto()
    RESTING = auto()
    """The server would play the tournament as a ladder, if there were anything to learn."""
    PAUSED = auto()
    """The ladder is giving way to another command, or waits for an error to be fixed."""


class Status(NamedTuple):
    label: str
    """Empty for one of the terminal's sentences, which needs none."""
    matches: str
    meaning: str = ""
    progress: tuple[int, int] | None = None
    """The matches played and scheduled, where a run has a known end."""


def status_of(results: Results, standings: Standings, activity: Activity) -> Status | None:
    """Return what to say of the play so far, or None if the schedule has simply been played."""
    its_format = format_of(results.tournament.settings)
    is_playing = activity is Activity.PLAYING
    # The standings lag behind a run, so the store counts. Its counts include void matches.
    void = standings.matches_void
    played = max(results.counting_count() - void, 0) if is_playing else standings.matches_played
    so_far = f"{counted(played, 'match')} played."
    if its_format.is_live:
        return None if results.is_closed() else _ladder_status(activity, so_far)
    if is_playing and its_format.is_open_ended:
        return Status("Running", so_far, _MAY_CHANGE)
    if is_playing:
        scheduled = max(results.scheduled_count() - void, 0)
        part = f"{played:,} of {counted(scheduled, 'match')} played."
        return Status("Running", part, _MAY_CHANGE, (played, scheduled))
    caveat = progress_caveat(standings)
    return Status("", caveat) if caveat else None


def other_caveats(standings: Standings, activity: Activity) -> list[str]:
    """Return the caveats but for the count of matches, which is the status's to give."""
    if activity is Activity.PLAYING and standings.matches_unconfined:
        # Its count is that of the last standings, which lag behind the run.
        rest = fairness_caveats(replace(standings, matches_unconfined=0))
        return ["The sandbox was off, so bots could have cheated.", *rest]
    return list(fairness_caveats(standings))


def _ladder_status(activity: Activity, count: str) -> Status:
    if activity is Activity.PLAYING:
        order = "New versions play first, and then the bots whose places are least certain."
        return Status("Playing", count, f"This ladder is unfinished. {order}")
    if activity is Activity.RESTING:
        pause = "No more results are needed for now. Play resumes after the next upload."
        return Status("Resting", count, pause)
    if activity is Activity.PAUSED:
        pause = "Play waits for another tournament or for the organiser. Uploads are kept."
        return Status("Paused", count, f"This ladder is unfinished. {pause}")
    return Status("Unfinished", count, "The figures may change if this ladder is played again.")
