"""This module takes students' names out of the names that they gave their files."""

import re
from collections.abc import Collection, Sequence
from pathlib import Path

from arena.bots.intake import members_in_folder, single_file_name
from arena.languages import languages_by_suffix
from arena.submission.classes.class_list import Student
from arena.submission.classes.mentions import Mentions
from arena.submission.classes.spelling import letters_of, words_of
from arena.text import quoted

_SHORTEST_PERSONAL_WORD = 5
_MOST_WORDS = 8


def remove_names(folder: Path, students: Sequence[Student]) -> list[str]:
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
                f"{quoted(file.name)} keeps its name, which only the team's logs can show."
            )
        else:
            notes += _rename(file, file.with_stem(stem))
    return notes


def _rename_only_file(file: Path) -> list[str]:
    if file.suffix.lower() not in languages_by_suffix():
        return []
    neutral = file.rename(file.with_stem("bot"))
    final = neutral.rename(neutral.with_name(single_file_name(neutral)))
    return [f"{quoted(file.name)} is stored as {quoted(final.name)}."] if final != file else []


def _rename(file: Path, target: Path) -> list[str]:
    file.rename(target)
    return [f"{quoted(file.name)} is stored as {quoted(target.name)}."]


def _without(personal: Collection[str], stem: str) -> str:
    """Return `train` for `AnaSilva_train`, or the stem itself if it names nobody."""
    words = list(re.finditer(r"[A-Z]?[^\W_A-Z]+|[A-Z]+(?![^\W_A-Z])", stem))
    for start, first in enumerate(words):
        for last in reversed(words[start : start + _MOST_WORDS]):
            if letters_of(stem[first.start() : last.end()]) in personal:
                rest = stem[: first.start()].rstrip(" _-,") + stem[last.end() :]
                return _without(personal, rest.strip(" _-,.")) or "program"
    return stem
