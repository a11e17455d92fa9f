"""This playout policy plays for card points with all hands face up, one trick at a time."""

from collections.abc import Sequence

from card_tables import Cards

from arena.sdk import Sample

PENALTY_PER_PLACE = 0.1
"""A card loses this much power per place in the trick, since the earlier of equal cards wins."""


class ForPoints:
    def __init__(self, cards: Cards, sides: Sequence[bool]) -> None:
        """Set up the policy. `sides` is true for each seat on the side that has the contract."""
        self.cards, self.sides = cards, sides

    def __call__(self, sample: Sample, legal: Sequence[str]) -> str:
        seat, trick, hands = sample.turn, sample.trick, sample.hands
        if not trick:
            return self.lead(seat, legal, hands)
        cards, sides = self.cards, self.sides
        led, side = trick[0][1][-1], sides[seat]
        power, highest = cards.power[led], cards.highest[led]

        best = [0.0, 0.0]  # The most power that each side can put into this trick without us.
        for other, card in trick:
            if power(card) > best[0] and power(card) > best[1]:
                best[sides[other]] = power(card)
        for step in range(1, 4 - len(trick)):
            other = (seat + step) % 4
            reach = power(max(hands[other], key=highest)) - PENALTY_PER_PLACE * (step + 1)
            if reach > best[sides[other]]:
                best[sides[other]] = reach

        to_beat = best[not side]
        if best[side] > to_beat:
            return max(legal, key=cards.gain)
        if winners := [card for card in legal if power(card) > to_beat]:
            return max(winners, key=cards.gain)
        return min(legal, key=cards.loss)

    def lead(self, seat: int, legal: Sequence[str], hands: Sequence[Sequence[str]]) -> str:
        """Choose a lead: win a trick with a card that is no trump, or else lose the least."""
        cards, sides = self.cards, self.sides
        side, winners = sides[seat], []
        for suit in dict.fromkeys([card[-1] for card in legal]):
            if suit == cards.trump:
                continue
            power, highest = cards.power[suit], cards.highest[suit]
            best = [0.0, 0.0]
            for step in (1, 2, 3):
                other = (seat + step) % 4
                reach = power(max(hands[other], key=highest)) - PENALTY_PER_PLACE * step
                if reach > best[sides[other]]:
                    best[sides[other]] = reach
            to_beat = 0 if best[side] > best[not side] else best[not side]
            winners += [card for card in legal if card[-1] == suit and power(card) > to_beat]
        return max(winners, key=cards.value) if winners else min(legal, key=cards.loss)
