"""A student, and names and numbers reduced to what survives a course system and a spreadsheet."""

import re
from typing import NamedTuple

from arena.text import plain_letters

# Unicode does not take these apart, as it does é.
_WITH_NO_PLAIN_FORM = str.maketrans(
    {
        "ł": "l",
        "ø": "o",
        "đ": "d",
        "ð": "d",
        "ħ": "h",
        "\u0131": "i",
        "æ": "ae",
        "œ": "oe",
        "þ": "th",
    }
)


class Student(NamedTuple):
    """A row of the roster. Any field but the line may be empty."""

    line: int
    name: str
    spellings: frozenset[str]
    id: str
    identifiers: tuple[str, ...]
    """Whatever else the school knows them by, such as Moodle's `Participant 71`."""
    logins: tuple[str, ...]
    email: str
    team: str
    groups: tuple[str, ...]
    """The course system's groups, of which any may be a lab and not a team."""

    @property
    def login(self) -> str:
        return next(iter(self.logins), "")

    @property
    def identifier(self) -> str:
        return "; ".join(self.identifiers)

    @property
    def shown(self) -> str:
        return next(filter(None, (self.name, self.identifier, self.login, self.id)), "")

    @property
    def possible_teams(self) -> tuple[str, ...]:
        """Return each group, and all of them as one, since a group's name may hold a comma."""
        return (*self.groups, *[", ".join(self.groups)] * (len(self.groups) > 1))


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", plain_letters(text).translate(_WITH_NO_PLAIN_FORM))


def letters_of(text: str) -> str:
    """Return only the letters and digits, in lower case and with no accents."""
    return "".join(words_of(text))


def spellings_of(name: str) -> set[str]:
    """Return a name's letters for each word that may come first: `Last, First` or `First Last`."""
    words = words_of(name)
    return {"".join(words[first:] + words[:first]) for first in range(len(words))}


def plain_id(text: str) -> str:
    """Return one spelling for `001001`, `1001.0`, `1,001` and `="1001"`."""
    letters = letters_of(re.sub(r"(?<=\d)[.,]0{1,2}$", "", text.strip()))
    return letters.lstrip("0") or letters[:1]
