"""A review's findings in words, for the terminal and for a team's feedback."""

import math
from collections.abc import Iterator

from arena.analysis.review.costs import Choice
from arena.analysis.review.reviewing import Costly, Findings, Loss
from arena.analysis.review.topics import Topic
from arena.engine.faces import CardText
from arena.engine.game import Game


def total_loss(game: Game, findings: Findings) -> Loss:
    return findings.loss([Topic(phase) for phase in game.phases])


def verdict_on(game: Game, findings: Findings) -> str:
    total = total_loss(game, findings)
    if not total.differing:
        return "It chose as the reference does at every decision."
    losses = {phase: findings.loss([Topic(phase)]).lost for phase in game.phases}
    if not (clear := [phase for phase, lost in losses.items() if lost.interval[0] > 0]):
        if total.lost.interval[0] > 0:
            points = _points(total.lost.mean)
            return f"It loses {points} points per deal, but it is not clear in which phase."
        return "In no phase does it lose more than luck could explain."
    worst = max(clear, key=lambda phase: losses[phase].mean)
    return f"It loses most in the {worst}: {_points(losses[worst].mean)} points per deal."


def lines_on(costly: Costly, game: Game) -> Iterator[str]:
    """Yield what a decision cost, and then what the seat had before it."""
    (decision, cost), cards = costly, CardText(game)
    position = decision.table()
    view, contract = position.view(), position.deal.declaration()
    chosen, better = (in_words(each, cards) for each in (decision.chosen, decision.better))
    has_bounds = math.isfinite(cost.interval[0])
    bounds = " ({} to {})".format(*map(_points, cost.interval)) if has_bounds else ""
    was = "was" if cost.interval[0] > 0 else "may have been"
    yield (
        f"{_points(cost.mean)} points{bounds}, in the {view.phase}: "
        f"seat {view.seat} chose {chosen}, and {better} {was} better."
    )
    yield f"Hand: {cards.hand(view.hand)}"
    if view.hand_of != view.seat:
        yield f"It chose for seat {view.hand_of}: {cards.hand(position.deal.hands[view.hand_of])}"
    actions = (*decision.chosen, *(action for _, action in view.moves))
    if view.moves and not any(action in game.pack.positions for action in actions):
        calls = (f"seat {seat} {cards.readable(action)}" for seat, action in view.moves)
        yield f"So far: {', '.join(calls)}"
    elif contract:
        yield f"Contract: {cards.contract(contract, f'seat {contract.seat}')}"
    if view.trick:
        yield f"Trick so far: {' '.join(cards.readable(card) for _, card in view.trick)}"


def in_words(choice: Choice, cards: CardText) -> str:
    """Return `keep K♠ and Q♠` for the actions `keep KS` and `keep QS`."""
    first, *later = choice
    *others, last = (first, *(action.split()[-1] for action in later))
    return cards.readable(f"{', '.join(others)} and {last}" if others else last)


def _points(points: float) -> str:
    return f"{points:z.{0 if abs(points) >= 100 else 1 if abs(points) >= 1 else 2}f}"
