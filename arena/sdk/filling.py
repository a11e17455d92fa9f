"""Filling in the cards that a position leaves out, so that its moves are all legal.

The filler knows no game's rules. It plays the moves on the engine, swaps two of the filled-in cards
where a move is refused, and keeps the swap unless an earlier move is then refused.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple

from arena.engine.deal import Deal
from arena.sdk.notation import Notation, TypedMove

_MOST_SWAPS = 8000
_MOST_SHUFFLES = 60
_SWAPS_WITHOUT_PROGRESS = 1000
_CHANCE_OF_A_STEP_BACK = 0.05  # Some cards reach their place only by way of a third hand.


class Attempt(NamedTuple):
    """One order of the pack, played as far as the moves are legal."""

    cards: list[str]
    deal: Deal
    actions: list[str]
    is_whole: bool
    """Whether every move was made, and a seat is to move if one must be."""


class Filler:
    def __init__(
        self,
        given: Sequence[str | None],
        spare: Sequence[str],
        moves: Sequence[TypedMove],
        deal_from: Callable[[Sequence[str]], Deal],
        notation: Notation,
        may_end: bool,
    ) -> None:
        """`given` is the pack as it is dealt, with None where one of the `spare` cards goes."""
        self._given, self._spare, self._moves = given, spare, moves
        self._deal_from, self._notation, self._may_end = deal_from, notation, may_end
        self._free = [place for place, card in enumerate(given) if card is None]
        self._swaps = 0
        self.conflicts: Counter[tuple[int, int]] = Counter()
        """How many swaps for one move made an earlier one illegal, by both moves' numbers."""

    def search(self, chance: Random) -> Attempt:
        """Return an attempt that is whole, or else the one that went furthest."""
        attempts = []
        for _ in range(_MOST_SHUFFLES if len(self._free) > 1 else 1):
            attempts.append(attempt := self._from_a_shuffle(chance))
            if attempt.is_whole:
                return attempt
            if self._swaps >= _MOST_SWAPS:
                break
        return max(attempts, key=lambda attempt: len(attempt.actions))

    def _from_a_shuffle(self, chance: Random) -> Attempt:
        spare = chance.sample(self._spare, len(self._spare))
        places = chance.sample(range(len(self._given)), len(self._given))
        best = present = self._play([card or spare.pop() for card in self._given], places)
        stalled = 0
        while stalled < _SWAPS_WITHOUT_PROGRESS and self._swaps < _MOST_SWAPS:
            if present.is_whole:
                return present
            outgoing, incoming = self._places_to_swap(present)
            if not (outgoing and incoming):
                break
            cards, here, there = present.cards[:], chance.choice(outgoing), chance.choice(incoming)
            cards[here], cards[there] = cards[there], cards[here]
            swapped = self._play(cards, places)
            self._swaps += 1
            stalled += 1
            before, after = len(present.actions), len(swapped.actions)
            if after < before:
                self.conflicts[before, after] += 1
            if after >= before or chance.random() < _CHANCE_OF_A_STEP_BACK:
                present = swapped
            if swapped.is_whole or after > len(best.actions):
                best, stalled = swapped, 0
        return best

    def _places_to_swap(self, attempt: Attempt) -> tuple[list[int], list[int]]:
        """Return the places of the cards that the seat on turn might give up, and might get."""
        cards, deal, actions, _ = attempt
        if not deal.legal or not (move := self._moves[len(actions)]).is_due_in(deal):
            return [], []
        hand = deal.hands[deal.turn]
        unplayed = Counter(cards)
        unplayed.subtract(card for plays, _ in deal.tricks for _, card in plays)
        unplayed.subtract(card for _, card in deal.trick)
        outgoing, incoming = {*hand}, {card for card in +unplayed if card not in hand}
        if missing := incoming.intersection(move.cards):
            incoming = missing
        elif not outgoing.issuperset(move.cards):
            return [], []
        elif move.cards:  # The seat holds the card, so those that it must prefer are in the way.
            outgoing &= {word for action in deal.legal for word in action.split()}
            incoming = {card for card in +unplayed if card not in move.cards}
        return (
            [place for place in self._free if cards[place] in outgoing],
            [place for place in self._free if cards[place] in incoming],
        )

    def _play(self, cards: list[str], places: Sequence[int]) -> Attempt:
        deal, actions = self._deal_from(cards), list[str]()
        for move in self._moves:
            action = self._notation.meant(move.text, deal.legal)
            action = action or self._face_down(move, deal, cards, places)
            if action is None or not move.is_due_in(deal):
                return Attempt(cards, deal, actions, False)
            deal.force(action)
            actions.append(action)
        return Attempt(cards, deal, actions, self._may_end or bool(deal.legal))

    def _face_down(
        self, move: TypedMove, deal: Deal, cards: Sequence[str], places: Sequence[int]
    ) -> str | None:
        """Return an action of which the other seats hear only the move's text.

        The card goes by its place in the pack, so that a swap elsewhere leaves the choice alone.
        """
        pack = deal.game.pack.positions
        fitting = [
            action
            for action in deal.legal
            if action not in pack and self._notation.meant(move.text, [deal.public_action(action)])
        ]
        if not fitting:
            return None
        rank = dict(zip(cards, places, strict=True))
        return min(fitting, key=lambda action: [rank.get(word, 0) for word in action.split()])
