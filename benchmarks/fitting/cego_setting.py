"""The setting of Cego's auctions, whose contracts are priced by a model of their results.

Playing a contract takes hundreds of times as long as a bid. So a network that sees every card
first learns from played deals what each contract pays, and then stands in for the play.
"""

from collections.abc import Callable, Sequence
from functools import partial

import cego_auction
import numpy as np

from arena.engine.cards import Layout
from arena.games import GAMES
from arena.games.cego.auction import Auction
from arena.games.cego.contracts import CONTRACTS, LADDER
from arena.sdk import Contract
from benchmarks.fitting.auctions import Setting
from benchmarks.fitting.cego_deals import Played
from benchmarks.fitting.learning import Array, Learner, batches

NO_DECLARER = tuple(name for name, terms in CONTRACTS.items() if not terms.has_declarer)
OUTPUTS = (*CONTRACTS, *(f"{name}, not as Eldest" for name in NO_DECLARER))
UNITS, EPOCHS = 48, 30


def setting(deals: Sequence[Played]) -> Setting:
    prices = partial(results, fit_payments(deals))
    opening = Auction(0, 0, "first round")
    return Setting(GAMES["cego"], cego_auction, opening, Auction.legal, prices, unit=30)


def size_of(name: str, against_solo: bool = False) -> float:
    """Return the points that an output of 1 stands for, so that all outputs vary alike."""
    if name in LADDER:
        return 30 * (CONTRACTS[name].stake + against_solo)
    return 200 if name == "ultimo" else 70


def features_of(layout: Layout) -> Array:
    """Describe, per seat, its hand, the cego, and the other hand with the most trumps."""
    piles = (*layout.hands, layout.blind)
    *hands, cego = [cego_auction.hand_features(cards, None)[0] for cards in piles]
    rows = [hands[s] + cego + max(hands[:s] + hands[s + 1 :])[:4] for s in range(4)]
    return np.array(rows, np.float32)


def examples(deals: Sequence[Played]) -> list[Array]:
    """Return arrays of features, of the output that each example bears on, and of its target."""
    found = []
    for layout, name, points in deals:
        rows = features_of(layout)
        for seat in range(4 if name in NO_DECLARER else 1):
            output = OUTPUTS.index(f"{name}, not as Eldest" if seat else name)
            found.append((rows[seat], output, points[seat] / size_of(name)))
    return [np.array(column) for column in zip(*found, strict=True)]


def fit_payments(deals: Sequence[Played]) -> Learner:
    rng, (features, outputs, targets) = np.random.default_rng(1), examples(deals)
    learner = Learner(features.shape[1], UNITS, len(OUTPUTS), 0.1, rng)
    for epoch in range(EPOCHS):
        for batch in batches(len(features), 256, rng):
            guesses, cells = learner(features[batch]), (np.arange(len(batch)), outputs[batch])
            slopes = np.zeros_like(guesses)
            slopes[cells] = guesses[cells] - targets[batch]
            learner.descend(slopes, 0.003 * (1 - epoch / EPOCHS))
    return learner


def results(payments: Learner, layout: Layout) -> Callable[[Contract], Sequence[float]]:
    rows = payments(features_of(layout)).tolist()
    by_seat = [dict(zip(OUTPUTS, row, strict=True)) for row in rows]

    def points(contract: Contract) -> Sequence[float]:
        name, size = contract.name, size_of(contract.name, contract.against_solo)
        won = size * by_seat[contract.seat][name]
        if name in NO_DECLARER:
            return [won, *(size * outputs[f"{name}, not as Eldest"] for outputs in by_seat[1:])]
        return [won if seat == contract.seat else -won / 3 for seat in range(4)]

    return points
