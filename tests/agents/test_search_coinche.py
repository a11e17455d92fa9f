"""The search bot's own engine for Coinche agrees with the referee's, and its guesses fit."""

import random
from importlib import import_module
from itertools import islice

import pytest

from tests.agents.tables import position
from tests.games.random_play import played_deals
from tests.sdk.replays import board_of, view_on

# Importing `tables` has loaded the bot's modules under these names.
cards, policy, scoring = (import_module(f"coinche_{n}") for n in ("cards", "policy", "scoring"))
Beliefs, Table = import_module("coinche_beliefs").Beliefs, import_module("coinche_table").Table


def deals_at_first_lead(count):
    """Yield each board once its auction is over, with its contract and the cards to come."""
    for record in played_deals("coinche")[:count]:
        board = board_of("coinche", record.dealer, record.layout)
        actions = [action for _, action in record.moves()]
        if len(actions) > 32:
            for action in actions[:-32]:
                board.apply(action)
            yield board, view_on(board).contract, actions[-32:]


def test_its_legal_cards_and_scores_are_the_referees():
    checked = 0
    for board, contract, plays in deals_at_first_lead(200):
        deal, (declarer, _, trump, *_) = board.deal, contract
        dealt = [cards.bits_of(deal.hands[(declarer + step) % 4], trump) for step in range(4)]
        table, numbers = Table((deal.turn - declarer) % 4), cards.NUMBERS[trump]
        for card in plays:
            legal = policy.ratings(table.options(dealt[table.turn] & table.out))
            assert set(legal) == {numbers[each] for each in deal.legal}
            table.play(numbers[card])
            board.apply(card)
        lead = scoring.takers_lead(contract, table, scoring.belote_in(dealt))
        # The referee rounds each side's points to tens.
        assert lead == pytest.approx(deal.points[declarer] - deal.points[declarer - 1], abs=9)
        checked += 1
    assert checked > 50


def test_every_guess_replays_on_the_referees_engine_with_the_same_announcements():
    random.seed(1)
    for number, (board, contract, plays) in enumerate(deals_at_first_lead(60)):
        for card in plays[: number % 28]:
            board.apply(card)
        view, numbers = view_on(board), cards.NUMBERS[contract.trump]
        for dealt in islice(Beliefs(view, contract.seat, contract.trump).samples(), 0, 20, 5):
            hands = [dealt[(seat - contract.seat) % 4] for seat in range(4)]
            order = [card for hand in hands for card in numbers if hand >> numbers[card] & 1]
            guess = board_of("coinche", view.dealer, board.game.lay_out(order))
            for _, action in view.moves:
                guess.apply(action)
            again = view_on(guess)
            assert (again.hand, again.announcements) == (view.hand, view.announcements)


def test_the_bidder_is_guessed_to_hold_the_jack():
    random.seed(1)
    moves = "pass, bid 100 H, decline, pass, pass, pass"
    view = position("coinche", {0: "7H 7S 8S AS 7D KD 8C 9C"}, moves)
    guesses = islice(Beliefs(view, 1, "H").samples(), 500)
    assert sum(dealt[0] >> cards.NUMBERS["H"]["JH"] & 1 for dealt in guesses) > 300
