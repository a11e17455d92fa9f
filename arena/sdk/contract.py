"""This module gives the protocol's `contract` as a record."""

from collections.abc import Mapping
from typing import Any, NamedTuple


class Contract(NamedTuple):
    """A contract is the standing bid. A field that the game does not use keeps its default."""

    seat: int
    bid: int | str = 0
    trump: str | None = None
    multiplier: int = 1
    name: str = ""
    against_solo: bool = False


def contract_of(terms: Mapping[str, Any] | None) -> Contract | None:
    if terms is None:
        return None
    return Contract(**{key: terms[key] for key in terms.keys() & Contract._fields})
