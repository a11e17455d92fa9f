"""The plan of a run: a file's tournament as its earlier runs have fixed it, and what is missing."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from msgspec.structs import asdict, replace

from arena.engine.game import Game
from arena.engine.options import spelled
from arena.errors import (
    DamageError,
    InputError,
    UnavailableGameError,
    Warn,
)
from arena.execution.runtime import Runtime
from arena.games import GAMES
from arena.records.games import GameInfo
from arena.records.match import MatchResult
from arena.records.names import Names
from arena.records.settings import HOUSE, Entry, Fixture, Pins, Settings, Tournament
from arena.referee.replay import replayed_as_recorded
from arena.store.database import Database
from arena.store.renamed_results import as_present
from arena.store.results import Results
from arena.store.roster import Roster
from arena.store.rulings import StoredTerms
from arena.store.tournaments import Tournaments
from arena.store.uploads import Uploads
from arena.submission.lookup import entry_meant, house_bot
from arena.text import about, listed, quoted
from arena.tournament.entries import entries_of, playable_games, recipes_of
from arena.tournament.file import TournamentFile
from arena.tournament.formats import continued, format_of, under_current_rules
from arena.tournament.formats.base import Format
from arena.tournament.pace import house_boards
from arena.tournament.plan_hash import change_of_plan, hash_of
from arena.tournament.renames import names_for
from arena.tournament.schedule import new_secret

_BOARDS_REFEREED_AGAIN = 20


class Plan(NamedTuple):
    tournament: Tournament
    format: Format
    schedule: list[Fixture]
    missing: list[Fixture]
    """The matches to play, those in `again` included."""
    again: dict[str, tuple[str, ...]]
    """Each stored match to play again has the bots for whose faults, or none if it is damaged."""
    earlier: Results | None
    change: str | None
    """How the plan differs from the last run's, if it does."""
    usual_boards: dict[str, int]
    """Under a time budget, the default counts of the games that the file gives none."""
    goes_beyond_schedule: bool
    """Whether matches may be played that are not on the schedule yet."""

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
        houses = {each.version: each for each in self.tournament.pins.house_bots()}
        everyone = [*self.tournament.entries, *houses.values()]
        if self.goes_beyond_schedule or (self.missing and self.tournament.settings.gauntlet):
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
    settings = tournament.settings
    if earlier and format_of(earlier.tournament.settings).is_live:
        warn(
            f"{file.name} has been played as a ladder. A run counts only those of its matches "
            "that fit the run's rounds. For a final on new deals, run a copy of the file under "
            "another name."
        )
    queued = sorted({upload.owner for upload in Uploads(runtime.database).queued()})
    if queued and not StoredTerms(runtime.database).of(file.name).frozen_at:
        warn(f"this run leaves out the uploads that are still queued, from {listed(queued)}.")
    # The ids take most of the time, so a forecast does without.
    its_format = format_of(settings)(tournament, with_ids=bool(earlier) or not is_dry_run)
    with about(file.label):
        schedule = its_format.draw(earlier)
    played = earlier.played_ids() if earlier else set()
    names = Names(tournament.pins.renamed)
    try:
        present = names.tournament(tournament).entries
        redo = names.back().bots(entry_meant(bot, present, [HOUSE]) for bot in redo)
    except InputError as error:
        raise InputError(str(error), hint="Give --redo one of the tournament's bots.") from None
    stored = [fixture for fixture in schedule if fixture.id in played]
    again = _to_play_again(earlier, stored, redo, warn) if earlier else {}
    missing = [fixture for fixture in schedule if fixture.id not in played or fixture.id in again]
    goes_beyond = its_format.plays_beyond(missing, has_budget)
    may_play_all = goes_beyond or (missing and settings.gauntlet)
    to_play = settings.games if may_play_all else {fixture.game for fixture in missing}
    require_same_games(to_play, file, tournament, earlier)
    change = None
    if earlier and (
        hash_of(earlier.tournament, ()) != hash_of(tournament, ())
        or (not its_format.is_open_ended and earlier.schedule() != schedule)
    ):
        change = change_of_plan(*map(names.tournament, (earlier.tournament, tournament)))
    usual = {g: file.settings.boards[g] for g in settings.games if has_budget and g in file.unsized}
    return Plan(
        tournament, its_format, schedule, missing, again, earlier, change, usual, goes_beyond
    )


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
            name = earlier.present_name(bot)
            warn(f"{name} has no fault in the matches that count, so there is nothing to redo.")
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


