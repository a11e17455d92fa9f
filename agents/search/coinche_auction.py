"""Bid in Coinche by a network that estimates what each action gains over passing.

It looks at one suit at a time, as if that were trumps. It was fitted on whole auctions, so its
estimates allow for what the partner and the opponents do next.
"""

from collections.abc import Sequence
from functools import cache

from coinche_cards import OFFSETS, bits_of
from network import Network
from weights_coinche_auction import TABLE

from arena.sdk import Contract, View

SUITS = "SHDC"
OUTPUTS = (*(f"raise {step}" for step in range(10, 100, 10)), "slam", "coinche", "surcoinche")
NETWORK = Network(TABLE)

AS_TRUMP = (11, 11, 11, 11, 13, 16, 22, 30)
AS_PLAIN = (0, 0, 0, 0, 0, 1, 4, 9)
STRENGTHS = AS_TRUMP + AS_PLAIN * 3
"""This rates how much each card helps a contract. An average hand has about 40."""


def bid(view: View) -> str:
    for trump in SUITS:
        if f"slam {trump}" in view.legal and takes_every_trick(bits_of(view.dealt, trump)):
            return f"slam {trump}"
    contract = view.contract
    hand = hand_features(view.dealt, contract and contract.trump)
    auction = auction_features(view.seat, view.moves, view.legal)

    @cache
    def hidden(row: int) -> list[float]:
        return NETWORK.hidden(hand[row] + auction[row])

    def gain(action: str) -> float:
        if action == view.legal[0]:
            return 0
        row, output = place_of(action, contract)
        return NETWORK.output(output, hidden(row))

    return max(view.legal, key=gain)


def takes_every_trick(bits: int) -> bool:
    """Return whether the top trumps are likely to draw the rest, and all other cards are masters.

    Such hands are too rare for the network to have learnt them.
    """
    trumps = bits & 255
    if any(losers(bits >> offset & 255) for offset in OFFSETS[1:]):
        return False
    masters = trumps.bit_count() - losers(trumps)
    return masters >= max(2, 7 - trumps.bit_count())


def losers(suit: int) -> int:
    """Return how many cards of a suit's byte are below a card that it lacks."""
    return (suit & (1 << (suit ^ 255).bit_length()) - 1).bit_count()


def place_of(action: str, contract: Contract | None) -> tuple[int, str]:
    """Return the row of features from which an action is judged, and the output that does it."""
    match action.split():
        case ["bid", level, trump]:
            standing = int(contract.bid) if contract else 70
            return SUITS.index(trump), f"raise {int(level) - standing}"
        case ["slam", trump]:
            return SUITS.index(trump), "slam"
    assert contract is not None
    return SUITS.index(str(contract.trump)), action


def strength(bits: int) -> int:
    return sum([worth for card, worth in enumerate(STRENGTHS) if bits >> card & 1])


def hand_features(hand: Sequence[str], standing: str | None) -> list[list[float]]:
    """Describe the hand with each suit as trumps, and beside the suit of the standing bid."""
    by_trump = [bits_of(hand, trump) for trump in SUITS]
    strengths = [strength(bits) / 40 - 1 for bits in by_trump]
    in_standing = [0.0] * 4
    if standing:
        held, rated = by_trump[SUITS.index(standing)] & 255, strengths[SUITS.index(standing)]
        in_standing = [rated, held.bit_count() / 2, held >> 7, held >> 5 & 1]
    return [
        [strengths[row], max(strengths[:row] + strengths[row + 1 :]), *in_standing, *shape(bits)]
        for row, bits in enumerate(by_trump)
    ]


def shape(bits: int) -> list[float]:
    trumps, sides = bits & 255, [bits >> offset & 255 for offset in OFFSETS[1:]]
    tops = [side >> 6 for side in sides]  # Of the ace and the ten.
    lengths = [side.bit_count() for side in sides]
    return [
        *(trumps >> place & 1 for place in range(4, 8)),
        *(trumps.bit_count() >= length for length in range(1, 6)),
        trumps >> 6 == 0b11,
        trumps >> 2 & 0b11 == 0b11,
        (trumps >> 2 & 0b11).bit_count(),
        *(tops.count(held) for held in (0b01, 0b10, 0b11)),
        lengths.count(0),
        lengths.count(1),
        sum([(side ^ 255).bit_length() <= 5 for side in sides]),
        sum(map(losers, sides)) / 3 - 1,
    ]


def auction_features(
    seat: int, moves: Sequence[tuple[int, str]], legal: Sequence[str]
) -> list[list[float]]:
    """Describe the auction as each suit sees it. Seats are counted from `seat`."""
    bids: list[tuple[int, float, str]] = []
    passes, passed_first = 0, [False] * 4
    for other, action in moves:
        place = (other - seat) % 4
        if action == "pass":
            passes += 1
            passed_first[place] |= all(bidder != place for bidder, _, _ in bids)
        elif action.startswith("bid"):
            bids.append((place, (int(action[4:-2]) - 70) / 40, action[-1]))
            passes = 0
    eldest = (moves[0][0] - seat) % 4 if moves else 0
    holder, level, standing = bids[-1] if bids else (-1, 0.0, "")
    common = [
        *(level, max(0, level - 1), passes == 1, passes >= 2, legal[0] == "decline"),
        *(holder == place for place in range(4)),
        *(eldest == place for place in range(1, 4)),
        *passed_first,
    ]
    silent = _bids_by_seat(bids, "")
    named = {trump for _, _, trump in bids}
    return [
        [*common, suit == standing, *(_bids_by_seat(bids, suit) if suit in named else silent)]
        for suit in SUITS
    ]


def _bids_by_seat(bids: Sequence[tuple[int, float, str]], suit: str) -> list[float]:
    """Say who opened the suit, their first and last levels, their other bids, and their jumps."""
    opened, first, last, elsewhere, jumped = ([0.0] * 4 for _ in range(5))
    before = 0.0
    for place, level, trump in bids:
        if trump != suit:
            elsewhere[place] = level
        else:
            if not first[place]:
                opened[place], first[place] = not first[place ^ 2], level
                jumped[place] = level - before
            last[place] = level
        before = level
    return opened + first + last + elsewhere + jumped
