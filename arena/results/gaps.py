"""This module looks for gaps in an export that a stop by the clock would not have left."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations

from arena.records.export import Header
from arena.records.settings import HOUSE, Tournament
from arena.text import counted

# The clock leaves two bots a match or two apart. Groups also repeat some pairs.
_MATCHES_APART = 3
_SHARE_APART = 0.2


def odd_gaps(header: Header, tournament: Tournament, whole_rounds: int) -> Iterator[str]:
    """Yield a sentence per sign that matches were left out. A late entry gives the same signs."""
    if later := sum(match.round > whole_rounds for match in header.matches):
        yield (
            f"round {whole_rounds} lacks a match, and later rounds have {counted(later, 'match')}. "
            "The clock leaves such a gap only among the last few matches of a run."
        )
    for game in map(tournament.game, header.settings.games):
        meetings = {
            (match.round, pair)
            for match in header.matches
            if match.game == game.name
            for pair in combinations(match.bots, 2)
            if HOUSE not in pair
        }
        met = Counter(bot for _, pair in meetings for bot in pair)
        least, *_, most = sorted(tournament.bots_in(game.name), key=lambda bot: (met[bot], bot))
        usual = max(_MATCHES_APART * (len(game.sides) - 1), _SHARE_APART * met[most])
        if met[most] - met[least] > usual:
            yield (
                f"in {game.name}, {least} has {counted(met[least], 'meeting')} with other bots, "
                f"and {most} has {met[most]:,}. The clock leaves bots more even than that."
            )
