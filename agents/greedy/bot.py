"""This bot bids on a simple count of its hand, takes every trick it can, and remembers nothing."""

from arena.sdk import View, run

COINCHE_TRUMP_POINTS = {"J": 30, "9": 20}
COINCHE_OTHER_TRUMP_POINTS = 10
COINCHE_ACE_POINTS = 10
COINCHE_PARTNER_POINTS = 10
CEGO_TRUMPS_FOR_SOLO = 8


def act(view: View) -> str:
    if view.phase == "play":
        return play(view)
    if view.phase == "exchange":
        return exchange(view)
    wanted = coinche_bid(view) if view.game == "coinche" else cego_bid(view)
    # The first legal action is always the most passive one.
    return wanted if wanted in view.legal else view.legal[0]


def coinche_bid(view: View) -> str:
    trump = max("SHDC", key=lambda suit: coinche_count(view.hand, suit))
    return f"bid {coinche_count(view.hand, trump)} {trump}"


def coinche_count(hand: list[str], trump: str) -> int:
    """Estimate the points that the team will take with this trump, as a multiple of ten."""
    count = COINCHE_PARTNER_POINTS
    for card in hand:
        rank, suit = card[:-1], card[-1]
        if suit == trump:
            count += COINCHE_TRUMP_POINTS.get(rank, COINCHE_OTHER_TRUMP_POINTS)
        elif rank == "A":
            count += COINCHE_ACE_POINTS
    return count


def cego_bid(view: View) -> str:
    trumps = sum(card.endswith("T") for card in view.hand)
    return "solo" if trumps >= CEGO_TRUMPS_FOR_SOLO else "pass"


def exchange(view: View) -> str:
    """Keep the most powerful cards, and discard the least."""
    choose = max if view.legal[0].startswith("keep") else min
    return choose(view.legal, key=lambda action: power(view, action.split()[1]))


def play(view: View) -> str:
    if takers := cards_that_take(view):
        return max(takers, key=lambda card: power(view, card))
    return min(view.legal, key=lambda card: (view.value(card), power(view, card)))


def cards_that_take(view: View) -> list[str]:
    if view.winning is None:
        return view.legal
    winner, best = view.winning
    if winner == view.partner:  # The trick is ours already.
        return []
    return [card for card in view.legal if view.beats(card, best)]


def power(view: View, card: str) -> tuple[bool, int]:
    """Return a sort key that orders cards by strength, with trumps above all others."""
    return card[-1] == view.trump, view.strength(card)


if __name__ == "__main__":
    run(act)
