"""Bots of different owners that choose the same cards from the same positions."""

import time
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from arena.contest.entrants import is_handed_out
from arena.engine.deal import IllegalActionError, begin_deal
from arena.engine.game import Game
from arena.rating.totals import BotTotals
from arena.records.audit import Alike
from arena.records.match import DealRecord, MatchResult
from arena.records.settings import HOUSE, Entry, Fixture
from arena.store.home import Home
from arena.store.owners import holder_key
from arena.store.results import Results

_LEAST_CARDS, _ENOUGH_CARDS = 100, 1000
_SHARE_ALIKE = 0.95
# A pair is given up once it has differed this often, and twice as much as alike bots may.
_DIFFERENCES_TO_GIVE_UP = 6
_SHARE_OF_DRAWS_TO_LOOK = 0.6

Pair = tuple[str, str]


def alike_in(
    results: Results,
    game: Game,
    played: Sequence[Fixture],
    totals: Mapping[str, BotTotals],
    entrants: Mapping[str, Entry],
    home: Home,
    deadline: float,
) -> Iterator[Alike]:
    matches = [each for each in played if each.game == game.name]
    return _groups(game.name, _tallies(results, game, matches, totals, deadline), entrants, home)


class _Tally(NamedTuple):
    """The cards that two bots chose from the very same position, and how many were the same."""

    same: int = 0
    compared: int = 0

    @property
    def is_alike(self) -> bool:
        return self.compared >= _LEAST_CARDS and self.same >= _SHARE_ALIKE * self.compared

    @property
    def is_open(self) -> bool:
        too_many = max(_DIFFERENCES_TO_GIVE_UP, 2 * (1 - _SHARE_ALIKE) * self.compared)
        return self.compared < _ENOUGH_CARDS and self.compared - self.same < too_many


def _tallies(
    results: Results,
    game: Game,
    matches: Sequence[Fixture],
    totals: Mapping[str, BotTotals],
    deadline: float,
) -> dict[Pair, _Tally]:
    def is_worth_a_look(pair: Pair) -> bool:
        met = totals[pair[0]].against.get(pair[1]) if pair[0] in totals else None
        if not met or not tallies[pair].is_open:
            return False
        # With further sides at the table, even two copies seldom draw.
        draws = met.drawn / (met.won + met.drawn + met.lost)
        return draws >= _SHARE_OF_DRAWS_TO_LOOK or len(game.sides) > 2

    tallies: dict[Pair, _Tally] = defaultdict(_Tally)
    for fixture in matches:
        if time.monotonic() > deadline:
            break
        rated = [bot for bot in fixture.bots if bot != HOUSE]
        if pairs := [*filter(is_worth_a_look, combinations(rated, 2))]:
            with results.skipping_damage():
                match = results.match(fixture.id)
                assert match is not None
                for pair, is_same in _choices_compared(results, game, match):
                    if pair in pairs:
                        same, compared = tallies[pair]
                        tallies[pair] = _Tally(same + is_same, compared + 1)
                        if not any(tallies[each].is_open for each in pairs):
                            break
    return tallies


def _choices_compared(
    results: Results, game: Game, match: MatchResult
) -> Iterator[tuple[tuple[str, ...], bool]]:
    """Yield two bots, and whether they agreed, for each card that both chose from one position."""
    names = [[match.fixture.bots[bot] for bot in table.seating] for table in match.tables]
    tables = (results.boards(match.fixture.id, number) for number in range(len(names)))
    for boards in zip(*tables, strict=True):
        for one, other in combinations(range(len(names)), 2):
            if not (boards[one].faults or boards[other].faults):
                deals = zip(boards[one].deals, boards[other].deals, strict=False)
                for number, (first, second) in enumerate(deals):
                    for seat, is_same in _cards_compared(game, number, first, second):
                        yield tuple(sorted((names[one][seat], names[other][seat]))), is_same


def _cards_compared(
    game: Game, number: int, first: DealRecord, second: DealRecord
) -> Iterator[tuple[int, bool]]:
    """Go through two records of one deal for as long as they are the same."""
    deal = begin_deal(game, first.dealer, first.layout, number)
    for (_, action), (_, other) in zip(first.moves, second.moves, strict=False):
        if len(deal.legal) > 1 and action in game.pack.positions:
            yield deal.asked_seat, action == other
        if action != other:
            return
        try:
            deal.apply(action)
        except IllegalActionError:  # The rules depend on the board's totals, or have changed.
            return


def _groups(
    game: str, tallies: Mapping[Pair, _Tally], entrants: Mapping[str, Entry], home: Home
) -> Iterator[Alike]:
    """Yield each set of bots that are linked by playing alike, unless one of them is our own."""
    alike = {pair: tally for pair, tally in tallies.items() if tally.is_alike}
    groups: list[set[str]] = []
    for pair in alike:
        linked = set(pair).union(*(group for group in groups if not group.isdisjoint(pair)))
        groups = [*(group for group in groups if group.isdisjoint(pair)), linked]
    for group in sorted(map(sorted, groups)):
        if any(bot not in entrants or is_handed_out(home, entrants[bot]) for bot in group):
            continue
        if len({holder_key(entrants[bot]) for bot in group}) > 1:
            own = [tally for pair, tally in alike.items() if pair[0] in group]
            yield Alike(game, tuple(group), *map(sum, zip(*own, strict=True)))
