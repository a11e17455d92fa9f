"""The fit of a network that bids, by trying several actions at each of its decisions.

The auction is finished after each, and the network learns the differences between the results.
"""

from collections import deque
from random import Random

import numpy as np

from benchmarks.fitting.auctions import Auctions, Deal, Decision, Node, Setting, gains_of, greedily
from benchmarks.fitting.learning import Array, Learner, batches

ROUNDS, ROUNDS_KEPT, DEALS_PER_BATCH = 30, 14, 500
UNITS, ACTIONS_TRIED = 48, 4
NEAR, NOISE = 0.4, 0.2
"""Actions within about NEAR of the best count most. NOISE varies which of them are tried."""
EXPLORATION = 0.04
WILD_SHARE = 0.2
"""The share of decisions that also try an action at random, in case it is underrated."""
CLEAR_LEAD, CLEAR_SHARE = 0.7, 0.2
"""Of the decisions at which one action leads by this much, only this share is studied."""
HEURISTIC_SEATS = ((), (), (0, 2), (1, 3), (0, 2), (1, 3), (0, 1, 2), (1, 2, 3), (0, 3), (1, 2))
"""The network meets itself and `heuristic` as partner and opponent, so it needs no convention."""


def fit(setting: Setting, deals_per_round: int) -> dict[str, Array]:
    rng, noise = Random(1), np.random.default_rng(1)
    auctions = Auctions(setting, new_learner(setting, noise))
    rounds: deque[list[Array]] = deque(maxlen=ROUNDS_KEPT)
    for number in range(ROUNDS):
        root, share = Node(setting, setting.opening), min(1, (number + 1) / ROUNDS_KEPT)
        count = 1 + round(share * deals_per_round / DEALS_PER_BATCH)
        lessons = [each for _ in range(count) for each in study(auctions, root, rng, noise)]
        rounds.append([np.array(column) for column in zip(*lessons, strict=True)])
        features, cells, results = map(np.concatenate, zip(*rounds, strict=True))
        for rate in (0.004 * (1.05 - number / ROUNDS), 0.001 * (1.05 - number / ROUNDS)):
            for batch in batches(len(features), 256, noise):
                learn(auctions.learner, features[batch], cells[batch], results[batch], rate)
    return auctions.learner.rows(setting.bidder.OUTPUTS)


def new_learner(setting: Setting, rng: np.random.Generator) -> Learner:
    root = Node(setting, setting.opening)
    inputs = Deal(setting, (), Random(0)).features(root).shape[1] + root.features(["pass"]).shape[1]
    return Learner(inputs, UNITS, len(setting.bidder.OUTPUTS), 0.03, rng)


def study(
    auctions: Auctions, root: Node, rng: Random, noise: np.random.Generator
) -> list[tuple[Array, Array, Array]]:
    """Return the features, the actions tried and their results, per decision of some new deals."""
    studied: list[tuple[Decision, Array]] = []

    def choose(decision: Decision) -> int:
        gains = decision.gains
        order = np.argsort(-gains - noise.gumbel(0, NOISE, len(gains)))
        if len(order) > ACTIONS_TRIED and rng.random() < WILD_SHARE:
            order[ACTIONS_TRIED - 1] = order[rng.randrange(ACTIONS_TRIED, len(order))]
        second, best = np.sort(gains)[-2:]
        if best - second < CLEAR_LEAD or rng.random() < CLEAR_SHARE:
            studied.append((decision, order[:ACTIONS_TRIED]))
        return int(order[rng.randrange(2)]) if rng.random() < EXPLORATION else greedily(decision)

    setting = auctions.setting
    deals = [Deal(setting, rng.choice(HEURISTIC_SEATS), rng) for _ in range(DEALS_PER_BATCH)]
    auctions.finish([(deal, root) for deal in deals], choose)
    starts = [(at.deal, at.node.after(at.legal[index])) for at, tried in studied for index in tried]
    ends, lessons = iter(auctions.finish(starts, greedily)), []
    for decision, tried in studied:
        cells, results = np.full(ACTIONS_TRIED, -1), np.full(ACTIONS_TRIED, np.nan, np.float32)
        for column, index in enumerate(tried):
            contract, seat = next(ends).contract, decision.node.auction.turn
            cells[column] = decision.cells[index]
            results[column] = decision.deal.results(contract)[seat] if contract else 0
        lessons.append((decision.features, cells, results / setting.unit))
    return lessons


def learn(learner: Learner, features: Array, cells: Array, results: Array, rate: float) -> None:
    """Take a step of weighted least squares on the differences between a decision's actions."""
    outputs, decisions = gains_of(learner, features), np.arange(len(features))[:, None]
    gains, was_tried = outputs[decisions, cells], ~np.isnan(results)
    best = np.where(was_tried, gains, -np.inf).max(1, keepdims=True)
    weights = was_tried / (1 + ((best - gains) / NEAR) ** 2)
    errors = gains - np.nan_to_num(results)
    errors -= (weights * errors).sum(1, keepdims=True) / weights.sum(1, keepdims=True)
    slopes = np.zeros_like(outputs)
    slopes[decisions, cells] = weights * errors
    learner.descend(slopes[:, :-1].reshape(-1, learner.second.shape[1]), rate)
