"""This module decides who plays whom, and with which cards."""

import hashlib
import secrets
from collections import defaultdict
from collections.abc import Iterable
from itertools import combinations

from arena.engine.keyed_random import KeyedRandom
from arena.errors import InputError
from arena.records.settings import HOUSE, Fixture, Tournament
from arena.tournament.groups import Group, covering_groups

MAX_MATCHES = 2_000_000


def new_secret(seed: int | None) -> bytes:
    if seed is None:
        return secrets.token_bytes(32)
    return hashlib.sha256(f"seed {seed}".encode()).digest()


def schedule_of(
    tournament: Tournament, played: Iterable[Fixture], planned: Iterable[Fixture] = ()
) -> list[Fixture]:
    """Return the matches by round, then game, then bots.

    Groups that were `planned` by the last run are kept, and those `played` before are preferred.
    """
    _check_size(tournament)
    kept, earlier = _groups_in(planned), _groups_in(played)
    version_of = {entry.name: entry.version for entry in tournament.entries}
    secret = KeyedRandom(tournament.secret)
    schedule = []
    for number in range(tournament.settings.rounds):
        for game in tournament.settings.games:
            bots = sorted(entry.name for entry in tournament.entries if game in entry.games)
            size = len(tournament.game(game).sides)
            if size == 2:
                groups: Iterable[Group] = combinations(bots, 2)
            else:
                drawn = secret.shuffled(bots, "groups", game, number)
                chosen = covering_groups(drawn, size, earlier[game, number], kept[game, number])
                groups = (group + (HOUSE,) * (size - len(group)) for group in sorted(chosen))
                if house := tournament.pins.house_bot(game):
                    version_of[HOUSE] = house.version
            for group in groups:
                versions = tuple(version_of[bot] for bot in group)
                schedule.append(fixture_of(tournament, game, number, group, versions))
    return schedule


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


def _check_size(tournament: Tournament) -> None:
    settings = tournament.settings
    matches = 0
    for game in settings.games:
        bots = sum(game in entry.games for entry in tournament.entries)
        # A larger group repeats some pairs: a match is worth about 1, 2.5 or 5 of them.
        others = len(tournament.game(game).sides) - 1
        matches += bots * (bots - 1) // (others**2 + 1) * settings.rounds
    if matches > MAX_MATCHES:
        raise InputError(
            f"that is about {matches:,} matches, and the limit is {MAX_MATCHES:,}. Use fewer "
            "rounds, with more boards in each match."
        )
