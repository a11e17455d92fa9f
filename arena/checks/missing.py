"""This module names the module or file for want of which a bot crashed, and where it is."""

import re
from pathlib import Path, PurePosixPath

from arena.bots.languages import is_code
from arena.text import quoted

NO_FILE = "No such file|ENOENT|NoSuchFile|FileNotFound"

_MODULES = (
    (
        r"No module named '([\w.]+)'",
        "List its package in a requirements.txt beside the bot, by the name that pip installs, "
        "which may be another: scikit-learn for sklearn. If the module is your own, submit the "
        "folder that holds it and the bot.",
    ),
    (
        r"Cannot find (?:module|package) '([\w@][^'\n]{0,200})'",
        "List it in a package.json beside the bot, under `dependencies`, not `devDependencies`.",
    ),
    (
        r"Cannot find module '([./][^'\n]{0,400})'",
        "Submit the whole folder, and spell the path as the file has it, in the same letter case.",
    ),
    (r"NoClassDefFoundError: ([\w/$]+)", "Bring its library's jar in lib/."),
)


def missing_module(last_words: str) -> str | None:
    for pattern, cure in _MODULES:
        if found := re.search(pattern, last_words):
            return f"a missing import, {quoted(found[1])}. {cure}"
    return None


def misplaced_file(last_words: str, folder: Path) -> str | None:
    """Return the cause if the bot asked for a file that it has under another path."""
    if not re.search(f"{NO_FILE}|not found|does not exist|doesn't exist", last_words, re.I):
        return None
    data = (file for file in sorted(folder.rglob("*")) if not is_code(file.name))
    by_name = {file.name.lower(): file.relative_to(folder) for file in data if file.is_file()}
    for asked in reversed(re.findall(r"""[^\s'":()]+""", last_words)):
        path = PurePosixPath(re.sub(r"\\+", "/", asked))
        place = by_name.get(path.name.lower())
        if place and not path.is_absolute() and asked.removeprefix("./") != str(place):
            return (
                f"it opens {quoted(asked)}, but that file is at {quoted(str(place))}: a bot runs "
                "in its top folder, and letter case counts. Use that path, or one from the code's "
                "own place, as Python's Path(__file__).parent and Node's __dirname give."
            )
    return None
