"""The fit of what Coinche's bids say of a hand, from auctions of the bot and `heuristic`.

It is a logistic regression that tells each true deal from copies in which some cards are exchanged.
"""

from collections import defaultdict
from random import Random

import numpy as np
from coinche_auction import NETWORK, OUTPUTS
from coinche_cards import bits_of
from coinche_hints import TRAITS, WEIGHT_SCALE, hints_from, traits

from benchmarks.fitting.auctions import Auctions, Deal, Node, greedily
from benchmarks.fitting.bidding import HEURISTIC_SEATS, new_learner
from benchmarks.fitting.coinche_setting import SETTING
from benchmarks.fitting.learning import Adam, Array, batches

DEALS, EPOCHS, MOST_HINTS = 40_000, 30, 400
HINTS_PER_SUIT = 6
"""The most hints per suit. The few suits that have more keep their first ones."""
EXCHANGES = 5
SHRINKAGE = 0.03
"""The pull that keeps a rare hint's weights small, since other bots may mean something else."""
SUIT_TRAITS = np.array([np.bincount(traits(byte, True), minlength=TRAITS) for byte in range(256)])


def fit(scale: float) -> dict[str, Array]:
    rng = np.random.default_rng(1)
    rows: dict[str, int] = defaultdict(lambda: len(rows) + 1)
    hands, hints = auctions(round(DEALS * scale), rows)
    weights = np.zeros((MOST_HINTS, TRAITS))
    optimiser = Adam([weights], decay=0)
    for epoch in range(EPOCHS):
        for batch in batches(len(hands), 1000, rng):
            changed = with_exchanges(hands[batch], rng)
            slopes = gradient(weights, hands[batch], changed, hints[batch])
            optimiser.descend([slopes], 0.03 * (1 - epoch / EPOCHS))
    return {name: weights[row] * WEIGHT_SCALE for name, row in sorted(rows.items())}


def auctions(count: int, rows: dict[str, int]) -> tuple[Array, Array]:
    """Return, per deal, seat and suit, the cards as a byte and the rows of the hints."""
    rng, learner = Random(2), new_learner(SETTING, np.random.default_rng(1))
    learner.first[:] = np.array(NETWORK.units).T
    learner.second[:] = np.array([NETWORK.rows[name] for name in OUTPUTS]).T
    deals = [Deal(SETTING, rng.choice(HEURISTIC_SEATS), rng) for _ in range(count)]
    root = Node(SETTING, SETTING.opening)
    ends = Auctions(SETTING, learner).finish([(deal, root) for deal in deals], greedily)
    hands = [[bits_of(h, suit) & 255 for suit in "SHDC"] for d in deals for h in d.layout.hands]
    hints = [
        [*map(rows.__getitem__, names), *[0] * HINTS_PER_SUIT][:HINTS_PER_SUIT]
        for end in ends
        for seat in hints_from(end.moves)
        for names in seat.values()
    ]
    return np.reshape(hands, (count, 4, 4)), np.reshape(hints, (count, 4, 4, HINTS_PER_SUIT))


def with_exchanges(hands: Array, rng: np.random.Generator) -> Array:
    """Return a copy in which a few random pairs of cards have changed places in each deal."""
    deals, changed = np.arange(len(hands)), hands.copy()
    for _ in range(EXCHANGES):
        cards = [(card // 8, 1 << card % 8) for card in rng.integers(32, size=(2, len(hands)))]
        seats = [(changed[deals, :, suit] & bit[:, None]).argmax(1) for suit, bit in cards]
        for suit, bit in cards:
            for seat in seats:
                changed[deals, seat, suit] ^= bit
    return changed


def gradient(weights: Array, hands: Array, changed: Array, hints: Array) -> Array:
    differs = hands != changed
    deals, rows = np.nonzero(differs)[0], hints[differs]
    differences = SUIT_TRAITS[hands[differs]] - SUIT_TRAITS[changed[differs]]
    leads = np.bincount(deals, (weights[rows].sum(1) * differences).sum(1))
    slopes = -differences / (1 + np.exp(leads[deals, None]))
    cells = rows[:, :, None] * TRAITS + np.arange(TRAITS)
    spread = np.broadcast_to(slopes[:, None], cells.shape)
    summed = np.bincount(cells.ravel(), spread.ravel(), weights.size).reshape(weights.shape)
    summed[0] = 0  # Row 0 stands for no hint.
    return summed + SHRINKAGE * weights
