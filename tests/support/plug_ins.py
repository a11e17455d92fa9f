"""Installs games as pip would, in a folder that only one test's commands import from."""

import shutil
import tomllib

from tests.support.manual import ROOT, blocks

SCHNAPSEN_BOT = ROOT / "examples" / "schnapsen-bot"
CLASSICS = ROOT / "examples" / "classics"


def climb_source():
    """The game that the docs build."""
    return blocks("docs/games.md", "python", "Writing a game")[0]


def ladder_source():
    """The same game under another name, since a reader may have installed the docs' own."""
    return climb_source().replace("climb", "ladder").replace("Climb", "Ladder")


def register(folder, package, **games):
    record = folder / f"{package.replace('-', '_')}-1.0.dist-info"
    record.mkdir(parents=True)
    (record / "METADATA").write_text(f"Name: {package}\nVersion: 1.0\n")
    lines = (f"{name} = {reference}\n" for name, reference in games.items())
    (record / "entry_points.txt").write_text("[trick_arena.games]\n" + "".join(lines))


def install(folder, name, source, package=None):
    package = package or f"arena-{name}"
    module = package.replace("-", "_")
    register(folder, package, **{name: f"{module}:GAME"})
    (folder / f"{module}.py").write_text(source)
    return folder / f"{module}.py"


def install_schnapsen(folder):
    register(folder, "trick-arena-schnapsen", schnapsen="arena_schnapsen:GAME")
    shutil.copytree(ROOT / "examples/schnapsen/arena_schnapsen", folder / "arena_schnapsen")


def install_classics(folder):
    project = tomllib.loads((CLASSICS / "pyproject.toml").read_text())["project"]
    register(folder, project["name"], **project["entry-points"]["trick_arena.games"])
    shutil.copytree(CLASSICS / "arena_classics", folder / "arena_classics")


def packages_of(arena):
    folder = arena.folder / "packages"
    folder.mkdir(exist_ok=True)
    arena.environment["PYTHONPATH"] = str(folder)
    return folder
