"""The optional descriptions of a game: its learning encoding, its scale and its card faces."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple


class Encoding(NamedTuple):
    """What a learning policy sees beyond the cards, tricks and seats that every game has.

    calls: the actions that are not cards, and that the block `said` marks.
    other_actions: the actions that are not cards, and that no block marks.
    contract_terms: the `(key, value)` pairs that the block `contract` marks. They are read from a
        dict called `contract` in `face_up()`, which must also have a `seat`.
    announcements: the texts that the block `announced` marks.
    card_blocks: further blocks by name, placed before `totals`. Each is a function from a view to
        the cards to mark. It runs at every step, and must not keep the view.

    Actions are numbered in the order cards, calls, other actions. Trained policies depend on the
    order of each list.
    """

    calls: tuple[str, ...] = ()
    other_actions: tuple[str, ...] = ()
    contract_terms: tuple[tuple[str, object], ...] = ()
    announcements: tuple[str, ...] = ()
    card_blocks: Mapping[str, Callable[[Any], Iterable[str]]] = {}


class Scale(NamedTuple):
    """Rough figures for one board between sensible bots, for `compare` and for estimates.

    score: the typical difference between two close bots' scores with the same cards.
    points: the typical difference between their points.
    worst_loss: the largest difference in points that is likely.
    decisions: the number of decisions at one table.
    stored_bytes: the size of the board's record.
    margin: the default margin of `compare`, if the scores are the sums of the points.
    """

    score: float
    points: float
    worst_loss: float
    decisions: int
    stored_bytes: int
    margin: float | None = None


class Emblem(NamedTuple):
    """The name and picture of a suit, or of a court card's rank.

    shape: SVG that fits a square from -10 to 10 for a suit, and from -16 to 16 for a rank.
    symbol: the text that is shown instead of a suit's letter.
    colour: a suit's colour in CSS, such as "#c0262d".
    has_pips: False if a suit's cards show one large number instead of pips.
    """

    name: str
    shape: str = ""
    symbol: str = ""
    colour: str = "#1b1b1f"
    has_pips: bool = True


class Faces(NamedTuple):
    """The emblems of suits by their letters, and of court cards by their ranks.

    `S H D C` and `J Q K A` are French unless you give others.
    """

    suits: Mapping[str, Emblem] = {}
    ranks: Mapping[str, Emblem] = {}
