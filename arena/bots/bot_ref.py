"""How a user names a bot, and the names that are made from that. Nothing is looked up here."""

import os
import shlex
from pathlib import Path
from typing import NamedTuple

from arena.archives import without_suffix
from arena.bots.intake import SUFFIXES
from arena.bots.names import name_from_file
from arena.bots.snapshots import words_of
from arena.text import fold, printable

_SHOWN_DIGITS = 8


class BotRef(NamedTuple):
    """A bot as it is typed or listed: `mine`, `mine@3f2a` or `./mine.py`, perhaps with arguments.

    The text alone does not say which it is, since a file may be called anything.
    `submission/lookup.py` decides that.
    """

    text: str
    folder: Path = Path()
    """Where a relative path starts."""
    arguments: tuple[str, ...] = ()
    variant_name: str = ""
    """The name that a table in a tournament file's `bots` gives to its entry."""

    @property
    def name(self) -> str:
        """The text before any `@`."""
        return self.text.strip().partition("@")[0]

    @property
    def prefix(self) -> str | None:
        """The start of a version's hash, or None if the text has no `@`."""
        _, at, prefix = self.text.partition("@")
        return prefix.strip().lower() if at else None

    @property
    def path(self) -> Path:
        return self.folder / os.path.expanduser(self.text)

    @property
    def looks_like_path(self) -> bool:
        return "/" in self.text or self.text.lower().endswith(SUFFIXES)

    @property
    def names_version(self) -> bool:
        return self.prefix is not None and not self.looks_like_path

    @property
    def key(self) -> str:
        """One spelling of a name in any case, or of a path with or without its last slash."""
        return f"./{os.path.normpath(self.text)}" if self.looks_like_path else fold(self.text)

    def is_on_disk(self) -> bool:
        return bool(self.text.strip()) and os.path.exists(self.path)

    def split(self) -> "BotRef":
        """Read the text as a shell would: a bot, followed by its arguments."""
        if len(self.text.split()) < 2:
            return self
        text, *arguments = words_of(self.text)
        return self._replace(text=text, arguments=tuple(arguments))

    def label(self, name: str) -> str:
        """Return what a command calls this bot, once the name of what it found is known."""
        return printable(f"{name} {shlex.join(self.arguments)}" if self.arguments else name)


def default_name(path: Path) -> str:
    """Return the name that a bot takes from its file or folder."""
    name = Path(os.path.abspath(path)).name
    return name_from_file(name if path.is_dir() else without_suffix(name))


def with_version(name: str, version: str) -> str:
    return f"{name}@{version[:_SHOWN_DIGITS]}"


def local_name(name: str) -> str:
    """Return a tournament's name for a path, where the name alone is a submitted bot's."""
    return f"{name}@local"


def twin_names(label: str) -> tuple[str, str]:
    """Return the names of the two sides when a bot is compared with itself."""
    return f"{label} (A)", f"{label} (B)"
