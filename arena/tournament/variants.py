"""This module reads a tournament file's `bots`, where a table stands for a variant of a bot."""

from pathlib import Path
from typing import NamedTuple

from arena.archives import without_suffix
from arena.bots.names import name_from_file, valid_name
from arena.bots.variants import words_of
from arena.errors import InputError
from arena.toml_file import Section

_KEYS = ("bot", "name", "args")
EXAMPLE = '{ bot = "mine.py", name = "deep", args = ["--depth", "3"] }'


class Variant(NamedTuple):
    bot: str
    name: str
    arguments: tuple[str, ...]


def bots_in(top: Section) -> tuple[list[str] | None, tuple[Variant, ...]]:
    """Return the bots that are listed by name or path, or None for all, and the variants."""
    given = top.get("bots")
    items = given if isinstance(given, list) else [given]
    if not any(isinstance(item, dict) for item in items):
        return top.texts("bots"), ()
    names, variants = [], []
    for number, item in enumerate(items, start=1):
        if isinstance(item, dict):
            variants.append(_variant(top.item("bots", number, item, _KEYS)))
        elif isinstance(item, str) and "\0" not in item:
            names.append(item)
        else:
            top.refuse("bots", f"a list of texts in quotes, or of tables such as {EXAMPLE}")
    return names, tuple(variants)


def _variant(table: Section) -> Variant:
    bot, name, arguments = table.text("bot"), table.text("name"), _arguments(table)
    with table.about("bot"):
        if not bot or "\0" in bot:
            raise InputError(f"say which bot this is a variant of, as in {EXAMPLE}.")
    if name is None:
        words = (without_suffix(Path(bot).name), *(word.lstrip("-") for word in arguments))
        name = name_from_file(" ".join(words))
    with table.about("name"):
        return Variant(bot, valid_name(name), arguments)


def _arguments(table: Section) -> tuple[str, ...]:
    given = table.get("args")
    if isinstance(given, str):
        with table.about("args"):
            given = words_of(given)
    words = given if isinstance(given, list) else [] if given is None else [given]
    if not all(type(word) in (str, int, float) and "\0" not in str(word) for word in words):
        table.refuse("args", "a list of texts or numbers", '["--depth", "3"]')
    return tuple(map(str, words))
