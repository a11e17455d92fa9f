"""Many auctions played at once, between a network that is learning and `heuristic`."""

from collections.abc import Callable, Sequence
from functools import cached_property
from random import Random
from types import ModuleType, SimpleNamespace
from typing import Any, NamedTuple, cast

import numpy as np

from arena.engine.cards import Layout, Play
from arena.engine.game import Game
from arena.sdk import Contract, View
from benchmarks.duplicates import bundled_act
from benchmarks.fitting.learning import Array, Learner

HEURISTIC = bundled_act("heuristic")


class Setting(NamedTuple):
    """What differs between the auctions of two games."""

    game: Game
    bidder: ModuleType
    """The bot's module, with its features and outputs."""
    opening: Any
    """The game's `Auction` before seat 0 speaks."""
    legal: Callable[[Any, Sequence[str]], tuple[str, ...]]
    results: Callable[[Layout], Callable[[Contract], Sequence[float]]]
    """For a deal, a function from a contract to what each seat gains by it."""
    unit: float
    """The points that an output of 1 stands for."""


class Node:
    """One sequence of bids. Deals share it, and so share the work on its features."""

    def __init__(self, setting: Setting, auction: Any, moves: tuple[Play, ...] = ()) -> None:
        self.setting, self.auction, self.moves = setting, auction, moves
        self.contract = auction.contract and Contract(**auction.contract._asdict())
        self._children: dict[str, Node] = {}
        self._features: Array | None = None

    def after(self, action: str) -> "Node":
        if action not in self._children:
            moves = (*self.moves, (self.auction.turn, action))
            self._children[action] = Node(self.setting, self.auction.after(action), moves)
        return self._children[action]

    def features(self, legal: Sequence[str]) -> Array:
        if self._features is None:
            rows = self.setting.bidder.auction_features(self.auction.turn, self.moves, legal)
            self._features = np.array(rows, np.float32)
        return self._features


class Deal:
    """A layout, and a choice of the seats in which `heuristic` bids."""

    def __init__(self, setting: Setting, heuristic_seats: Sequence[int], rng: Random) -> None:
        cards = setting.game.pack.cards
        self.setting, self.heuristic_seats = setting, heuristic_seats
        self.layout = setting.game.lay_out(rng.sample(cards, len(cards)))
        self._features: dict[tuple[int, str | None], Array] = {}

    @cached_property
    def results(self) -> Callable[[Contract], Sequence[float]]:
        return self.setting.results(self.layout)

    def features(self, node: Node) -> Array:
        seat, trump = key = node.auction.turn, node.contract and node.contract.trump
        if key not in self._features:
            rows = self.setting.bidder.hand_features(self.layout.hands[seat], trump)
            self._features[key] = np.array(rows, np.float32)
        return self._features[key]

    def heuristic_bid(self, node: Node, legal: Sequence[str]) -> str:
        """Ask `heuristic`, with the few fields of a view that its bidding reads."""
        game, seat = self.setting.game, node.auction.turn
        order = game.card_order(None)
        view = SimpleNamespace(
            **{"game": game.name, "phase": "auction", "seat": seat, "partner": seat ^ 2},
            **{"hand": self.layout.hands[seat], "legal": legal},
            **{"moves": node.moves, "contract": node.contract},
            **{"value": order.value.__getitem__, "strength": order.strength.__getitem__},
        )
        return HEURISTIC(cast(View, view))


class Decision(NamedTuple):
    deal: Deal
    node: Node
    legal: tuple[str, ...]
    features: Array
    cells: Array
    """The index of each action's output among those of all rows. The first action has -1."""
    gains: Array


class Auctions:
    def __init__(self, setting: Setting, learner: Learner) -> None:
        self.setting, self.learner = setting, learner
        self._cells: dict[tuple[tuple[str, ...], Contract | None], Array] = {}

    def finish(
        self, starts: Sequence[tuple[Deal, Node]], choose: Callable[[Decision], int]
    ) -> list[Node]:
        """Return how each auction ends, if the network's seats take the actions from `choose`."""
        nodes, running = [node for _, node in starts], list(range(len(starts)))
        while running:
            asked = {}
            for index in running:
                nodes[index], legal = self._advance(starts[index][0], nodes[index])
                if legal:
                    asked[index] = (starts[index][0], nodes[index], legal)
            running = list(asked)
            for index, decision in zip(running, self._judge([*asked.values()]), strict=True):
                nodes[index] = decision.node.after(decision.legal[choose(decision)])
        return nodes

    def _advance(self, deal: Deal, node: Node) -> tuple[Node, tuple[str, ...]]:
        """Go on to the network's next choice. There are no legal actions if none comes."""
        while node.auction.stage != "over":
            seat = node.auction.turn
            legal = self.setting.legal(node.auction, deal.layout.hands[seat])
            if len(legal) > 1 and seat not in deal.heuristic_seats:
                return node, legal
            node = node.after(deal.heuristic_bid(node, legal) if len(legal) > 1 else legal[0])
        return node, ()

    def _judge(self, asked: Sequence[tuple[Deal, Node, tuple[str, ...]]]) -> list[Decision]:
        if not asked:
            return []
        hands = np.array([deal.features(node) for deal, node, _ in asked])
        features = np.dstack([hands, np.array([node.features(legal) for _, node, legal in asked])])
        decisions = []
        for (deal, node, legal), rows, gains in zip(
            asked, features, gains_of(self.learner, features), strict=True
        ):
            cells = self._cells_of(legal, node.contract)
            decisions.append(Decision(deal, node, legal, rows, cells, gains[cells]))
        return decisions

    def _cells_of(self, legal: tuple[str, ...], contract: Contract | None) -> Array:
        if (legal, contract) not in self._cells:
            names = self.setting.bidder.OUTPUTS
            places = [self.setting.bidder.place_of(action, contract) for action in legal[1:]]
            cells = [row * len(names) + names.index(name) for row, name in places]
            self._cells[legal, contract] = np.array([-1, *cells])
        return self._cells[legal, contract]


def gains_of(learner: Learner, features: Array) -> Array:
    """Return each decision's outputs in one row, and then a zero for its first legal action."""
    outputs = learner(features.reshape(-1, features.shape[-1])).reshape(len(features), -1)
    return np.pad(outputs, ((0, 0), (0, 1)))


def greedily(decision: Decision) -> int:
    return int(decision.gains.argmax())
