"""A knockout as the presenter shows it: the step at which each name and each result appears.

Step 0 is the draw, and step n adds the result of tie n.
"""

from collections.abc import Iterator
from itertools import count, takewhile
from typing import NamedTuple

from arena.analysis.deciding_board import DecidingBoards
from arena.records.standings import Bracket, Stage, Tie
from arena.reports.bracket import how_decided, results_by_game, shares_of
from arena.reports.columns import short_labels
from arena.reports.rankings import Report

_LONGEST_LABEL = 24


class Side(NamedTuple):
    bot: str | None
    step: int
    """The step from which it is known who stands here."""
    until_then: str
    share: str


class Card(NamedTuple):
    stage: str
    tie: Tie
    step: int
    """The tie's number. A bye in the draw has 0."""
    sides: list[Side]
    board: str | None


class Drawing(NamedTuple):
    stages: dict[str, list[Card]]
    """By title, in the order of play."""
    ties: list[Card]
    """The cards that have a step of their own."""
    last_step: int
    """The presenter can go no further, since the next tie is not over or there is none."""
    podium: list[str | None]
    seeds: dict[str, int]
    labels: dict[str, str]


def drawing_of(report: Report, bracket: Bracket, boards: DecidingBoards) -> Drawing:
    stages: dict[str, list[Card]] = {}
    steps = count(1)
    for stage in bracket.in_order():
        is_for_third = stage.ties[0] is bracket.third_place
        before = _stage_before(bracket, bracket.stages[-1] if is_for_third else stage)
        sources = stages[before.title] if before else []
        stages[stage.title] = cards = []
        for index, tie in enumerate(stage.ties):
            step = 0 if tie.by == "bye" and not before else next(steps)
            known_at = [each.step for each in sources[2 * index : 2 * index + 2]] or [0, 0]
            sides = [
                Side(bot, at, f"{'Loser' if is_for_third else 'Winner'} of tie {at}", share)
                for bot, at, share in zip(tie.bots, known_at, shares_of(tie), strict=True)
            ]
            board = boards.get(tie.bots)
            cards.append(Card(stage.title, tie, step, sides, board.id if board else None))
    ties = [card for cards in stages.values() for card in cards if card.step]
    barred = {each.bot for each in report.standings.disqualified}
    return Drawing(
        stages,
        ties,
        len([*takewhile(lambda card: card.tie.by, ties)]),
        [*(bot for bot in _podium(bracket) if bot not in barred), None, None, None][:3],
        {bot: seed for seed, bot in enumerate(bracket.seeds, start=1)},
        {
            bot: label + " (disqualified)" * (bot in barred)
            for bot, label in short_labels(bracket.seeds, _LONGEST_LABEL).items()
        },
    )


def _stage_before(bracket: Bracket, stage: Stage) -> Stage | None:
    index = bracket.stages.index(stage)
    return bracket.stages[index - 1] if index else None


def _podium(bracket: Bracket) -> list[str | None]:
    final = bracket.stages[-1].ties[0]
    if bracket.third_place:
        return [final.winner, final.loser, bracket.third_place.winner, bracket.third_place.loser]
    # Of three bots, one loses the only semi-final.
    return [final.winner, final.loser, *(bot for bot in bracket.seeds if bot not in final.bots)]


def ties_of(bracket: Bracket, *bots: str) -> Iterator[tuple[str, Tie]]:
    """Yield each tie that has all of these bots, with its stage's title."""
    for stage in bracket.in_order():
        yield from ((stage.title, tie) for tie in stage.ties if set(bots) <= set(tie.bots))


def details_of(report: Report, tie: Tie) -> str:
    """Return how a tie that is over was decided, with the figures of its winner first."""
    side = int(tie.winner == tie.bots[1])
    shares = " to ".join(filter(None, shares_of(tie)[:: -1 if side else 1]))
    games = ", ".join(results_by_game(tie, report.played, side))
    return " · ".join(filter(None, (shares, how_decided(tie), games)))


def in_order_of_places(report: Report) -> list[str]:
    """Return a knockout's bots, with those that have a tie to play above those that are out."""
    return [each.bot for each in report.overall.unranked] + [r.bot for r in report.overall.rows]
