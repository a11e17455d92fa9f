"""Names as people type them, and strangers' text made safe to show."""

import codecs
import difflib
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager

from arena.errors import CheckError, InputError

_QUOTED_CHARACTERS = 200
_LISTED_CHOICES = 12


def decoded(content: bytes, errors: str = "strict") -> str:
    """Return a file's text, which is UTF-8 unless its BOM says UTF-16, as Windows may write it."""
    is_utf16 = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return content.decode("utf-16" if is_utf16 else "utf-8-sig", errors)


def printable(text: str, keep: str = "") -> str:
    """Spell out control characters, except those in `keep`, so that no terminal obeys them."""
    return "".join(
        char if char.isprintable() or char in keep else char.encode("unicode_escape").decode()
        for char in text
    )


def quoted(text: str) -> str:
    """Return the start of the text in quotes, on one line."""
    cut = "..." if len(text) > _QUOTED_CHARACTERS else ""
    return f"'{printable(text[:_QUOTED_CHARACTERS])}{cut}'"


def listed(names: Sequence[str]) -> str:
    """Return the first few of a stranger's names, joined by commas, and how many more there are."""
    shown = ", ".join(printable(name[:_QUOTED_CHARACTERS]) for name in names[:_LISTED_CHOICES])
    more = len(names) - _LISTED_CHOICES
    return f"{shown} and {more:,} more" if more > 0 else shown


def counted(number: int, noun: str) -> str:
    ending = "" if number == 1 else "es" if noun.endswith(("ch", "s")) else "s"
    return f"{number:,} {noun}{ending}"


def fold(word: str) -> str:
    """Return one spelling for `Cöch` and `COCH`, or for `Move-Seconds` and `move_seconds`."""
    return plain_letters(word.replace("-", "_"))


def plain_letters(word: str) -> str:
    """Return the word in lower case, with no accents."""
    letters = unicodedata.normalize("NFKD", word.strip().casefold())
    return "".join(char for char in letters if not unicodedata.combining(char))


def suggestion(word: str, known: Collection[str]) -> str:
    """Return a sentence that offers the nearest known word, or else lists them."""
    by_folded = {fold(choice): choice for choice in known}
    if nearest := difflib.get_close_matches(fold(word[:_QUOTED_CHARACTERS]), by_folded, n=1):
        return f"Did you mean {quoted(by_folded[nearest[0]])}?"
    more = ", ..." if len(known) > _LISTED_CHOICES else "."
    return f"Choose from: {', '.join(list(known)[:_LISTED_CHOICES])}{more}"


def one_of(word: str, known: Collection[str], what: str) -> str:
    """Return the known word that this one spells, or refuse it with a suggestion."""
    if word in known:
        return word
    matches = [choice for choice in known if fold(choice) == fold(word)]
    if len(matches) != 1:
        raise InputError(f"unknown {what} {quoted(word)}. {suggestion(word, known)}")
    return matches[0]


@contextmanager
def about(subject: str) -> Iterator[None]:
    """Say which bot or key a failure concerns."""
    try:
        yield
    except (InputError, CheckError) as error:
        raise error.about(printable(subject)) from None
