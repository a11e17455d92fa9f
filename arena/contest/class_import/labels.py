"""The names in a download, taken apart into the system's label and the student's file name."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from arena.archives import is_archive, without_suffix
from arena.contest.class_import.download import LONGEST_NAME, Item
from arena.contest.class_import.senders import Directory
from arena.text import plain_letters

When = tuple[int, ...]
"""A date and time as six numbers, an attempt's number alone, or nothing."""

# `First Last_71_assignsubmission_file_`. The number is a group's, or drawn for one assignment.
_MOODLE = re.compile(
    r"(?P<label>.{0,255}?)(?:_(?P<number>\d+))?_assignsubmission_[a-z]+(?:_(?P<file>.*))?", re.S
)
# `lastfirst_LATE_USER_UPLOAD_bot.py`
_CANVAS = re.compile(
    r"(?:(?:^|[_-])(?P<late>late))?(?:_(?P<user>\d{1,20})|(?:^|_)(?P<anonymous>anon_[a-z\d]{5}))"
    r"_(?:(?P<upload>\d{1,20})_(?P<file>.+)|(?P<page>(?:link|text)\.html))",
    re.I | re.S,
)
_MONTHS = (
    *("jan", "fe[bv]", "mar", "a[pv]r", "ma[yi]", "jun|juin"),
    *("jul|juil", "aug|aou", "sep", "o[ck]t", "nov", "de[cz]"),
)
_YEAR, _MONTH, _DAY = r"(?P<year>20\d\d)", r"(?P<month>0[1-9]|1[0-2])", r"(?P<day>[0-3]?\d)"
_NAMED_MONTH = r"(?P<month>[^\W\d_]{3,9})\.?"
_TIME = (
    r"[ _T-]?(?P<hour>[0-2]?\d)[-_.:h]?(?P<minute>[0-5]\d)(?:[-_.:]?(?P<second>[0-5]\d))?"
    r"(?:\s?(?P<half>[ap])m)?"
)
# Blackboard's is `2031-05-30-16-05-00`, and Brightspace's `May 30, 2031 405 PM`.
_WHENS = [
    re.compile(rf"(?<![^\W_]){pattern}(?![^\W_])", re.I)
    for pattern in (
        rf"{_YEAR}[-_.]{_MONTH}[-_.]{_DAY}(?:{_TIME})?",
        rf"{_YEAR}{_MONTH}(?P<day>[0-3]\d){_TIME}",
        rf"{_DAY}\.{_MONTH}\.{_YEAR}(?:{_TIME})?",
        rf"{_NAMED_MONTH} {_DAY},? {_YEAR}{_TIME}",
        rf"{_DAY}\.? {_NAMED_MONTH},? {_YEAR}{_TIME}",
        r"(?:attempt|versuch|tentative|revision|version|v)[ _-]?(?P<attempt>\d{1,3})",
    )
]


class Labelled(NamedTuple):
    item: Item
    label: str
    """The part of its name that says whose it is."""
    title: str
    """What messages call the hand-in that it belongs to."""
    layout: Literal["moodle", "canvas", "dated", "plain"] = "plain"
    file: str = ""
    """Its author's name for it. In a plain layout, only the roster can show where that starts."""
    when: When = ()
    number: str = ""
    """Moodle's number for the sender, or Canvas's for the upload."""
    is_late: bool = False


def labelled(items: Sequence[Item], directory: Directory) -> list[Labelled]:
    """Take apart the names of one folder. A layout counts only if it fits most of them."""
    items = [item._replace(name=unicodedata.normalize("NFC", item.name)) for item in items]
    from_moodle = {item: _from_moodle(item) for item in items}
    found = list(filter(None, from_moodle.values()))
    plain = [_plain(item) for item in items if not from_moodle[item]]
    has_sender = [directory.knows(each.label) for each in plain]
    for layout in (_dated, _from_canvas):
        read = [layout(each.item, directory) for each in plain]
        fitting = [each for each in read if each]
        others = sum(known for each, known in zip(read, has_sender, strict=True) if not each)
        names_any = any(directory.knows(each.label) for each in fitting)
        if len(fitting) > others and (names_any or not any(has_sender)):
            return found + [each or same for each, same in zip(read, plain, strict=True)]
    return found + plain


def when_in(name: str) -> tuple[When, slice]:
    """Return the first date or attempt's number in a name, and where it stands."""
    for pattern in _WHENS:
        if (found := pattern.search(name[:LONGEST_NAME])) and (when := _when_of(found)):
            return when, slice(*found.span())
    return (), slice(0, 0)


def _when_of(found: re.Match[str]) -> When:
    if attempt := found.groupdict().get("attempt"):
        return (int(attempt),)
    month = plain_letters(found["month"])
    named = (number for number, start in enumerate(_MONTHS, 1) if re.match(start, month))
    if not (number := int(month) if month.isdigit() else next(named, 0)):
        return ()
    hour, minute, second = (int(found[part] or 0) for part in ("hour", "minute", "second"))
    if half := found["half"]:
        hour = hour % 12 + 12 * (half in "pP")
    return int(found["year"]), number, int(found["day"]), hour, minute, second


def _plain(item: Item) -> Labelled:
    stem = item.name if item.is_folder else without_suffix(item.name)
    when, span = when_in(stem) if item.is_folder or is_archive(item.name) else ((), slice(0, 0))
    # A date's numbers are no ids. An attempt's could be part of a login.
    blank = "_" * len(stem[span]) if len(when) > 1 else stem[span]
    return Labelled(item, stem[: span.start] + blank + stem[span.stop :], item.name, when=when)


def _from_moodle(item: Item) -> Labelled | None:
    if not (found := _MOODLE.fullmatch(item.name)):
        return None
    label, number = found["label"], found["number"] or ""
    file = "" if item.is_folder else found["file"] or "file"
    return Labelled(item, label, f"{label}_{number}".rstrip("_"), "moodle", file, number=number)


def _dated(item: Item, _: Directory) -> Labelled | None:
    when, span = when_in(item.name)
    if not when:
        return None
    file = item.name[span.stop :].lstrip(" _-")
    is_only_a_suffix = Path(f"x{file}").stem in ("x", "x.tar")  # Alone, `.txt` is a stem.
    if is_only_a_suffix and not item.is_folder:
        file = f"receipt{file}" if file.lower() == ".txt" else item.name
    return Labelled(item, item.name[: span.start], item.name[: span.stop], "dated", file, when)


def _from_canvas(item: Item, directory: Directory) -> Labelled | None:
    def fit(reading: tuple[str, str, Labelled]) -> tuple[int, bool, bool]:
        name, user, read = reading
        known = len(name) if directory.known_as(name) else 0
        return known, bool(directory.known_as(user)), read.is_late

    best = max(_canvas_readings(item), key=fit, default=None)
    return best and best[2]


def _canvas_readings(item: Item) -> Iterator[tuple[str, str, Labelled]]:
    """Yield each way to read a sender's name and id: `team_1_1001_501_bot.py` has two."""
    at = 0
    while (found := _CANVAS.search(item.name, at)) and found.start() <= LONGEST_NAME:
        user = "user" if found["user"] else "anonymous"
        name, file = item.name[: found.start()], found["file"] or found["page"]
        label, upload = f"{name}_{found[user]}".lstrip("_"), found["upload"] or ""
        read = Labelled(item, label, label, "canvas", file, (), upload, bool(found["late"]))
        yield name, found[user], read
        at = found.end(user)
