"""This module reduces names and numbers to what survives a course system and a spreadsheet."""

import re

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
