"""A board encoded step after step, redoing only what may have changed.

It must give the very numbers that `Encoder.encode` gives for a seat's view. So a seat's numbers
come only from the events that it may see, from its own hand, and from what lies face up.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np

from arena.engine.board import Board
from arena.engine.cards import CardOrder, Play, Points
from arena.engine.deal import Deal
from arena.engine.events import Event
from arena.rl.encoding import POINTS_PER_UNIT, Encoder, Observation
from arena.rl.views import QuickView, Viewer

_BLOCKS_PER_VIEWER = ("hand", "unseen", "said")


class Cells(defaultdict[str, dict[Any, Any]]):
    """The layout of one array from which every seat's observation can be picked.

    A mark that all seats share has one cell, so that it is set once and not once per seat.

    `cells[block]` gives a block's cells by its axes, with seats by their own numbers and last. The
    blocks that differ between viewers have the viewer as a further axis, after those.
    """

    def __init__(self, encoder: Encoder) -> None:
        super().__init__(dict)
        seats = encoder.seats
        numbers: dict[tuple[Any, ...], int] = {}
        self.picks = []
        """For each viewer, the cells that make up its observation."""
        for viewer in range(seats):
            keys = (_key(mark, viewer, seats) for mark in encoder.marks)
            self.picks.append(np.array([numbers.setdefault(key, len(numbers)) for key in keys]))
        for (block, *axes, last), number in numbers.items():
            nested = self[block]
            for axis in axes:
                nested = nested.setdefault(axis, {})
            nested[last] = number

        self.before_dealing = np.zeros(len(numbers), np.float32)
        for card, copies in encoder.copies.items():
            self.before_dealing[[*self["unseen"][card].values()]] = copies
        self._terms: dict[str, dict[object, int]] = {}
        for (key, value), cell in self["contract"].items():
            self._terms.setdefault(key, {})[value] = cell

    def of_contract(self, contract: Mapping[str, Any]) -> list[int]:
        """Return the cells of a contract's bidder and of its terms."""
        cells = [self["bidder"][contract["seat"]]]
        for key, by_value in self._terms.items():
            # A value that cannot be hashed, such as a list, is none of the terms.
            if isinstance(value := contract.get(key), Hashable) and value in by_value:
                cells.append(by_value[value])
        return cells


cells_of = cache(Cells)


def _key(mark: tuple[Any, ...], viewer: int, seats: int) -> tuple[Any, ...]:
    block, first, *rest = mark
    axes = (*rest, (first + viewer) % seats) if isinstance(first, int) else (first,)
    return (block, *axes, viewer) if block in _BLOCKS_PER_VIEWER else (block, *axes)


