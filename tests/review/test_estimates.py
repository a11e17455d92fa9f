import math
from itertools import cycle, islice
from random import Random
from statistics import fmean

import pytest

from arena.analysis.review import judging, reviewing
from arena.analysis.review.costs import Cost, cost_of
from arena.analysis.review.guesses import Table, guesses, model_of
from arena.analysis.review.judging import Decision, Pace, Reference, priced_again
from arena.analysis.review.reviewing import costliest_of
from arena.analysis.review.stretches import Stretch
from arena.analysis.review.topics import (
    OTHER_BID,
    OTHER_CALL,
    PASSED,
    TOO_HIGH,
    Topic,
    topics_of,
)
from arena.engine.deal import begin_deal
from arena.engine.keyed_random import KeyedRandom
from arena.games import GAMES
from arena.rating.group_mean import estimate_of
from arena.records.games import GameInfo
from arena.records.settings import Limits
from arena.referee.board import play_board

COINCHE = GAMES["coinche"]


def table_after(game, *actions, board=0):
    """Seat 0 is the first to speak."""
    table = Table(begin_deal(game, 3, KeyedRandom(b"review").layout(game, board, 0)))
    for action in actions:
        table.apply(action)
    return table


def decision_at(table, chosen, better, board="board"):
    deal = table.deal
    start = (deal.number, deal.dealer, deal.layout, deal.totals)
    return Decision(
        GameInfo.of(deal.game), board, *start, tuple(deal.moves()), (chosen,), (better,)
    )


def test_a_cost_does_not_depend_on_how_the_hidden_cards_lay():
    decision = decision_at(table_after(COINCHE, "bid 90 H", "decline"), "coinche", "pass")
    bidder, own, partners, last = decision.layout.hands
    other = decision._replace(layout=decision.layout._replace(hands=(last, own, bidder, partners)))
    assert priced_again(decision, "seed") == priced_again(other, "seed")
    assert priced_again(decision, "seed") != priced_again(decision, "another seed")


def test_guesses_give_a_bidder_the_cards_that_explain_its_bid():
    table = table_after(COINCHE, "bid 100 H", "decline")
    trump = next(suit for suit in "HSDC" if f"J{suit}" not in table.deal.hands[1])
    history, rng = table_after(COINCHE, f"bid 100 {trump}", "decline").history(), Random(1)
    firsts = [next(guesses(history, rng)) for _ in range(30)]
    assert fmean(f"J{trump}" in each.deal.hands[0] for each in firsts) > 0.55  # By chance, 1/3.


@pytest.mark.parametrize("name", ["coch", "coinche", "cego"])
def test_every_guess_shows_the_seat_what_it_saw(name):
    game, rng = GAMES[name], Random(1)
    for board in range(4):
        table = table_after(game, board=board)
        while legal := table.deal.legal:
            if rng.random() < 0.1:
                history = table.history()
                for guess in islice(guesses(history, rng), 2):
                    assert (guess.history(), list(guess.deal.legal)) == (history, list(legal))
            table.apply(rng.choice(legal) if board % 2 else model_of(game)(table.view()))


@pytest.mark.slow
class InProcess:
    def as_finished(self, calls):
        return ((key, call()) for key, call in calls)


def test_a_sure_cost_is_listed_before_a_larger_one_that_may_be_luck(monkeypatch):
    prices = {"lucky": cycle([2000, -1000]), "sure": cycle([99, 101])}
    monkeypatch.setattr(reviewing, "priced_again", lambda each, seed: next(prices[each.board]))
    both = [decision_at(table_after(COINCHE), "bid 110 S", "pass", board) for board in prices]
    found = costliest_of(both, InProcess(), math.inf)
    assert [(each.decision.board, each.cost.mean) for each in found] == [
        ("sure", 100),
        ("lucky", 500),
    ]


