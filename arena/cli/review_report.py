"""This module writes a review as text and as JSON."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple, get_args

from arena.cli.cards import TerminalCards
from arena.cli.common import table
from arena.cli.remedies import command_line
from arena.engine.game import Game
from arena.review.costs import Estimate
from arena.review.judging import Aspect, Topic
from arena.review.reviewing import Costly, Findings, Loss, Review
from arena.store.home import Home
from arena.text import counted

_PARTS_SHOWN = 4


class Subject(NamedTuple):
    bot: str
    version: str
    game: Game
    reference: str
    stored_boards: int


def as_data(subject: Subject, review: Review) -> dict[str, object]:
    findings, phases = review.findings, {}
    for phase in subject.game.phases:
        phases[phase] = data = _loss_data(findings.loss([Topic(phase)]))
        for topic, loss in findings.parts(phase).items():
            data.setdefault(f"by_{topic.aspect}", {})[topic.name] = _loss_data(loss)
    return {
        "bot": subject.bot,
        "version": subject.version,
        "game": subject.game.name,
        "reference": subject.reference,
        "boards": len(findings.boards),
        "deals": findings.deals,
        "total": _loss_data(_total(subject, findings)),
        "phases": phases,
        "costliest": list(map(_costly_data, review.costliest)),
    }


def as_text(subject: Subject, review: Review, home: Home) -> Iterator[str]:
    findings = review.findings
    yield (
        f"{subject.bot} in {subject.game.title}, with {subject.reference} as the reference, on "
        f"{counted(findings.deals, 'deal')} from {counted(len(findings.boards), 'board')}."
    )
    yield _verdict(subject, findings)
    yield ""
    headers = ("phase", "by", "", "lost per deal", "95% interval", "decisions", "differing")
    yield table(headers, _rows(subject, findings), headers[3:])
    if review.costliest:
        yield "\nThe costliest decisions, by what the seat could know:"
    for each in review.costliest:
        yield ""
        yield from _costly_text(each, subject, home)


def _total(subject: Subject, findings: Findings) -> Loss:
    return findings.loss([Topic(phase) for phase in subject.game.phases])


def _verdict(subject: Subject, findings: Findings) -> str:
    if not _total(subject, findings).differing:
        return "It chose as the reference does at every decision."
    losses = {phase: findings.loss([Topic(phase)]).lost for phase in subject.game.phases}
    if not (clear := [phase for phase, lost in losses.items() if lost.interval[0] > 0]):
        return "No phase shows a clear loss."
    worst = max(clear, key=lambda phase: losses[phase].mean)
    return (
        f"Its largest clear loss is in the {worst}: {_points(losses[worst].mean)} points per deal."
    )


def _rows(subject: Subject, findings: Findings) -> Iterator[list[str]]:
    for phase in subject.game.phases:
        loss = findings.loss([Topic(phase)])
        yield [phase, "", "", *_cells(loss)]
        parts = findings.parts(phase) if loss.differing else {}
        for aspect in get_args(Aspect):
            topics = [topic for topic in parts if topic.aspect == aspect]
            for number, topic in enumerate(topics[:_PARTS_SHOWN]):
                yield ["", "" if number else aspect, topic.name, *_cells(parts[topic])]
            if others := topics[_PARTS_SHOWN:]:
                yield ["", "", "others", *_cells(findings.loss(others))]
    if len(subject.game.phases) > 1:
        yield ["all", "", "", *_cells(_total(subject, findings))]


def _cells(loss: Loss) -> list[str]:
    interval = "{:z.2f} to {:z.2f}".format(*loss.lost.interval)
    return [f"{loss.lost.mean:z.2f}", interval, f"{loss.decisions:,}", f"{loss.differing:,}"]


def _points(points: float) -> str:
    return f"{points:z.{0 if abs(points) >= 100 else 1 if abs(points) >= 1 else 2}f}"


def _interval(estimate: Estimate) -> tuple[float, float] | None:
    return estimate.interval if math.isfinite(estimate.interval[0]) else None


def _loss_data(loss: Loss) -> dict[str, Any]:
    lost, decisions, differing = loss
    counts = {"decisions": decisions, "differing": differing}
    return {"lost": lost.mean, "interval": lost.interval, **counts}


def _costly_data(costly: Costly) -> dict[str, Any]:
    decision, position = costly.decision, costly.decision.table()
    view, contract = position.view(), position.deal.declaration()
    place = {"seat": view.seat, "deal": decision.deal, "move": len(decision.moves)}
    flags = (word for key, number in place.items() for word in (f"--{key}", str(number)))
    return {
        "id": decision.board,
        **place,
        "phase": view.phase,
        "hand": view.hand,
        "moves": view.moves,
        "trick": [card for _, card in view.trick],
        "contract": contract and {"seat": contract.seat, "name": contract.words},
        "chosen": decision.chosen,
        "better": decision.better,
        "cost": costly.cost.mean,
        "interval": _interval(costly.cost),
        "replay": ["replay", decision.board, *flags],
    }


def _costly_text(costly: Costly, subject: Subject, home: Home) -> Iterator[str]:
    data, cards = _costly_data(costly), TerminalCards(subject.game)
    chosen, better = map(cards.readable, (data["chosen"], data["better"]))
    bounds = " ({} to {})".format(*map(_points, data["interval"])) if data["interval"] else ""
    was = "was" if costly.cost.interval[0] > 0 else "may have been"
    yield (
        f"{_points(data['cost'])} points{bounds}, in the {data['phase']}: "
        f"seat {data['seat']} chose {chosen}, and {better} {was} better."
    )
    yield f"  Hand: {cards.hand(data['hand'])}"
    is_card = subject.game.pack.positions.__contains__
    if data["moves"] and not any(map(is_card, (data["chosen"], *(a for _, a in data["moves"])))):
        calls = (f"seat {seat} {cards.readable(action)}" for seat, action in data["moves"])
        yield f"  So far: {', '.join(calls)}"
    elif contract := data["contract"]:
        yield f"  Contract: {cards.readable(contract['name'])}, named by seat {contract['seat']}"
    if data["trick"]:
        yield f"  Trick so far: {' '.join(map(cards.readable, data['trick']))}"
    yield f"  {command_line(home, *data['replay'])}"
