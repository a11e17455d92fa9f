"""One line for each owner: the standing of their best bot, or why they have none."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from enum import Enum
from typing import NamedTuple

from arena.contest.class_import.team_outcomes import State, absentees
from arena.contest.entrants import EntrantsBot, bots_by_owner, identical_entries
from arena.records.settings import Entry
from arena.records.standings import Row, Standings
from arena.store.database import Database
from arena.store.home import Home
from arena.store.owners import Invitations, is_same_owner, owner_key
from arena.store.results import Results
from arena.store.roster import Roster
from arena.store.rulings import Disqualifications
from arena.store.uploads import Uploads


class Status(Enum):
    """An owner's state, in the sheet's order, which also picks the best of their bots."""

    RANKED = "ranked"
    PROVISIONAL = "provisional"
    UNRANKED = "unranked"
    DISQUALIFIED = "disqualified"
    AFTER_FREEZE = "entered after the freeze"
    NOT_ENTERED = "not in this tournament"
    WITHDRAWN = "withdrawn"
    BASELINE = "baseline"
    QUEUED = "upload not yet checked"
    REFUSED = "refused"
    UNCLEAR = "hand-in unclear"
    NOTHING = "nothing handed in"


_AFTER_IMPORT = {
    State.FAILED: Status.REFUSED,
    State.UNCLEAR: Status.UNCLEAR,
    State.TO_CHECK: Status.QUEUED,
}
_AFTER_UPLOAD = {"refused": Status.REFUSED, "waiting": Status.QUEUED, "checking": Status.QUEUED}


class Grade(NamedTuple):
    owner: str
    status: Status
    entry: Entry | None = None
    row: Row | None = None
    faults: int | None = None
    arrived_at: str | None = None
    identical_to: str = ""
    notes: tuple[str, ...] = ()
    """They are for the organiser, and may name other teams."""
    games: Mapping[str, Row] = {}
    """Its row in each game that it has played."""
    beats: tuple[str, ...] = ()
    """The baselines that it beats overall, or with no overall rank, in each of its games."""
    undecided: tuple[str, ...] = ()
    disqualification: str = ""
    """The reason, if any of the owner's bots is disqualified."""


def grades_of(
    database: Database, home: Home, results: Results, standings: Standings, enrolled: Iterable[str]
) -> list[Grade]:
    """Return a grade for each owner whom the home knows or who is `enrolled`, the best first."""
    bots = bots_by_owner(Roster(database), results)
    identical = identical_entries(home, (bot.entry for own in bots.values() for bot in own))
    grader = _Grader(database, results, standings)
    grades = _without_bots(database, home, enrolled)
    queued = {owner_key(upload.owner) for upload in Uploads(database).queued()}
    for key, own in bots.items():
        best, *others = sorted(map(grader.grade, own), key=_order)
        assert best.entry
        waiting = ["an upload has not been checked yet"] * (owner_key(best.owner) in queued)
        grades[key] = best._replace(
            arrived_at=_arrival_of(best.entry, database),
            identical_to=identical.get(best.entry, ""),
            disqualification=max(each.disqualification for each in (best, *others)),
            notes=(*best.notes, *_notes_on_others(others, identical), *waiting),
        )
    return sorted(grades.values(), key=_order)


