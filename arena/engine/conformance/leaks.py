"""This module checks that no seat is told of a card that it has not seen."""

import re
from collections.abc import Sequence

from arena.engine.deal import Deal
from arena.engine.events import Event, seen_by
from arena.errors import GameError


class LeakWatch:
    """A seat has seen a card once it has held it, or once the card was played or in `shown`."""

    def __init__(self, deal: Deal) -> None:
        self._deal = deal
        self._unseen = [set(deal.game.pack.cards) - set(hand) for hand in deal.layout.hands]

    def check(self, news: Sequence[Event], captions: Sequence[str]) -> None:
        """Check the latest events and captions, and the request that each seat would get now."""
        deal = self._deal
        public = {*deal.shown, *deal.pile(*deal.game.seats), *(card for _, card in deal.trick)}
        for seat, unseen in enumerate(self._unseen):
            unseen -= {*public, *deal.hands[seat]}
            told: list[tuple[str, object]]
            told = [(f"the event {body['type']!r}", body) for body in seen_by(seat, news)]
            told += [(f"the key {key!r}", value) for key, value in deal.request(seat).items()]
            told += [("a replay's caption", caption) for caption in captions]
            for place, value in told:
                if leaked := sorted(unseen.intersection(re.findall(r"[A-Za-z0-9]+", repr(value)))):
                    raise GameError(
                        f"a card is leaked: {place} tells seat {seat} of {leaked[0]}, which it has "
                        "not seen. Hide it, or put it in `shown` if all may see it."
                    )
        if deal.points is None:
            self._check_swaps()

    def _check_swaps(self) -> None:
        """Move hidden cards around, which finds a leak that names no card, such as a count."""
        deal, twin = self._deal, self._deal.copy()
        seat, unseen = deal.turn, self._unseen[deal.turn]
        piles = [*map(list, deal.hands), list(deal.stock)]
        places = [(pile, at) for pile in piles for at, card in enumerate(pile) if card in unseen]
        cards = [pile[at] for pile, at in places]
        for (pile, at), card in zip(places, reversed(cards), strict=True):
            pile[at] = card
        twin.hands, twin.stock = list(map(deal.game.pack.sort, piles[:-1])), tuple(piles[-1])
        twin.update_legal()
        request = deal.request(seat)
        for key, value in twin.request(seat).items():
            if request.get(key) != value:
                raise GameError(
                    f"a card is leaked: the key {key!r} that seat {seat} is sent changes when "
                    "cards that it has not seen change places."
                )
