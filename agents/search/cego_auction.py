"""Bid in Cego by a network that estimates what each action gains over the first legal one.

It was fitted on whole auctions, so its estimates allow for what the others' bids say of the cego,
and for what they do next.
"""

from collections.abc import Sequence

from network import Network
from weights_cego_auction import TABLE

from arena.sdk import Contract, View

LADDER = ("cego", "just-one", "one-pip", "two-pips", "different-pips", "pagat-first")
WAGERS = ("ultimo", "one-trick", "beggar", "beggars-play", "careless-beggars", "bitter-end")
OUTPUTS = ("solo", *LADDER, *WAGERS)
NETWORK = Network(TABLE)

PIP_HEIGHTS = {"7": 0, "8": 1, "9": 2, "10": 3, "4": 0, "3": 1, "2": 2, "1": 3}
HEIGHTS = PIP_HEIGHTS | {"V": 4, "C": 5, "Q": 6, "K": 7}


def bid(view: View) -> str:
    contract = view.contract
    auction = auction_features(view.seat, view.moves, view.legal)
    hidden = NETWORK.hidden(hand_features(view.dealt, None)[0] + auction[0])

    def gain(action: str) -> float:
        if action == view.legal[0]:
            return 0
        return NETWORK.output(place_of(action, contract)[1], hidden)

    return max(view.legal, key=gain)


def place_of(action: str, contract: Contract | None) -> tuple[int, str]:
    """Return the row of features from which an action is judged, and the output that does it."""
    return 0, contract.name if contract and action == "hold" else action


def hand_features(hand: Sequence[str], standing: str | None) -> list[list[float]]:
    """Describe the hand in one row. No bid names a suit, so `standing` is always None."""
    trumps = sorted([int(card[:-1]) for card in hand if card[-1] == "T"], reverse=True)
    suits = [sorted([HEIGHTS[card[:-1]] for card in hand if card[-1] == s]) for s in "SHDC"]
    suits = [suit for suit in suits if suit]
    heights = [height for suit in suits for height in suit]
    honours = sum(rank in trumps for rank in (1, 21, 22))
    # A beggar is in danger in a suit that has too few low cards to duck with.
    dangers = [max(height - 2 * place for place, height in enumerate(suit)) for suit in suits]
    return [
        [
            len(trumps) / 2 - 2,
            sum(trumps) / 25 - 2,
            sum([(rank / 22) ** 3 for rank in trumps]) - 1,
            (4 * honours + sum([height - 3 for height in heights if height > 3])) / 5 - 2,
            *(len(trumps) >= count for count in (1, 2, 3, 6, 7, 8)),
            *(rank in trumps for rank in (1, 20, 21, 22)),
            *(rank / 11 - 1 for rank in [*trumps, 0, 0, 0][:3]),
            *(heights.count(height) - 0.8 for height in range(4, 8)),
            len(suits) - 3,
            sum([len(suit) == 1 for suit in suits]) - 1,
            sum([suit[-1] < 7 for suit in suits]) - 2,
            sum([suit[-2:] == [6, 7] for suit in suits]),
            max(map(len, suits), default=0) / 2 - 1,
            sum([suit[0] for suit in suits]) / 5 - 1,
            sum(dangers) / 5 - 2,
            max(dangers, default=0) / 3 - 1,
            sum([height**2 for height in heights]) / 60 - 2,
        ]
    ]


def auction_features(
    seat: int, moves: Sequence[tuple[int, str]], legal: Sequence[str]
) -> list[list[float]]:
    """Describe the auction in one row. Seats are counted from `seat`."""
    rungs, dropped, soloist = [0.0] * 4, [False] * 4, [False] * 4
    standing, rung = "", 0
    for other, action in moves:
        place = (other - seat) % 4
        if action == "pass":
            dropped[place] = bool(standing)
            continue
        standing = standing if action == "hold" else action
        if standing == "solo":
            soloist[place] = True
        elif standing != "cego" or any(soloist):  # Otherwise it is Eldest's forced bid.
            rung = LADDER.index(standing) + 1
            rungs[place] = rung / 3
    eldest = (moves[0][0] - seat) % 4 if moves else 0
    return [
        [
            *(not standing, legal[0] == "cego", legal[0] == "stay", "hold" in legal),
            *(standing == name for name in ("solo", *LADDER[:4])),
            *(rung / 3, any(soloist), sum(map(bool, rungs[1:])), sum(dropped)),
            *(eldest == place for place in range(4)),
            *rungs,
            *dropped[1:],
            *soloist[1:],
        ]
    ]
