"""Random deals of Cego, played at given contracts with `heuristic` in every seat."""

from random import Random
from typing import NamedTuple

from arena.engine.board import Board
from arena.engine.cards import Layout, Points
from arena.games import GAMES
from arena.games.cego.auction import Auction, Contract
from arena.games.cego.cards import HAND_SIZE, PAGAT
from arena.games.cego.contracts import CONTRACTS, LADDER
from arena.games.cego.deal import CegoDeal
from benchmarks.duplicates import Act, bundled_act
from benchmarks.phases import Table

GAME = GAMES["cego"].with_house_rules({"deals": 1})
MOST_DRAWS = {"solo": 30, "ultimo": 200, "beggar": 60, "one-trick": 20}
"""For contracts that few hands suit, the most hands to draw, of which the best is played."""


class Played(NamedTuple):
    """A deal in which seat 0 was Eldest and chose the contract."""

    layout: Layout
    contract: str
    points: Points


def played_deals(count: int, rng: Random) -> list[Played]:
    act, names = bundled_act("heuristic"), [*CONTRACTS, "solo", "cego"]
    contracts = [names[number % len(names)] for number in range(count)]
    return [play(layout_for(name, rng), name, act) for name in contracts]


def layout_for(contract: str, rng: Random) -> Layout:
    """Return a deal in which seat 0 may bid the contract, often with a hand that suits it."""

    def draw() -> list[str]:
        while True:
            hand = rng.sample(GAME.pack.cards, HAND_SIZE)
            is_legal = contract not in LADDER or LADDER[contract].is_possible(hand)
            if is_legal and (contract != "ultimo" or PAGAT in hand):
                return hand

    def trumps(hand: list[str]) -> float:
        return sum(1 + int(card[:-1]) / 22 for card in hand if card[-1] == "T")

    def points(hand: list[str]) -> float:
        return sum(map(GAME.card_order(None).value.__getitem__, hand))

    hands = [draw() for _ in range(round(MOST_DRAWS.get(contract, 12) ** rng.random()))]
    if contract in ("solo", "ultimo"):
        hand = max(hands, key=trumps)
    else:
        hand = max(hands, key=points) if contract in LADDER else min(hands, key=trumps)
    rest = [card for card in GAME.pack.cards if card not in hand]
    rng.shuffle(rest)
    return GAME.lay_out(hand + rest)


def play(layout: Layout, contract: str, act: Act) -> Played:
    board = Board(GAME, 3, lambda _: layout, seeds=GAME.seats)
    table, deal = Table(board), board.deal
    assert isinstance(deal, CegoDeal)
    deal.auction = Auction(0, 0, "choice", Contract(0, contract))
    deal.update_legal()
    board.apply("stay")
    table.play([act] * len(GAME.seats))
    return Played(layout, contract, board.totals)
