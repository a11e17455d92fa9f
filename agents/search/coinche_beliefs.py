"""Guess Coinche's hidden hands, favouring those that explain each seat's bids and cards."""

from collections.abc import Iterator
from functools import cached_property
from math import exp
from random import random

from coinche_cards import KING_AND_QUEEN, NUMBERS, OFFSETS, bits_of, cards_in
from coinche_hints import hints_from, likelihood_tables
from coinche_policy import RATING_SCALE, ratings
from coinche_table import Table

from arena.sdk import View

STEPS_TO_SETTLE, STEPS_PER_SAMPLE, EXCHANGES_PER_STEP = 30, 2, 6
SPREAD = 2.0 * RATING_SCALE
ANY_CARD = 0.1
"""Another bot is taken to follow the policy loosely, and to play this share of cards at random."""


class Seat:
    """This holds what is known of one seat, and rates the hands that it may have been dealt."""

    def __init__(self, hints: dict[str, list[str]], trump: str) -> None:
        self.plays: list[tuple[Table, int]] = []
        self.lacks = 0
        self._hints, self._trump = hints, trump
        self._chances: dict[int, float] = {}

    @cached_property
    def _tables(self) -> list[list[float]]:
        return likelihood_tables(self._hints, self._trump)

    def log_chance_of_bids(self, dealt: int) -> float:
        """Return the logarithm of the likelihood of the seat's bids."""
        trumps, second, third, fourth = self._tables
        lower = trumps[dealt & 255] + second[dealt >> 8 & 255]
        return lower + third[dealt >> 16 & 255] + fourth[dealt >> 24]

    def chance_of_plays(self, dealt: int) -> float:
        """Return the likelihood of the seat's cards so far, which is 0 if one was not legal."""
        if dealt not in self._chances:
            chance = 1.0
            for table, card in self.plays:
                chance *= chance_of_card(table, dealt & table.out, card)
            self._chances[dealt] = chance
        return self._chances[dealt]


def chance_of_card(table: Table, hand: int, card: int) -> float:
    if table.played and hand & 255 << table.led == 1 << card:
        return 1
    rated = ratings(table.options(hand))
    if card not in rated:
        return 0
    odds = sum([exp((rating - rated[card]) / SPREAD) for rating in rated.values()])
    return (1 - ANY_CARD) / odds + ANY_CARD / len(rated)


class Beliefs:
    """This replays the deal so far on `table`, and then draws the hands that fit it."""

    def __init__(self, view: View, declarer: int, trump: str) -> None:
        self._view, self._declarer, self._trump = view, declarer, trump
        hints = hints_from(view.moves)
        self._seats = [Seat(hints[(declarer + step) % 4], trump) for step in range(4)]
        self.table = table = Table((view.dealer + 1 - declarer) % 4)
        for seat, action in view.moves:
            if (card := NUMBERS[trump].get(action)) is not None:
                if seat != view.seat:
                    self._seats[table.turn].plays.append((table.copy(), card))
                if 1 << card & KING_AND_QUEEN:
                    self._note_belote(table.turn, (seat, "belote") in view.announcements)
                table.play(card)
        for place, known in enumerate(self._seats):
            known.lacks |= sum([255 << suit for suit in OFFSETS if table.voids >> suit + place & 1])
        first, second, third = [seat for seat in range(4) if seat != table.turn]
        pairs = [(first, second), (second, third), (third, first)]
        # Where seats lack suits, some deals can be reached only by an exchange among all three.
        self._circles = [*pairs, *pairs, *pairs, (first, second, third), (third, second, first)]

    def _note_belote(self, player: int, was_announced: bool) -> None:
        for seat, known in enumerate(self._seats):
            if (seat == player) != was_announced:
                known.lacks |= KING_AND_QUEEN

    def samples(self) -> Iterator[list[int]]:
        """Yield the four hands as dealt, without end.

        This is a Metropolis chain. A step exchanges a few cards with regard to the bids, which is
        cheap, and is then kept or undone with regard to the cards played.
        """
        sample = self._view.sample().dealt
        dealt = [bits_of(sample[(self._declarer + step) % 4], self._trump) for step in range(4)]
        held = [[1 << card for card in cards_in(hand & self.table.out)] for hand in dealt]
        chance, steps = self._chance_of_plays(dealt), STEPS_TO_SETTLE
        while True:
            for _ in range(steps):
                new_dealt, new_held = dealt[:], [cards[:] for cards in held]
                for _ in range(EXCHANGES_PER_STEP):
                    self._exchange(new_dealt, new_held)
                if random() * chance < (new_chance := self._chance_of_plays(new_dealt)):
                    dealt, held, chance = new_dealt, new_held, new_chance
            steps = STEPS_PER_SAMPLE
            yield dealt

    def _chance_of_plays(self, dealt: list[int]) -> float:
        first, second, third, fourth = map(Seat.chance_of_plays, self._seats, dealt)
        return first * second * third * fourth

    def _exchange(self, dealt: list[int], held: list[list[int]]) -> None:
        """Have some seats each pass a card to the next, with the odds that the bids give it."""
        circle = self._circles[int(random() * len(self._circles))]
        picks = [(seat, int(random() * len(held[seat]))) for seat in circle]
        seat, index = picks[-1]
        taken, gain, changes = held[seat][index], 0.0, []
        for seat, index in picks:
            known, given = self._seats[seat], held[seat][index]
            if taken & known.lacks:
                return
            hand = dealt[seat] ^ given ^ taken
            gain += known.log_chance_of_bids(hand) - known.log_chance_of_bids(dealt[seat])
            changes.append((seat, index, taken, hand))
            taken = given
        if gain >= 0 or random() < exp(gain):
            for seat, index, taken, hand in changes:
                held[seat][index], dealt[seat] = taken, hand
