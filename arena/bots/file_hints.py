"""Causes of a failure that lie in a bot's files: a misspelled path, or a Git LFS pointer."""

import re
from collections import defaultdict
from pathlib import Path, PurePosixPath

from arena.languages import language_of
from arena.languages.bot_files import BotFiles
from arena.text import listed, quoted

# In the words of runtimes, compilers and build tools.
_NO_FILE = (
    "No such file|ENOENT|NoSuchFile|FileNotFound|not found|does not exist|doesn't exist"
    "|Cannot find|No module named|No rule to make|couldn't read"
)
_SPELLING = "letter case counts, and folders are separated by /. Spell it as the file does."
_FROM_THE_TOP = (
    "a bot runs in its top folder, and letter case counts. Use that path, or build one from "
    "Path(__file__).parent in Python or __dirname in Node."
)
_MOST_NAMES = 200
_LFS_POINTER = re.compile(
    rb"version https://git-lfs\.github\.com/spec/v1\r?\n.*oid sha256:", re.DOTALL
)
_LONGEST_LFS_POINTER = 1024


def misplaced_file(output: str, folder: Path, *, is_build: bool) -> str | None:
    """Return the cause if a bot or its build asked for a file that it has under another path."""
    lines = re.findall(f"(?im)^(?=.*(?:{_NO_FILE})).*(?:\n\n +\\S+$)?", output)  # CMake's is below.
    words = re.findall(r"""[^\s'"`:(),]+""", " ".join(lines))[-_MOST_NAMES:]
    by_name = defaultdict(list)
    for file in BotFiles(folder).own:
        by_name[file.name.lower()].append(file)
        if language_of(file) and f"{file.stem.lower()}'" in output.lower():
            by_name[file.stem.lower()].append(file.with_suffix(""))  # As an import names it.
    for asked in (word.removeprefix(f"{folder}/") for word in reversed(words)):
        path = "/" + re.sub(r"^(?:\.\.?/)+", "", re.sub(r"\\+", "/", asked))
        named = by_name[PurePosixPath(path).name.lower()]
        alike = [file for file in named if f"/{file}".lower().endswith(path.lower())]
        if alike and ("\\" in asked or not any(f"/{file}".endswith(path) for file in alike)):
            return _found_at(asked, alike[0], _SPELLING)
        data = [file for file in named if (folder / file).is_file() and not language_of(file)]
        is_relative = not asked.startswith("/")
        if data and is_relative and not is_build and Path(asked) not in data:
            return _found_at(asked, data[0], _FROM_THE_TOP)
    return None


def _found_at(asked: str, place: Path, cure: str) -> str:
    return f"it opens {quoted(asked)}, but that file is at {quoted(str(place))}: {cure}"


def is_lfs_pointer(file: Path) -> bool:
    with file.open("rb") as content:
        start = content.read(_LONGEST_LFS_POINTER + 1)
    return len(start) <= _LONGEST_LFS_POINTER and _LFS_POINTER.match(start) is not None


def lfs_pointers(files: BotFiles) -> list[str]:
    return [str(file) for file in files.all if is_lfs_pointer(files.folder / file)]


def on_lfs_pointers(names: list[str]) -> str:
    """Return what to tell an author who handed in these in place of the files."""
    are = "is a Git LFS pointer" if len(names) == 1 else "are Git LFS pointers"
    return (
        f"{listed(names)} {are}, with none of the real content. Install Git LFS, run "
        "`git lfs install` and `git lfs pull` in the clone, and submit its files again."
    )
