"""This module adds up a bot's summaries for its page."""

from collections import defaultdict
from typing import NamedTuple

from arena.records.match import Fault, Summary, board_id
from arena.store.results import Results

LISTED_FAULTS = 20


class Profile(NamedTuple):
    by_game: dict[str, Summary]
    faults: list[tuple[str, str, Fault]]
    """The first fault of each match comes with its game and its board's id."""


def profile_of(results: Results, bot: str) -> Profile:
    by_game: defaultdict[str, Summary] = defaultdict(Summary)
    faults: list[tuple[str, str, Fault]] = []
    for match, game, summary in results.summaries.of(bot):
        by_game[game].add(summary)
        if summary.first_fault and len(faults) < LISTED_FAULTS:
            table, board, fault = summary.first_fault
            faults.append((game, board_id(match, table, board), fault))
    for total in by_game.values():
        # Levels in their order, and then names.
        kinds = sorted(total.contracts, key=lambda kind: kind.zfill(9) if kind.isdigit() else kind)
        total.contracts = {kind: total.contracts[kind] for kind in kinds}
    return Profile(dict(by_game), faults)
