"""Who plays whom, in which seats, and with which cards."""

import hashlib
import secrets
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations, permutations

from arena.engine.keyed_random import KeyedRandom
from arena.errors import InputError
from arena.games import GAMES
from arena.records.match import Seating
from arena.records.settings import HOUSE, Fixture, Tournament
from arena.tournament.groups import TABLE_SIZE, Group, foursomes

MAX_MATCHES = 2_000_000

_TEAM_SEATINGS = ((0, 1, 0, 1), (1, 0, 1, 0))
# Each bot takes each seat once, and is followed by each other bot.
_LATIN_SQUARE = ((0, 1, 3, 2), (1, 2, 0, 3), (2, 3, 1, 0), (3, 0, 2, 1))


def new_secret(seed: int | None) -> bytes:
    if seed is None:
        return secrets.token_bytes(32)
    return hashlib.sha256(f"seed {seed}".encode()).digest()


def schedule_of(
    tournament: Tournament, house: str, played: Iterable[Fixture], planned: Iterable[Fixture] = ()
) -> list[Fixture]:
    """By round, then game, then bots. `house` is the version of the bot that fills spare seats.

    Groups that were `planned` by the last run are kept, and those `played` before are preferred.
    """
    _check_size(tournament)
    kept, earlier = _groups_in(planned), _groups_in(played)
    version_of = {entry.name: entry.version for entry in tournament.entries} | {HOUSE: house}
    secret = KeyedRandom(tournament.secret)
    schedule = []
    for number in range(tournament.settings.rounds):
        for game in tournament.settings.games:
            bots = sorted(entry.name for entry in tournament.entries if game in entry.games)
            if GAMES[game].in_teams:
                groups: Iterable[Group] = combinations(bots, 2)
            else:
                drawn = secret.shuffled(bots, "groups", game, number)
                chosen = foursomes(drawn, earlier[game, number], kept[game, number])
                groups = map(_filled, sorted(chosen))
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


def seatings_of(fixture: Fixture, keyed: KeyedRandom) -> tuple[Seating, ...]:
    if GAMES[fixture.game].in_teams:
        return _TEAM_SEATINGS
    bots = keyed.shuffled(range(TABLE_SIZE), "seating")
    return tuple(tuple(bots[place] for place in row) for row in _LATIN_SQUARE)


def is_fair(fixture: Fixture, seatings: Sequence[Seating]) -> bool:
    """Whether a match's first tables could be these, under some secret."""
    if GAMES[fixture.game].in_teams:
        return tuple(seatings) == _TEAM_SEATINGS[: len(seatings)]
    names = [[fixture.bots[bot] for bot in seating] for seating in seatings]
    return any(
        names == [[order[place] for place in row] for row in _LATIN_SQUARE[: len(names)]]
        for order in permutations(fixture.bots)
    )


def _groups_in(fixtures: Iterable[Fixture]) -> defaultdict[tuple[str, int], list[Group]]:
    groups: defaultdict[tuple[str, int], list[Group]] = defaultdict(list)
    for fixture in fixtures:
        if len(fixture.bots) == TABLE_SIZE:
            groups[fixture.game, fixture.round].append(fixture.bots)
    return groups


def _filled(group: Group) -> Group:
    return group + (HOUSE,) * (TABLE_SIZE - len(group))


def _check_size(tournament: Tournament) -> None:
    settings = tournament.settings
    matches = 0
    for game in settings.games:
        bots = sum(game in entry.games for entry in tournament.entries)
        matches += bots * (bots - 1) // (2 if GAMES[game].in_teams else 10) * settings.rounds
    if matches > MAX_MATCHES:
        raise InputError(
            f"that is about {matches:,} matches, and the limit is {MAX_MATCHES:,}. Use fewer "
            "rounds, with more boards in each match."
        )
