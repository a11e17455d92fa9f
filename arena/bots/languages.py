"""This module decides how a bot is built and run when no bot.toml says."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path

from arena.errors import InputError
from arena.records.settings import Recipe

Command = tuple[str, ...]


def _python(entry: Path, folder: Path) -> Recipe:
    # With nothing beside it to import, a file called random.py must not hide the real module.
    alone = ("-P",) if len(list(folder.iterdir())) == 1 else ()
    return Recipe(None, ("python", *alone, *_relative([entry], folder)))


def _javascript(entry: Path, folder: Path) -> Recipe:
    return Recipe(None, ("node", *_relative([entry], folder)))


def _c(entry: Path, folder: Path) -> Recipe:
    sources = _relative(_alike(entry, entry.parent.iterdir()), folder)
    return Recipe(("cc", "-O2", "-pthread", "-o", "bot", "-x", "c", *sources, "-lm"), ("./bot",))


def _cpp(entry: Path, folder: Path) -> Recipe:
    sources = _relative(_alike(entry, entry.parent.iterdir()), folder)
    flags = ("-O2", "-std=c++20", "-pthread", "-o", "bot", "-x", "c++")
    return Recipe(("c++", *flags, *sources), ("./bot",))


def _rust(entry: Path, folder: Path) -> Recipe:
    flags = ("-O", "--edition=2021", "--crate-name=bot", "-o", "bot")
    return Recipe(("rustc", *flags, *_relative([entry], folder)), ("./bot",))


def _java(entry: Path, folder: Path) -> Recipe:
    # A Maven or Gradle project's tests need libraries that are not here.
    files = (file for file in folder.rglob("*") if not file.is_relative_to(folder / "src/test"))
    sources = _relative(_alike(entry, files), folder)
    source = _java_code(entry)
    package = re.search(r"^[ \t]*package\s+([\w.]+)", source, re.MULTILINE)
    main = _java_main_class(source) or entry.stem
    return Recipe(
        ("javac", "-encoding", "UTF-8", "-d", "classes", *sources),
        ("java", "-cp", "classes", f"{package[1]}.{main}" if package else main),
    )


RECIPES: dict[str, Callable[[Path, Path], Recipe]] = {
    ".py": _python,
    ".js": _javascript,
    ".mjs": _javascript,
    ".c": _c,
    ".cpp": _cpp,
    ".java": _java,
    ".rs": _rust,
}


def is_code(file_name: str) -> bool:
    """Return whether a file is a program's, or says how to make or start one."""
    name = file_name.lower()
    return Path(name).suffix in RECIPES or name == "bot.toml"


def single_file_name(file: Path) -> str:
    """Return the name to give a bot's only file in its snapshot."""
    suffix = file.suffix.lower()
    if suffix not in RECIPES:
        raise InputError(f"a bot is a folder, a .zip, or one file ending in {', '.join(RECIPES)}.")
    # javac insists that the file be named after its public class, and uploads get renamed.
    if suffix == ".java":
        public = re.search(r"^public (?:final )?class (\w{1,60})\b", _java_code(file), re.MULTILINE)
        if public:
            return f"{public[1]}.java"
    return file.stem + suffix


def _java_code(file: Path) -> str:
    source = file.read_text("utf-8-sig", errors="replace")
    comment_or_literal = r"""//.*|/\*(?s:.*?)(?:\*/|\Z)|"(?:\\.|[^"\n])*+"?|'(?:\\.|[^'\n])'"""
    return re.sub(comment_or_literal, "", source)


def _java_main_class(source: str) -> str | None:
    """Return the name of the top-level class around the first `main`."""
    depth, current = 0, None
    for token in re.finditer(r"[{}]|\bclass\s+(\w+)|\bvoid\s+main\b", source):
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        if token[1] and depth == 0:
            current = token[1]
        elif token[0].startswith("void"):
            return current
    return None


def _alike(entry: Path, files: Iterable[Path]) -> list[Path]:
    return sorted(file for file in files if file.suffix.lower() == entry.suffix.lower())


def _relative(files: Iterable[Path], folder: Path) -> list[str]:
    # The leading dot keeps a file's name from being read as an option.
    return [f"./{file.relative_to(folder)}" for file in files]
