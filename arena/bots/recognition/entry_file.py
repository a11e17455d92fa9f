"""This module picks the file that starts a bot, by the signs that a person would go by."""

import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from arena.bots.recognition.files import BotFiles, is_auxiliary, language_of
from arena.bots.recognition.java import main_class_of_jar

MAX_EXAMINED_FILES = 500

_USUAL_NAMES = (
    ("bot", "main"),
    ("index", "__main__"),
    ("mybot", "my_bot", "my-bot"),
    ("agent", "myagent", "my_agent", "player", "myplayer", "my_player"),
)
_C_MAIN = r"\b(?:int|auto|void)\s{1,20}main\s{0,20}\(|^main\s{0,20}\("
_STARTS = {
    # A statement at the top level that does something, or else a file that defines nothing.
    "Python": r"^(?:if __name__|for |while |with |[\w.]++\()|\A(?![\s\S]*^(?:def|class) )",
    "C": _C_MAIN,
    "C++": _C_MAIN,
    "Java": r"\bvoid\s{1,20}main\s{0,20}\(",
    "Rust": r"\bfn main\(",
    "Go": r"^func main\(",
}
_ANSWERS_HELLO = r"""["']ready\\?["']|arena\.sdk|from arena import"""
_IMPORT = r"^[ \t]{0,40}(?:import|from) .*|\b(?:require|import)\(.*|\bfrom ['\"].*"
_COMPILED_TOGETHER = ("C", "C++", "Java", "Rust", "Go")


def entry_files(files: BotFiles, *languages: str) -> list[Path]:
    """Return the one file that starts the bot, or all that might, or none if there is no code."""
    sources = files.sources(*languages)[:MAX_EXAMINED_FILES]
    if len(sources) < 2:
        return sources
    imports = {file: _imported_names(files, file) for file in sources}
    speakers = _speakers(files, imports)
    if any(_has_usual_name(file) and not is_auxiliary(file) for file in sources):
        sources = [file for file in sources if not is_auxiliary(file)]
    sources = narrowed(sources, speakers.__contains__, lambda file: not is_auxiliary(file))
    used = _imported_by(sources, imports)

    def is_no_library(file: Path) -> bool:
        # A bot.py that forgets to start must fail its check, and not give way to another file.
        is_meant = _has_usual_name(file) and language_of(file) == "Python" and file.stem not in used
        return is_meant or starts_a_program(files, file)

    candidates = narrowed(
        sources,
        is_no_library,
        # What was built from the sources may lie beside them.
        lambda file: file.suffix.lower() != ".jar",
        lambda file: file.suffix == ".ts" or file.with_suffix(".ts") not in imports,
        lambda file: not {"dist", "build", "out", "target"}.intersection(file.parts[:-1]),
    )
    candidates = with_usual_name(narrowed(candidates, lambda file: len(file.parts) == 1))
    used = _imported_by(candidates, imports)
    return narrowed(candidates, lambda file: file.stem not in used)


def is_another_program(files: BotFiles, file: Path) -> bool:
    """Return whether a file could be taken for a program, so that its author may expect it run."""
    if language_of(file) == "Python":
        return re.search(r"__main__|\bstdin\b|^run\(", files.text(file), re.MULTILINE) is not None
    return language_of(file) in _COMPILED_TOGETHER and starts_a_program(files, file)


def narrowed(candidates: Iterable[Path], *signs: Callable[[Path], bool]) -> list[Path]:
    """Keep the candidates that show each sign in turn, but pass over a sign that none shows."""
    kept = list(candidates)
    for sign in signs:
        kept = [file for file in kept if sign(file)] or kept
    return kept


def with_usual_name(candidates: Sequence[Path]) -> list[Path]:
    named = ([f for f in candidates if f.stem.lower() in stems] for stems in _USUAL_NAMES)
    return next(filter(None, named), list(candidates))


def starts_a_program(files: BotFiles, file: Path) -> bool:
    if file.suffix.lower() == ".jar":
        return main_class_of_jar(files.folder / file) is not None
    if file.name == "__init__.py":
        return False
    pattern = _STARTS.get(language_of(file) or "")
    return pattern is None or re.search(pattern, files.text(file), re.MULTILINE) is not None


def _has_usual_name(file: Path) -> bool:
    return any(file.stem.lower() in stems for stems in _USUAL_NAMES)


def _imported_by(users: Iterable[Path], imports: dict[Path, set[str]]) -> set[str]:
    return set().union(*(imports[file] - {file.stem} for file in users))


def _imported_names(files: BotFiles, file: Path) -> set[str]:
    if language_of(file) in _COMPILED_TOGETHER:
        return set()
    lines = re.findall(_IMPORT, files.text(file), re.MULTILINE)
    return set(re.findall(r"[\w-]+", " ".join(lines)))


def _speakers(files: BotFiles, imports: dict[Path, set[str]]) -> set[Path]:
    """Return the files that answer the referee, themselves or through the code that they use."""
    found = {
        file
        for file in imports
        if file.suffix.lower() == ".jar" or re.search(_ANSWERS_HELLO, files.text(file))
    }
    # A program that does not answer by itself may do so through a file that is no program.
    shared = {language_of(file) for file in found if not starts_a_program(files, file)}
    found |= {file for file in imports if language_of(file) in shared & {*_COMPILED_TOGETHER}}
    newest = found
    while newest:
        names = {f.parent.name if f.stem in ("__init__", "index") else f.stem for f in newest}
        newest = {file for file in imports.keys() - found if not names.isdisjoint(imports[file])}
        found |= newest
    return found
