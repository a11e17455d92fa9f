"""The ways in which a deal of Cego is paid. The contract table gives each contract one."""

from collections.abc import Sequence
from typing import NamedTuple

from arena.engine.cards import SEATS, Points, Trick
from arena.games.cego.cards import PAGAT, pile_worth

HALF_THE_PACK = 35
TRICKS = 11


class Outcome(NamedTuple):
    seat: int
    """The declarer, or Eldest in the games that have none."""
    stake: int
    tricks: Sequence[Trick]
    piles: Sequence[Sequence[str]]
    """Each seat's cards, with those laid away in the declarer's."""


def by_card_points(outcome: Outcome) -> Points:
    return _collects(outcome.seat, _margin(outcome) * outcome.stake)


def solo(outcome: Outcome) -> Points:
    margin = _margin(outcome)
    return _collects(outcome.seat, margin * outcome.stake if margin > 0 else margin)


def ultimo(outcome: Outcome) -> Points:
    plays, winner = outcome.tricks[-1]
    return _wager(outcome, len(outcome.tricks) == TRICKS and (winner, PAGAT) in plays)


def one_trick(outcome: Outcome) -> Points:
    return _wager(outcome, _tricks_won(outcome.seat, outcome.tricks) == 1)


def beggar(outcome: Outcome) -> Points:
    return _wager(outcome, _tricks_won(outcome.seat, outcome.tricks) == 0)


def richest_pays(outcome: Outcome) -> Points:
    worths = [pile_worth(pile) for pile in outcome.piles]
    richest = [seat for seat in SEATS if worths[seat] == max(worths)]
    payers = [outcome.seat] if outcome.seat in richest else richest
    payments = [_collects(payer, -outcome.stake) for payer in payers]
    return tuple(sum(payment[seat] for payment in payments) for seat in SEATS)


def last_trick_pays(outcome: Outcome) -> Points:
    return _collects(outcome.tricks[-1].winner, -outcome.stake)


def pagat_played(declarer: int, tricks: Sequence[Trick]) -> bool:
    return (declarer, PAGAT) in tricks[-1].plays


def second_trick_won(declarer: int, tricks: Sequence[Trick]) -> bool:
    return _tricks_won(declarer, tricks) > 1


def trick_won(declarer: int, tricks: Sequence[Trick]) -> bool:
    return tricks[-1].winner == declarer


def _margin(outcome: Outcome) -> int:
    return pile_worth(outcome.piles[outcome.seat]) - HALF_THE_PACK


def _tricks_won(seat: int, tricks: Sequence[Trick]) -> int:
    return sum(trick.winner == seat for trick in tricks)


def _wager(outcome: Outcome, won: bool) -> Points:
    return _collects(outcome.seat, outcome.stake if won else -outcome.stake)


def _collects(collector: int, from_each: int) -> Points:
    return tuple(3 * from_each if seat == collector else -from_each for seat in SEATS)
