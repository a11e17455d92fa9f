"""This module checks that an export's header lists the matches that its plan calls for."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations

from arena.records.export import Header
from arena.records.match import MatchResult
from arena.records.settings import HOUSE, Fixture, Tournament
from arena.referee.replay import RecordError
from arena.text import quoted
from arena.tournament.plan_hash import plan_hash
from arena.tournament.schedule import MAX_OPEN_ROUNDS, fixture_of
from arena.tournament.seatings import tables_per_match
from arena.tournament.steps import Steps


def check_plan(header: Header, plan: str) -> None:
    require(plan != header.secret_hash, "the hash given is that of its secret, not of its plan")
    played, scheduled = len(header.matches), header.scheduled
    is_finished = played >= scheduled or header.settings.timed
    require(is_finished, f"it is unfinished, with {played:,} of {scheduled:,} matches")
    terms = (header.settings, header.bots, header.matches, header.games, header.house)
    require(
        plan_hash(header.secret_hash, *terms) == plan,
        "it is not the plan with that hash: its settings, entries, matches or secret differ. If "
        "the plan grew during the contest, give its last hash",
    )


def check_matches(header: Header, tournament: Tournament) -> int:
    """Check that the matches are this tournament's, each once, with no pair left out at its end.

    Return how many rounds come before the first in which a pair has not met.
    """
    settings = tournament.settings
    versions = {
        game: {entry.name: entry.version for entry in header.bots if game in entry.games}
        for game in settings.games
    }
    require(all(len(bots) > 1 for bots in versions.values()), "a game has fewer than two bots")
    require(settings.settle <= len(tournament.candidates()), "it settles more places than bots")
    pairs, rounds = set(), MAX_OPEN_ROUNDS if settings.ladder else settings.rounds
    for match in header.matches:
        where = f"the match {quoted(match.id)}"
        require(match.game in versions, f"{where} is in none of the tournament's games")
        require(0 <= match.round < rounds, f"{where} is in none of its rounds")
        entered, sides = versions[match.game], tournament.game(match.game).sides
        size, tables = len(sides), tables_per_match(sides)
        rated = sorted(set(match.bots) & entered.keys())
        is_whole = len(rated) == min(size, len(entered)) and len(match.versions) == size
        expected = (*rated, *[HOUSE] * (size - len(rated)))
        require(is_whole and match.bots == expected, f"{where} is not among the entries")
        is_current = match.versions[: len(rated)] == tuple(entered[bot] for bot in rated)
        if settings.is_open_ended:
            is_current &= set(match.versions[len(rated) :]) <= {header.house.get(match.game)}
        require(is_current, f"{where} has another version of a bot")
        require(match.tables == tables, f"{where} should have {tables} tables")
        if tournament.secret:
            drawn = fixture_of(tournament, match.game, match.round, match.bots, match.versions)
            require(drawn.id == match.id, f"{where} has an id that the secret does not give")
        pairs |= {(match.game, match.round, pair) for pair in combinations(rated, 2)}
    for identities in (
        Counter(match.id for match in header.matches),
        Counter((match.game, match.round, match.bots) for match in header.matches),
    ):
        require(len(identities) == len(header.matches), "it lists a match twice")
    listed = {match.id: match.bots for match in header.matches}
    for redone in header.redone:
        is_known = redone.match in listed and set(redone.bots) <= set(listed[redone.match])
        require(is_known, f"it has no match {quoted(redone.match)} of those bots to redo")
    require(len(header.matches) <= header.scheduled, "it lists more matches than were scheduled")
    even_rounds = 0 if settings.settle or settings.ladder else settings.rounds
    for number in range(1 if settings.settles_by_old_rule else even_rounds):
        for game, entered in versions.items():
            for pair in combinations(sorted(entered), 2):
                if (game, number, pair) not in pairs:
                    missing = f"no match of {game} in round {number} has {' and '.join(pair)}"
                    require(len(header.matches) < header.scheduled, missing)
                    return number
    return settings.rounds


def check_steps(header: Header, tournament: Tournament, results: Sequence[MatchResult]) -> int:
    """Draw up the schedule of `settle` again from the results, and compare the header's.

    Return how many of its rounds are whole.
    """

    def key(fixture: Fixture) -> tuple[str, int, tuple[str, ...]]:
        return fixture.game, fixture.round, fixture.bots  # An id takes the secret.

    listed = {key(result.fixture): result for result in results}
    steps = Steps(tournament, header.secret_hash, with_ids=False)
    steps.advance(lambda fixture: listed.get(key(fixture)))
    due = dict.fromkeys(map(key, steps.schedule))
    extra = [result.fixture for place, result in listed.items() if place not in due]
    if extra and extra[0].round <= steps.round:
        raise RecordError(f"the results before it do not call for the match {quoted(extra[0].id)}")
    if extra or header.scheduled != len(due):
        for game, number, bots in (place for place in due if place not in listed):
            raise RecordError(f"round {number} lacks the match of {', '.join(bots)} in {game}")
        raise RecordError(f"it goes on after round {steps.round}, which settled it")
    return steps.round + steps.is_over


def require(condition: bool, otherwise: str) -> None:
    if not condition:
        raise RecordError(otherwise)
