"""This module plans a run: the schedule, and which of its matches are missing."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from arena.errors import InputError, Warn
from arena.execution.runtime import Runtime
from arena.records.match import MatchResult
from arena.records.settings import HOUSE, Entry, Fixture, Tournament
from arena.store.results import Results
from arena.store.rulings import StoredTerms
from arena.store.tournaments import Tournaments
from arena.store.uploads import Uploads
from arena.submission.lookup import entry_meant
from arena.text import about, counted, listed, quoted
from arena.tournament.drafting import house_bots, require_same_games, tournament_of
from arena.tournament.file import TournamentFile
from arena.tournament.plan_hash import change_of_plan, hash_of
from arena.tournament.schedule import schedule_of
from arena.tournament.steps import Steps


class Plan(NamedTuple):
    tournament: Tournament
    schedule: list[Fixture]
    missing: list[Fixture]
    """These matches are to be played, those in `again` included."""
    again: dict[str, tuple[str, ...]]
    """Each stored match to play again has the bots for whose faults, or none if it is damaged."""
    earlier: Results | None
    change: str | None
    """This says how the plan differs from the last run's, if it does."""
    usual_boards: dict[str, int]
    """Under a time budget, these are the default counts of the games that the file gives none."""
    plays_on: bool
    """This says whether matches beyond the schedule may be played."""
    steps: Steps | None

    @property
    def hash(self) -> str:
        return hash_of(self.tournament, self.schedule)

    @property
    def to_size(self) -> list[str]:
        """Return the games in which the time budget is to decide how many boards a match has."""
        sized = self.earlier.tournament.settings.boards if self.earlier else {}
        return [game for game in self.usual_boards if game not in sized]

    def with_boards(self, boards: dict[str, int]) -> "Plan":
        settings = self.tournament.settings
        settings = replace(settings, boards=settings.boards | boards)
        return self._replace(tournament=replace(self.tournament, settings=settings))

    def bots_to_play(self) -> list[Entry]:
        houses = {each.version: each for each in house_bots(self.tournament.pins)}
        everyone = [*self.tournament.entries, *houses.values()]
        if self.plays_on:
            return everyone
        needed = {bot for f in self.missing for bot in zip(f.bots, f.versions, strict=True)}
        return [entry for entry in everyone if (entry.name, entry.version) in needed]


def plan_of(
    file: TournamentFile,
    runtime: Runtime,
    restart: bool,
    redo: Sequence[str],
    warn: Warn,
    has_budget: bool = False,
    is_dry_run: bool = False,
) -> Plan:
    """Return what a run of this file would play. No stored tournament is changed."""
    earlier = None if restart else Tournaments(runtime.database).find(file.name)
    if redo and earlier is None:
        raise InputError(
            f"the tournament {quoted(file.name)} has no stored match.", hint="Leave out --redo."
        )
    file = file._replace(settings=replace(file.settings, timed=has_budget))
    tournament = tournament_of(file, earlier, runtime, warn)
    settings, entries = tournament.settings, tournament.entries
    if earlier and earlier.tournament.settings.ladder:
        warn(
            f"{file.name} has been a ladder, whose matches count in a run only if its rounds have "
            "them. For a final on new deals, run a copy of the file under another name."
        )
    queued = sorted({upload.owner for upload in Uploads(runtime.database).queued()})
    if queued and not StoredTerms(runtime.database).of(file.name).frozen_at:
        warn(f"this run is without the uploads that are still queued, of {listed(queued)}.")
    planned = earlier.schedule() if earlier else []
    with about(file.label):
        with_ids = bool(earlier) or not is_dry_run
        steps = _steps(tournament, earlier, with_ids) if settings.settle else None
        known = earlier.played_fixtures() if earlier else ()
        schedule = steps.schedule if steps else schedule_of(tournament, known, planned, with_ids)
    played = earlier.played_ids() if earlier else set()
    try:
        redo = [entry_meant(bot, entries, [HOUSE]) for bot in redo]
    except InputError as error:
        raise InputError(str(error), hint="Give --redo one of the tournament's bots.") from None
    stored = [fixture for fixture in schedule if fixture.id in played]
    again = _to_play_again(earlier, stored, redo, warn) if earlier else {}
    missing = [fixture for fixture in schedule if fixture.id not in played or fixture.id in again]
    plays_on = bool(missing) if steps else has_budget
    to_play = settings.games if plays_on else {fixture.game for fixture in missing}
    require_same_games(to_play, file, tournament, earlier)
    change = None
    if earlier and (
        hash_of(earlier.tournament, ()) != hash_of(tournament, ())
        or (planned != schedule and not settings.is_open_ended)
    ):
        change = change_of_plan(earlier.tournament, tournament)
    usual = {g: file.settings.boards[g] for g in settings.games if has_budget and g in file.unsized}
    return Plan(tournament, schedule, missing, again, earlier, change, usual, plays_on, steps)


def _steps(tournament: Tournament, earlier: Results | None, with_ids: bool) -> Steps:
    places, candidates = tournament.settings.settle, len(tournament.candidates())
    if places > candidates:
        example = f" For example: settle = {min(candidates, 3)}" if candidates else ""
        raise InputError(
            f"settle: that is {counted(places, 'place')} for {counted(candidates, 'bot')}. "
            f"Baselines, and bots that play only some of the games, take none.{example}"
        )
    return Steps.stored(tournament, earlier) if earlier else Steps(tournament, with_ids=with_ids)


def _to_play_again(
    earlier: Results, stored: Iterable[Fixture], redo: Sequence[str], warn: Warn
) -> dict[str, tuple[str, ...]]:
    again: dict[str, tuple[str, ...]] = {}
    faulted: dict[str, list[str]] = {bot: [] for bot in sorted(redo)}
    for fixture in stored:
        if not earlier.is_intact(fixture.id):
            warn(f"the record of the match {fixture.id} is damaged, so it is to be played again.")
            again[fixture.id] = ()
        elif faulted.keys() & fixture.bots and (result := earlier.match(fixture.id)):
            for bot in faulted.keys() & _bots_with_faults(result):
                faulted[bot].append(fixture.id)
    times = Counter((bot, each.match) for each in earlier.redone() for bot in each.bots)
    for bot, matches in faulted.items():
        if not matches:
            warn(f"{bot} has no fault in the matches that count, so there is nothing to redo.")
        # So that going on after an interruption gives no match an extra try.
        fewest = min((times[bot, match] for match in matches), default=0)
        for match in matches:
            if times[bot, match] == fewest:
                again[match] = (*again.get(match, ()), bot)
    return again


def _bots_with_faults(result: MatchResult) -> set[str]:
    return {
        result.fixture.bots[bot]
        for table in result.tables
        for bot, faults in zip(table.seating, table.faults, strict=True)
        if faults
    }
