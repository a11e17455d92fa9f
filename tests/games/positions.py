"""Builds positions from cards written as text. Seat 0 is Eldest unless a test names the dealer."""

from collections import Counter

from arena.engine.cards import Layout
from arena.engine.deal import begin_deal
from arena.engine.events import seen_by
from tests.support.seats import SEATS


def sorted_layout(game, hands, blind=()):
    sort = game.pack.sort
    return Layout(tuple(tuple(sort(hand)) for hand in hands), tuple(sort(blind)))


def ending(game, *hands, dealer=3):
    """A deal of only these cards, which lasts as many tricks as a hand has cards."""
    return begin_deal(game, dealer, sorted_layout(game, [hand.split() for hand in hands]))


def full_layout(game, *hands, blind=""):
    """Lay out these cards, and fill the hands and then the blind from the pack in its order."""
    piles = [text.split() for text in (*hands, *[""] * (4 - len(hands)), blind)]
    named = Counter(card for pile in piles for card in pile)
    assert named <= Counter(game.pack.cards), "a card is named too often"
    spare = list((Counter(game.pack.cards) - named).elements())
    for hand in piles[:4]:
        assert len(hand) <= game.hand_size
        while len(hand) < game.hand_size:
            hand.append(spare.pop(0))
    return sorted_layout(game, piles[:4], piles[4] + spare)


def full_deal(game, *hands, blind="", dealer=3):
    return begin_deal(game, dealer, full_layout(game, *hands, blind=blind))


def layout_of_tricks(game, tricks):
    """Each trick is four cards, by seat and not by order of play."""
    hands = list(zip(*(trick.split() for trick in tricks), strict=True))
    assert Counter(card for hand in hands for card in hand) <= Counter(game.pack.cards)
    return sorted_layout(game, hands)


def play(deal, actions):
    """Apply comma-separated actions to a deal or a board, and return it."""
    for action in filter(None, actions.split(", ")):
        deal.apply(action)
    return deal


def play_tricks(deal, tricks, through=None):
    """Play tricks written as for `layout_of_tricks`; `through` is the deal's board, if any."""
    for trick in tricks:
        for _ in SEATS:
            (through or deal).apply(trick.split()[deal.turn])
    return deal


def play_out(deal, through=None):
    """Play the first legal action until the deal ends."""
    while deal.points is None:
        (through or deal).apply(deal.legal[0])
    return deal


def asked(deal):
    """Whose turn it is and its choices, in their order."""
    return deal.turn, ", ".join(deal.legal)


def views(deal, action):
    """Apply the action, and return the events that each seat sees."""
    events = deal.apply(action)
    return [seen_by(seat, events) for seat in SEATS]


def move(seat, action):
    return {"type": "move", "seat": seat, "action": action}
