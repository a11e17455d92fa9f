"""Turning a team's hand-ins into one folder to submit, without reports or students' names."""

import re
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from arena.bots.bot_store import BotStore
from arena.bots.intake import copy_members, is_clutter, members_in_folder, single_file_name
from arena.contest.class_import.hand_ins import HandIn
from arena.contest.class_import.mentions import Mentions
from arena.contest.class_import.students import Student, letters_of, words_of
from arena.errors import InputError
from arena.languages import languages_by_suffix
from arena.text import listed, quoted

SOURCE = "class-download"
"""The staged folder's name, which the home stores as the source of an imported version."""

_FOR_PEOPLE = (
    *(".pdf", ".doc", ".docx", ".odt", ".rtf", ".pages", ".ppt", ".pptx", ".odp"),
    *(".mp4", ".mov"),
)
_MOSTLY_FOR_PEOPLE = (".md", ".rst", ".tex", ".html", ".htm", ".png", ".jpg", ".jpeg", ".gif")
_REPORT_WORDS = {
    *("report", "readme", "writeup", "bericht", "rapport", "informe"),
    *("receipt", "timestamp", "comments"),
}
# A package's own files are its maker's business, and may be opened by a computed name.
_PACKAGE_FOLDERS = {"node_modules", "vendor"}

_SHORTEST_PERSONAL_WORD = 5
_MOST_WORDS = 8


class Staged(NamedTuple):
    folder: Path
    version: str
    notes: list[str]
    earlier: tuple[str, ...] = ()
    """The labels of the attempts that a later one has replaced."""


def stage(
    hand_ins: Sequence[HandIn], students: Sequence[Student], bot_store: BotStore, scratch: Path
) -> Staged:
    """Copy a team's files below `scratch`. Its last hand-ins must come to the same bot."""
    first: tuple[HandIn, Staged] | None = None
    notes, earlier = [], []
    for number, hand_in in enumerate(sorted(hand_ins, key=lambda each: each.when, reverse=True)):
        if first and hand_in.is_before(first[0]):
            notes.append(f"{quoted(hand_in.label)} is left out, since a later attempt counts.")
            earlier.append(hand_in.label)
            continue
        folder = scratch / str(number) / SOURCE
        folder.mkdir(parents=True)
        own_notes = _copy(hand_in, students, folder)
        if not any(path.is_file() for path in folder.rglob("*")):
            notes += own_notes
            continue
        staged = Staged(folder, bot_store.take(folder).version, own_notes)
        if first is None:
            first = hand_in, staged
        elif first[1].version == staged.version:
            notes.append(f"{quoted(first[0].label)} and {quoted(hand_in.label)} are the same bot.")
        else:
            raise InputError(
                f"{quoted(first[0].label)} and {quoted(hand_in.label)} hold different files, and "
                "a team has one bot. The organiser must take one of them out of the download."
            )
    if first is None:
        raise InputError(" ".join(["it holds no program.", *notes]))
    return first[1]._replace(notes=first[1].notes + notes, earlier=tuple(earlier))


def _copy(hand_in: HandIn, students: Sequence[Student], folder: Path) -> list[str]:
    try:
        members, notes = hand_in.files()
        # Documents go first, so that they count against no limit.
        reports = ["/".join(each.parts) for each in members if _is_document(each.parts[-1])]
        members = [each for each in members if not _is_document(each.parts[-1])]
        if not all(any(map(is_clutter, each.parts)) for each in members):
            notes += copy_members(members, folder)
    except PermissionError as error:
        name = quoted(Path(error.filename).name)
        raise InputError(f"cannot read {name}: permission denied.") from None
    if reports := reports + _remove_reports(folder):
        notes.append(
            f"Left out, because they are not part of the program: {listed(sorted(reports))}."
        )
    return notes + _remove_names(folder, students)


def _is_document(name: str) -> bool:
    """Return whether a file of this name is of no use to any bot."""
    return name.lower().endswith(_FOR_PEOPLE)


def _remove_reports(folder: Path) -> list[str]:
    """Delete the reports that no other file refers to, and return their paths."""
    members = [
        each for each in members_in_folder(folder) if _PACKAGE_FOLDERS.isdisjoint(each.parts)
    ]
    mentions = Mentions(each for each in members if not _may_be_report(each.parts[-1]))
    removed = []
    for member in members:
        name = member.parts[-1]
        if _is_document(name) or (_may_be_report(name) and not mentions.refer_to(name, member)):
            folder.joinpath(*member.parts).unlink()
            removed.append("/".join(member.parts))
    return removed


def _may_be_report(name: str) -> bool:
    file = Path(name.lower())
    is_titled = not _REPORT_WORDS.isdisjoint([letters_of(file.stem), *words_of(file.stem)])
    return file.suffix in _MOSTLY_FOR_PEOPLE or (file.suffix in ("", ".txt") and is_titled)


def _remove_names(folder: Path, students: Sequence[Student]) -> list[str]:
    """Rename the files that are called after a student, unless that would break the bot."""
    members = list(members_in_folder(folder))
    if len(members) == 1:
        return _rename_only_file(folder.joinpath(*members[0].parts))
    names = {spelling for student in students for spelling in student.spellings}
    # Half of a name, a login or an id may be an ordinary word, so these spare short ones and data.
    words = {
        word
        for student in students
        for word in (*words_of(student.name), *map(letters_of, (student.id, *student.logins)))
        if len(word) >= _SHORTEST_PERSONAL_WORD
    }
    mentions = Mentions(members)
    notes = []
    for member in members:
        file = folder.joinpath(*member.parts)
        language = languages_by_suffix().get(file.suffix.lower())
        stem = _without(names | words if language else names, file.stem)
        if stem == file.stem:
            continue
        is_used = mentions.refer_to(file.name if " " in file.stem else file.stem, member)
        is_required = language and file.suffix in language.required_stems
        if is_used or is_required or file.with_stem(stem).exists():
            notes.append(
                f"{quoted(file.name)} keeps its name, which can appear only in the team's own logs."
            )
        else:
            renamed = file.rename(file.with_stem(stem))
            notes.append(f"{quoted(file.name)} is stored as {quoted(renamed.name)}.")
    return notes


def _rename_only_file(file: Path) -> list[str]:
    if file.suffix.lower() not in languages_by_suffix():
        return []
    neutral = file.rename(file.with_stem("bot"))
    final = neutral.rename(neutral.with_name(single_file_name(neutral)))
    return [f"{quoted(file.name)} is stored as {quoted(final.name)}."] if final != file else []


def _without(personal: Collection[str], stem: str) -> str:
    """Return `train` for `AnaSilva_train`, or the stem itself if it names nobody."""
    words = list(re.finditer(r"[A-Z]?[^\W_A-Z]+|[A-Z]+(?![^\W_A-Z])", stem))
    for start, first in enumerate(words):
        for last in reversed(words[start : start + _MOST_WORDS]):
            if letters_of(stem[first.start() : last.end()]) in personal:
                rest = stem[: first.start()].rstrip(" _-,") + stem[last.end() :]
                return _without(personal, rest.strip(" _-,.")) or "program"
    return stem
