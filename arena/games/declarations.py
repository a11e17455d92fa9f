"""A deal's contract in terms that fit every game: whose it is, what to call it, and its outcome."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from arena.engine.cards import Layout, Play, Points
from arena.engine.deal import Deal
from arena.engine.game import Game
from arena.games.cego.deal import CegoDeal
from arena.games.coinche.deal import CoincheDeal
from arena.games.coinche.scoring import BELOTE

_DOUBLINGS = {1: "", 2: ", coinched", 4: ", surcoinched"}


class Declaration(NamedTuple):
    seat: int
    kind: str
    """What it is counted under."""
    words: str
    most_if_failed: int

    def is_made(self, points: Points) -> bool:
        return points[self.seat] > self.most_if_failed


def standing_declaration(game: Game, deal: Deal) -> Declaration | None:
    return _DECLARATIONS[game.name](deal)


def final_declaration(
    game: Game, dealer: int, layout: Layout, moves: Iterable[Play]
) -> Declaration | None:
    """Plays only the auction again, since every deal of a tournament comes through here."""
    deal = game.new_deal(dealer, layout)
    for _, action in moves:
        if deal.phase != "auction":
            break
        deal.force(action)
    return standing_declaration(game, deal)


def _coinche(deal: CoincheDeal) -> Declaration | None:
    if (contract := deal.auction.contract) is None:
        return None
    words = f"{contract.bid} {contract.trump}{_DOUBLINGS[contract.multiplier]}"
    return Declaration(contract.seat, str(contract.bid), words, BELOTE)


def _cego(deal: CegoDeal) -> Declaration | None:
    if (contract := deal.auction.contract) is None:
        return None
    words = contract.name + " against a solo" * contract.against_solo
    return Declaration(contract.seat, contract.name, words, 0)


_DECLARATIONS: dict[str, Callable[[Any], Declaration | None]] = {
    "coch": lambda deal: None,
    "coinche": _coinche,
    "cego": _cego,
}
