"""A comparison's answer in words, for the terminal and for a trial on the site."""

import math
from collections.abc import Iterator

from arena.analysis.comparison.breakdown import Part
from arena.analysis.comparison.comparing import Answer, Costly, Question
from arena.engine.faces import CardText
from arena.engine.game import Game
from arena.records.match import Summary
from arena.text import counted


def verdict_of(question: Question, answer: Answer) -> str:
    a, b = answer.names
    boards = f"{counted(answer.boards, 'board')} of {question.game.title}"
    return {
        "a": f"{a} is stronger than {b}, after {boards}.",
        "b": f"{b} is stronger than {a}, after {boards}.",
        "even": f"{a} and {b} are even to within {question.margin:g} per board, after {boards}.",
        "undecided": f"Undecided after {boards}.",
    }[answer.verdict]


def difference_of(question: Question, answer: Answer) -> str:
    (a, b), (low, high) = answer.names, answer.interval
    return (
        f"{question.by.capitalize()} per board, {a} minus {b}: {answer.difference:+z.3f} (95% "
        f"interval {low:+z.3f} to {high:+z.3f})."
    )


def per_deal_of(question: Question, answer: Answer) -> Iterator[str]:
    """Yield the difference per deal, in a game with no contracts by which to split it."""
    if len(answer.parts) != 1:
        return
    (whole,) = answer.parts
    # Where a board is one deal, its points have been given already.
    if question.by != "points" or not math.isclose(whole.difference.mean, answer.difference):
        mean, interval, *_ = _cells(whole)
        yield f"Points per deal: {mean}{interval and f' (95% interval {interval})'}."


def conduct_of(name: str, faults: int, summary: Summary) -> Iterator[str]:
    """Yield a bot's pace, and any faults."""
    yield (
        f"{name} took {mean_ms(summary):.2f} ms per move, and "
        f"{1000 * summary.slowest_seconds:.2f} ms at most."
        if summary.decisions
        else f"{name} made no move."
    )
    if faults:
        yield f"{name} had {counted(faults, 'fault')}, and forfeited those boards."


def breakdown_of(answer: Answer) -> tuple[list[str], list[list[str]]]:
    """Return the headings and the rows of the differences per deal, if they are split."""
    headings = ["by", "", "points per deal", "95% interval"]
    headings += (f"deals of {name}" for name in answer.names)
    earlier = ["", *(part.aspect for part in answer.parts)]
    return headings, [
        [part.aspect * (part.aspect != before), part.name, *_cells(part)]
        for part, before in zip(answer.parts, earlier, strict=False)
        if len(answer.parts) > 1
    ]


def _cells(part: Part) -> list[str]:
    mean, (low, high) = part.difference
    interval = f"{low:+z.2f} to {high:+z.2f}" if math.isfinite(low) else ""
    return [f"{mean:+z.2f}", interval, *(f"{count:,}" for count in part.deals)]


def cause_of(costly: Costly, answer: Answer, game: Game) -> Iterator[str]:
    """Yield where a board's points went, and then the hand that was held there."""
    divergence, cards = costly.divergence, CardText(game)
    if costly.loser_faulted:
        yield f"A fault, in deal {costly.deal}."
        return
    lost = f"Deal {costly.deal} cost {costly.points:zg} point{'s' * (costly.points != 1)}"
    if divergence is None:
        yield f"{lost}, and another seat's play made the gap."
        return
    choices = zip(answer.names, divergence.choices, strict=True)
    chose = ", and ".join(f"{name} chose {cards.readable(action)}" for name, action in choices)
    trick = f", after {' '.join(map(cards.readable, divergence.trick))}" if divergence.trick else ""
    where = f"move {divergence.move} ({divergence.phase}){trick}"
    yield f"{lost}. The bots first differed at {where}: {chose}."
    yield f"Hand: {cards.hand(divergence.hand)}"


def mean_ms(summary: Summary) -> float:
    return 1000 * summary.seconds / max(summary.decisions, 1)
