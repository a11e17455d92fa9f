"""What `grades` and `feedback` share: each team's result and mark, and the doubts about them."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from arena.cli.contests.rosters import RosterOptions
from arena.cli.findings import audit_notes, audit_warnings
from arena.contest.class_import.class_list import ClassList
from arena.contest.class_import.memberships import Memberships
from arena.contest.class_import.students import Student
from arena.contest.class_import.team_outcomes import unmatched_count
from arena.contest.class_import.teams import Evidence, Team, teams_of
from arena.contest.grades import Grade, Status, grades_of
from arena.contest.marking import Mark, Marker
from arena.errors import InputError
from arena.records.standings import Standings
from arena.reports.sentences import fairness_caveats, progress_caveat, too_little_play
from arena.store.database import Database
from arena.store.home import Home
from arena.store.owners import holder_key, owner_key
from arena.store.results import Results
from arena.store.roster import Roster
from arena.store.tournaments import Tournaments
from arena.text import counted, listed
from arena.tournament.file import NO_FILE, read_tournament
from arena.tournament.formats import format_of
from arena.tournament.keeper import current_standings
from arena.tournament.marks import Marks


class Marked(NamedTuple):
    grade: Grade
    mark: Mark
    team: Team | None
    """None if no roster was given, or if the owner is not on it."""

    @property
    def students(self) -> list[Student]:
        return self.team.students if self.team else []


class MarkedClass(NamedTuple):
    results: Results
    standings: Standings
    class_list: ClassList | None
    owners: list[Marked]
    """The best come first."""
    why_no_marks: str
    doubts: list[str]


def marked_class(
    home: Home, database: Database, given: str | None, roster: RosterOptions | None
) -> MarkedClass:
    results = _tournament_meant(given, Tournaments(database))
    class_list = roster and roster.read()
    teams, doubts = list[Team](), list[str]()
    if roster and class_list:
        teams, doubts = _teams_on(class_list, roster.teams, database, home)
    standings = current_standings(results)
    grades = grades_of(database, home, results, standings, [team.owner for team in teams])
    marks, why_no_marks = _marks_of(results, given)
    marker = Marker(marks, results.tournament, standings.overall, grades)
    noted = audit_notes(results)
    by_owner = {owner_key(team.owner): team for team in teams}
    owners = []
    for grade in grades:
        found = noted.get(holder_key(grade.entry), ()) if grade.entry else ()
        grade = grade._replace(notes=(*grade.notes, *found))
        owners.append(Marked(grade, marker.mark(grade), by_owner.get(owner_key(grade.owner))))
    doubts += [*_doubts(home, results, standings, grades), *audit_warnings(results, home)]
    doubts += _doubts_about_marks(owners) if marks else ()
    if count := unmatched_count(home):
        doubts.append(
            f"at the last import, {counted(count, 'hand-in')} matched nobody or only one member of "
            "a team, so a student may have a 0 by mistake. `arena import --dry-run` names the "
            "files. Add the student to the roster, or rename or remove the file, and import again."
        )
    strays = [e.grade.owner for e in owners if e.grade.games and e.grade.owner and not e.team]
    if roster and strays:
        doubts.append(f"these played, and have no student on the roster: {listed(strays)}.")
    return MarkedClass(results, standings, class_list, owners, why_no_marks, doubts)


def _tournament_meant(given: str | None, tournaments: Tournaments) -> Results:
    """Return the named tournament, or the only one in which owners' bots have played."""
    if given is None:
        # A restart sets the old results aside, as `final@1`.
        stored = tournaments.names()
        names = [name for name in stored if name.rpartition("@")[0] not in stored]
        owned = [n for n in names if any(e.owner for e in tournaments.named(n).tournament.entries)]
        if len(meant := owned or names) > 1:
            raise InputError(f"this home has several tournaments. Name one of: {listed(meant)}.")
        given = next(iter(meant), None)
    return tournaments.named(given)


