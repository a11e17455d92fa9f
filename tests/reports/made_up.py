"""Reports on made-up matches."""

from msgspec.structs import replace

from arena.games import GAMES
from arena.records.games import GameInfo
from arena.records.settings import Entry, Limits, Settings, Tournament
from arena.reports.rankings import Report
from arena.tournament.formats import format_of, standings_of
from benchmarks.made_up import team_match, totals_of


def match(one, other, won, drawn, lost, game="coch", faults=0):
    """With `faults`, the first bot has one on so many of the boards that it loses."""
    result = team_match((one, other), [(-1, -1)] * lost + [(1, -1)] * drawn + [(1, 1)] * won, game)
    first, second = result.tables
    first = replace(first, faults=(faults, 0, 0, 0), faulted={n: [0] for n in range(faults)})
    return replace(result, tables=(first, second))


def report_on(results, idle=(), owner="", unplayed=0, **keys):
    """Return the report and the totals by game. The `idle` bots are entered, and have no match."""
    games = tuple(dict.fromkeys(result.fixture.game for result in results))
    bots = sorted({*idle, *(bot for result in results for bot in result.fixture.bots)})
    entries = tuple(Entry(bot, owner, "", games) for bot in bots)
    tournament = Tournament("t", b"", Settings(games, 1, {}, None, Limits(), **keys), entries)
    totals = totals_of(tournament, results)
    standings = standings_of(tournament, totals, len(results) + unplayed)
    played = {game: GameInfo.of(GAMES[game]) for game in games}
    tables = (standings, standings.games, standings.overall, {}, played)
    notice = format_of(tournament.settings).notice
    return Report("t", tournament.secret_hash, None, *tables, notice=notice), totals.games
