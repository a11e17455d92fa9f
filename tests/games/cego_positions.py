"""Whole deals of Cego whose outcome is easy to work out, and auctions that give seat 0 the bid."""

from arena.games.cego import GAME as CEGO
from tests.games.positions import full_deal, play

PASSED = "pass, pass, pass, pass"
UNRAISED = f"{PASSED}, cego, pass, pass, pass"
RUNGS = ("cego", "just-one", "one-pip", "two-pips", "different-pips", "pagat-first")

LOW_TRUMPS = " ".join(f"{rank}T" for rank in range(2, 13))
TOP_TEN = " ".join(f"{rank}T" for rank in range(13, 23))
TOP_ELEVEN = f"12T {TOP_TEN}"
TEN_PIPS = "7S 8S 9S 10S 4H 3H 2H 1H 4D 3D"

LADDER_HANDS = (
    "7S 8S 4H 3H 2H 1H 4D 3D 2D 1D 1T",
    LOW_TRUMPS,
    "9S 10S VS CS QS KS VH CH QH KH 7C",
    "VD CD QD KD 8C 9C 10C VC CC QC KC",
)


def on_the_ladder(name, against_solo=False, hands=LADDER_HANDS, blind=""):
    """Seat 0 has outbid seat 2, and is about to keep. By default the cego is the top ten trumps."""
    if name == "cego":
        dealer, auction = (
            (0, "solo, pass, pass, cego") if against_solo else (3, f"{UNRAISED}, stay")
        )
    else:
        climb = ", hold, ".join(RUNGS[1 : RUNGS.index(name) + 1])
        if against_solo:
            dealer, auction = 0, f"solo, cego, pass, {climb}, pass"
        else:
            dealer, auction = 1, f"{PASSED}, cego, pass, {climb}, pass, pass"
    return play(full_deal(CEGO, *hands, blind=blind, dealer=dealer), auction)
