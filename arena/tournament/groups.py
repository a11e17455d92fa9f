"""Groups in which every pair of bots meets, in few matches and with even shares."""

from collections.abc import Iterable, Iterator, Sequence
from heapq import heappop, heappush

Group = tuple[str, ...]


def covering_groups(
    bots: Sequence[str], size: int, earlier: Iterable[Group], kept: Iterable[Group] = ()
) -> list[Group]:
    """Return the `kept` groups, the `earlier` ones that are still of use, and new ones as needed.

    So a late entry undoes no match, and planning again changes nothing. Ties are broken by the
    order of `bots`.
    """
    if len(bots) <= size:
        return [tuple(sorted(bots))]
    cover = _Cover(len(bots), size)
    index = {bot: number for number, bot in enumerate(bots)}
    for groups, is_kept in ((dict.fromkeys(kept), True), (earlier, False)):
        for group in groups:
            members = [index[bot] for bot in dict.fromkeys(group) if bot in index]
            if len(members) == size and (is_kept or cover.is_new(members)):
                cover.add(members)
    while any(cover.unmet):
        cover.add(cover.best_group())
    return [tuple(sorted(bots[member] for member in members)) for members in cover.groups]


class _Cover:
    """A set of bots is an integer with a bit per bot, so that no step loops over all of them."""

    def __init__(self, bots: int, size: int) -> None:
        self._size = size
        self._everyone = 2**bots - 1
        self.groups: list[list[int]] = []
        self.unmet = [self._everyone ^ (1 << bot) for bot in range(bots)]
        """Each bot has the set that it has still to meet."""
        self._matches = [0] * bots
        self._by_matches = [self._everyone]
        """The set at each index has played that many matches."""
        self._fewest = 0
        self._neediest = [self._need(bot) for bot in range(bots)]
        """A heap that also holds outdated entries, which `best_group` drops."""

    def is_new(self, members: list[int]) -> bool:
        return any(self.unmet[bot] & _mask(members) for bot in members)

    def add(self, members: list[int]) -> None:
        self.groups.append(members)
        others, by_matches = ~_mask(members), self._by_matches
        for bot in members:
            self.unmet[bot] &= others
            self._matches[bot] = matches = self._matches[bot] + 1
            if matches == len(by_matches):
                by_matches.append(0)
            by_matches[matches - 1] ^= 1 << bot
            by_matches[matches] ^= 1 << bot
            heappush(self._neediest, self._need(bot))
        while not by_matches[self._fewest]:
            self._fewest += 1

    def best_group(self) -> list[int]:
        while self._neediest[0] != self._need(first := self._neediest[0][-1]):
            heappop(self._neediest)
        members = [first]
        while len(members) < self._size:
            members.append(self._best_addition(members))
        return members

    def _need(self, bot: int) -> tuple[int, int, int]:
        return -self.unmet[bot].bit_count(), self._matches[bot], bot

    def _best_addition(self, members: list[int]) -> int:
        """Return the bot that is new to the most members.

        Ties go to one that leaves a choice of bots new to all, and then to the fewest matches.
        """
        unmet = self.unmet
        new_to_at_least = [self._everyone ^ _mask(members), *[0] * len(members)]
        for member in members:
            for count in range(len(members), 0, -1):
                new_to_at_least[count] |= new_to_at_least[count - 1] & unmet[member]
        best, new_to_all = next(filter(None, reversed(new_to_at_least))), new_to_at_least[-1]
        if new_to_all and len(members) < self._size - 1:
            for bot in self._by_fewest_matches(best):
                if unmet[bot] & new_to_all:
                    return bot
        return next(self._by_fewest_matches(best))

    def _by_fewest_matches(self, bots: int) -> Iterator[int]:
        for matches in range(self._fewest, len(self._by_matches)):
            level = bots & self._by_matches[matches]
            while level:
                yield (lowest := level & -level).bit_length() - 1
                level ^= lowest


def _mask(members: list[int]) -> int:
    mask = 0
    for member in members:
        mask |= 1 << member
    return mask
