"""This module reads the tournament file, which docs/tournaments.md describes."""

import unicodedata
from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from arena.bundled import bundled_tournaments
from arena.engine.options import house_rules_of
from arena.errors import InputError
from arena.games import DEFAULT_GAMES, GAMES
from arena.records.settings import Limits, Settings
from arena.text import fold, printable, quoted, suggestion
from arena.toml_file import MAX_BYTES, Section

OPEN = "open"
MAX_ROUNDS = 1000
MAX_BOARDS = 100_000
LEAST_AVERAGE_SECONDS = 0.001
START_SECONDS_WITH_A_BANK = 2.0

_KEYS = ("games", "bots", "rounds", "boards", "seed", "limits", "rules")
_LIMITS = Limits.__struct_fields__
_PLACES = {
    **dict.fromkeys(_KEYS, "at the top, above any [section] line"),
    **dict.fromkeys(_LIMITS, "under a [limits] line"),
}


class TournamentFile(NamedTuple):
    name: str
    label: str
    """Messages call the file by this label."""
    path: Path
    settings: Settings
    bots: list[str] | None
    """None stands for every submitted bot."""
    also: tuple[str, ...] = ()
    names_games: bool = False

    @property
    def location(self) -> str:
        return printable(str(self.path.resolve()))


def find_tournament(given: str | None) -> TournamentFile:
    """Return the tournament at a path or with a bundled name, or else the tournament `open`."""
    if given is not None:
        for path in (Path(given), Path(f"{given}.toml")):
            if path.is_file():
                return read_tournament(path)
    if given is None or fold(given) == OPEN:
        default = _parse(b"", OPEN, f"the tournament {OPEN}", Path("/", OPEN))
        return default._replace(also=("random", "heuristic"))
    bundled = bundled_tournaments()
    if fold(given) in bundled:
        return read_tournament(bundled[fold(given)])
    known = [*bundled, OPEN, *sorted(path.name for path in Path().glob("*.toml"))]
    raise InputError(f"there is no tournament file {quoted(given)}. {suggestion(given, known)}")


def read_tournament(path: Path) -> TournamentFile:
    label = printable(str(path))
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {label}: {error.strerror}.") from None
    return _parse(content, printable(unicodedata.normalize("NFC", path.stem)), label, path)


def _parse(content: bytes, name: str, label: str, path: Path) -> TournamentFile:
    top = Section.parse(content, _KEYS, label, _places_of_games_and_options() | _PLACES)
    games = top.choices("games", GAMES, "game")
    has_seed = top.get("seed") is not None
    settings = Settings(
        games=games or DEFAULT_GAMES,
        rounds=top.whole_number("rounds", 1, 1, MAX_ROUNDS),
        boards=_boards(top, games or DEFAULT_GAMES),
        seed=top.whole_number("seed", 0, -(2**63), 2**63 - 1) if has_seed else None,
        limits=_limits(top.section("limits", _LIMITS)),
        rules=_house_rules(top, games or DEFAULT_GAMES),
    )
    return TournamentFile(name, label, path, settings, top.texts("bots"), (), games is not None)


def _places_of_games_and_options() -> dict[str, str]:
    tables = defaultdict(list)
    for game in GAMES.values():
        for option in game.options:
            tables[fold(option)].append(f"[rules.{game.name}]")
    return {
        **{fold(game): f"in `boards` or `rules`, as in [rules.{game}]" for game in GAMES},
        **{option: f"under a {' or '.join(lines)} line" for option, lines in tables.items()},
    }


def _boards(top: Section, games: tuple[str, ...]) -> dict[str, int]:
    if not isinstance(top.get("boards"), dict | None):
        return dict.fromkeys(games, top.whole_number("boards", 0, 1, MAX_BOARDS))
    each = top.section("boards", GAMES)
    counts = {
        name: each.whole_number(name, game.default_boards, 1, MAX_BOARDS)
        for name, game in GAMES.items()
    }
    return {game: counts[game] for game in games}


def _house_rules(top: Section, games: tuple[str, ...]) -> dict[str, dict[str, Any]]:
    by_game, rules = top.section("rules", GAMES), {}
    for name, game in GAMES.items():
        given = by_game.table(name)
        if any(fold(key) in _PLACES for key in given):
            by_game.section(name, game.options)  # This says where a misplaced key belongs.
        with by_game.about(name):
            rules[name] = house_rules_of(game, given)
    return {game: rules[game] for game in games if rules[game]}


def _limits(section: Section) -> Limits:
    usual = Limits()
    move_seconds = section.number("move_seconds", usual.move_seconds, 0.001, 3600)
    if (average := section.get("average_seconds")) is not None:
        if type(average) is bool or not (
            isinstance(average, int | float) and LEAST_AVERAGE_SECONDS <= average <= move_seconds
        ):
            section.refuse(
                "average_seconds",
                f"a number from {LEAST_AVERAGE_SECONDS:g} up to move_seconds ({move_seconds:g}), "
                f"as in `average_seconds = {min(0.02, move_seconds):g}`",
            )
        usual = Limits(start_seconds=START_SECONDS_WITH_A_BANK, average_seconds=float(average))
    return replace(
        usual,
        move_seconds=move_seconds,
        start_seconds=section.number("start_seconds", usual.start_seconds, 0.01, 3600),
        memory_mb=section.whole_number("memory_mb", usual.memory_mb, 16, 1024 * 1024),
    )
