"""What a deal is worth, and when the board ends."""

from typing import TYPE_CHECKING

from arena.engine.cards import Points, team_ahead, team_scores

if TYPE_CHECKING:
    from arena.engine.deal import Deal
    from arena.games.coinche.auction import Contract

DEAL_TOTAL = 162
LAST_TRICK = 10
BELOTE = 20
ALL_TRICKS = 250
SLAM = 500
FAILED_BID = 160
LEAST_TO_MAKE = 82
TARGET = 2000
MOST_DEALS = 100


def score_deal(
    contract: "Contract", trick_points: int, all_tricks: bool, belote_team: int | None
) -> tuple[Points, int]:
    """Each seat's points and the winning team, from what the takers won in tricks."""
    takers = contract.seat % 2
    if contract.bid == "slam":
        made = all_tricks
        ours, theirs = (SLAM, 0) if made else (0, SLAM)
    else:
        stake = contract.bid * contract.multiplier
        counted = ALL_TRICKS if all_tricks else trick_points
        made = counted + BELOTE * (belote_team == takers) >= max(contract.bid, LEAST_TO_MAKE)
        if made:
            ours, theirs = counted + stake, DEAL_TOTAL - trick_points
        else:
            ours, theirs = 0, FAILED_BID + stake
    totals = [theirs, ours] if takers else [ours, theirs]
    if belote_team is not None:
        totals[belote_team] += BELOTE
    return tuple((total + 5) // 10 * 10 for total in totals) * 2, takers if made else 1 - takers


def board_scores(deals: int, totals: Points, last: "Deal") -> Points | None:
    ahead = team_ahead(totals[0], totals[1])
    if max(totals) >= TARGET:
        return team_scores(last.winning_team if ahead is None else ahead)
    return team_scores(ahead) if deals >= MOST_DEALS else None
