"""All that the rest of the program knows about a game."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from arena.engine.cards import CardOrder, Layout, Pack, Points

if TYPE_CHECKING:
    from arena.engine.deal import Deal


class Game(NamedTuple):
    name: str
    title: str
    rules: int
    """Goes up when a change to the engine would referee an old record differently."""
    pack: Pack
    in_teams: bool
    phases: tuple[str, ...]
    forfeit_score: int
    default_boards: int
    new_deal: Callable[[int, Layout], "Deal"]
    """From the dealer and the cards. It may import the engine late, as most bots never need it."""
    board_scores: Callable[[int, Points, "Deal"], Points | None]
    """From the number of deals played, the totals and the last deal; None if the board goes on."""
    card_order: Callable[[str | None], CardOrder]
    """From the trump that the contract names, in a game whose contracts name one."""
