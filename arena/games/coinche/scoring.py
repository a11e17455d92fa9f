"""What a deal of Coinche is worth."""

from arena.engine import ScoreLine
from arena.engine.scoring import points_of
from arena.games.coinche.auction import Contract

TRICKS = 8
DEAL_TOTAL = 162
LAST_TRICK = 10
BELOTE = 20
ALL_TRICKS = 250
SLAM = 500
FAILED_BID = 160
LEAST_TO_MAKE = 82

_TEAMS = ("{0} and {2}", "{1} and {3}")


def score_deal(
    contract: Contract, trick_points: int, tricks: int, belote_team: int | None
) -> tuple[list[ScoreLine], bool]:
    """Return the deal's lines and whether the contract is made, from what the takers won."""
    takers = contract.seat % 2

    def line(text: str, ours: float, theirs: float) -> ScoreLine:
        return ScoreLine(text, ((theirs, ours) if takers else (ours, theirs)) * 2)

    took = f"{_TEAMS[takers]} took {tricks} of {TRICKS} tricks"
    if contract.bid == "slam":
        made = tricks == TRICKS
        outcome = line("The slam is made", SLAM, 0) if made else line("The slam fails", 0, SLAM)
        lines = [ScoreLine(took), outcome]
    else:
        stake, times = contract.bid * contract.multiplier, f"{contract.bid} x {contract.multiplier}"
        counted = ALL_TRICKS if tricks == TRICKS else trick_points
        needed, has_belote = max(contract.bid, LEAST_TO_MAKE), belote_team == takers
        made = counted + BELOTE * has_belote >= needed
        with_belote = f" ({counted + BELOTE} with belote)" if has_belote else ""
        lines = [ScoreLine(f"{took}, worth {counted}{with_belote}, and needed {needed}")]
        if made:
            lines.append(line("Tricks", counted, DEAL_TOTAL - trick_points))
            lines.append(line(f"Made, for {times}", stake, 0))
        else:
            lines.append(line(f"Failed, for {FAILED_BID} + {times}", 0, FAILED_BID + stake))
    if belote_team is not None:
        lines.append(line("Belote", *((BELOTE, 0) if belote_team == takers else (0, BELOTE))))
    rounding = [(total + 5) // 10 * 10 - total for total in points_of(lines, 4)[:2]]
    if any(rounding):
        lines.append(ScoreLine("Rounding to tens", rounding * 2))
    return lines, made
