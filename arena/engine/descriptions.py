"""The optional descriptions of a game: its learning encoding, its scale and its card faces."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple


class Encoding(NamedTuple):
    """What a learning policy sees beyond the cards, tricks and seats that every game has.

    Trained policies depend on the order of each list.
    """

    calls: tuple[str, ...] = ()
    """The actions that are no cards, and for which the observation marks who has made each."""
    other_actions: tuple[str, ...] = ()
    """The actions that are no cards, and are not marked."""
    contract_terms: tuple[tuple[str, object], ...] = ()
    """Each key of a contract but `seat`, paired with each value that it can have."""
    announcements: tuple[str, ...] = ()
    card_blocks: Mapping[str, Callable[[Any], Iterable[str]]] = {}
    """Further blocks by name, each as a function from a view to the cards to mark."""


class Scale(NamedTuple):
    """Rough figures for one board between sensible bots."""

    score: float
    """The typical difference between two close bots' scores on a duplicate board."""
    points: float
    """The typical difference between their points."""
    worst_loss: float
    """The difference in points that no loss on one board is likely to pass."""
    decisions: int
    """The decisions that the bots at one table are asked for."""
    stored_bytes: int
    margin: float | None = None
    """A lead that no author would care about, where the scores are the sums of the points."""


class Emblem(NamedTuple):
    """The name and picture of a suit, or of a court card's rank."""

    name: str
    shape: str = ""
    """SVG that fits a square from -10 to 10 for a suit, and from -16 to 16 for a rank."""
    symbol: str = ""
    """The text that takes the place of a suit's letter."""
    colour: str = "#1b1b1f"
    has_pips: bool = True
    """False if a suit's cards show one large number instead."""


class Faces(NamedTuple):
    """The emblems of suits by their letters, and of court cards by their ranks."""

    suits: Mapping[str, Emblem] = {}
    ranks: Mapping[str, Emblem] = {}
