"""Draw samples of the hidden cards that fit the bidding, where the SDK's fit only the rules."""

import random
from collections.abc import Callable, Iterator
from math import exp, prod

from arena.sdk import Sample, View

Hint = Callable[[Sample], float]
"""A hint returns how likely a seat was to act as it did, had the cards been the sample's."""

DRAWS_PER_SAMPLE = 10
LIKELIHOOD_FLOOR = 0.01
"""This is added to a likelihood so that no hand is ruled out: another bot may bid on anything."""

BIDS_FOR_CEGO = {"stay", "hold", "just-one", "one-pip", "two-pips", "different-pips", "pagat-first"}
"""These actions show that a seat wants the cego."""


def likely_samples(view: View) -> Iterator[Sample]:
    """Yield samples without end, favouring those that explain the other seats' actions.

    This is a Metropolis chain: a draw replaces the current sample with a probability equal to the
    ratio of their likelihoods, or always if the draw is the likelier.
    """
    hints = list(cego_hints(view))
    current, chance = view.sample(), 0.0
    while True:
        for _ in range(DRAWS_PER_SAMPLE if hints else 1):
            drawn = view.sample()
            drawn_chance = prod([hint(drawn) for hint in hints])
            if random.random() * chance <= drawn_chance:
                current, chance = drawn, drawn_chance
        yield current


def above(amount: float, threshold: float, spread: float) -> float:
    return LIKELIHOOD_FLOOR + 1 / (1 + exp((threshold - amount) / spread))


def cego_hints(view: View) -> Iterator[Hint]:
    contract = view.contract
    for seat, action in view.moves:
        if seat == view.seat:
            continue
        if action in ("solo", "ultimo"):
            yield is_long_in_trumps(seat)
        elif action in ("beggar", "one-trick"):
            yield is_low(view, seat)
    for seat in {seat for seat, action in view.moves if action in BIDS_FOR_CEGO} - {view.seat}:
        yield has_points_to_lay_away(view, seat)
    if contract and contract.seat != view.seat and (contract.seat, "keep") in view.moves:
        yield kept_its_best_trumps(view, contract.seat)


def is_long_in_trumps(seat: int) -> Hint:
    return lambda sample: above(
        sum(card[-1] == "T" for card in sample.dealt[seat]), 6.6, spread=0.5
    )


def has_points_to_lay_away(view: View, seat: int) -> Hint:
    return lambda sample: above(sum(map(view.value, sample.dealt[seat])), 24, spread=3)


def is_low(view: View, seat: int) -> Hint:
    def chance(sample: Sample) -> float:
        heights = [
            view.strength(card) / (11 if card[-1] == "T" else 8) for card in sample.dealt[seat]
        ]
        return exp(-sum(height**2 for height in heights) / 1.5)

    return chance


def kept_its_best_trumps(view: View, declarer: int) -> Hint:
    """Return a hint that favours samples in which the declarer kept its highest trumps.

    If it kept n cards, its hand should have had n trumps above every trump that it laid away.
    """
    keeps = view.moves.count((declarer, "keep"))
    played = [card for seat, card in view.moves if seat == declarer and card[-1] == "T"]

    def chance(sample: Sample) -> float:
        held = [*played, *sample.hands[declarer]]
        away = [
            int(card[:-1])
            for card in sample.dealt[declarer]
            if card[-1] == "T" and card not in held
        ]
        best_away = max(away, default=0)
        better = sum(card[-1] == "T" and int(card[:-1]) > best_away for card in held)
        return 0.1 ** max(0, keeps - better)

    return chance
