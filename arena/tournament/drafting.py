"""This module makes a tournament of a file, and of what its earlier runs have fixed."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import islice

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
from arena.records.settings import HOUSE, SETTLE_RULE, Entry, Pins, Settings, Tournament
from arena.referee.replay import replayed_as_recorded
from arena.store.database import Database
from arena.store.results import Results
from arena.store.tournaments import Tournaments
from arena.store.uploads import Uploads
from arena.submission.lookup import house_bot
from arena.text import listed, quoted
from arena.tournament.entries import entries_of, playable_games, recipes_of
from arena.tournament.file import TournamentFile
from arena.tournament.plan_hash import hash_of
from arena.tournament.schedule import new_secret

_BOARDS_REFEREED_AGAIN = 20


def tournament_of(
    file: TournamentFile, earlier: Results | None, runtime: Runtime, warn: Warn
) -> Tournament:
    settings = _continued(earlier, file, warn) if earlier else file.settings
    pins = earlier.tournament.pins if earlier else Pins()
    before = earlier.tournament if earlier else None
    entries, bundled, baselines, disqualified = entries_of(file, runtime, before, warn)
    left_out = tuple(dict.fromkeys(each.found.entry.name for each in disqualified))
    if settings.seed is not None:
        _require_no_new_upload(entries, file, runtime.database)
    recipes, barred = recipes_of(entries, pins.recipes, file.settings, runtime, warn)
    entries = tuple(entry for entry in entries if entry.version not in barred)
    baselines = tuple(entry.name for entry in entries if entry.name in baselines)
    settings = replace(settings, games=playable_games(file, entries, warn), baselines=baselines)
    secret = earlier.tournament.secret if earlier else new_secret(settings.seed)
    games = pins.games | {name: _game_info(name, file, earlier) for name in file.settings.games}
    has_chosen_boards = pins.has_chosen_boards or settings.is_open_ended
    pins = Pins(bundled | pins.bundled, pins.recipes, games, has_chosen_boards, left_out)
    pins = _with_house_bots(pins, settings.games, runtime)
    recipes, _ = recipes_of(house_bots(pins), recipes, settings, runtime, warn)
    pins = replace(pins, recipes=recipes)
    return _with_settle_rule(Tournament(file.name, secret, settings, entries, pins), before)


def _with_settle_rule(tournament: Tournament, before: Tournament | None) -> Tournament:
    """Give `settle` today's rule, unless that alone would change a plan and its published hash."""
    if not tournament.settings.settle or (
        before and hash_of(before, ()) == hash_of(tournament, ())
    ):
        return tournament
    return replace(tournament, settings=replace(tournament.settings, settle_rule=SETTLE_RULE))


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
                hint="Add --restart to set the results aside and start afresh.",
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
            f"{file.label}: seed: it has been played in this home, so a new upload could know its "
            f"deals: {listed(list(new.values()))}. Leave that out of `bots`, or run a copy of the "
            "file with no seed."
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


def _with_house_bots(pins: Pins, games: Iterable[str], runtime: Runtime) -> Pins:
    houses = {
        f"{HOUSE} {game}": house_bot(GAMES[game], runtime)
        for game in games
        if len(pins.games[game].sides) > 2 and not pins.house_bot(game)
    }
    return replace(pins, bundled=pins.bundled | houses)


def house_bots(pins: Pins) -> list[Entry]:
    return [entry for entry in pins.bundled.values() if entry.name == HOUSE]


def _continued(earlier: Results, file: TournamentFile, warn: Warn) -> Settings:
    if earlier.is_closed():
        raise InputError(
            f"the tournament {quoted(file.name)} is closed: its secret is known, so no more "
            "can be played.",
            hint="Add --restart to set the results aside and start afresh.",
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
                f"{file.label}: {key}: it was {before[key]} when this tournament began, and "
                f"is now {value}. Change it back to keep the results.",
                hint="Add --restart to set the results aside and start afresh.",
            )
    if earlier.file() != file.location:
        warn(
            f"this goes on with the tournament {quoted(file.name)}, last run from "
            f"{earlier.file()}. For a separate one, give the file another name."
        )
    is_timed = (new.timed or old.timed) and not new.ladder
    if is_timed and not new.settle and not old.settle:
        new = replace(new, rounds=max(new.rounds, old.rounds))  # The clock's rounds go on counting.
    boards, rules = old.boards | new.boards, old.rules | new.rules
    return replace(new, boards=boards, rules=rules, timed=is_timed)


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
