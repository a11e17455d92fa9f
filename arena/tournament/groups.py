"""This module groups bots so that every pair meets, in few matches and with even shares."""

from collections.abc import Iterable, Sequence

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
    def __init__(self, bots: int, size: int) -> None:
        self._size = size
        self.groups: list[list[int]] = []
        self.unmet = [(2**bots - 1) ^ (1 << bot) for bot in range(bots)]
        """Each bot has a bit per bot that it has still to meet."""
        self._matches = [0] * bots

    def is_new(self, members: list[int]) -> bool:
        return any(self.unmet[bot] & _mask(members) for bot in members)

    def add(self, members: list[int]) -> None:
        self.groups.append(members)
        for bot in members:
            self.unmet[bot] &= ~_mask(members)
            self._matches[bot] += 1

    def best_group(self) -> list[int]:
        bots = range(len(self.unmet))
        members = [max(bots, key=lambda bot: (self.unmet[bot].bit_count(), -self._matches[bot]))]
        while len(members) < self._size:
            members.append(self._best_addition(members))
        return members

    def _best_addition(self, members: list[int]) -> int:
        seated = _mask(members)
        unmet = self.unmet
        wanted_by_all = -1
        for member in members:
            wanted_by_all &= unmet[member]
        has_room = len(members) < self._size - 1

        def merit(bot: int) -> tuple[int, bool, int]:
            leaves_a_full_choice = has_room and bool(unmet[bot] & wanted_by_all)
            return (unmet[bot] & seated).bit_count(), leaves_a_full_choice, -self._matches[bot]

        return max((bot for bot in range(len(unmet)) if bot not in members), key=merit)


def _mask(members: list[int]) -> int:
    return sum(1 << member for member in members)
