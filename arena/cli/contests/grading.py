"""The commands `grades` and `sources`."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from arena.cli.findings import audit_notes, audit_warnings
from arena.cli.sheets import print_sheet
from arena.cli.terminal import note, table, warn
from arena.contest.class_import.students import read_class_list
from arena.contest.class_import.teams import Team, naming_key, teams_of
from arena.contest.entrants import bots_by_owner
from arena.contest.grades import Grade, grades_of
from arena.contest.sources import write_sources
from arena.errors import DamageError, InputError
from arena.records.standings import Standings
from arena.reports.sentences import fairness_caveats, progress_caveat, too_little_play
from arena.store.database import Database, read_database
from arena.store.home import Home
from arena.store.owners import holder_key, owner_key
from arena.store.results import Results
from arena.store.roster import Roster
from arena.store.tournaments import Tournaments
from arena.text import counted, listed, printable
from arena.tournament.formats import format_of
from arena.tournament.keeper import current_standings

_COLUMNS = (
    *("owner", "bot", "status", "rank", "range", "group", "baselines_beaten", "faults"),
    *("version", "uploaded_at", "identical_to", "note"),
)
_ROSTER_COLUMNS = ("names", "ids", "logins", "emails")
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
# A spreadsheet shows these otherwise than they are written: 007, 1e5, 1-3, 10:30, May-4.
_CONVERTED = re.compile(
    rf"0\d+|\d{{12,}}|\d+e\d+|\d+([-/:.]\d+){{1,2}}|{_MONTH}[-/ ]?\d+|\d+[-/ ]?{_MONTH}", re.I
)


@click.command()
@click.argument("tournament", required=False)
@click.option(
    "--roster",
    metavar="FILE",
    type=click.Path(path_type=Path),
    help="A class's roster. Each of its teams gets a row, with its students' names and ids.",
)
@click.pass_obj
def grades(home: Home, tournament: str | None, roster: Path | None) -> None:
    """Print CSV with one row for each owner, including those who have no working bot.

    TOURNAMENT is a name. Default: the one run last.
    """
    with read_database(home) as database:
        results = Tournaments(database).named(tournament)
        teams = _teams_on(roster, database, home) if roster else []
        standings = current_standings(results)
        found = grades_of(database, home, results, standings, [team.owner for team in teams])
        doubts = [*_doubts(home, results, standings, found), *audit_warnings(results, home)]
        noted = audit_notes(results)
    found = [
        grade._replace(notes=(*grade.notes, *noted.get(holder_key(grade.entry), ())))
        if grade.entry
        else grade
        for grade in found
    ]
    by_owner = {owner_key(team.owner): team for team in teams}
    print_sheet(
        (*_COLUMNS, *(_ROSTER_COLUMNS if roster else ())),
        (
            (*_cells(grade), *(_students(by_owner.get(owner_key(grade.owner))) if roster else ()))
            for grade in found
        ),
    )
    for doubt in doubts:
        warn(doubt)


@click.command()
@click.argument("tournament", required=False)
@click.option(
    "--out",
    "folder",
    required=True,
    metavar="DIR",
    type=click.Path(path_type=Path),
    help="A new or empty folder.",
)
@click.pass_obj
def sources(home: Home, tournament: str | None, folder: Path) -> None:
    """Write each owner's source for a plagiarism checker, and flag identical entries.

    TOURNAMENT is a name. Default: the one run last, or if there is none the latest versions.
    """
    with read_database(home) as database:
        tournaments = Tournaments(database)
        results = tournaments.named(tournament) if tournament or tournaments.names() else None
        bots = bots_by_owner(Roster(database), results)
    if not bots:
        raise InputError("this home has no entrant's bot yet.")
    written = write_sources(home, bots, folder)
    rows = [
        (str(place), printable(entry.owner), entry.name, entry.version[:8], identical_to)
        for entry, place, identical_to in written
        if place
    ]
    click.echo(table(("folder", "owner", "bot", "version", "identical to"), rows))
    flagged = sum(bool(each.identical_to) for each in written)
    note(f"Wrote {counted(len(rows), 'bot')} to {printable(str(folder))}, {flagged} flagged.")
    if damaged := [each.entry.name for each in written if not each.folder]:
        raise DamageError(
            f"left out, since their snapshots are damaged: {listed(damaged)}. Submit the same "
            "files again, or restore the home from a copy."
        )


def _teams_on(roster: Path, database: Database, home: Home) -> list[Team]:
    students = read_class_list(roster)
    teams = teams_of(students, Roster(database), naming_key(home, create=False) or b"")
    if any(team.is_neutral for team in teams):  # Such a name is private only under a secret.
        return teams_of(students, Roster(database), naming_key(home, create=True) or b"")
    return teams


def _cells(grade: Grade) -> tuple[object, ...]:
    entry, row = grade.entry, grade.row
    # With a hyphen, a spreadsheet would take the range for a date.
    standing = row and (
        row.rank,
        "{} to {}".format(*row.rank_range),
        row.group,
        " ".join(row.beats),
    )
    version = entry.version if entry else ""
    return (
        *(grade.owner, entry and entry.name, grade.status.value),
        *(standing or (None,) * 4),
        grade.faults,
        f"'{version}" if re.fullmatch(r"\d+(e\d+)?", version) else version,
        *(grade.arrived_at, grade.identical_to, "; ".join(grade.notes)),
    )


def _students(team: Team | None) -> Iterator[str]:
    students = team.students if team else []
    for values in (
        (student.name for student in students),
        (student.id for student in students),
        (student.logins[0] for student in students if student.logins),
        (student.email for student in students),
    ):
        yield "; ".join(filter(None, values))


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
            f"{name} is neither frozen nor closed, so its entries can still change. To fix them: "
            f"{home.command_line('freeze', name)}"
        )
    entries = [(grade.entry, grade.row) for grade in grades if grade.entry]
    if provisional := [entry.name for entry, row in entries if row and row.provisional]:
        yield f"these have played little, so their ranks are provisional: {listed(provisional)}."
    if undecided := [
        entry.name for entry, _ in entries if entry.name in standings.overall.undecided
    ]:
        yield (
            f"it is undecided whether these beat a baseline: {listed(undecided)}."
            + " More play may decide it." * (not results.is_closed())
        )
    if standings.bracket:
        yield f"{name} is a knockout, whose places are much a matter of luck. Grade a round robin."
    settings = results.tournament.settings
    if settings.baselines and not format_of(settings).has_gauntlet:
        yield (
            f"{name} has no gauntlet, so `baselines_beaten` comes from the ratings, which depend "
            "on the other bots."
        )
    if ownerless := [entry.name for entry, _ in entries if not entry.owner]:
        yield f"these bots have no owner, so each has a row of its own: {listed(ownerless)}."
    names = [*(grade.owner for grade in grades), *(entry.name for entry, _ in entries)]
    if converted := list(dict.fromkeys(filter(_CONVERTED.fullmatch, names))):
        yield (
            f"a spreadsheet may show these names as numbers or dates: {listed(converted)}. To keep "
            "them, import the file with those columns as text."
        )