class _Grader:
    def __init__(self, database: Database, results: Results, standings: Standings) -> None:
        self._disqualifications = Disqualifications(database)
        self._baselines = results.tournament.settings.baselines
        self._frozen_at = results.terms().frozen_at
        self._database = database
        self._rows = {row.bot: row for row in standings.overall.rows}
        self._across_a_cut: dict[str, list[str]] = defaultdict(list)
        """Each bot's close neighbours in other groups."""
        for upper, lower in (pair.bots for pair in standings.overall.unsettled):
            if self._rows[upper].group != self._rows[lower].group:
                self._across_a_cut[upper].append(lower)
                self._across_a_cut[lower].append(upper)
        self._standings = standings
        self._reasons = {each.bot: each.reason for each in standings.overall.unranked}
        self._rows_by_game = {
            game: {row.bot: row for row in table.rows} for game, table in standings.games.items()
        }

    def grade(self, bot: EntrantsBot) -> Grade:
        entry = bot.entry
        if disqualified := self._disqualifications.find(entry):
            why = disqualified.reason
            return Grade(
                entry.owner, Status.DISQUALIFIED, entry, notes=(why,), disqualification=why
            )
        if not bot.is_rated:
            return Grade(entry.owner, self._why_not_rated(bot), entry)
        if entry.name in self._baselines:
            return Grade(entry.owner, Status.BASELINE, entry)
        notes = ["it has since been withdrawn"] * bot.is_withdrawn
        if bot.latest_version != entry.version:
            notes.append(f"its latest version, {bot.latest_version[:8]}, was not rated")
        games = {
            game: rows[entry.name]
            for game, rows in self._rows_by_game.items()
            if entry.name in rows and rows[entry.name].boards
        }
        row = self._rows.get(entry.name)
        if row and row.boards:
            for other in self._across_a_cut[entry.name]:
                notes.append(f"not separated from {other}, in another group")
            status = Status.PROVISIONAL if row.provisional else Status.RANKED
            grade = Grade(entry.owner, status, entry, row, row.faults, beats=row.beats)
            undecided = self._standings.overall.undecided.get(entry.name, ())
        else:
            notes.insert(0, self._reasons.get(entry.name, "it has played no board"))
            faults = sum(each.faults for each in games.values())
            beats, undecided = self._against_baselines(games)
            grade = Grade(entry.owner, Status.UNRANKED, entry, None, faults, beats=beats)
        if undecided:
            notes.append(f"undecided against {' and '.join(undecided)}")
        return grade._replace(games=games, undecided=undecided, notes=tuple(notes))

    def _against_baselines(
        self, games: Mapping[str, Row]
    ) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """Return the baselines that a bot beats in every game they share, and those undecided."""
        beats, undecided = [], []
        for baseline in self._baselines:
            shared = {g: row for g, row in games.items() if baseline in self._rows_by_game[g]}
            left = {game: row for game, row in shared.items() if baseline not in row.beats}
            if shared and not left:
                beats.append(baseline)
            elif left and all(
                baseline in self._standings.games[game].undecided.get(row.bot, ())
                for game, row in left.items()
            ):
                undecided.append(baseline)
        return tuple(beats), tuple(undecided)

    def _why_not_rated(self, bot: EntrantsBot) -> Status:
        if bot.is_withdrawn:
            return Status.WITHDRAWN
        if self._frozen_at and not bot.is_frozen:
            # One that was there before the freeze was left out by the tournament's file.
            history = Roster(self._database).history(bot.entry.name)
            frozen_at = self._frozen_at.replace(microsecond=0)
            if all(datetime.fromisoformat(at) >= frozen_at for _, at in history):
                return Status.AFTER_FREEZE
        return Status.NOT_ENTERED


def _without_bots(database: Database, home: Home, enrolled: Iterable[str]) -> dict[str, Grade]:
    """Return the grade that each known owner has unless they have a bot, under `owner_key`."""
    known = [
        *(Grade(owner, Status.NOTHING) for owner in (*Invitations(database).owners(), *enrolled)),
        *(Grade(owner, _AFTER_IMPORT.get(why, Status.NOTHING)) for owner, why in absentees(home)),
    ]
    uploads = Uploads(database).last_states()
    grades: dict[str, Grade] = {}
    for grade in known:
        key = owner_key(grade.owner)
        uploaded = _AFTER_UPLOAD.get(uploads.get(key, ""), Status.NOTHING)
        first = grades.get(key, grade)
        status = min(first.status, grade.status, uploaded, key=list(Status).index)
        grades[key] = first._replace(status=status)
    return grades


def _arrival_of(entry: Entry, database: Database) -> str | None:
    """Return when this version of the bot was first uploaded or submitted, if it ever was."""
    history = Roster(database).history(entry.name)
    submissions = [(each.owner, at) for each, at in history if each.version == entry.version]
    arrivals = (*Uploads(database).arrivals_of(entry), *submissions)
    return min((at for owner, at in arrivals if is_same_owner(owner, entry.owner)), default=None)


def _notes_on_others(others: Iterable[Grade], identical: dict[Entry, str]) -> Iterator[str]:
    for other in others:
        assert other.entry
        standing = f"rank {other.row.rank}" if other.row else other.status.value
        flag = f", identical to {identical[other.entry]}" if other.entry in identical else ""
        yield f"also has {other.entry.name}: {standing}{flag}"


def _order(grade: Grade) -> tuple[int, int, str]:
    if grade.row:
        return 0, grade.row.rank, owner_key(grade.owner)
    return list(Status).index(grade.status), 0, owner_key(grade.owner)
