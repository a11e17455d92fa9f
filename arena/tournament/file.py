"""The tournament file. docs/tournaments.md describes it."""

import unicodedata
from pathlib import Path
from typing import NamedTuple

from arena.bundled import bundled_tournaments
from arena.errors import InputError
from arena.games import GAMES
from arena.records.settings import Limits, Settings
from arena.text import fold, printable, quoted, suggestion
from arena.toml_file import MAX_BYTES, Section

OPEN = "open"
MAX_ROUNDS = 1000
MAX_BOARDS = 100_000

_KEYS = ("games", "bots", "rounds", "boards", "seed", "limits")
_LIMITS = Limits.__struct_fields__
_PLACES = {
    **dict.fromkeys(_KEYS, "at the top, above any [section] line"),
    **dict.fromkeys(_LIMITS, "under a [limits] line"),
}


class TournamentFile(NamedTuple):
    name: str
    label: str
    """What to call it in a message."""
    path: Path
    settings: Settings
    bots: list[str] | None
    """None for every submitted bot."""
    also: tuple[str, ...] = ()
    names_games: bool = False

    @property
    def location(self) -> str:
        return printable(str(self.path.resolve()))


def find_tournament(given: str | None) -> TournamentFile:
    """By a path, a bundled name, or nothing for the tournament `open`."""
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
    top = Section.parse(content, _KEYS, label, _PLACES)
    games = top.choices("games", GAMES, "game")
    has_seed = top.get("seed") is not None
    settings = Settings(
        games=games or tuple(GAMES),
        rounds=top.whole_number("rounds", 1, 1, MAX_ROUNDS),
        boards=_boards(top, games or tuple(GAMES)),
        seed=top.whole_number("seed", 0, -(2**63), 2**63 - 1) if has_seed else None,
        limits=_limits(top.section("limits", _LIMITS)),
    )
    return TournamentFile(name, label, path, settings, top.texts("bots"), (), games is not None)


def _boards(top: Section, games: tuple[str, ...]) -> dict[str, int]:
    if not isinstance(top.get("boards"), dict | None):
        return dict.fromkeys(games, top.whole_number("boards", 0, 1, MAX_BOARDS))
    each = top.section("boards", GAMES)
    counts = {
        name: each.whole_number(name, game.default_boards, 1, MAX_BOARDS)
        for name, game in GAMES.items()
    }
    return {game: counts[game] for game in games}


def _limits(section: Section) -> Limits:
    usual = Limits()
    return Limits(
        move_seconds=section.number("move_seconds", usual.move_seconds, 0.001, 3600),
        start_seconds=section.number("start_seconds", usual.start_seconds, 0.01, 3600),
        memory_mb=section.whole_number("memory_mb", usual.memory_mb, 16, 1024 * 1024),
    )
