"""The rules for the names of bots and their owners."""

import re
import unicodedata

from arena.errors import InputError
from arena.text import quoted

MAX_NAME = 64
MAX_OWNER = 200

_LONGEST_STEM = 48  # Even of the widest letters, this fits a file's name.


def valid_name(name: str) -> str:
    name = unicodedata.normalize("NFC", name.strip())
    if len(name) > MAX_NAME or not re.fullmatch(r"[^\W_][\w.-]*", name):
        raise InputError(
            f"{quoted(name)} cannot be a bot's name. Use up to {MAX_NAME} letters, digits, "
            "`-`, `_` and `.`, starting with a letter or a digit."
        )
    return name


def name_from_file(file_name: str) -> str:
    """Return a bot's name made from a file's: `Ana Silva (2)` becomes `Ana-Silva-2`."""
    words = re.findall(r"[\w.-]+", unicodedata.normalize("NFC", file_name))
    return "-".join(words).lstrip("._-")[:MAX_NAME] or "bot"


def short_name_from(text: str) -> str:
    """Return such a name, with room for a suffix."""
    return name_from_file(text)[:_LONGEST_STEM]


def valid_owner(owner: str) -> str:
    owner = unicodedata.normalize("NFC", owner.strip())
    if len(owner) > MAX_OWNER or re.search(r"[\ud800-\udfff]", owner):
        raise InputError(f"an owner is UTF-8 text of at most {MAX_OWNER} characters.")
    return owner
