"""The installed games, found among the entry points and the folders beside this file."""

import hashlib
import sys
from collections.abc import Iterable, Iterator
from contextlib import redirect_stdout
from functools import cache
from importlib.metadata import EntryPoint, entry_points, version
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from arena.bundled import ANY_GAME_BOTS
from arena.engine.game import Game
from arena.engine.validation import require_valid
from arena.errors import GameError
from arena.games.location import DEFAULT_GAMES, VARIABLE
from arena.text import fold, printable

GROUP = "trick_arena.games"
OWN_PACKAGE = "trick-arena"

_DIGEST_DIGITS = 12


class Installed(NamedTuple):
    game: Game
    package: str
    """The name by which pip knows the package."""
    version: str
    reference: str
    outermost_module: str
    file: Path
    """The file of the outermost module."""
    code: Path
    """The folder or single file that holds the game's code."""
    digest: str
    """The code's hash as it was loaded, since a process keeps running that if the files change."""

    @property
    def environment(self) -> dict[str, str]:
        """Return the variable from which a bot's SDK loads the game."""
        return {VARIABLE: f"{self.game.name} {self.reference} {self.outermost_module} {self.file}"}


class Registry(NamedTuple):
    games: dict[str, Installed]
    problems: list[tuple[str, str]]
    """The name of each game that was left out, and a sentence that says why."""


@cache
def installed() -> Registry:
    """Load every game once. The bundled ones come first, and a name goes to its first claim."""
    registry = Registry({}, [])
    holders: dict[str, str] = {}
    for point, package, release in _candidates():
        try:
            if holder := holders.get(fold(point.name)):
                raise GameError(f"{holder} already has a game of that name.")
            registry.games[point.name] = _installed(point, package, release)
            holders[fold(point.name)] = package
        except (Exception, SystemExit) as error:  # A stranger's module may raise anything.
            cause = (
                str(error) if isinstance(error, GameError) else f"importing it raised {error!r}."
            )
            problem = f"the game {point.name} of the package {package} is left out: {cause}"
            registry.problems.append((point.name, printable(problem[:1000])))
    return registry


def plug_in(name: str) -> Installed | None:
    """Return where a game comes from, or None for a default one, which every bot can find."""
    return None if name in DEFAULT_GAMES else installed().games.get(name)


def source_digest(files: Iterable[Path], folder: Path) -> str:
    """Return a short hash of these files, and of their places in the folder."""
    digest = hashlib.sha256()
    for name in sorted(file.relative_to(folder).as_posix() for file in files):
        digest.update(name.encode() + hashlib.sha256((folder / name).read_bytes()).digest())
    return digest.hexdigest()[:_DIGEST_DIGITS]


def _candidates() -> Iterator[tuple[EntryPoint, str, str]]:
    points = {
        (point.name, point.value, point.dist.name): (point, point.dist.version)
        for point in entry_points(group=GROUP)
        if point.dist
    }
    # A folder that is added to a checkout counts at once, before any entry point names it.
    for file in Path(__file__).parent.glob("*/__init__.py"):
        point = EntryPoint(file.parent.name, f"{__package__}.{file.parent.name}:GAME", GROUP)
        if (point.name, point.value, OWN_PACKAGE) not in points:
            points[point.name, point.value, OWN_PACKAGE] = point, version(OWN_PACKAGE)

    def precedence(key: tuple[str, str, str]) -> tuple[object, ...]:
        name, _, package = key
        return package != OWN_PACKAGE, (*DEFAULT_GAMES, name).index(name), name, package

    for key in sorted(points, key=precedence):
        yield points[key][0], key[2], points[key][1]


def _installed(point: EntryPoint, package: str, release: str) -> Installed:
    game = _loaded(point)
    module, file = _outermost(point.module)
    code = file.parent if file.name == "__init__.py" else file
    files = code.rglob("[!.]*.py") if code.is_dir() else [code]
    # A cluster compares Trick Arena's own source as a whole.
    digest = "" if package == OWN_PACKAGE else source_digest(files, code.parent)
    reference = f"{point.module}:{point.attr}"
    return Installed(game, package, release, reference, module, file, code, digest)


def _loaded(point: EntryPoint) -> Game:
    with redirect_stdout(sys.stderr):  # Whatever it prints must not end up in an export.
        game = point.load()
    if not isinstance(game, Game):
        raise GameError(f"{point.value} is not a Game.")
    if game.name != point.name:
        raise GameError(f"its entry point must have the game's own name, {game.name!r}.")
    require_valid(game)
    if game.name not in DEFAULT_GAMES and game.house_bot and game.house_bot not in ANY_GAME_BOTS:
        house = Path(game.house_bot)
        if not (house.is_absolute() and house.exists()):
            raise GameError(
                f"its `house_bot` must be {', '.join(ANY_GAME_BOTS)}, or the absolute path of "
                f"a bot, and {house} is not."
            )
    return game


def _outermost(module: str) -> tuple[str, Path]:
    """Return the first module on the way to this one that has a file, as a namespace has none."""
    for name in accumulate(module.split("."), "{}.{}".format):
        if file := getattr(sys.modules[name], "__file__", None):
            return name, Path(file)
    raise GameError(f"the module {module} has no file.")
