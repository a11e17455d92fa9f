"""Causes of a failure that lie in a bot's files: a name in the wrong case, or a Git LFS pointer."""

import re
from collections import defaultdict
from pathlib import Path, PurePosixPath

from arena.languages import language_of
from arena.languages.bot_files import BotFiles
from arena.text import listed, quoted

NO_FILE = (
    "No such file|ENOENT|NoSuchFile|FileNotFound|not found|does not exist|doesn't exist"
    "|Cannot find|No module named|No rule to make|couldn't read"
)
"""A pattern for the words in which runtimes, compilers and build tools miss a file."""

_MOST_NAMES = 200
_LFS_POINTER = re.compile(
    rb"version https://git-lfs\.github\.com/spec/v1\r?\n.*oid sha256:", re.DOTALL
)
_LONGEST_LFS_POINTER = 1024


def miscased_file(output: str, folder: Path) -> str | None:
    """Return the cause if the output asks for a file as only Windows or macOS would find it."""
    lines = re.findall(f"(?im)^(?=.*(?:{NO_FILE})).*(?:\n\n +\\S+$)?", output)  # CMake's is below.
    words = re.findall(r"""[^\s'"`:(),]+""", " ".join(lines))[-_MOST_NAMES:]
    by_name = defaultdict(list)
    for file in BotFiles(folder).own:
        by_name[file.name.lower()].append(file)
        if language_of(file):  # An import leaves out the suffix.
            by_name[file.stem.lower()].append(file.with_suffix(""))
    # Other words than names are told apart by their quotes or their dot.
    for asked in (w for w in reversed(words) if "." in w.strip(".") or f"'{w}'" in output):
        path = re.sub(r"^(?:\.\.?/)+", "", re.sub(r"\\+", "/", asked).removeprefix(f"{folder}/"))
        alike = (file for file in by_name[PurePosixPath(path).name.lower()])
        found = [file for file in alike if f"/{file}".lower().endswith(f"/{path.lower()}")]
        is_exact = "\\" not in asked and any(f"/{file}".endswith(f"/{path}") for file in found)
        if found and not is_exact:
            return (
                f"it asks for {quoted(asked.removeprefix(f'{folder}/'))}, but that file is at "
                f"{quoted(str(found[0]))}: letter case counts here, and folders are separated by "
                "/. Spell it as the file does."
            )
    return None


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
