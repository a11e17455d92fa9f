"""The tournament file's `[marks]`. They are no part of the plan, so they can change at any time."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from arena.bots.bot_ref import BotRef, default_name
from arena.errors import InputError
from arena.toml_file import Section

KEYS = ("entered", "beats", "bonus")
MAX_MARK = 10_000


class Marks(NamedTuple):
    entered: float
    """The mark of a bot that passes its check."""
    beats: Mapping[str, float]
    """The mark for beating each baseline. The highest that applies is given."""
    bonus: float
    """What the best group gets on top. It falls in even steps, to none for the last."""


def marks_in(top: Section, baselines: Sequence[BotRef]) -> Marks | None:
    if top.get("marks") is None:
        return None
    section, beats = top.section("marks", KEYS), {}
    if section.get("beats") is not None:
        if not isinstance(section.get("beats"), dict):
            section.refuse("beats", "a mark for each baseline", "{ random = 70, heuristic = 85 }")
        if not baselines:
            with section.about("beats"):
                raise InputError(
                    'it needs baselines. At the top, add, say, baselines = ["random"].'
                )
        names = [default_name(ref.path) if ref.looks_like_path else ref.name for ref in baselines]
        each = section.section("beats", names)
        beats = {name: _mark(each, name) for name in names if each.get(name) is not None}
    return Marks(_mark(section, "entered"), beats, _mark(section, "bonus"))


def _mark(section: Section, key: str) -> float:
    return section.number(key, 0, 0, MAX_MARK, example="40")
