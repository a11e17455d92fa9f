"""A comparison's difference per deal, split by role and by contract."""

from collections import Counter, defaultdict
from copy import copy
from typing import NamedTuple

from arena.analysis.comparison.duel import HOUSE_BOT, A, B, Duel
from arena.rating.group_mean import Estimate, GroupMean

_WHOLE = ("", "all")


class Part(NamedTuple):
    """The deals in which a bot had one role, or which had one contract."""

    aspect: str
    """`role` or `contract`, whose parts each add up to the whole; or nothing, for the whole."""
    name: str
    deals: tuple[int, int]
    """How many such deals A played, and B."""
    difference: Estimate
    """A's points in them less B's, over the count of all deals."""


class Breakdown:
    def __init__(self) -> None:
        self._means: dict[tuple[str, str], GroupMean] = {}
        self._deals: Counter[tuple[str, str, int]] = Counter()
        self._of_none = GroupMean()
        """The sums of a part that has not come up yet."""

    def add(self, duel: Duel) -> None:
        leads: defaultdict[tuple[str, str], float] = defaultdict(float)
        count, game = len(duel.leads_by_deal()), duel.game
        for table, seating in enumerate(duel.seatings):
            sides = {seating[side[0]]: side for side in game.sides if seating[side[0]] != HOUSE_BOT}
            for deal in duel.finished_deals(table):
                assert deal.points is not None
                contract = deal.declaration()
                for bot, side in sides.items():
                    role = contract.role_of(side) if contract else "no contract"
                    kind = contract.kind if contract else "no contract"
                    for part in (_WHOLE, ("role", role), ("contract", kind)):
                        # With two sides, each bot plays the deal at both tables.
                        leads[part] += deal.points[side[0]] / len(sides) * (1 if bot == A else -1)
                        self._deals[(*part, bot)] += 1
        if count:
            for part in leads.keys() - self._means.keys():
                self._means[part] = copy(self._of_none)
            for part, mean in self._means.items():
                mean.add(leads[part], count)
            self._of_none.add(0, count)

    def parts(self) -> list[Part]:
        """Return the whole, then the roles and the contracts, each from the largest difference."""
        parts = [
            Part(*key, (self._deals[(*key, A)], self._deals[(*key, B)]), mean.estimate())
            for key, mean in self._means.items()
        ]
        order = ["", "role", "contract"]
        parts.sort(
            key=lambda part: (order.index(part.aspect), -abs(part.difference.mean), part.name)
        )
        has_contracts = any(part.aspect and part.name != "no contract" for part in parts)
        return parts if has_contracts else parts[:1]
