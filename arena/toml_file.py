"""TOML as people write it. Each error names the file and the key."""

import re
import reprlib
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import NoReturn

import tomli

from arena.errors import InputError
from arena.text import fold, one_of, printable, quoted

MAX_BYTES = 256 * 1024
# The parser limits each key, but a file full of keys just within its limit takes over 1 GB.
MAX_DOTS = 10_000
_ACCENTS = ' Quote a key that has an accent, as in: "Cöch" = 10.'


class Section:
    """A TOML table whose keys are all known, in any letter case.

    `places` says where each key belongs, for one that is found in the wrong table.
    """

    def __init__(
        self,
        values: dict[str, object],
        keys: Collection[str],
        file: str,
        places: Mapping[str, str],
        prefix: str = "",
    ) -> None:
        self._file = file
        self._places = places
        self._prefix = prefix
        self._values: dict[str, object] = {}
        for spelling, value in values.items():
            with self.about(spelling):
                if fold(spelling) in places and fold(spelling) not in map(fold, keys):
                    raise InputError(f"this key belongs {places[fold(spelling)]}.")
                key = one_of(spelling, keys, "key")
                if key in self._values:
                    raise InputError(f"{key} is given twice. Keep one.")
            self._values[key] = value

    @classmethod
    def parse(
        cls, content: bytes, keys: Collection[str], file: str, places: Mapping[str, str]
    ) -> "Section":
        if len(content) > MAX_BYTES:
            raise InputError(f"{file} is larger than the limit of {MAX_BYTES // 1024} KiB.")
        if content.count(b".") > MAX_DOTS:
            raise InputError(
                f"{file} has more than the limit of {MAX_DOTS:,} dots, so its keys may be nested "
                "too deeply."
            )
        try:
            return cls(tomli.loads(content.decode("utf-8-sig")), keys, file, places)
        except UnicodeDecodeError:
            raise InputError(f"{file} is not UTF-8 text. Save it as UTF-8.") from None
        except RecursionError:
            raise InputError(f"{file} nests its keys or values too deeply.") from None
        except ValueError as error:
            # Quoting the line spells out what cannot be seen, such as a non-breaking space.
            place = re.search(r"at line (\d+), column \d+\)$", str(error))
            lines = content.decode("utf-8-sig").split("\n")
            line = f": {quoted(lines[int(place[1]) - 1].strip(' '))}" if place else ""
            raise InputError(
                f"{file} is not valid TOML: {error}{line}. Write each key once, as `key = value`, "
                'with text in straight quotes: games = ["coch"].'
                + ("" if line.isascii() else _ACCENTS)
            ) from None

    @contextmanager
    def about(self, key: str) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise error.about(f"{self._file}: {self._prefix}{printable(key[:80])}") from None

    def get(self, key: str) -> object:
        return self._values.get(key)

    def table(self, key: str) -> dict[str, object]:
        value = self._values.get(key, {})
        if not isinstance(value, dict):
            self.refuse(key, f"a table, under a [{self._prefix}{key}] line")
        return value

    def section(self, key: str, keys: Collection[str]) -> "Section":
        return Section(self.table(key), keys, self._file, self._places, f"{self._prefix}{key}.")

    def item(
        self, key: str, number: int, values: dict[str, object], keys: Collection[str]
    ) -> "Section":
        """Return a table that is in a list, where `number` counts from 1."""
        return Section(
            values, keys, self._file, self._places, f"{self._prefix}{key}, no. {number}: "
        )

    def text(self, key: str) -> str | None:
        value = self.get(key)
        if value is not None and not isinstance(value, str):
            self.refuse(key, "text in quotes")
        return value

    def texts(self, key: str) -> list[str] | None:
        """Return a list that is not empty. One item may be written without the brackets."""
        value = self.get(key)
        if value is None:
            return None
        items = value if isinstance(value, list) else [value]
        if not items or not all(isinstance(item, str) and "\0" not in item for item in items):
            self.refuse(key, 'a list of one or more strings in quotes, such as ["a", "b"]')
        return list(map(str, items))

    def choices(self, key: str, known: Collection[str], what: str) -> tuple[str, ...] | None:
        """Return some of the known words, in their own order."""
        words = self.texts(key)
        if words is None:
            return None
        with self.about(key):
            chosen = {one_of(word, known, what) for word in words}
        return tuple(word for word in known if word in chosen)

    def whole_number(self, key: str, default: int, least: int, most: int, example: str = "") -> int:
        value = self._values.get(key, default)
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        if type(value) is not int or not least <= value <= most:
            self.refuse(key, f"a whole number from {least:,} to {most:,}", example)
        return value

    def number(
        self, key: str, default: float, least: float, most: float, example: str = ""
    ) -> float:
        value = self._values.get(key, default)
        if (type(value) is not int and type(value) is not float) or not least <= value <= most:
            self.refuse(key, f"a number from {least:g} to {most:g}", example)
        return float(value)

    def refuse(self, key: str, expected: str, example: str = "") -> NoReturn:
        value = self._values[key]
        try:
            found = f"the text {quoted(value)}" if isinstance(value, str) else reprlib.repr(value)
        except ValueError:
            found = "a number too long to show"
        with self.about(key):
            shown = f" For example: {key} = {example}" if example else ""
            raise InputError(f"expected {expected}, but found {found}.{shown}")


def table_at(table: object, *keys: str) -> dict[str, object]:
    """Return the table that these keys lead to, or an empty one if they lead to anything else."""
    for key in keys:
        table = table.get(key) if isinstance(table, dict) else None
    return table if isinstance(table, dict) else {}
