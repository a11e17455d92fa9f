"""This module decides who plays whom, and with which cards."""

import hashlib
import secrets
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import combinations

from arena.engine.keyed_random import KeyedRandom
from arena.errors import InputError
from arena.records.settings import HOUSE, Fixture, Tournament
from arena.tournament.groups import Group, covering_groups

MAX_MATCHES = 2_000_000
MAX_OPEN_ROUNDS = 100_000
"""A time budget, or `settle` with no `rounds`, plays this many rounds at most."""

Pairing = tuple[str, int, Group, tuple[str, ...]]
"""A pairing is a fixture without its id."""


def new_secret(seed: int | None) -> bytes:
    if seed is None:
        return secrets.token_bytes(32)
    return hashlib.sha256(f"seed {seed}".encode()).digest()


class Rounds:
    """This draws up any round of a tournament, with its matches by game and then bots.

    Groups that were `planned` by the last run are kept, and those `played` before are preferred.
    The ids take most of the time, so a forecast does without.
    """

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
        pairings = self._pairings(number, only)
        if not self._with_ids:
            return [Fixture("", *each) for each in pairings]
        return [fixture_of(self._tournament, *each) for each in pairings]

    def _pairings(self, number: int, only: Collection[str] | None) -> Iterator[Pairing]:
        tournament = self._tournament
        version_of = {entry.name: entry.version for entry in tournament.entries}
        for game in tournament.settings.games:
            house = tournament.pins.house_bot(game)
            version_of[HOUSE] = house.version if house else ""
            for group in self._groups(game, number):
                if only is None or any(bot in only for bot in group):
                    yield game, number, group, tuple(map(version_of.__getitem__, group))

    def _groups(self, game: str, number: int) -> Iterable[Group]:
        bots = sorted(self._tournament.bots_in(game))
        size = len(self._tournament.game(game).sides)
        if size == 2:
            return combinations(bots, 2)
        drawn = self._draw.shuffled(bots, "groups", game, number)
        earlier, kept = (each.get((game, number), ()) for each in (self._earlier, self._kept))
        chosen = covering_groups(drawn, size, earlier, kept)
        return (group + (HOUSE,) * (size - len(group)) for group in sorted(chosen))


def schedule_of(
    tournament: Tournament,
    played: Iterable[Fixture],
    planned: Iterable[Fixture] = (),
    with_ids: bool = True,
) -> list[Fixture]:
    """Return the matches of every round, in order."""
    rounds = Rounds(tournament, played, planned, with_ids=with_ids)
    count = tournament.settings.rounds
    if (matches := _matches_per_round(tournament) * count) > MAX_MATCHES:
        raise InputError(
            f"that is about {matches:,} matches, and the limit is {MAX_MATCHES:,}. Use fewer "
            "rounds, with more boards in each match."
        )
    return [fixture for number in range(count) for fixture in rounds.fixtures(number)]


def most_timed_rounds(tournament: Tournament) -> int:
    return min(MAX_OPEN_ROUNDS, MAX_MATCHES // _matches_per_round(tournament))


def fixture_of(
    tournament: Tournament, game: str, round_number: int, bots: Group, versions: tuple[str, ...]
) -> Fixture:
    key = KeyedRandom(tournament.secret).derive("id", game, round_number, bots, versions).key
    return Fixture(key.hex()[:16], game, round_number, bots, versions)


def match_random(tournament: Tournament, fixture: Fixture) -> KeyedRandom:
    # In practice, a mended bot should meet the deal that broke it. In a contest it must not.
    versions = fixture.versions if tournament.settings.seed is None else ()
    return KeyedRandom(tournament.secret).derive(
        "match", fixture.game, fixture.round, fixture.bots, versions
    )


def _groups_in(fixtures: Iterable[Fixture]) -> defaultdict[tuple[str, int], list[Group]]:
    groups: defaultdict[tuple[str, int], list[Group]] = defaultdict(list)
    for fixture in fixtures:
        if len(fixture.bots) > 2:
            groups[fixture.game, fixture.round].append(fixture.bots)
    return groups


def _matches_per_round(tournament: Tournament) -> int:
    matches = 0
    for game in tournament.settings.games:
        bots = len(tournament.bots_in(game))
        # A larger group repeats some pairs: a match is worth about 1, 2.5 or 5 of them.
        others = len(tournament.game(game).sides) - 1
        matches += bots * (bots - 1) // (others**2 + 1)
    return max(matches, 1)
