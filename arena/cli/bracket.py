"""A knockout's bracket as text."""

from collections.abc import Iterator

from arena.cli.terminal import Screen
from arena.records.standings import Bracket, Tie
from arena.reports.bracket import how_decided, results_by_game, shares_of
from arena.reports.rankings import Report


def bracket_lines(report: Report, bracket: Bracket, screen: Screen) -> Iterator[str]:
    for stage in bracket.in_order():
        yield screen.styled(stage.title, bold=True)
        for tie in stage.ties:
            yield "  " + sentence_on(tie, bracket, report)


def sentence_on(tie: Tie, bracket: Bracket, report: Report) -> str:
    """Return a tie with its winner first, as in "ann (1) beat bo (8), 61% to 39%"."""
    side = int(tie.winner is not None and tie.winner == tie.bots[1])
    one, other = (
        f"{bot} ({bracket.seeds.index(bot) + 1})" if bot else "?"
        for bot in (tie.bots[side], tie.bots[1 - side])
    )
    if not tie.by:
        return f"{one} against {other}: to be played"
    if tie.by == "bye":
        return f"{one} has a bye"
    shares = shares_of(tie)
    facts = (f"{shares[side]} to {shares[1 - side]}", how_decided(tie))
    games = ", ".join(results_by_game(tie, report.played, side))
    return f"{one} beat {other}, {', '.join(filter(None, facts))}: {games}"
