"""A tournament file's lists of bots, in which a table gives a bot a name, arguments or a grid."""

import math
from collections.abc import Sequence
from itertools import chain, product
from pathlib import Path

from arena.archives import without_suffix
from arena.bots.bot_ref import BotRef
from arena.bots.names import MAX_NAME, name_from_file, valid_name
from arena.bots.snapshots import words_of
from arena.errors import InputError
from arena.text import fold, quoted
from arena.toml_file import Section

MAX_BOTS = 1000
VARIANT_EXAMPLE = '{ bot = "mine.py", name = "deep", args = ["--depth", "3"] }'

_KEYS = ("bot", "name", "args", "grid")
_GRID_EXAMPLE = '{ "--need" = [20, 50, 80], "--depth" = [1, 2] }'

Arguments = tuple[str, ...]


def bots_under(key: str, top: Section, folder: Path) -> tuple[list[BotRef] | None, list[BotRef]]:
    """Return the bots that a key lists by name or path, or None without it, and its tables."""
    given = top.get(key)
    items = given if isinstance(given, list) else [given]
    if not any(isinstance(item, dict) for item in items):
        texts = top.texts(key)
        return None if texts is None else [BotRef(text, folder) for text in texts], []
    bots: list[BotRef] = []
    variants: list[BotRef] = []
    for number, item in enumerate(items, start=1):
        if isinstance(item, dict):
            room = MAX_BOTS - len(variants)
            variants += _variants(top.item(key, number, item, _KEYS), folder, room)
        elif isinstance(item, str) and "\0" not in item:
            bots.append(BotRef(item, folder))
        else:
            top.refuse(key, f"a list of strings in quotes, or of tables such as {VARIANT_EXAMPLE}")
    return bots, variants


def _variants(table: Section, folder: Path, room: int) -> list[BotRef]:
    bot, name, arguments = table.text("bot"), table.text("name"), _arguments(table)
    with table.about("bot"):
        if not bot or "\0" in bot:
            raise InputError(f"say which bot this is a variant of, as in {VARIANT_EXAMPLE}.")
    with table.about("name"):
        name = (
            _named(without_suffix(Path(bot).name), arguments) if name is None else valid_name(name)
        )
    grid = _grid(table, room)
    names = [_named(name, more) if more else name for more in grid]
    if len(set(map(fold, names))) < len(names):  # Long names are cut, and a minus sign is lost.
        names = [f"{each[: MAX_NAME - 5]}-{number}" for number, each in enumerate(names, start=1)]
    return [
        BotRef(bot, folder, (*arguments, *more), own) for own, more in zip(names, grid, strict=True)
    ]


def _named(bot: str, arguments: Sequence[str]) -> str:
    return name_from_file(" ".join((bot, *(word.lstrip("-") for word in arguments))))


def _arguments(table: Section) -> Arguments:
    given = table.get("args")
    if isinstance(given, str):
        with table.about("args"):
            given = words_of(given)
    words = given if isinstance(given, list) else [] if given is None else [given]
    if not all(map(_is_word, words)):
        table.refuse("args", "a list of strings or numbers", '["--depth", "3"]')
    return tuple(map(str, words))


def _grid(table: Section, room: int) -> list[Arguments]:
    """Return the arguments of each combination. With no grid there is one, which has none."""
    given = table.get("grid")
    if given is None:
        return [()]
    if not isinstance(given, dict) or not given:
        table.refuse("grid", "a table of options, each with its values", _GRID_EXAMPLE)
    with table.about("grid"):
        choices = [_choices(option, values) for option, values in given.items()]
        if math.prod(map(len, choices)) > room:
            raise InputError(f"its combinations pass the limit of {MAX_BOTS:,} bots.")
    return [tuple(chain.from_iterable(each)) for each in product(*choices)]


def _choices(option: str, given: object) -> list[Arguments]:
    """Return an option's arguments for each of its values. True and false give it or omit it."""
    values = given if isinstance(given, list) else [given]
    if not values or not all(type(v) is bool or _is_word(v) for v in (option, *values)):
        raise InputError(
            f"{quoted(option)} needs a list of strings or numbers, as in grid = {_GRID_EXAMPLE}"
        )
    choices = ((option,) * v if type(v) is bool else (option, str(v)) for v in values)
    return list(dict.fromkeys(choices))


def _is_word(value: object) -> bool:
    return type(value) in (str, int, float) and "\0" not in str(value)
