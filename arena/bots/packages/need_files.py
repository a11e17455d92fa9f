"""The files in which a bot lists its packages, and notes on what is left out of them."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import tomli

from arena.errors import InputError
from arena.sandbox.program import MEGABYTE
from arena.text import decoded, printable, quoted
from arena.toml_file import MAX_DOTS

MAX_WARNINGS = 30

MAX_FILES = 20
MAX_FILE_MB = 1
MAX_YAML_CHARACTERS = 100_000

Table = dict[str, object]


class Notes:
    """A sentence for each thing that is left out of a bot's packages."""

    def __init__(self) -> None:
        self._sentences: dict[str, None] = {}

    def add(self, sentence: str) -> None:
        self._sentences[sentence] = None

    def leave_out(self, thing: str, where: str, reason: str) -> None:
        place = f", in {printable(where)}," if where else ""
        self.add(f"{quoted(thing)}{place} is left out: {reason}")

    @contextmanager
    def leaving_out(self, thing: str, where: str = "") -> Iterator[None]:
        """Turn a refusal of this thing into a warning."""
        try:
            yield
        except InputError as error:
            self.leave_out(thing, where, str(error))

    @property
    def warnings(self) -> tuple[str, ...]:
        sentences = tuple(self._sentences)
        if (more := len(sentences) - MAX_WARNINGS) > 0:
            return (
                *sentences[:MAX_WARNINGS],
                f"further warnings about its packages are not shown ({more:,}).",
            )
        return sentences


class NeedFiles:
    """A reader of one bot's lists, within limits on their number and size."""

    def __init__(self, folder: Path) -> None:
        self.notes = Notes()
        self.read: list[str] = []
        self._folder = folder.resolve()

    def find(self, path: str) -> str | None:
        """Return the spelling that a file in the folder really has, or None if it is not there."""
        found = self._folder
        for part in os.path.normpath(path).split("/"):
            names = sorted(os.listdir(found)) if found.is_dir() else []
            same = [part] if part in names else [n for n in names if n.lower() == part.lower()]
            if not same or (found := found / same[0]).is_symlink():
                return None
        return str(found.relative_to(self._folder)) if found.is_file() else None

    def text(self, name: str) -> str:
        if len(self.read) >= MAX_FILES:
            raise InputError(f"the limit is {MAX_FILES} files that list packages.")
        self.read.append(name)
        with (self._folder / name).open("rb") as file:
            content = file.read(MAX_FILE_MB * MEGABYTE + 1)
        if len(content) > MAX_FILE_MB * MEGABYTE:
            raise InputError(f"it is larger than the limit of {MAX_FILE_MB} MB.")
        return decoded(content, errors="replace")

    def toml(self, name: str) -> Table:
        text = self.text(name)
        if text.count(".") > MAX_DOTS:
            raise InputError(f"it has more than the limit of {MAX_DOTS:,} dots.")
        try:
            return tomli.loads(text)
        except (ValueError, RecursionError) as error:
            raise InputError(f"it is not valid TOML{_line_of(error)}.") from None

    def yaml(self, name: str) -> Table:
        import yaml  # It is slow to load, and seldom needed.

        if len(text := self.text(name)) > MAX_YAML_CHARACTERS:
            raise InputError(f"it is longer than the limit of {MAX_YAML_CHARACTERS:,} characters.")
        try:
            # This loader makes only texts, lists and tables, and expands no merge keys.
            value = yaml.load(text, yaml.BaseLoader)
        except (yaml.YAMLError, ValueError, OverflowError, RecursionError) as error:
            mark = getattr(error, "problem_mark", None)
            place = f" (line {mark.line + 1})" if mark else ""
            raise InputError(f"it is not valid YAML{place}.") from None
        return value if isinstance(value, dict) else {}

    def json(self, name: str) -> Table:
        return json_object(self.text(name))


def json_object(text: str | bytes) -> Table:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"it is not valid JSON{_line_of(error)}.") from None
    if not isinstance(value, dict):
        raise InputError("it is not a JSON object.")
    return value


def _line_of(error: Exception) -> str:
    return f" (line {line})" if (line := getattr(error, "lineno", None)) else ""
