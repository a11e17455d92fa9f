"""This module plans a run: the entries, the schedule, and which of its matches are missing."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from msgspec.structs import asdict, replace

from arena.engine.game import Game
from arena.engine.options import spelled
from arena.errors import Advice, DamageError, InputError, Remedy, UnavailableGameError, Warn
from arena.execution.runtime import Runtime
from arena.games import GAMES
from arena.records.games import GameInfo
from arena.records.match import MatchResult
from arena.records.settings import HOUSE, Entry, Fixture, Pins, Settings, Tournament
from arena.referee.replay import replayed_as_recorded
from arena.store.results import Results
from arena.store.tournaments import Tournaments
from arena.submission.lookup import house_bot
from arena.text import about, counted, one_of, quoted
from arena.tournament.entries import entries_of, playable_games
from arena.tournament.file import TournamentFile
from arena.tournament.plan_hash import change_of_plan, hash_of
from arena.tournament.recipes import recipes_of
from arena.tournament.schedule import new_secret, schedule_of
from arena.tournament.steps import Steps

_BOARDS_REFEREED_AGAIN = 20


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
        houses = {each.version: each for each in _house_bots(self.tournament.pins)}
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
            Advice(f"the tournament {quoted(file.name)} has no stored match.", Remedy.NO_REDO)
        )
    file = file._replace(settings=replace(file.settings, timed=has_budget))
    settings = _continued(earlier, file, warn) if earlier else file.settings
    pins = earlier.tournament.pins if earlier else Pins()
    entries, bundled, baselines = entries_of(file, runtime, pins.bundled, warn)
    recipes, barred = recipes_of(entries, pins.recipes, file.settings, runtime, warn)
    entries = tuple(entry for entry in entries if entry.version not in barred)
    baselines = tuple(entry.name for entry in entries if entry.name in baselines)
    settings = replace(settings, games=playable_games(file, entries, warn), baselines=baselines)
    secret = earlier.tournament.secret if earlier else new_secret(settings.seed)
    games = pins.games | {name: _game_info(name, file, earlier) for name in file.settings.games}
    has_chosen_boards = pins.has_chosen_boards or settings.is_open_ended
    pins = Pins(bundled | pins.bundled, pins.recipes, games, has_chosen_boards)
    pins = _with_house_bots(pins, settings.games, runtime)
    recipes, _ = recipes_of(_house_bots(pins), recipes, settings, runtime, warn)
    pins = replace(pins, recipes=recipes)
    tournament = Tournament(file.name, secret, settings, entries, pins)
    planned = earlier.schedule() if earlier else []
    with about(file.label):
        with_ids = bool(earlier) or not is_dry_run
        steps = _steps(tournament, earlier, with_ids) if settings.settle else None
        known = earlier.played_fixtures() if earlier else ()
        schedule = steps.schedule if steps else schedule_of(tournament, known, planned, with_ids)
    played = earlier.played_ids() if earlier else set()
    try:
        redo = [one_of(bot, [*(entry.name for entry in entries), HOUSE], "bot") for bot in redo]
    except InputError as error:
        raise InputError(Advice(str(error), Remedy.OTHER_BOT_TO_REDO)) from None
    stored = [fixture for fixture in schedule if fixture.id in played]
    again = _to_play_again(earlier, stored, redo, warn) if earlier else {}
    missing = [fixture for fixture in schedule if fixture.id not in played or fixture.id in again]
    plays_on = bool(missing) if steps else has_budget
    for game in sorted(settings.games if plays_on else {fixture.game for fixture in missing}):
        try:
            _require_same_refereeing(tournament.game(game).load(), earlier)
        except UnavailableGameError as error:
            raise InputError(Advice(f"{file.label}: {error}", Remedy.RESTART)) from None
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
    steps = Steps(tournament, with_ids=with_ids)
    if earlier:
        steps.advance(earlier.readable_match)
    return steps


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


def _with_house_bots(pins: Pins, games: Iterable[str], runtime: Runtime) -> Pins:
    houses = {
        f"{HOUSE} {game}": house_bot(GAMES[game], runtime)
        for game in games
        if len(pins.games[game].sides) > 2 and not pins.house_bot(game)
    }
    return replace(pins, bundled=pins.bundled | houses)


def _house_bots(pins: Pins) -> list[Entry]:
    return [entry for entry in pins.bundled.values() if entry.name == HOUSE]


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


def _continued(earlier: Results, file: TournamentFile, warn: Warn) -> Settings:
    if earlier.is_closed():
        raise InputError(
            Advice(
                f"the tournament {quoted(file.name)} is closed: its secret is known, so no more "
                "can be played.",
                Remedy.RESTART,
            )
        )
    # Results under other settings could not share a table with the stored ones.
    old = earlier.tournament.settings
    before, new = _fixed(old), file.settings
    if new.is_open_ended or earlier.tournament.pins.has_chosen_boards:
        kept = {game: old.boards[game] for game in file.unsized if game in old.boards}
        new = replace(new, boards=new.boards | kept)
    for key, value in _fixed(new).items():
        if before.get(key, value) != value:
            raise InputError(
                Advice(
                    f"{file.label}: {key}: it was {before[key]} when this tournament began, and "
                    f"is now {value}. Change it back to keep the results.",
                    Remedy.RESTART,
                )
            )
    if earlier.file() != file.location:
        warn(
            f"this goes on with the tournament {quoted(file.name)}, last run from "
            f"{earlier.file()}. For a separate one, give the file another name."
        )
    if (new.timed or old.timed) and not new.settle and not old.settle:
        new = replace(new, rounds=max(new.rounds, old.rounds))  # The clock's rounds go on counting.
    boards, rules = old.boards | new.boards, old.rules | new.rules
    return replace(new, boards=boards, rules=rules, timed=new.timed or old.timed)


def _fixed(settings: Settings) -> dict[str, object]:
    return {
        "rate_by": settings.rate_by,
        "seed": "unset" if settings.seed is None else settings.seed,
        **{f"boards.{game}": count for game, count in settings.boards.items()},
        **{
            f"rules.{game}.{key}": spelled(settings.rules.get(game, {}).get(key, option.default))
            for game in settings.boards
            if game in GAMES
            for key, option in GAMES[game].options.items()
        },
        # This comes first, since setting it also changes the default of start_seconds.
        "limits.average_seconds": settings.limits.average_seconds or "unset",
        **{f"limits.{key}": value for key, value in asdict(settings.limits).items() if value},
    }
