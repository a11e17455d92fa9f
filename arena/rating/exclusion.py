"""This module rates a tournament as if its disqualified bots had never entered."""

from collections.abc import Callable, Iterable, Sequence

from msgspec.structs import replace

from arena.rating.standings import standings_of
from arena.records.match import MatchResult
from arena.records.settings import Disqualified, Tournament
from arena.records.standings import Standings


def standings_without(
    disqualified: Sequence[Disqualified],
    tournament: Tournament,
    results_of: Callable[[str], Iterable[MatchResult]],
    scheduled: int,
) -> Standings:
    """Return the standings of the other bots, from the matches that had only those."""
    if not disqualified:
        return standings_of(tournament, results_of, scheduled)
    names = {each.bot for each in disqualified}
    played = {game: list(results_of(game)) for game in tournament.settings.games}
    fair = {
        game: [result for result in results if names.isdisjoint(result.fixture.bots)]
        for game, results in played.items()
    }
    dropped = sum(map(len, played.values())) - sum(map(len, fair.values()))
    others = replace(
        tournament, entries=tuple(e for e in tournament.entries if e.name not in names)
    )
    standings = standings_of(others, fair.__getitem__, scheduled - dropped)
    return replace(
        standings,
        matches_played=standings.matches_played + dropped,
        matches_scheduled=scheduled,
        disqualified=tuple(disqualified),
    )
