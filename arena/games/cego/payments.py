"""The ways in which a deal of Cego is paid. Each contract names one."""

from collections.abc import Sequence
from typing import NamedTuple

from arena.engine import ScoreLine
from arena.engine.cards import Trick
from arena.games.cego.cards import PAGAT, SEATS, pile_worth

HALF_THE_PACK = 35
TRICKS = 11


class Outcome(NamedTuple):
    seat: int
    """The declarer, or Eldest in the games that have none."""
    contract: str
    stake: int
    tricks: Sequence[Trick]
    piles: Sequence[Sequence[str]]
    """Each seat's pile. The declarer's includes the cards laid away."""


def by_card_points(outcome: Outcome) -> list[ScoreLine]:
    return _by_margin(outcome, "the ten cards laid away", stake_if_lost=outcome.stake)


def solo(outcome: Outcome) -> list[ScoreLine]:
    return _by_margin(outcome, "the cego", stake_if_lost=1)


def ultimo(outcome: Outcome) -> list[ScoreLine]:
    plays, winner = outcome.tricks[-1]
    if (tricks := len(outcome.tricks)) < TRICKS:
        return _wager(outcome, False, f"since its Pagat was forced out in trick {tricks}")
    if (winner, PAGAT) in plays:
        return _wager(outcome, True, "taking the last trick with the Pagat")
    return _wager(outcome, False, "since its Pagat was beaten in the last trick")


def one_trick(outcome: Outcome) -> list[ScoreLine]:
    return _wager(outcome, _tricks_won(outcome.seat, outcome.tricks) == 1)


def beggar(outcome: Outcome) -> list[ScoreLine]:
    return _wager(outcome, _tricks_won(outcome.seat, outcome.tricks) == 0)


def richest_pays(outcome: Outcome) -> list[ScoreLine]:
    worths = [pile_worth(pile) for pile in outcome.piles]
    richest = [seat for seat in SEATS if worths[seat] == max(worths)]
    payers = [outcome.seat] if outcome.seat in richest else richest
    listed = ", ".join(f"{{{seat}}} {worths[seat]}" for seat in SEATS)
    return [
        ScoreLine(f"In {outcome.contract} the richest pile pays: {listed}"),
        *(_collects(payer, -outcome.stake) for payer in payers),
    ]


def last_trick_pays(outcome: Outcome) -> list[ScoreLine]:
    loser = outcome.tricks[-1].winner
    return [
        ScoreLine(f"In {outcome.contract}, {{{loser}}} won the last trick"),
        _collects(loser, -outcome.stake),
    ]


def pagat_played(declarer: int, tricks: Sequence[Trick]) -> bool:
    return (declarer, PAGAT) in tricks[-1].plays


def second_trick_won(declarer: int, tricks: Sequence[Trick]) -> bool:
    return _tricks_won(declarer, tricks) > 1


def trick_won(declarer: int, tricks: Sequence[Trick]) -> bool:
    return tricks[-1].winner == declarer


def _tricks_won(seat: int, tricks: Sequence[Trick]) -> int:
    return sum(trick.winner == seat for trick in tricks)


def _by_margin(outcome: Outcome, other_cards: str, stake_if_lost: int) -> list[ScoreLine]:
    seat = outcome.seat
    worth = pile_worth(outcome.piles[seat])
    stake = outcome.stake if worth > HALF_THE_PACK else stake_if_lost
    from_each = (worth - HALF_THE_PACK) * stake
    return [
        ScoreLine(
            f"{{{seat}}} played {outcome.contract}. Its tricks and {other_cards} are "
            f"worth {worth}, and ({worth} - {HALF_THE_PACK}) x {stake} = {from_each}"
        ),
        _collects(seat, from_each),
    ]


def _wager(outcome: Outcome, won: bool, how: str = "") -> list[ScoreLine]:
    seat, tricks = outcome.seat, outcome.tricks
    how = how or f"taking {_tricks_won(seat, tricks)} of {len(tricks)} tricks"
    return [
        ScoreLine(f"{{{seat}}} {'won' if won else 'lost'} its {outcome.contract}, {how}"),
        _collects(seat, outcome.stake if won else -outcome.stake),
    ]


def _collects(collector: int, from_each: int) -> ScoreLine:
    transfer = f"gets {from_each} from" if from_each >= 0 else f"pays {-from_each} to"
    return ScoreLine(
        f"{{{collector}}} {transfer} each other seat",
        [3 * from_each if seat == collector else -from_each for seat in SEATS],
    )
