"""Whether a bot beats a baseline, by their own matches alone.

The test is Robbins's normal mixture on wins and losses. It says "beats" of at most 2.5% of the bots
that are no better. No other entrant's results enter it, so disqualifying one changes nobody's mark.
"""

from collections.abc import Callable, Mapping, Sequence
from statistics import fmean

from msgspec.structs import replace

from arena.rating.anytime import bound_on_sum
from arena.rating.totals import FULL_SAY, Against, BotTotals, Totals, unrated_key
from arena.records.settings import Tournament
from arena.records.standings import Ranking, Standings

_ERROR_RATE = 0.05
_TYPICAL_RESULT = 0.7
_LEAST_LEAD = 0.05
"""A bot whose wins less losses are shown to be under this share does not beat the baseline."""

Meetings = Mapping[str, Mapping[str, Against]]
"""One bot's results, by baseline and then by game."""


def beats(games: Sequence[Against]) -> bool | None:
    """Return whether the bot wins more than it loses, or None if that is undecided.

    The answer holds however often it is looked at. As in the overall table, a game counts less
    while it has few results, but the games must also agree when each counts the same.
    """
    counts = [met.won + met.drawn + met.lost for met in games]
    if not all(counts):
        return None
    weighed = [(met, min(FULL_SAY / count, 1)) for met, count in zip(games, counts, strict=True)]
    lead = sum(weight * (met.won - met.lost) for met, weight in weighed)
    squares = sum(weight**2 * (met.won + met.lost) for met, weight in weighed)
    whole = sum(min(count, FULL_SAY) for count in counts)
    bound = bound_on_sum(squares, _TYPICAL_RESULT * whole / sum(counts), _ERROR_RATE)
    even = fmean((met.won - met.lost) / count for met, count in zip(games, counts, strict=True))
    if lead > bound and even > 0:
        return True
    return False if max((lead + bound) / whole, even) < _LEAST_LEAD else None


def meetings_in(tournament: Tournament, totals: Totals) -> dict[str, Meetings]:
    """Return each bot's gauntlet so far, in the games that it and each baseline both play."""
    settings, found = tournament.settings, {}
    baselines = [entry for entry in tournament.entries if entry.name in settings.baselines]
    key: Callable[[str], str] = unrated_key if settings.gauntlet else str
    for entry in tournament.entries:
        games = [game for game in settings.games if game in entry.games]
        own = {game: totals.in_game(key(game)).get(entry.name, BotTotals()) for game in games}
        found[entry.name] = {
            baseline.name: {
                game: own[game].against.get(baseline.name, Against())
                for game in games
                if game in baseline.games
            }
            for baseline in baselines
            if entry not in baselines
        }
    return {bot: meetings for bot, meetings in found.items() if meetings}


def with_beats(standings: Standings, tournament: Tournament, totals: Totals) -> Standings:
    """Return the standings with each row's `beats` taken from its gauntlet."""
    gauntlets = meetings_in(tournament, totals)
    barred = {each.bot for each in standings.disqualified}

    def marked(ranking: Ranking, games: Sequence[str]) -> Ranking:
        rows, undecided = [], {}
        for row in ranking.rows:
            verdicts = {
                baseline: beats(played)
                for baseline, met in gauntlets.get(row.bot, {}).items()
                if (played := [met[game] for game in games if game in met])
                and baseline not in barred
            }
            rows.append(replace(row, beats=tuple(filter(verdicts.get, verdicts))))
            if unknown := tuple(each for each in verdicts if verdicts[each] is None):
                undecided[row.bot] = unknown
        return replace(ranking, rows=rows, undecided=undecided)

    by_rating, by_score = (
        {game: marked(ranking, [game]) for game, ranking in tables.items()}
        for tables in (standings.games, standings.games_by_score)
    )
    overall = marked(standings.overall, tournament.settings.games)
    return replace(standings, games=by_rating, games_by_score=by_score, overall=overall)
