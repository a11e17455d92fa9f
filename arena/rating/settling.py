"""Whether the first places are settled, and which bots must play on if not.

A place is settled when its holder is clearly ahead of, or shown to be even with, each bot below it.
The contenders are the bots of the pairs that are neither, and that include the holder of a place.

A lead is clear beyond sqrt((1 + 1 / r) ln((1 + r) / alpha²)) standard errors. Here r is the most
observations of any bot over `_PRIOR_OBSERVATIONS`, and alpha is 5% divided by the number of pairs
with a holder. The rule uses no clock and no chance, so anyone can apply it again.
"""

import math
from collections.abc import Sequence

import numpy as np

from arena.rating.estimates import ERROR_RATE, Standard
from arena.rating.evidence import evidence_of
from arena.rating.ratings import RatedGame, Ratings, overall_ratings, rated_game
from arena.rating.totals import Totals
from arena.records.settings import Tournament
from arena.records.standings import Place, Settlement

# The bound is tightest at about twenty times this many observations of a bot.
_PRIOR_OBSERVATIONS = 200


def settling_standard(tournament: Tournament, places: int, games: Sequence[RatedGame]) -> Standard:
    """Return a standard that holds however often it is looked at, by Robbins's normal mixture."""
    most = sum(max((own.boards for own in game.evidence.own), default=1) for game in games)
    candidates = len(tournament.candidates())
    pairs = sum(candidates - place for place in range(1, places + 1))
    play = most / _PRIOR_OBSERVATIONS
    bar = math.sqrt((1 + 1 / play) * (math.log1p(play) - 2 * math.log(ERROR_RATE / max(pairs, 1))))
    return Standard(bar, bar)


def settlement_of(
    tournament: Tournament,
    count: int,
    overall: Ratings,
    standard: Standard,
    is_round_over: bool = True,
) -> Settlement:
    settings, estimates = tournament.settings, overall.estimates
    bots, margin, candidates = estimates.bots, settings.margin or 0, set(tournament.candidates())
    order = sorted(
        (number for number, bot in enumerate(bots) if bot in candidates),
        key=lambda number: (-estimates.values[number], bots[number]),
    )
    leads, needed = estimates.leads(), standard.needed(estimates)
    slopes = overall.share_per_point()  # The margin is a share of wins.
    is_even = (leads + needed) * np.maximum.outer(slopes, slopes) <= margin
    unseen = sorted(candidates.difference(bots))
    places = []
    for place, holder in enumerate(order[:count], start=1):
        close = [other for other in order[place:] if leads[holder, other] <= needed[holder, other]]
        even = [bots[other] for other in close if is_even[holder, other]]
        undecided = [bots[other] for other in close if not is_even[holder, other]]
        places.append(Place(bots[holder], even, undecided + unseen))
    is_settled = is_round_over and bool(places) and not any(place.open for place in places)
    return Settlement(is_settled, margin, places)


def contenders_after(tournament: Tournament, places: int, totals: Totals) -> frozenset[str]:
    """Return the bots that must play on after a whole round."""
    played = map(totals.in_game, tournament.settings.games)
    games = [rated_game(evidence_of(game, sorted(game))) for game in played]
    standard = settling_standard(tournament, places, games)
    return contenders_in(settlement_of(tournament, places, overall_ratings(games), standard))


def contenders_in(settlement: Settlement) -> frozenset[str]:
    """Return the bots in a pair that is neither clear nor even."""
    return frozenset(
        bot for each in settlement.places if each.open for bot in (each.bot, *each.open)
    )
