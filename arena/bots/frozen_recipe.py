"""The recipe of a version that was stored before schema 5, and so has no stored setup.

It goes by bot.toml and the files' names alone. Its results must never change, which is why it
spells out its commands and takes none from `arena.languages`. No new entry is given it.
"""

from collections.abc import Iterable
from pathlib import Path

from arena.bots.manifest import FILE_NAME, read_commands
from arena.errors import InputError
from arena.languages.bot_files import is_lone_file
from arena.languages.java import main_class_of_source
from arena.records.settings import Recipe
from arena.text import quoted

_SUFFIXES = (".py", ".js", ".mjs", ".c", ".cpp", ".java", ".rs")
_ENTRY_NAMES = (("bot", "main"), ("index", "__main__"))


def recipe_before_schema_5(folder: Path) -> Recipe:
    build, run = read_commands(folder)
    if run is None:
        usual = _usual(_entry_file(folder), folder)
        build, run = build or usual.build, usual.run
    return Recipe(build, run)


def _usual(entry: Path, folder: Path) -> Recipe:
    def alike(files: Iterable[Path]) -> list[str]:
        same = (file for file in files if file.suffix.lower() == entry.suffix.lower())
        return [f"./{file.relative_to(folder)}" for file in sorted(same)]

    (path,), beside = alike([entry]), alike(entry.parent.iterdir())
    match entry.suffix.lower():
        case ".py":
            alone = ("-P",) if is_lone_file(folder) else ()
            return Recipe(None, ("python", *alone, path))
        case ".c":
            build = ("cc", "-O2", "-pthread", "-o", "bot", "-x", "c", *beside, "-lm")
            return Recipe(build, ("./bot",))
        case ".cpp":
            build = ("c++", "-O2", "-std=c++20", "-pthread", "-o", "bot", "-x", "c++", *beside)
            return Recipe(build, ("./bot",))
        case ".rs":
            build = ("rustc", "-O", "--edition=2021", "--crate-name=bot", "-o", "bot", path)
            return Recipe(build, ("./bot",))
        case ".java":
            files = (f for f in folder.rglob("*") if not f.is_relative_to(folder / "src/test"))
            build = ("javac", "-encoding", "UTF-8", "-d", "classes", *alike(files))
            return Recipe(build, ("java", "-cp", "classes", main_class_of_source(entry)))
    return Recipe(None, ("node", path))


def _entry_file(folder: Path) -> Path:
    files = sorted(folder.rglob("*"))
    sources = [file for file in files if file.suffix.lower() in _SUFFIXES and file.is_file()]
    for files in ([file for file in sources if file.parent == folder], sources):
        named = ([file for file in files if file.stem.lower() in stems] for stems in _ENTRY_NAMES)
        candidates = next(filter(None, named), files)
        if len(candidates) == 1:
            return candidates[0]
        if candidates:
            names = quoted(", ".join(str(file.relative_to(folder)) for file in candidates))
            raise InputError(f"it is not clear which file to run, of {names}.")
    raise InputError(f"it holds no {FILE_NAME}, and no file ending in {', '.join(_SUFFIXES)}.")
