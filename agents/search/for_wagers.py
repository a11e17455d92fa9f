"""These playout policies play Cego's flat-sum contracts with all four hands face up."""

from collections.abc import Sequence

from card_tables import Cards

from arena.sdk import Sample


class ForWagers:
    """Each public method is a policy that plays one kind of contract for all four seats."""

    def __init__(self, cards: Cards, declarer: int) -> None:
        self.cards, self.declarer = cards, declarer

    def beggars_play(self, sample: Sample, legal: Sequence[str]) -> str:
        """Shed the most dangerous card that is sure to lose the trick."""
        cards, trick = self.cards, sample.trick
        suits = [trick[0][1][-1]] if trick else dict.fromkeys([card[-1] for card in legal])
        losers = []
        for led in suits:
            power, cover = cards.power[led], max(self._least_powers(sample, led).values())
            losers += [card for card in legal if power(card) < cover and (trick or card[-1] == led)]
        if losers or len(trick) == 3:
            return max(losers or legal, key=cards.loss)
        return min(legal, key=cards.height)

    def beggar(self, sample: Sample, legal: Sequence[str]) -> str:
        if sample.turn == self.declarer:
            return self.beggars_play(sample, legal)
        cards, trick = self.cards, sample.trick
        for led in [trick[0][1][-1]] if trick else dict.fromkeys([card[-1] for card in legal]):
            powers = self._least_powers(sample, led)
            power, trap = cards.power[led], powers.pop(self.declarer)
            under = [card for card in legal if power(card) < trap and (trick or card[-1] == led)]
            if under and trap > max(powers.values()):
                return max(under, key=cards.height)
        return max(legal, key=cards.height) if trick else min(legal, key=cards.height)

    def one_trick(self, sample: Sample, legal: Sequence[str]) -> str:
        if any(trick.winner == self.declarer for trick in sample.tricks):
            return self.beggar(sample, legal)
        if sample.turn == self.declarer:
            return max(legal, key=self.cards.height)
        return self.beggar(sample, legal)

    def bitter_end(self, sample: Sample, legal: Sequence[str]) -> str:
        if len(sample.hands[sample.turn]) == 2 and all(card[-1] != "T" for card in legal):
            return self.beggars_play(sample, legal)  # The lead to the last trick may well win it.
        return max(legal, key=self.cards.height)

    def ultimo(self, sample: Sample, legal: Sequence[str]) -> str:
        """Play side cards before trumps, with defenders leading suits that the declarer lacks.

        Those leads use up the declarer's trumps. When it must trump, it wins as cheaply as it can.
        """
        side_cards = [card for card in legal if card[-1] != "T"]
        if side_cards and not sample.trick and sample.turn != self.declarer:
            held = {card[-1] for card in sample.hands[self.declarer]}
            side_cards = [card for card in side_cards if card[-1] not in held] or side_cards
        if not side_cards and sample.trick and sample.turn == self.declarer:
            power = self.cards.power[sample.trick[0][1][-1]]
            best = max(power(card) for _, card in sample.trick)
            return min([card for card in legal if power(card) > best] or legal, key=power)
        return max(side_cards or legal, key=self.cards.height)

    def _least_powers(self, sample: Sample, led: str) -> dict[int, float]:
        """Return the power of each other seat's card in the trick, or the least it can play."""
        power, lowest = self.cards.power[led], self.cards.lowest[led]
        powers = {seat: power(card) for seat, card in sample.trick}
        for step in range(1, 4 - len(powers)):
            seat = (sample.turn + step) % 4
            powers[seat] = power(min(sample.hands[seat], key=lowest))
        return powers
