"""Coinche's sampler, which knows what belote reveals, whether it is announced or not."""

from arena.engine.deal import Deal
from arena.engine.hand_sampler import HandSampler
from arena.engine.sampling import Origin
from arena.games.coinche.deal import CoincheDeal


class CoincheSampler(HandSampler):
    def _deduce(self) -> None:
        if not self.plays:
            return
        bids = [action for _, action in self.before_play if action.startswith(("bid", "slam"))]
        pair = {rank + bids[-1][-1] for rank in "KQ"}
        rest_of_pair = [card for card in self.hidden if card in pair]
        for seat, card in self.plays:
            if card in pair and (seat, "belote") in self.history.announcements:
                self.place(seat, rest_of_pair)
            elif card in pair:
                self.deny(seat, rest_of_pair)

    def _adopt(self, deal: Deal, origin: Origin) -> None:
        assert isinstance(deal, CoincheDeal)
        deal.find_belote(origin.layout.hands)
