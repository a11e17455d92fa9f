"""This module adds up a bot's summaries for its page."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, islice, zip_longest
from typing import NamedTuple, TypeVar

from arena.records.match import Fault, Summary, board_id
from arena.store.results import Results

LISTED_FAULTS = 20

_Item = TypeVar("_Item")


class Profile(NamedTuple):
    by_game: dict[str, Summary]
    faults: list[tuple[str, str, Fault]]
    """The first fault of a match comes with its game and its board's id. Games take turns."""


def profile_of(results: Results, bot: str) -> Profile:
    by_game: defaultdict[str, Summary] = defaultdict(Summary)
    faults: defaultdict[str, list[tuple[str, str, Fault]]] = defaultdict(list)
    others = (each.bot for each in results.disqualified() if each.bot != bot)
    void = {match for other in others for match, _, _ in results.summaries.of(other)}
    for match, game, summary in results.summaries.of(bot):
        if match in void:
            continue
        by_game[game].add(summary)
        if summary.first_fault and len(faults[game]) < LISTED_FAULTS:
            table, board, fault = summary.first_fault
            faults[game].append((game, board_id(match, table, board), fault))
    for total in by_game.values():
        # Levels in their order, and then names.
        kinds = sorted(total.contracts, key=lambda kind: kind.zfill(9) if kind.isdigit() else kind)
        total.contracts = {kind: total.contracts[kind] for kind in kinds}
    listed = islice(in_turn(faults.values()), max(LISTED_FAULTS, len(faults)))
    return Profile(dict(by_game), list(listed))


def in_turn(sources: Iterable[Iterable[_Item]]) -> Iterator[_Item]:
    """Yield the first item of each source, then the second of each, and so on."""
    return (item for item in chain.from_iterable(zip_longest(*sources)) if item is not None)
