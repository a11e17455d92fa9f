"""Choose a card in the Cego contracts that pay a flat sum, where the aim is mostly to lose."""

from arena.sdk import View
from cards import of_suit, suit_of
from counting import Count


def duck(count: Count) -> str:
    """Return the highest card that loses the trick, or else the one least likely to win it.

    If we play last and must win, return the highest card, which is the most dangerous to keep.
    """
    view = count.view
    if losers := losing_cards(view):
        return highest(view, losers)
    if not count.yet_to_play:  # The trick is ours whatever we do.
        return highest(view, view.legal)
    risks = {card: count.chance_of_trick(card) for card in view.legal}
    return min(view.legal, key=lambda card: (risks[card], view.strength(card)))


def shed_winners(count: Count) -> str:
    """Spend the high cards early, since only the last trick matters in a bitter end."""
    view = count.view
    # Whoever wins the last trick but one must lead to the last, where nobody may be able to follow.
    if len(view.hand) == 2 and not of_suit(view.hand, view.trump):
        return duck(count)
    return highest(view, view.legal)


def take_one_trick(count: Count) -> str:
    """Play high until we have won a trick, which also sheds dangerous cards, and then duck."""
    view = count.view
    has_its_trick = any(trick.winner == view.seat for trick in view.tricks)
    return duck(count) if has_its_trick else highest(view, view.legal)


def force_trick_on(count: Count, declarer: int) -> str:
    """Play below the declarer to make it win the trick, or shed a high card once it cannot win."""
    view = count.view
    if view.winning is None:
        return lead_through(count, declarer)
    if declarer in count.yet_to_play:
        return duck(count) if losing_cards(view) else lowest(view, view.legal)
    if view.winning[0] == declarer:
        return highest(view, losing_cards(view) or view.legal)
    return highest(view, view.legal)


def declare_ultimo(count: Count) -> str:
    """Play Ultimo as declarer: shed side cards first, then lead trumps to draw the defenders'."""
    view = count.view
    side_cards = [card for card in view.legal if suit_of(card) != view.trump]
    if side_cards or not view.trick:
        return highest(view, side_cards or view.legal)
    winners = [card for card in view.legal if card not in losing_cards(view)]
    return lowest(view, winners or view.legal)


def defend_ultimo(count: Count, declarer: int) -> str:
    """Defend against Ultimo by leading the side suit that the declarer most likely has to trump."""
    view = count.view
    if view.trick:
        return highest(view, view.legal)
    side_cards = [card for card in view.legal if suit_of(card) != view.trump]
    return max(
        side_cards or view.legal, key=lambda card: count.chance_of_void(declarer, suit_of(card))
    )


def lead_through(count: Count, declarer: int) -> str:
    """Lead the card that the declarer is the least likely to get under."""
    view = count.view

    def chance_of_escape(card: str) -> float:
        suit = suit_of(card)
        weaker = len(count.out[suit]) - len(count.stronger(card))
        gets_under = 1 - (1 - count.share(declarer, suit)) ** weaker
        discards = count.chance_of_void(declarer, suit) * count.chance_of_void(declarer, view.trump)
        return gets_under + discards

    return min(view.legal, key=chance_of_escape)


def losing_cards(view: View) -> list[str]:
    winning = view.winning
    return [card for card in view.legal if winning and not view.beats(card, winning[1])]


def highest(view: View, cards: list[str]) -> str:
    return max(of_suit(cards, view.trump) or cards, key=view.strength)


def lowest(view: View, cards: list[str]) -> str:
    return min(cards, key=lambda card: (suit_of(card) == view.trump, view.strength(card)))
