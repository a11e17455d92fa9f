"""The choice of the file that starts a bot, by the signs that a person would go by."""

import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from arena.languages import language_of, language_of_source, sources_of
from arena.languages.bot_files import BotFiles, is_auxiliary
from arena.languages.language import Language

MAX_EXAMINED_FILES = 500

_USUAL_NAMES = (
    ("bot", "main"),
    ("index", "__main__"),
    ("mybot", "my_bot", "my-bot"),
    ("agent", "myagent", "my_agent", "player", "myplayer", "my_player"),
)
_SAYS_READY = r"""["']ready\\?["']"""


def entry_files(files: BotFiles, *languages: Language) -> list[Path]:
    """Return the one file that starts the bot, or all that might, or none if there is no code."""
    sources = sources_of(files, *languages)[:MAX_EXAMINED_FILES]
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
        is_meant = language_of_source(file).usual_name_suffices and _has_usual_name(file)
        return (is_meant and file.stem not in used) or starts_a_program(files, file)

    candidates = narrowed(
        sources,
        is_no_library,
        # What was built from the sources may lie beside them.
        lambda file: not language_of_source(file).is_built_from_others(files, file),
        lambda file: not {"dist", "build", "out", "target"}.intersection(file.parts[:-1]),
    )
    candidates = with_usual_name(narrowed(candidates, lambda file: len(file.parts) == 1))
    used = _imported_by(candidates, imports)
    return narrowed(candidates, lambda file: file.stem not in used)


def is_another_program(files: BotFiles, file: Path) -> bool:
    """Return whether a file could be taken for a program, so that its author may expect it run."""
    if not (language := language_of(file)):
        return False
    if language.seems_a_program:
        return language.seems_a_program(files, file)
    return language.compiler is not None and language.starts_a_program(files, file)


def compiled_with(files: BotFiles, entry: Path, candidates: Iterable[Path]) -> list[Path]:
    """Return the entry and the candidates that belong to its program: no other program or test."""
    return sorted(
        file
        for file in candidates
        if file == entry
        or not (
            starts_a_program(files, file)
            or re.search(r"^tests?_|_tests?$", file.stem, re.IGNORECASE)
            or (is_auxiliary(file.parent / "_") and not entry.is_relative_to(file.parent))
        )
    )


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
    return language_of_source(file).starts_a_program(files, file)


def _has_usual_name(file: Path) -> bool:
    return any(file.stem.lower() in stems for stems in _USUAL_NAMES)


def _imported_by(users: Iterable[Path], imports: dict[Path, set[str]]) -> set[str]:
    return set().union(*(imports[file] - {file.stem} for file in users))


def _imported_names(files: BotFiles, file: Path) -> set[str]:
    pattern = language_of_source(file).imports
    lines = re.findall(pattern, files.text(file), re.MULTILINE) if pattern else []
    return set(re.findall(r"[\w-]+", " ".join(lines)))


def _speakers(files: BotFiles, imports: dict[Path, set[str]]) -> set[Path]:
    """Return the files that answer the referee, themselves or through the code that they use."""
    found = {
        file
        for file in imports
        if language_of_source(file).answers_the_referee(files, file)
        or re.search(_SAYS_READY, files.text(file))
    }
    # A program that does not answer by itself may do so through a file that is no program.
    shared = {language_of_source(file) for file in found if not starts_a_program(files, file)}
    compiled_together = {language for language in shared if language.compiler}
    found |= {file for file in imports if language_of(file) in compiled_together}
    newest = found
    while newest:
        names = {f.parent.name if f.stem in ("__init__", "index") else f.stem for f in newest}
        newest = {file for file in imports.keys() - found if not names.isdisjoint(imports[file])}
        found |= newest
    return found
