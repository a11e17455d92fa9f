"""The commands `rankings` and `explain`."""

import json
from collections.abc import Sequence

import click

from arena.analysis.selection import entry_name
from arena.cli import epilogs
from arena.cli.common import format_option, game_option, played_games, warn_of_unavailable_games
from arena.cli.findings import audit_warnings
from arena.cli.sheets import RANKING_STYLES, print_rankings, warn_of_caveats, wide_option
from arena.cli.tables import styled_notices
from arena.cli.terminal import Screen, table, warn
from arena.errors import InputError
from arena.reports.columns import short_labels
from arena.reports.explanation import Explanation, explanation_of
from arena.reports.rankings import report_of
from arena.store.database import open_database
from arena.store.home import Home
from arena.tournament.keeper import StandingsKeeper

_WIDTH_BESIDE_NAMES = 26
_SHORTEST_NAME = 10


@click.command(epilog=epilogs.RANKINGS)
@click.argument("tournament", required=False)
@game_option
@format_option(*RANKING_STYLES)
@wide_option
@click.option("--head-to-head", is_flag=True, help="Add how each bot did against each other.")
@click.option(
    "--by",
    type=click.Choice(["rating", "score"], case_sensitive=False),
    default="rating",
    help="Order each game's rankings by rating (the default) or by mean score.",
)
@click.pass_obj
def rankings(
    home: Home,
    tournament: str | None,
    game: str | None,
    style: str,
    wide: bool,
    head_to_head: bool,
    by: str,
) -> None:
    """Print the rankings for each game, and overall.

    TOURNAMENT is a tournament's name. Default: the most recently run.
    """
    with open_database(home, create=False) as database:
        results, standings = StandingsKeeper(home).refreshed(database, tournament)
        warn_of_unavailable_games(results, "Its rankings come from the stored scores.")
        only = None if game is None else played_games(results, game)
        report = report_of(results, standings, only, by == "score", head_to_head)
        findings = audit_warnings(results, home)
    print_rankings(report, style, wide)
    for finding in findings:
        warn(finding)


@click.command(epilog=epilogs.EXPLAIN)
@click.argument("a")
@click.argument("b")
@click.argument("tournament", required=False)
@game_option
@format_option("text", "json")
@click.pass_obj
def explain(
    home: Home, a: str, b: str, tournament: str | None, game: str | None, style: str
) -> None:
    """Say why one of two bots is ranked above the other, and whether that could be luck.

    TOURNAMENT is a tournament's name. Default: the most recently run.
    """
    with open_database(home, create=False) as database:
        results, standings = StandingsKeeper(home).refreshed(database, tournament)
        with database.reading():
            one, other = (entry_name(results, bot, database) for bot in (a, b))
            if one == other:
                raise InputError(f"both names mean {one}. Give two different bots.")
            games = played_games(results, game)
            report = report_of(results, standings)
            key = games[0] if len(games) == 1 and (game or not report.bracket) else "overall"
            found = explanation_of(report, results.totals().games, key, one, other)
    if style == "json":
        warn_of_caveats(report)
        click.echo(json.dumps({"tournament": report.name, **found.as_data()}, indent=2))
        return
    screen = Screen.of()
    parts = [*styled_notices(report, screen)]
    for subject, sentence in found.sentences.items():
        is_main = subject in ("lead", "luck")
        parts.append(screen.styled(screen.wrapped(sentence), bold=is_main))
        if subject == "opponents" and found.opponents:
            parts.append(_side_by_side(found, results.tournament.bots_in(), screen))
    if found.direct:
        options = ["--bot", one, "--against", other, *(["--game", key] if game else [])]
        options += ["--tournament", report.name] if tournament else []
        parts.append(f"To see their boards:\n  {home.command_line('boards', *options)}")
    click.echo("\n\n".join(parts))


def _side_by_side(found: Explanation, names: Sequence[str], screen: Screen) -> str:
    labels = short_labels(names, max((screen.width - _WIDTH_BESIDE_NAMES) // 3, _SHORTEST_NAME))
    upper, lower = (labels[row.bot] for row in found.rows)
    rows = (
        (
            str(each.rank or "-"),
            labels[each.bot],
            *(f"{share:.0%}" for share in each.shares),
            each.lead,
        )
        for each in found.opponents
    )
    return table(("rank", "against", upper, lower, "lead"), rows, ("rank", upper, lower, "lead"))