def _marks_of(results: Results, given: str | None) -> tuple[Marks | None, str]:
    """Return the marks as the tournament's file has them now, or why there are none."""
    name = results.tournament.name
    paths = (Path(given or ""), Path(results.file()), Path(f"{name}.toml"))
    path = next((each for each in paths if each.is_file()), None)
    if path is None and results.file() != NO_FILE:
        return None, f"the file of {name}, which would have its [marks], has moved. Give its path."
    if path and (marks := read_tournament(path).marks):
        return marks, ""
    return None, f"{name} has no [marks]. Add them to its file, as in:\n  [marks]\n  entered = 40"


def _teams_on(
    class_list: ClassList, patterns: Sequence[str], database: Database, home: Home
) -> tuple[list[Team], list[str]]:
    """Return the teams, and warnings of the students whom the home had in another."""
    for create in (False, True):
        memberships = Memberships(home, class_list.students, create=create)
        teams = teams_of(class_list, Roster(database), memberships, Evidence(patterns))
        # Only a neutral name needs the home's secret.
        if memberships.secret or not any(team.is_neutral for team in teams):
            break
    owners = ((each, team.owner) for team in teams for each in team.students)
    moved = [s for s, now in owners if owner_key(memberships.owner_of(s) or now) != owner_key(now)]
    causes = {
        "were in a different team at the last import or invitation": moved,
        "only partly match an earlier student, and are treated as different people": sorted(
            memberships.lookalikes
        ),
    }
    return teams, [
        f"these {cause}, so check their marks: {listed([each.shown for each in students])}."
        for cause, students in causes.items()
        if students
    ]


def _doubts_about_marks(owners: Sequence[Marked]) -> Iterator[str]:
    if unsettled := [each.grade.owner for each in owners if each.mark.points is None]:
        yield f"these have no mark, as their hand-in is unclear or unchecked: {listed(unsettled)}."
    absent = (Status.AFTER_FREEZE, Status.NOT_ENTERED, Status.UNRANKED)
    if partly := [
        each.grade.owner for each in owners if each.grade.status in absent and each.grade.owner
    ]:
        yield f"these have a bot and no overall rank, so check their marks: {listed(partly)}."


def _doubts(
    home: Home, results: Results, standings: Standings, grades: Sequence[Grade]
) -> Iterator[str]:
    name = results.tournament.name
    have_all_met = (standings.timed_rounds or 0) >= 1  # A stop by the clock is then no doubt.
    if not have_all_met and (unfinished := progress_caveat(standings)):
        yield unfinished
    yield from fairness_caveats(standings, "--redo")
    if too_little := too_little_play(standings):
        yield too_little
    if not results.is_closed() and not results.terms().frozen_at:
        yield (
            f"{name} is neither frozen nor closed, so its entries can still change. To freeze "
            f"them: {home.command_line('freeze', name)}"
        )
    entries = [(grade.entry, grade.row) for grade in grades if grade.entry]
    if provisional := [entry.name for entry, row in entries if row and row.provisional]:
        yield f"these have played little, so their ranks are provisional: {listed(provisional)}."
    if undecided := [grade.entry.name for grade in grades if grade.entry and grade.undecided]:
        yield (
            f"it is undecided whether these beat a baseline: {listed(undecided)}."
            + " More play may decide it." * (not results.is_closed())
        )
    if standings.bracket:
        yield (
            f"{name} is a knockout, whose places depend largely on luck. Grade a round robin "
            "instead."
        )
    settings = results.tournament.settings
    if settings.baselines and not format_of(settings).has_gauntlet:
        yield (
            f"{name} has no separate matches against the baselines, so `baselines_beaten` comes "
            "from the ratings, which depend on the other bots. For marks, play a new tournament."
        )
    if ownerless := [entry.name for entry, _ in entries if not entry.owner]:
        yield f"these bots have no owner, so each has a row of its own: {listed(ownerless)}."
