"""What the output is going to: how wide it is, and whether it takes colour."""

import os
import sys
import textwrap
import unicodedata
from contextlib import suppress
from typing import NamedTuple, TextIO

import click

_USUAL_WIDTH = 80
_LONGEST_SENTENCE_LINE = 100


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