def tournament_of(
    file: TournamentFile, earlier: Results | None, runtime: Runtime, warn: Warn
) -> Tournament:
    settings = _continued(earlier, file, warn) if earlier else file.settings
    pins = earlier.tournament.pins if earlier else Pins()
    before = earlier.tournament if earlier else None
    present = as_present(earlier).tournament if earlier else None
    entries, bundled, baselines, disqualified, seeds = entries_of(file, runtime, present, warn)
    if settings.seed is not None:
        _require_no_new_upload(entries, file, runtime.database)
    recipes, barred = recipes_of(entries, pins.recipes, file.settings, runtime, warn)
    entered = [entry for entry in entries if entry.version not in barred]
    playable = playable_games(file, entered, warn)
    names = names_for([*entered, *(each.found.entry for each in disqualified)], pins.renamed)
    recorded = names.back()  # From here on, each bot has its name in the records.
    entries = tuple(sorted(map(recorded.entry, entered), key=lambda entry: entry.name))
    left_out = recorded.bots(dict.fromkeys(each.found.entry.name for each in disqualified))
    baselines = tuple(entry.name for entry in entries if names.bot(entry.name) in baselines)
    settings = replace(settings, games=playable, baselines=baselines, seeds=recorded.bots(seeds))
    secret = earlier.tournament.secret if earlier else new_secret(settings.seed)
    games = pins.games | {name: _game_info(name, file, earlier) for name in file.settings.games}
    has_chosen_boards = pins.has_chosen_boards or format_of(settings).is_open_ended
    pins = Pins(bundled | pins.bundled, pins.recipes, games, has_chosen_boards, left_out)
    pins = _with_house_bots(pins, settings, runtime)
    recipes, _ = recipes_of(pins.house_bots(), recipes, settings, runtime, warn)
    pins = replace(pins, recipes=recipes, renamed=dict(names.renamed))
    tournament = _under_current_rules(
        Tournament(file.name, secret, settings, entries, pins), before
    )
    its_format, newcomers = format_of(tournament.settings), []
    if earlier and its_format.has_gauntlet:
        newcomers = _newcomers(entered, earlier, runtime.database)
    with about(file.label):
        settings = its_format.entered(tournament, newcomers)
    return replace(tournament, settings=settings)


def _newcomers(entries: Iterable[Entry], earlier: Results, database: Database) -> list[str]:
    """Return the versions that have been submitted or uploaded since a gauntlet's play began."""
    known = {each.versions[0] for each in earlier.played_fixtures() if each.gauntlet}
    if not known:
        return []
    if format_of(earlier.tournament.settings).has_gauntlet:  # A ladder may have come between.
        known.update(entry.version for entry in earlier.tournament.entries)
    sent = (entry for entry in entries if entry.owner or Roster(database).find(entry.name))
    return [entry.version for entry in sent if entry.version not in known]


def _under_current_rules(tournament: Tournament, before: Tournament | None) -> Tournament:
    """Give a format today's rules, unless that alone would change a plan and its published hash."""
    if before and hash_of(before, ()) == hash_of(tournament, ()):
        return tournament
    return replace(tournament, settings=under_current_rules(tournament.settings))


def require_same_games(
    games: Iterable[str], file: TournamentFile, tournament: Tournament, earlier: Results | None
) -> None:
    """Raise unless each of these games is installed as the tournament has played it so far."""
    for game in sorted(games):
        try:
            _require_same_refereeing(tournament.game(game).load(), earlier)
        except UnavailableGameError as error:
            raise InputError(
                f"{file.label}: {error}",
                hint="Add --restart to set the results aside and start again.",
            ) from None


