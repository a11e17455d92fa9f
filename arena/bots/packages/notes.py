"""This module collects a sentence for each thing that is left out of a bot's packages."""

from collections.abc import Iterator
from contextlib import contextmanager

from arena.errors import InputError
from arena.text import printable, quoted

MAX_WARNINGS = 30


class Notes:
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
            return (*sentences[:MAX_WARNINGS], f"more about its packages is not shown ({more:,}).")
        return sentences
