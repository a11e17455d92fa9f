"""This module says which files are code, and in which language."""

import re
import shlex
from pathlib import Path

from arena import archives
from arena.errors import InputError

Command = tuple[str, ...]

LANGUAGES = {
    ".py": "Python",
    **dict.fromkeys((".js", ".mjs", ".cjs"), "JavaScript"),
    **dict.fromkeys((".ts", ".mts"), "TypeScript"),
    ".c": "C",
    **dict.fromkeys((".cpp", ".cc", ".cxx"), "C++"),
    **dict.fromkeys((".java", ".jar"), "Java"),
    ".rs": "Rust",
    ".go": "Go",
}
SUFFIXES = (*LANGUAGES, *archives.SUFFIXES)
"""A bot that is one file has a name that ends in one of these."""
PROJECT_FILES = (
    *("bot.toml", "requirements.txt", "pyproject.toml", "package.json", "cargo.toml", "go.mod"),
    *("cmakelists.txt", "gnumakefile", "makefile"),
)
_COMPILED_STARTS = (
    b"\x7fELF",
    b"\xcf\xfa\xed\xfe",
    b"\xca\xfe\xba\xbe",
    b"MZ\x90",
    b"d\x86",
    b"!<arch>",
)


def shell_line(command: Command | str) -> str:
    return command if isinstance(command, str) else shlex.join(command)


def is_code(file_name: str) -> bool:
    """Return whether a file is a program's, or says how to make or start one."""
    name = file_name.lower()
    return Path(name).suffix in LANGUAGES or name in PROJECT_FILES


def advice_on(file_name: str) -> str:
    """Return what to do about a kind of file that people hand in and that cannot be used."""
    if file_name.lower().endswith((".rar", ".7z", ".xz", ".bz2")):
        return "That kind of archive is not read: make a .zip."
    return "Export the notebook as a .py file." if file_name.lower().endswith(".ipynb") else ""


def is_compiled(file: Path) -> bool:
    """Return whether a file is a program, a library or an object file, for any system."""
    with file.open("rb") as content:
        return file.suffix == ".o" or content.read(8).startswith(_COMPILED_STARTS)


def single_file_name(file: Path) -> str:
    """Return the name to give a bot's only file in its snapshot."""
    suffix = file.suffix.lower()
    if suffix not in LANGUAGES:
        kinds = f"a bot is a folder, or one file ending in {', '.join(SUFFIXES)}."
        raise InputError(f"{kinds} {advice_on(file.name)}".strip())
    # javac insists that the file be named after its public class, and uploads get renamed.
    if suffix == ".java":
        public = re.search(r"^public (?:final )?class (\w{1,60})\b", _java_code(file), re.MULTILINE)
        if public:
            return f"{public[1]}.java"
    return file.stem + suffix


def java_main_class(file: Path) -> str:
    """Return the full name of the top-level class around the file's first `main`."""
    source = _java_code(file)
    package = re.search(r"^[ \t]*package\s+([\w.]+)", source, re.MULTILINE)
    main = _class_around_main(source) or file.stem
    return f"{package[1]}.{main}" if package else main


def _java_code(file: Path) -> str:
    source = file.read_text("utf-8-sig", errors="replace")
    comment_or_literal = r"""//.*|/\*(?s:.*?)(?:\*/|\Z)|"(?:\\.|[^"\n])*+"?|'(?:\\.|[^'\n])'"""
    return re.sub(comment_or_literal, "", source)


def _class_around_main(source: str) -> str | None:
    depth, current = 0, None
    for token in re.finditer(r"[{}]|\bclass\s+(\w+)|\bvoid\s+main\b", source):
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        if token[1] and depth == 0:
            current = token[1]
        elif token[0].startswith("void"):
            return current
    return None