def test_picking_the_costliest_does_not_inflate_their_cost():
    # All are one position, so whatever sets the largest estimates apart is noise.
    table, rng = table_after(COINCHE), Random(1)
    truth = fmean(
        cost_of(table.history(), ("bid 110 S",), ("pass",), 12, rng).points for _ in range(60)
    )
    alike = [decision_at(table, "bid 110 S", "pass", f"board {n}") for n in range(20)]
    rough = sorted(priced_again(each, "rough") for each in alike)[-5:]
    reported = [each.cost.mean for each in costliest_of(alike, InProcess(), math.inf)]
    assert abs(fmean(reported) - truth) < (fmean(rough) - truth) / 3


@pytest.mark.parametrize(
    ("game", "before", "chosen", "better", "mistake"),
    [
        ("coinche", [], "bid 120 H", "pass", TOO_HIGH),
        ("coinche", [], "slam S", "bid 90 H", TOO_HIGH),
        ("coinche", [], "bid 80 H", "bid 100 H", OTHER_BID),
        ("coinche", [], "bid 80 C", "bid 80 S", OTHER_BID),
        ("coinche", [], "pass", "bid 80 H", PASSED),
        ("coinche", ["bid 80 H"], "decline", "coinche", OTHER_CALL),
        ("coinche", ["bid 80 H", "coinche"], "surcoinche", "decline", OTHER_CALL),
        ("cego", [], "solo", "pass", TOO_HIGH),
        ("cego", [], "pass", "solo", PASSED),
    ],
)
def test_a_mistake_in_the_auction_is_named(game, before, chosen, better, mistake):
    found = topics_of(table_after(GAMES[game], *before).deal, chosen, better)
    assert Topic("auction", "mistake", mistake) in found


def test_deals_that_share_their_cards_count_as_one_in_the_interval():
    once, twice = estimate_of([1, 5, 3], [1, 1, 1]), estimate_of([2, 10, 6], [2, 2, 2])
    assert once == twice
    assert once.interval == pytest.approx((3 - 4.968, 3 + 4.968), abs=0.001)


def test_smoothing_changes_only_a_coinche_deal_that_was_close():
    gaps = {}
    for board in range(40):
        table = table_after(COINCHE, "bid 80 H", "decline", "pass", "pass", "pass", board=board)
        table.finish(model_of(COINCHE))
        taken = sum(map(table.deal.order.value.get, table.deal.pile(0, 2)))
        gaps[taken] = abs(table.deal.smoothed_points()[0] - table.deal.points[0])
    assert all(gap > 20 for taken, gap in gaps.items() if 70 <= taken <= 75)
    assert {gap for taken, gap in gaps.items() if taken < 28} == {0}


@pytest.mark.slow
def test_a_hurried_review_judges_every_call_and_scales_the_cards_up(monkeypatch):
    """The reference always differs, and each difference costs one point."""
    monkeypatch.setattr(judging, "Seat", lambda *arguments: LastLegal())
    monkeypatch.setattr(judging, "cost_of", lambda *arguments: Cost(1, 1))
    game, keyed = COINCHE.with_house_rules({"deals": 4}), KeyedRandom(b"hurry")
    records = {n: play_board(keyed.board(game, n), [Opener()] * 4) for n in range(40)}
    stretch = Stretch(GameInfo.of(game), "match", 0, (0, 2), keyed.key, Limits(), records)

    def totals(is_hurried):
        judged = judging.judge(stretch, Reference(None, None), Pace(math.inf, is_hurried))
        return [
            sum(getattr(deal, what).get(Topic(phase), 0) for deal in judged.deals)
            for phase in game.phases
            for what in ("decisions", "lost")
        ]

    (*calls, cards, lost), (*same_calls, fewer, scaled) = totals(False), totals(True)
    assert calls == same_calls
    assert fewer == pytest.approx(cards / 2, rel=0.1)
    assert scaled == pytest.approx(lost, rel=0.1)


class LastLegal:
    def join(self, board):
        pass

    def choose(self, board):
        return board.deal.legal[-1]

    def close(self):
        pass


class Opener:
    def join(self, board):
        pass

    def choose(self, board):
        return "bid 80 S" if "bid 80 S" in board.deal.legal else board.deal.legal[0]
