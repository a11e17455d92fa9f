"""The fit of the policy for Coinche's cards by self-play, starting from no knowledge.

In each position every legal card is played out by the policy so far. The weights then move towards
the cards that took more points.
"""

from array import array
from collections import defaultdict, deque
from functools import cache
from random import Random

import coinche_policy
import numpy as np
from coinche_auction import SUITS, strength
from coinche_cards import NUMBERS, bits_of
from coinche_policy import RATING_SCALE, TRAITS, Situation, facts, playable
from coinche_table import Table

from benchmarks.fitting.learning import Adam, Array, batches, whole

ROUNDS, ROUNDS_KEPT, DEALS_PER_ROUND = 20, 8, 2500
MOST_FACTS = 400
TEMPERATURE = 1.0
"""The loss in points that is to make a card e times less likely."""
EXPLORATION = 0.08
FOR_EVERY_TRICK = 25
COLUMNS = range(TRAITS)
NO_CARD = (0,) * 13


def fit(scale: float) -> dict[str, Array]:
    rng, shuffler = Random(1), np.random.default_rng(1)
    weights, recorder = np.zeros((MOST_FACTS, TRAITS)), Recorder()
    optimiser = Adam([weights], decay=0.03)
    rounds: deque[Array] = deque(maxlen=ROUNDS_KEPT)
    for number in range(ROUNDS):
        adopt({fact: weights[row] * RATING_SCALE for fact, row in recorder.rows.items()})
        # Early rounds are short, since a poor policy has much to learn from few deals.
        share = min(1, (number + 1) / ROUNDS_KEPT)
        rounds.append(recorder.play(round(DEALS_PER_ROUND * scale * share) + 1, rng))
        positions = np.concatenate(rounds)
        for batch in batches(len(positions), 2000, shuffler):
            rate = 0.012 * (1.05 - number / ROUNDS)
            optimiser.descend([gradient(weights, positions[batch])], rate)
    return {fact: weights[row] * RATING_SCALE for fact, row in sorted(recorder.rows.items())}


def adopt(rows: dict[str, Array]) -> None:
    coinche_policy.WEIGHTS = {fact: whole(row) for fact, row in rows.items()}
    coinche_policy.weights_in.cache_clear()


def contracted_hands(rng: Random) -> list[int]:
    """Deal four hands, and number them for a contract that one of them might well reach."""
    pack = rng.sample(list(NUMBERS["S"]), 32)
    choices = []
    for trump in SUITS:
        hands = [bits_of(pack[start : start + 8], trump) for start in range(0, 32, 8)]
        rated = list(map(strength, hands))
        for seat in range(4):
            appeal = rated[seat] + 0.5 * rated[seat ^ 2] + rng.gauss(0, 8)
            choices.append((appeal, hands[seat:] + hands[:seat]))
    return max(choices)[1]


class Recorder:
    """A player of deals that notes, per legal card, its six facts, six traits and result."""

    def __init__(self) -> None:
        self.rows: dict[str, int] = defaultdict(lambda: len(self.rows) + 1)
        self._rows_in = cache(self._look_up)

    def play(self, deals: int, rng: Random) -> Array:
        notes = array("h")
        for _ in range(deals):
            hands, table = contracted_hands(rng), Table(rng.randrange(4))
            while table.out.bit_count() > 4:
                options = table.options(hands[table.turn] & table.out)
                cards = {
                    offset + place: (*self._rows_in(situation), *pick(COLUMNS))
                    for _, _, situation, (offset, *holding) in options
                    for place, pick in playable(not offset, *holding)
                }
                if len(cards) > 1:
                    for card, indices in cards.items():
                        notes.extend((*indices, result(table, card, hands)))
                    notes.extend(NO_CARD * (8 - len(cards)))
                explores = rng.random() < EXPLORATION
                table.play(rng.choice(list(cards)) if explores else max(options)[1])
        return np.array(notes).reshape(-1, 8, len(NO_CARD))

    def _look_up(self, situation: Situation) -> list[int]:
        return [self.rows[fact] for fact in facts(situation)]


def result(table: Table, card: int, hands: list[int]) -> int:
    future = table.copy()
    future.play(card)
    future.play_out(hands)
    points = future.points + FOR_EVERY_TRICK * (future.won == 8)
    return -points if table.turn & 1 else points


def gradient(weights: Array, positions: Array) -> Array:
    """Return the slope of the loss, which is the opposite of the expected result and entropy."""
    is_card = positions[:, :, 0] > 0
    cards, owners = positions[is_card].astype(np.int64), np.nonzero(is_card)[0]
    cells = (cards[:, :6, None] * TRAITS + cards[:, None, 6:12]).reshape(len(cards), -1)
    odds = np.exp(weights.ravel()[cells].sum(1))
    chances = odds / np.bincount(owners, odds)[owners]
    gains = cards[:, 12] - TEMPERATURE * np.log(chances)
    slopes = chances * (np.bincount(owners, chances * gains)[owners] - gains)
    summed = np.bincount(cells.ravel(), slopes.repeat(cells.shape[1]), weights.size)
    return summed.reshape(weights.shape)
