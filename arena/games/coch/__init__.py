"""Cöch: two suits, every card twice, no trumps and no auction. See seeds/coch.md."""

from collections.abc import Mapping, Sequence

from arena.engine.cards import CardOrder, Layout, Pack, Points, team_ahead, team_scores
from arena.engine.deal import Deal
from arena.engine.game import Game

_CARDS = [f"{rank}{suit}" for suit in "FJ" for rank in range(1, 11)]


def _by_card(figures: Sequence[float], jokers: Sequence[float]) -> dict[str, float]:
    return dict(zip(_CARDS, [*figures, *jokers], strict=True))


FIRST_COUNT = _by_card([0, 0, 0, 0, 0.5, 0.5, 0.5, 0.5, 0.5, 1], [0, 0, 0, 0, 1, 1, 1, 1, 1, 1])
SECOND_COUNT = _by_card([1, 2, 3, 4, 0, 1, 2, 3, 4, 0], [0, 0, 0, 0, 1, 2, 3, 4, 5, 6])
ORDER = CardOrder(None, {card: int(card[:-1]) for card in _CARDS}, FIRST_COUNT)


class CochDeal(Deal):
    order = ORDER

    def __init__(self, dealer: int, layout: Layout) -> None:
        super().__init__(dealer, layout)
        self._begin_play(self.eldest)

    def _playable(self, hand: list[str]) -> list[str]:
        # Keys, since twin cards are one action.
        if self.trick:
            led = self.trick[0][1][-1]
            if followers := {card: None for card in hand if card[-1] == led}:
                return [*followers]
        return [*dict.fromkeys(hand)]

    def _settle(self) -> Points:
        counts = self._count(FIRST_COUNT)
        deciding = counts if counts[0] != counts[1] else self._count(SECOND_COUNT)
        self.winning_team = team_ahead(*deciding)
        return tuple(count if count % 1 else int(count) for count in counts) * 2

    def _count(self, value: Mapping[str, float]) -> list[float]:
        counts: list[float] = [0, 0]
        for plays, winner in self.tricks:
            for _, card in plays:
                counts[winner % 2] += value[card]
        return counts


COCH = Game(
    name="coch",
    title="Cöch",
    rules=1,
    pack=Pack((card for card in _CARDS for _ in range(2)), hand_size=10),
    in_teams=True,
    phases=("play",),
    forfeit_score=-1,
    default_boards=100,
    new_deal=CochDeal,
    board_scores=lambda deals, totals, last: team_scores(last.winning_team),
    card_order=lambda trump: ORDER,
)
