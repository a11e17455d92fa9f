"""Pairings and deals for each round."""

import hashlib
import secrets
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from heapq import heappop, heappush
from itertools import combinations

from arena.engine.keyed_random import KeyedRandom
from arena.errors import InputError
from arena.records.match import MatchSpec
from arena.records.settings import HOUSE, Fixture, Tournament
from arena.sandbox.program import SandboxConfig
from arena.tournament.seatings import seatings_of

MAX_MATCHES = 2_000_000
MAX_ROUNDS = 1000
MAX_OPEN_ROUNDS = 100_000
"""A time budget, or `settle` with no `rounds`, plays this many rounds at most."""

Group = tuple[str, ...]


def new_secret(seed: int | None) -> bytes:
    if seed is None:
        return secrets.token_bytes(32)
    return hashlib.sha256(f"seed {seed}".encode()).digest()


class Rounds:
    """Any round of a round robin, with its matches by game and then bots.

    Groups that were `planned` by the last run are kept, and those `played` before are preferred.
    """

    is_gauntlet = False

    def __init__(
        self,
        tournament: Tournament,
        played: Iterable[Fixture] = (),
        planned: Iterable[Fixture] = (),
        draw: KeyedRandom | None = None,
        with_ids: bool = True,
    ) -> None:
        self._tournament, self._with_ids = tournament, with_ids
        self._kept, self._earlier = _groups_in(planned), _groups_in(played)
        self._draw = draw or KeyedRandom(tournament.secret)

    def fixtures(self, number: int, only: Collection[str] | None = None) -> list[Fixture]:
        """Return a round's matches, or those of them that have one of the bots in `only`."""
        tournament, fixtures = self._tournament, []
        for game in tournament.settings.games:
            version_of = _versions_in(tournament, game)
            for group in self._groups(game, number):
                if only is None or any(bot in only for bot in group):
                    place = (game, number, group, tuple(map(version_of.__getitem__, group)))
                    fixtures.append(
                        fixture_of(tournament, *place, self.is_gauntlet)
                        if self._with_ids
                        else Fixture("", *place, self.is_gauntlet)
                    )
        return fixtures

    def schedule(self) -> list[Fixture]:
        """Return the matches of every round, in order."""
        count = self._tournament.settings.rounds
        if (matches := self._matches_per_round() * count) > MAX_MATCHES:
            raise InputError(
                f"that is about {matches:,} matches, and the limit is {MAX_MATCHES:,}. Use fewer "
                "rounds, with more boards in each match."
            )
        return [fixture for number in range(count) for fixture in self.fixtures(number)]

    def pairs(self, game: str) -> Iterable[Group]:
        """Return the pairs of bots that meet in each round."""
        return combinations(sorted(self._tournament.bots_in(game)), 2)

    def most_under_a_budget(self) -> int:
        return min(MAX_OPEN_ROUNDS, MAX_MATCHES // self._matches_per_round())

    def _matches_per_round(self) -> int:
        return max(sum(map(self._matches_in, self._tournament.settings.games)), 1)

    def _matches_in(self, game: str) -> int:
        bots = len(self._tournament.bots_in(game))
        # A larger group repeats some pairs: a match is worth about 1, 2.5 or 5 of them.
        others = len(self._tournament.game(game).sides) - 1
        return bots * (bots - 1) // (others**2 + 1)

    def _groups(self, game: str, number: int) -> Iterable[Group]:
        bots = sorted(self._tournament.bots_in(game))
        size = len(self._tournament.game(game).sides)
        if size == 2:
            return self.pairs(game)
        drawn = self._draw.shuffled(bots, "groups", game, number)
        earlier, kept = (each.get((game, number), ()) for each in (self._earlier, self._kept))
        chosen = covering_groups(drawn, size, earlier, kept)
        return (with_house(self._tournament, game, group) for group in sorted(chosen))


def fixture_among(
    tournament: Tournament,
    game: str,
    round_number: int,
    bots: Sequence[str],
    gauntlet: bool = False,
) -> Fixture:
    """Return the match of these entries, with the house bot on any spare sides."""
    seated = with_house(tournament, game, bots if gauntlet else sorted(bots))
    versions = versions_of(tournament, game, seated)
    return fixture_of(tournament, game, round_number, seated, versions, gauntlet)


def with_house(tournament: Tournament, game: str, bots: Sequence[str]) -> Group:
    return (*bots, *[HOUSE] * (len(tournament.game(game).sides) - len(bots)))


def versions_of(tournament: Tournament, game: str, bots: Iterable[str]) -> tuple[str, ...]:
    return tuple(map(_versions_in(tournament, game).__getitem__, bots))


def _versions_in(tournament: Tournament, game: str) -> dict[str, str]:
    house = tournament.pins.house_bot(game)
    versions = {entry.name: entry.version for entry in tournament.entries}
    return versions | {HOUSE: house.version if house else ""}


def fixture_of(
    tournament: Tournament,
    game: str,
    round_number: int,
    bots: Group,
    versions: tuple[str, ...],
    gauntlet: bool = False,
) -> Fixture:
    kind = ("gauntlet", versions[0] in tournament.settings.late) if gauntlet else ()
    key = KeyedRandom(tournament.secret).derive("id", game, round_number, bots, versions, *kind).key
    return Fixture(key.hex()[:16], game, round_number, bots, versions, gauntlet)


def match_random(tournament: Tournament, fixture: Fixture) -> KeyedRandom:
    settings, bots, versions = tournament.settings, fixture.bots, fixture.versions
    if fixture.gauntlet and versions[0] not in settings.late:
        bots, versions = bots[1:], versions[1:]  # So all bots meet a baseline on the same deals.
    # In practice, a fixed bot should meet the deal that broke it. In a contest it must not.
    labels = (fixture.game, fixture.round, bots, versions if settings.seed is None else ())
    return KeyedRandom(tournament.secret).derive(
        "gauntlet" if fixture.gauntlet else "match", *labels
    )


def _groups_in(fixtures: Iterable[Fixture]) -> defaultdict[tuple[str, int], list[Group]]:
    groups: defaultdict[tuple[str, int], list[Group]] = defaultdict(list)
    for fixture in fixtures:
        if len(fixture.bots) > 2:
            groups[fixture.game, fixture.round].append(fixture.bots)
    return groups


def spec_of(tournament: Tournament, sandbox_config: SandboxConfig, fixture: Fixture) -> MatchSpec:
    """Return all that the referee needs to play a match, but for the executor's programs."""
    keyed, game = match_random(tournament, fixture), tournament.game(fixture.game)
    return MatchSpec(
        fixture=fixture,
        game=game,
        programs=(),
        seatings=seatings_of(game.sides, keyed),
        boards=tournament.settings.boards[fixture.game],
        key=keyed.key,
        limits=tournament.settings.limits,
        sandbox_config=sandbox_config,
        keeps_points=tournament.settings.rate_by == "points",
    )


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
