"""How a finished deal's points came about, in words. They name no hidden card."""

from collections.abc import Callable, Sequence
from typing import Any

from arena.engine.cards import SEATS, partner_of
from arena.engine.deal import Deal
from arena.games.cego.cards import pile_worth
from arena.games.cego.deal import CegoDeal
from arena.games.cego.payments import HALF_THE_PACK, by_card_points, richest_pays, solo
from arena.games.coch import FIRST_COUNT, SECOND_COUNT, CochDeal
from arena.games.coinche import scoring
from arena.games.coinche.deal import CoincheDeal


def explanation_of(game: str, deal: Deal, names: Sequence[str]) -> list[str]:
    """`names` is what to call each seat."""
    return _EXPLANATIONS[game](deal, names)


def _team(seat: int, names: Sequence[str]) -> str:
    return f"{names[seat % 2]} and {names[seat % 2 + 2]}"


def _coch(deal: CochDeal, names: Sequence[str]) -> list[str]:
    lines = []
    for title, values in (("First", FIRST_COUNT), ("Second", SECOND_COUNT)):
        counts = [sum(values[card] for card in deal.pile(team, team + 2)) for team in (0, 1)]
        shares = "; ".join(f"{counts[team]:g} to {_team(team, names)}" for team in (0, 1))
        lines.append(f"{title} count: {shares}.")
        if counts[0] != counts[1]:
            break
    return lines


def _coinche(deal: CoincheDeal, names: Sequence[str]) -> list[str]:
    contract = deal.auction.contract
    if contract is None:
        return ["All passed, so the deal is thrown in."]
    takers = (contract.seat, partner_of(contract.seat))
    tricks = sum(trick.winner in takers for trick in deal.tricks)
    took = sum(deal.order.value[card] for card in deal.pile(*takers))
    took += scoring.LAST_TRICK * (deal.tricks[-1].winner in takers)
    made = deal.winning_team == contract.seat % 2
    opening = f"{_team(contract.seat, names)} took {tricks} of 8 tricks"
    if contract.bid == "slam":
        outcome = "made: they score" if made else "failed: the defenders score"
        lines = [f"{opening}.", f"The slam is {outcome} {scoring.SLAM}."]
    else:
        counted = scoring.ALL_TRICKS if tricks == len(deal.tricks) else took
        stake = f"{contract.bid} x {contract.multiplier}"
        needed = max(contract.bid, scoring.LEAST_TO_MAKE)
        lines = [
            f"{opening}, worth {counted:g}, and needed {needed}.",
            f"Made: they score {counted:g} + {stake}, and the defenders "
            f"{scoring.DEAL_TOTAL - took:g}, each rounded to tens."
            if made
            else f"Failed: they score 0, and the defenders {scoring.FAILED_BID} + {stake}.",
        ]
    holder = {card: seat for trick in deal.tricks for seat, card in trick.plays}
    if (seat := holder["K" + contract.trump]) == holder["Q" + contract.trump]:
        lines.insert(1, f"Belote adds {scoring.BELOTE} for {_team(seat, names)}.")
    return lines


def _cego(deal: CegoDeal, names: Sequence[str]) -> list[str]:
    assert deal.points is not None
    seat, name, against_solo = deal.contract
    share = deal.points[seat] / 3
    transfer = f"{'gets' if share >= 0 else 'pays'} {abs(share):g} {'from' if share >= 0 else 'to'}"
    stake = deal.terms.stake + against_solo
    if deal.terms.pay in (by_card_points, solo):
        worth = pile_worth([*deal.pile(seat), *deal.laid_away])
        times = 1 if name == "solo" and worth <= HALF_THE_PACK else stake
        return [
            f"{names[seat]} played {name}{' against a solo' * against_solo}. Its tricks and the "
            f"ten cards laid away are worth {worth}.",
            f"({worth} - {HALF_THE_PACK}) x {times}: it {transfer} each other seat.",
        ]
    if deal.terms.lost_once:
        tricks = sum(trick.winner == seat for trick in deal.tricks)
        return [
            f"{names[seat]} {'won' if share > 0 else 'lost'} its {name}, taking {tricks} of "
            f"{len(deal.tricks)} tricks: it {transfer} each other seat."
        ]
    if deal.terms.pay is richest_pays:
        worths = ", ".join(f"{names[each]} {pile_worth(deal.pile(each))}" for each in SEATS)
        return [f"In {name} the richest pile pays {stake} to each other seat: {worths}."]
    loser = names[deal.tricks[-1].winner]
    return [f"In {name}, {loser} won the last trick, and pays {stake} to each other seat."]


_EXPLANATIONS: dict[str, Callable[[Any, Sequence[str]], list[str]]] = {
    "coch": _coch,
    "coinche": _coinche,
    "cego": _cego,
}
