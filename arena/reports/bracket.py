"""The words for a knockout's ties."""

from collections.abc import Mapping

from arena.records.games import GameInfo
from arena.records.standings import Tie

SHOW = "Luck plays a large part in a knockout. A round robin gives more reliable rankings."

_DECIDED_BY = {
    "further boards": "after further boards",
    "seed": "level, so the higher seed wins",
    "bye": "bye",
}


def shares_of(tie: Tie) -> tuple[str, str]:
    """Return each bot's share of the wins, with the decimals that it takes to tell them apart."""
    if tie.share is None or not tie.by:
        return "", ""
    decimals = next((n for n in range(4) if round(100 * tie.share, n) != 50), 0)
    percent = round(100 * tie.share, decimals)
    return f"{percent:.{decimals}f}%", f"{100 - percent:.{decimals}f}%"


def how_decided(tie: Tie) -> str:
    """Return what there is to say beside the shares, which is usually nothing."""
    return _DECIDED_BY.get(tie.by or "", "")


def results_by_game(tie: Tie, games: Mapping[str, GameInfo], side: int = 0) -> list[str]:
    """Return one bot's wins, draws and losses in each game, as in "Hearts 12-3-7"."""
    return [
        "{} {}-{}-{}".format(
            games[game].title, *(met.won, met.drawn, met.lost)[:: -1 if side else 1]
        )
        for game, met in tie.games.items()
        if game in games
    ]
