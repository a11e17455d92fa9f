"""This module names the module or file for want of which a bot crashed, and where it is."""

import re
from pathlib import Path, PurePosixPath

from arena.bots.intake import is_code
from arena.languages import languages
from arena.text import quoted

NO_FILE = "No such file|ENOENT|NoSuchFile|FileNotFound"


def missing_module(last_words: str) -> str | None:
    for pattern, cure in (hint for each in languages() for hint in each.hints.missing_import):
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
