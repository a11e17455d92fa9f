from collections.abc import Mapping
from typing import Any, NamedTuple


class Contract(NamedTuple):
    """The standing bid, as the protocol's `contract` gives it. Unused fields keep their default."""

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
