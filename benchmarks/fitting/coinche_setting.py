"""The setting of Coinche's auctions, whose contracts the fitted card policy plays."""

from collections.abc import Callable, Sequence
from functools import cache

import coinche_auction
from coinche_cards import bits_of
from coinche_scoring import belote_in, takers_lead
from coinche_table import Table

from arena.engine.cards import Layout
from arena.games import GAMES
from arena.games.coinche.auction import Auction
from arena.sdk import Contract
from benchmarks.fitting.auctions import Setting

DOUBT = 8
"""Other players would take a few points more or fewer. Allowing for that also lowers the noise."""


def results(layout: Layout) -> Callable[[Contract], Sequence[float]]:
    @cache
    def played(declarer: int, trump: str) -> tuple[Table, int]:
        hands = [bits_of(layout.hands[(declarer + step) % 4], trump) for step in range(4)]
        table = Table(-declarer % 4)
        table.play_out(hands)
        return table, belote_in(hands)

    def leads(contract: Contract) -> Sequence[float]:
        lead = takers_lead(contract, *played(contract.seat, contract.trump), DOUBT)
        return (-lead, lead) * 2 if contract.seat % 2 else (lead, -lead) * 2

    return leads


SETTING = Setting(
    GAMES["coinche"], coinche_auction, Auction(0), lambda auction, _: auction.legal(), results, 100
)
