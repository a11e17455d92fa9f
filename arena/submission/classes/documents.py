"""This module tells a report from the data that a bot needs."""

from pathlib import Path

from arena.bots.intake import members_in_folder
from arena.submission.classes.mentions import Mentions
from arena.submission.classes.spelling import letters_of, words_of

_FOR_PEOPLE = (
    *(".pdf", ".doc", ".docx", ".odt", ".rtf", ".pages", ".ppt", ".pptx", ".odp"),
    *(".mp4", ".mov"),
)
_MOSTLY_FOR_PEOPLE = (".md", ".rst", ".tex", ".html", ".htm", ".png", ".jpg", ".jpeg", ".gif")
_REPORT_WORDS = {"report", "readme", "writeup", "bericht", "rapport", "informe"}
# A package's own files are its maker's business, and may be opened by a computed name.
_PACKAGE_FOLDERS = {"node_modules", "vendor"}


def is_document(name: str) -> bool:
    """Return whether a file of this name is of no use to any bot."""
    return name.lower().endswith(_FOR_PEOPLE)


def remove_reports(folder: Path) -> list[str]:
    """Delete the reports that no other file refers to, and return their paths."""
    members = [
        each for each in members_in_folder(folder) if _PACKAGE_FOLDERS.isdisjoint(each.parts)
    ]
    mentions = Mentions(each for each in members if not _may_be_report(each.parts[-1]))
    removed = []
    for member in members:
        name = member.parts[-1]
        if is_document(name) or (_may_be_report(name) and not mentions.refer_to(name, member)):
            folder.joinpath(*member.parts).unlink()
            removed.append("/".join(member.parts))
    return removed


def _may_be_report(name: str) -> bool:
    file = Path(name.lower())
    is_titled = not _REPORT_WORDS.isdisjoint([letters_of(file.stem), *words_of(file.stem)])
    return file.suffix in _MOSTLY_FOR_PEOPLE or (file.suffix in ("", ".txt") and is_titled)
