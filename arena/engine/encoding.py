"""This module lets a game say what a learning policy sees. Trained policies depend on its order."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple


class Encoding(NamedTuple):
    """An encoding lists what a game adds to the cards, tricks and seats that every game has."""

    calls: tuple[str, ...] = ()
    """These actions are no cards, and the observation marks who has made each."""
    other_actions: tuple[str, ...] = ()
    """These actions are no cards either, and are not marked."""
    contract_terms: tuple[tuple[str, object], ...] = ()
    """Each key of a contract but `seat` is listed with each value that it can have."""
    announcements: tuple[str, ...] = ()
    card_blocks: Mapping[str, Callable[[Any], Iterable[str]]] = {}
    """Each further block has a name, and a function from a view to the cards to mark."""
