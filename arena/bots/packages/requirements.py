"""This module reads the names and versions in a requirements.txt, and obeys none of its options."""

import posixpath
import re
from collections.abc import Iterator

from arena.bots.packages.need_files import NeedFiles
from arena.bots.packages.specs import ONLY_NAMES, PythonNeed, is_trick_arena, python_need
from arena.errors import InputError
from arena.text import quoted

_INCLUDE = re.compile(r"(-r|-c|--requirement|--constraint)[\s=]*(.+)")
_EDITABLE = re.compile(r"-e|--editable")
_HASH = re.compile(r"\s--hash[ =]\S+")
_COMMENT = re.compile(r"(^|\s)#.*")


def requirements_in(
    files: NeedFiles, name: str, only_limits: bool = False
) -> Iterator[tuple[PythonNeed, bool]]:
    """Yield each requirement, and whether it only limits a version, as those of `-c` do."""
    with files.notes.leaving_out(name):
        text = files.text(name)
        if _HASH.search(text):
            files.notes.add(f"the hashes in {quoted(name)} are not used: the lock has its own.")
        for line in _lines(text):
            with files.notes.leaving_out(line, name):
                if include := _INCLUDE.fullmatch(line):
                    other = _included(files, name, include[2])
                    is_limit = only_limits or include[1] in ("-c", "--constraint")
                    if other not in files.read:
                        yield from requirements_in(files, other, is_limit)
                elif need := _need(line):
                    yield need, only_limits


def _lines(text: str) -> Iterator[str]:
    uncommented = "\n".join(_COMMENT.sub("", line).rstrip() for line in text.splitlines())
    for line in (uncommented + "\n").replace("\\\n", " ").split("\n"):
        if line := _HASH.sub("", line).strip():
            yield line


def _included(files: NeedFiles, parent: str, given: str) -> str:
    path = posixpath.join(posixpath.dirname(parent), given.strip("\"'").replace("\\", "/"))
    if found := files.find(path):
        return found
    raise InputError("there is no such file among the bot's own.")


def _need(line: str) -> PythonNeed | None:
    if _EDITABLE.match(line):
        # This is how pip freeze lists a clone of Trick Arena.
        if is_trick_arena(re.split(r"[/\\=\s]", line.rstrip("/"))[-1]):
            return None
        raise InputError(ONLY_NAMES)
    if line.startswith("-"):
        raise InputError("pip's options are not used. Packages come from the contest's registry.")
    return python_need(line)
