"""Choose a card in Coinche, by playing each one out on many guesses of the hidden hands."""

from budget import Budget
from coinche_beliefs import Beliefs
from coinche_cards import NUMBERS, VALUES, bits_of
from coinche_policy import RATING_SCALE, ratings
from coinche_scoring import belote_in, takers_lead
from coinche_table import Table
from race import Effort, best_action

from arena.sdk import View

TRICKS_PER_DECISION = 1100
SAMPLES_PER_DECISION = 120
DOUBT_PER_TRICK = 1.5
"""A playout's card points are trusted to within this many, per trick that it plays."""
TRUST_IN_POLICY = 60
"""The policy's rating adds this many points per RATING_SCALE to a card's sum over the samples."""


def play(view: View) -> str:
    contract = view.contract
    assert contract is not None
    assert contract.trump is not None
    beliefs, numbers = Beliefs(view, contract.seat, contract.trump), NUMBERS[contract.trump]
    table, hand = beliefs.table, bits_of(view.hand, contract.trump)
    rated = ratings(table.options(hand))
    cards = [card for card in view.legal if not has_equal_below(numbers[card], hand, table)]
    cards.sort(key=lambda card: -rated[numbers[card]])
    budget = Budget(view, playouts_per_sample=len(cards))
    if len(cards) == 1 or not budget.allows_search:
        return cards[0]
    sign, doubt = -1 if table.turn & 1 else 1, DOUBT_PER_TRICK * (len(view.hand) - 2)

    def judge(dealt: list[int], actions: list[str]) -> list[float]:
        belote, merits = belote_in(dealt), []
        for action in actions:
            future = table.copy()
            future.play(numbers[action])
            future.play_out(dealt)
            merits.append(sign * takers_lead(contract, future, belote, doubt))
        return merits

    playouts = TRICKS_PER_DECISION // len(view.hand)
    effort = Effort(playouts, SAMPLES_PER_DECISION, first_lap=20, lap=6, standard_errors=2.2)
    head_starts = {card: TRUST_IN_POLICY * rated[numbers[card]] / RATING_SCALE for card in cards}
    return best_action(cards, beliefs.samples(), judge, effort, budget, head_starts)


def has_equal_below(card: int, hand: int, table: Table) -> bool:
    """Return whether the hand has a weaker card that counts the same, with no rival between."""
    rivals = table.out | (1 << table.best if table.played else 0)
    below = (rivals & (1 << card) - 1).bit_length() - 1
    return below >= card & 24 and bool(hand >> below & 1) and VALUES[below] == VALUES[card]
