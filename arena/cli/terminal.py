"""Printing: notes, warnings and plain tables, and the width and colours of the screen."""

import logging
import os
import sys
import textwrap
import threading
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple, TextIO

import click

from arena.errors import ArenaError, with_hint

if TYPE_CHECKING:
    from tqdm import tqdm

_USUAL_WIDTH = 80
_LONGEST_SENTENCE_LINE = 100
_BAR_LOCK = threading.RLock()  # tqdm's own is a semaphore, which a killed process would leak.


class Screen(NamedTuple):
    width: int = _USUAL_WIDTH
    is_terminal: bool = False

    @classmethod
    def of(cls, stream: TextIO | None = None) -> "Screen":
        """Return the screen behind stdout, or another stream. A pipe has 80 columns."""
        stream, width = stream or sys.stdout, _USUAL_WIDTH
        if is_terminal := bool(stream and stream.isatty()):
            width = os.get_terminal_size(stream.fileno()).columns or width
        with suppress(KeyError, ValueError):
            width = max(int(os.environ["COLUMNS"]), 0) or width
        return cls(width, is_terminal)

    def styled(self, text: str, colour: str | None = None, **style: bool) -> str:
        is_plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
        if is_plain or not (self.is_terminal and text and (colour or any(style.values()))):
            return text
        lines = text.split("\n")
        return "\n".join(click.style(line, colour, **style) for line in lines)

    def wrapped(self, sentence: str) -> str:
        """Break a sentence between words, so that no name, number or hash is split."""
        width = min(self.width, _LONGEST_SENTENCE_LINE)
        while True:
            lines = textwrap.wrap(sentence, width, break_on_hyphens=False, break_long_words=False)
            if width <= self.width // 2 or all(
                columns_in(line) <= self.width or " " not in line for line in lines
            ):
                return "\n".join(lines)
            width -= 4  # Some characters are two columns wide.


def columns_in(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(1 + (unicodedata.east_asian_width(char) in "WF") for char in text)


def note(message: str) -> None:
    click.echo(message, err=True)


def warn(message: str | ArenaError) -> None:
    note(f"Warning: {with_hint(message)}")


def complain(message: str | ArenaError) -> None:
    note(f"Error: {with_hint(message)}")


class LeftError(Exception):
    """The person at the terminal has gone."""


def typed_line(prompt: str) -> str:
    """Return what the person types, or raise `LeftError` at the end of their input."""
    try:
        return str(click.prompt(prompt, default="", show_default=False, prompt_suffix=""))
    except click.Abort as ended:
        if isinstance(ended.__context__, KeyboardInterrupt):
            raise KeyboardInterrupt from None
        raise LeftError from None


class HintFormatter(logging.Formatter):
    """A formatter that adds the hint of each error among a log record's arguments."""

    def format(self, record: logging.LogRecord) -> str:
        if isinstance(record.args, tuple):
            record.args = tuple(
                with_hint(each) if isinstance(each, ArenaError) else each for each in record.args
            )
        return super().format(record)


def table(
    headers: Sequence[str],
    rows: Iterable[Sequence[str]],
    numeric: Collection[str] = (),
    style: str = "simple",
) -> str:
    """Return a table whose cells are shown as they are, since a bot may be called 007 or 1e3."""
    from tabulate import tabulate  # It is slow to load, and many commands print no table.

    cells = list(rows)
    aligned = ["right" if header in numeric else "left" for header in headers] if cells else None
    return tabulate(cells, headers, tablefmt=style, disable_numparse=True, colalign=aligned)


def progress_bar(items: Iterable[Any] | None = None, **options: Any) -> "tqdm[Any]":
    """Return a bar that shows only on a terminal."""
    from tqdm import tqdm

    tqdm.set_lock(_BAR_LOCK)
    bar: tqdm[Any] = tqdm(items, disable=None, **options)
    return bar
