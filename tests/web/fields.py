"""Standings that are written by hand, so that a test decides every rank, rating and group."""

from datetime import UTC, datetime, timedelta

from msgspec.structs import replace

from arena.records.rank_history import standings_by_bot
from arena.records.settings import Entry
from arena.records.standings import MoveTime, Ranking, Row, Standings, Unranked, Unsettled
from arena.reports.rankings import report_of
from arena.store.tournaments import Tournaments
from tests.web.homes import LiveSite

GAMES = ("coch", "coinche", "cego")
BASELINES = ("heuristic", "random")
OWNERS = ("Zoë Müller", "Ana Lima, Benedict Okonkwo-Hartley and Chen Wei", "Team 7")
VERSION = "0" * 64


def class_names(count):
    return [f"cs4100-fall-2031-group-{number:02}-bot" for number in range(1, count + 1)]


def ranking_of(bots, unranked=(), **changes):
    """Rank the bots in this order, in groups of four. `changes` has a row's own fields by bot."""
    rows = []
    for index, bot in enumerate(bots):
        rating, first = 31 - 12 * index / len(bots), index // 4 * 4
        row = Row(
            rank=index + 1,
            rank_range=(first + 1, min(first + 4, len(bots))),
            bot=bot,
            owner="" if bot in BASELINES else OWNERS[index % 3],
            rating=rating,
            mu=99.99,
            sigma=0.4,
            boards=2400,
            won=1900 - 20 * index,
            drawn=120,
            lost=380 + 20 * index,
            mean_score=rating - 25,
            interval=(rating - 26, rating - 24),
            small_sample=False,
            faults=72 * (index % 7 == 2),
            group=index // 4 + 1,
            baseline=bot in BASELINES,
            beats=tuple(each for each in BASELINES if each in bots[first + 4 :]),
            rating_interval=(rating - 0.8, rating + 0.8),
        )
        rows.append(replace(row, **changes.get(bot, {})))
    close = [Unsettled((bots[3], bots[4]), None)] if len(bots) > 4 else []
    return Ranking(rows, close, [Unranked(bot, "Eve", "it has no board yet") for bot in unranked])


def standings_with(ranking, games=GAMES, **changes):
    """Return standings with this ranking in every table."""
    times = {row.bot: MoveTime(0.0123, 0.456) for row in ranking.rows}
    overall = [replace(row, mean_score=None, interval=None) for row in ranking.rows]
    standings = Standings(
        games=dict.fromkeys(games, ranking),
        games_by_score={},
        overall=replace(ranking, rows=overall),
        matches_played=0,
        matches_scheduled=0,
        matches_unconfined=0,
        computed_at=datetime.now(UTC).isoformat(timespec="seconds"),
        move_times=dict.fromkeys((*games, "overall"), times),
    )
    return replace(standings, **changes)


def show(site, standings, name="league", version=VERSION, hours_ago=None):
    """Store a tournament with these standings and no match, and return a site that serves it.

    With `hours_ago`, they also join the history as of that time.
    """
    games, table = tuple(standings.games), standings.overall
    bots = {each.bot: each.owner for each in (*table.rows, *table.unranked)}
    entries = tuple(Entry(bot, owner, version, games) for bot, owner in bots.items())
    with site.database() as database, database.writing():
        cup = Tournaments(database).named("cup").tournament
        settings = replace(cup.settings, games=games, ladder=standings.has_newcomers)
        tournament = replace(cup, name=name, entries=entries, settings=settings)
        results = Tournaments(database).save(tournament, "league.toml", [])
        results.store_standings(standings)
        if hours_ago is not None:
            at = datetime.now(UTC).replace(microsecond=0) - timedelta(hours=hours_ago)
            for bot, tables in standings_by_bot(standings).items():
                results.history.add(bot, version, at, tables)
    return LiveSite(site.home.path, tournament=name)


def report_in(site):
    with site.database() as database:
        results = site.contest.results(database)
        return report_of(results, results.stored_standings()[0])
