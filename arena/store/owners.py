"""This module decides when two spellings are one owner."""

from arena.text import plain_letters


def owner_key(owner: str) -> str:
    """Return what all spellings of one owner share."""
    return plain_letters(owner)


def is_same_owner(one: str, other: str) -> bool:
    """Return whether they differ only in case or accents. Unlike in bots' names, `-` is not `_`."""
    return owner_key(one) == owner_key(other)