class Observer:
    """A follower of board after board, which catches up with the events when it is asked."""

    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self._cells = cells = cells_of(encoder)
        self._array = cells.before_dealing.copy()
        # One item is several times quicker to set through a memoryview than in the array itself.
        self._values: Any = self._array.data
        self._unseen, self._said, self._in_trick = cells["unseen"], cells["said"], cells["trick"]
        self._in_hand, self._picks = cells["hand"], cells.picks
        seats = range(encoder.seats)
        self._unseen_by_others = {
            card: [[by_viewer[other] for other in seats if other != seat] for seat in seats]
            for card, by_viewer in self._unseen.items()
        }
        self._has_contracts = bool(encoder.encoding.contract_terms)
        self._unseen_places = encoder.places_of("unseen")
        self._card_blocks = [
            (encoder.places_of(block), cards_in)
            for block, cards_in in encoder.encoding.card_blocks.items()
        ]
        self._quick_views = [QuickView(seat) for seat in seats if self._card_blocks]

    def follow(self, board: Board) -> None:
        self._board, self._events_marked = board, 0
        self.viewers = [Viewer(board, seat) for seat in range(self._encoder.seats)]

    def observe(self, seat: int) -> Observation:
        """Return new arrays, which no later step changes."""
        board = self._board
        deal = board.deal
        self._mark_events(board.events[self._events_marked :])

        # What may change with no event.
        if deal.hands[seat] != self._hands[seat]:
            self._mark_hand(seat, deal.hands[seat])
        if deal.phase != self._phase or board.totals is not self._totals:
            self._mark_phase_and_totals(deal.phase, board.totals)
        if self._contract_may_differ:
            self._mark_contract(deal)
        if deal.order is not self._order:
            self._mark_winning_afresh(deal.order)

        observation = self._array.take(self._picks[seat])
        if deal.shown or self._card_blocks:
            self._add_unstored_marks(observation.data, seat, deal)
        mask = self._encoder.mask(deal.legal if seat == deal.asked_seat else ())
        return {"observation": observation, "action_mask": mask}

    def _add_unstored_marks(self, numbers: Any, seat: int, deal: Deal) -> None:
        """Mark the shown cards as seen, and the game's own blocks, in one observation."""
        for card in deal.shown:
            if numbers[place := self._unseen_places[card]]:  # It may be accounted for already.
                numbers[place] -= 1.0
        if self._card_blocks:
            view = self._quick_views[seat]
            view.refresh(deal)
            for places, cards_in in self._card_blocks:
                for card in cards_in(view):
                    numbers[places[card]] += 1.0

    def _mark_events(self, events: Sequence[Event]) -> None:
        self._events_marked += len(events)
        for event in events:
            body = event.body
            match body["type"]:
                case "move":
                    seat, action = move = body["seat"], body["action"]
                    if action in self._unseen:
                        self._mark_card(seat, action)
                    else:
                        self._mark_call(seat, action, event.audience)
                    for view in self._quick_views:
                        if view.seat in event.audience:
                            view.moves_seen.append(move)
                            view.distinct_moves.add(move)
                case "trick":
                    self._mark_taken(body["winner"])
                case "deal":
                    self._mark_dealt(event.audience[0], body["dealer"], body["hand"])
                case "card":
                    self._mark_card(body["seat"], body["card"])
                case "pickup":
                    self._mark_held(event.audience[0], body["cards"])
                    if self._quick_views:
                        self._quick_views[event.audience[0]].pickup += body["cards"]
                case "announce" if body["what"] in self._cells["announced"]:
                    self._values[self._cells["announced"][body["what"]][body["seat"]]] = 1.0

    def _mark_dealt(self, seat: int, dealer: int, hand: tuple[str, ...]) -> None:
        if seat == 0:  # Its hand is the first event of a deal.
            self._array[:] = self._cells.before_dealing
            self._values[self._cells["dealer"][dealer]] = 1.0
            self._hands: list[list[str]] = [[] for _ in self.viewers]
            self._trick: list[Play] = []
            self._winning: Play = (0, "")
            self._order = self._board.deal.order
            self._phase = ""
            self._totals: Points = ()
            self._contract: dict[str, object] = {}
            self._contract_cells: Sequence[int] = ()
            self._contract_may_differ = self._has_contracts
        self._mark_held(seat, hand)
        if self._quick_views:
            self._quick_views[seat].begin_deal(self.viewers[seat], hand)

    def _mark_hand(self, seat: int, hand: Sequence[str]) -> None:
        values, in_hand = self._values, self._in_hand
        for card in self._hands[seat]:
            values[in_hand[card][seat]] = 0.0
        for card in hand:
            values[in_hand[card][seat]] += 1.0
        self._hands[seat] = [*hand]

    def _mark_held(self, seat: int, cards: Iterable[str]) -> None:
        values, unseen = self._values, self._unseen
        for card in cards:
            if values[cell := unseen[card][seat]]:
                values[cell] -= 1.0

    def _mark_call(self, seat: int, action: str, audience: Sequence[int]) -> None:
        self._contract_may_differ = self._has_contracts
        if action in self._said:
            for viewer, cell in self._said[action][seat].items():
                if viewer in audience:
                    self._values[cell] = 1.0

    def _mark_card(self, seat: int, card: str) -> None:
        values, trick = self._values, self._trick
        values[self._in_trick[card][seat]] = 1.0
        if card in (hand := self._hands[seat]):
            hand.remove(card)
            values[self._in_hand[card][seat]] -= 1.0
        for cell in self._unseen_by_others[card][seat]:
            if values[cell]:
                values[cell] -= 1.0
        if not trick:
            values[self._cells["leader"][seat]] = 1.0
        else:
            order, first = self._board.deal.order, trick[0][1]
            own, led = map(order.suit, (card, first)) if order.suits else (card[-1], first[-1])
            if own != led and led in self._cells["renounced"]:
                values[self._cells["renounced"][led][seat]] = 1.0
        if not trick or self._order.beats(card, self._winning[1]):
            self._mark_winning(seat, card)
        trick.append((seat, card))

    def _mark_winning(self, seat: int, card: str) -> None:
        cells = self._cells["winning"]
        self._values[cells[self._winning[0]]] = 0.0
        self._values[cells[seat]] = 1.0
        self._winning = seat, card

    def _mark_winning_afresh(self, order: CardOrder) -> None:
        self._order = order
        for place, (seat, card) in enumerate(self._trick):
            if not place or order.beats(card, self._winning[1]):
                self._mark_winning(seat, card)

    def _mark_taken(self, winner: int) -> None:
        values, cells, in_trick = self._values, self._cells, self._in_trick
        played, taken = cells["played"], cells["taken"]
        for seat, card in self._trick:
            values[in_trick[card][seat]] = 0.0
            values[played[card][seat]] += 1.0
            values[taken[card][winner]] += 1.0
        values[cells["leader"][self._trick[0][0]]] = 0.0
        values[cells["winning"][self._winning[0]]] = 0.0
        self._trick = []

    def _mark_phase_and_totals(self, phase: str, totals: Points) -> None:
        self._phase, self._totals = phase, totals
        for name, cell in self._cells["phase"].items():
            self._values[cell] = name == phase
        for seat, cell in self._cells["totals"].items():
            self._values[cell] = totals[seat] / POINTS_PER_UNIT

    def _mark_contract(self, deal: Deal) -> None:
        # A bundled game's contract changes only with a call, but `face_up` may say anything.
        self._contract_may_differ = type(deal).face_up is not Deal.face_up
        values, contract = self._values, deal.public_state()["contract"] or {}
        if contract != self._contract:
            for cell in self._contract_cells:
                values[cell] = 0.0
            self._contract = dict(contract)
            self._contract_cells = self._cells.of_contract(contract) if contract else ()
            for cell in self._contract_cells:
                values[cell] = 1.0
