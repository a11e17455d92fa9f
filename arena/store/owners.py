"""This module decides when two spellings are one owner."""

from arena.records.settings import Entry
from arena.text import plain_letters


def owner_key(owner: str) -> str:
    """Return what all spellings of one owner share."""
    return plain_letters(owner)


def holder_key(entry: Entry) -> str:
    """Return the `owner_key` of a bot's owner. A bot with no owner gets a key of its own."""
    return owner_key(entry.owner) if entry.owner else f"BOT {entry.name}"


def is_same_owner(one: str, other: str) -> bool:
    """Return whether they differ only in case or accents. Unlike in bots' names, `-` is not `_`."""
    return owner_key(one) == owner_key(other)
