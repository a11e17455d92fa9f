"""This module decides when two spellings are one owner."""

from arena.text import plain_letters


def is_same_owner(one: str, other: str) -> bool:
    """Return whether they differ only in case or accents. Unlike in bots' names, `-` is not `_`."""
    return plain_letters(one) == plain_letters(other)