def _require_no_new_upload(
    entries: Iterable[Entry], file: TournamentFile, database: Database
) -> None:
    """Refuse an upload that is new to a played seed, since its published hash gives it away."""
    uploaded = Uploads(database).versions()
    new = {entry.version: entry.name for entry in entries if entry.version in uploaded}
    tournaments, is_played = Tournaments(database), False
    for name in tournaments.names() if new else ():
        with database.skipping_damage():
            played = tournaments.named(name).tournament
            if played.settings.seed == file.settings.seed:
                is_played = True
                for version in (*played.pins.recipes, *(each.version for each in played.entries)):
                    new.pop(version, None)
    if new and is_played:
        raise InputError(
            f"{file.label}: seed: it has been played in this home, so a new upload could have "
            f"learned its deals: {listed(list(new.values()))}. Leave that out of `bots`, or run a "
            "copy of the file with no seed."
        )


def _game_info(name: str, file: TournamentFile, earlier: Results | None) -> GameInfo:
    """Return a game as the tournament began with it, so that no table mixes two versions."""
    if earlier and name in earlier.tournament.settings.boards:
        return earlier.tournament.game(name)
    return GameInfo.of(GAMES[name].with_house_rules(file.settings.rules.get(name, {})))


def _require_same_refereeing(game: Game, earlier: Results | None) -> None:
    """Referee a few stored boards again, in case the game has changed and kept its version."""
    if earlier:
        for match in islice(earlier.counting(game.name), 1):
            with suppress(DamageError):  # That match is played again.
                for record in islice(earlier.boards(match.fixture.id, 0), _BOARDS_REFEREED_AGAIN):
                    replayed_as_recorded(game, record)


def _with_house_bots(pins: Pins, settings: Settings, runtime: Runtime) -> Pins:
    houses = {}
    for name in settings.games:
        if len(pins.games[name].sides) > 2 and not pins.house_bot(name):
            game = GAMES[name].with_house_rules(pins.games[name].house_rules)
            boards = house_boards(game, settings, pins)
            houses[f"{HOUSE} {name}"] = house_bot(game, boards, runtime)
    return replace(pins, bundled=pins.bundled | houses)


def _continued(earlier: Results, file: TournamentFile, warn: Warn) -> Settings:
    if earlier.is_closed():
        raise InputError(
            f"the tournament {quoted(file.name)} is closed: its secret is known, so no more "
            "can be played.",
            hint="Add --restart to set the results aside and start again.",
        )
    # Results under other settings could not share a table with the stored ones.
    old = earlier.tournament.settings
    before, new = _fixed(old), file.settings
    if format_of(new).is_open_ended or earlier.tournament.pins.has_chosen_boards:
        kept = {game: old.boards[game] for game in file.unsized if game in old.boards}
        new = replace(new, boards=new.boards | kept)
    if not file.gives_start_seconds:  # Its default has not always been the same.
        new = replace(new, limits=replace(new.limits, start_seconds=old.limits.start_seconds))
    for key, value in _fixed(new).items():
        if before.get(key, value) != value:
            raise InputError(
                f"{file.label}: {key}: it was {before[key]} when this tournament began, and "
                f"is now {value}. Change it back to keep the results.",
                hint="Add --restart to set the results aside and start again.",
            )
    if earlier.file() != file.location:
        warn(
            f"this continues the tournament {quoted(file.name)}, last run from {earlier.file()}. "
            "For a separate one, give the file another name."
        )
    return continued(replace(new, boards=old.boards | new.boards, rules=old.rules | new.rules), old)


def _fixed(settings: Settings) -> dict[str, object]:
    return {
        "format": settings.format,
        "seeding": settings.seeding or "unset",
        "rate_by": settings.rate_by,
        "seed": "unset" if settings.seed is None else settings.seed,
        **{f"boards.{game}": count for game, count in settings.boards.items()},
        **{
            f"rules.{game}.{key}": spelled(settings.rules.get(game, {}).get(key, option.default))
            for game in settings.boards
            if game in GAMES
            for key, option in GAMES[game].options.items()
        },
        "limits.average_seconds": settings.limits.average_seconds or "unset",
        **{f"limits.{key}": value for key, value in asdict(settings.limits).items() if value},
    }
