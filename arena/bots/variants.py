"""This module holds the arguments of a variant, which is a bot that starts with extra ones.

They are a file in its snapshot. So a variant has a version of its own, and all that keeps versions
apart, such as a match's id, keeps variants apart too.
"""

import json
import shlex
from collections.abc import Sequence
from pathlib import Path

from arena.bots.checksums import intact_files, version_of
from arena.errors import InputError
from arena.languages.bot_files import ARGUMENTS_FILE
from arena.text import quoted

MAX_ARGUMENTS = 100
MAX_ARGUMENT_CHARACTERS = 10_000


def words_of(text: str) -> list[str]:
    """Split a text as a shell would, but expand nothing."""
    try:
        return shlex.split(text)
    except ValueError:
        raise InputError(f"a quote is not closed in {quoted(text)}.") from None


def arguments_in(snapshot: Path) -> list[str]:
    file = snapshot / ARGUMENTS_FILE
    return list(json.loads(file.read_bytes())) if file.exists() else []


def without_arguments(snapshot: Path) -> str:
    """Return the version of which a snapshot is a variant, or else its own."""
    if not (snapshot / ARGUMENTS_FILE).exists() or (files := intact_files(snapshot)) is None:
        return snapshot.name
    return version_of({name: files[name] for name in files if name != ARGUMENTS_FILE.encode()})


def add_arguments(folder: Path, more: Sequence[str]) -> None:
    arguments = [*arguments_in(folder), *more]
    if len(arguments) > MAX_ARGUMENTS or sum(map(len, arguments)) > MAX_ARGUMENT_CHARACTERS:
        raise InputError(
            f"a bot takes at most {MAX_ARGUMENTS} arguments, of {MAX_ARGUMENT_CHARACTERS:,} "
            "characters in all."
        )
    (folder / ARGUMENTS_FILE).write_text(json.dumps(arguments))
