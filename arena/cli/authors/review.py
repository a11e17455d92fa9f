"""The command `review`, and its report as text and as JSON."""

import json
import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, get_args

import click

from arena.analysis.boards import find_board
from arena.analysis.review import reviewing
from arena.analysis.review.judging import Reference
from arena.analysis.review.reviewing import Costly, Findings, Loss, Review
from arena.analysis.review.stretches import StoredBoards
from arena.analysis.review.topics import Aspect, Topic
from arena.bots.bot_ref import with_version
from arena.cli import epilogs
from arena.cli.authors.page_file import page_options, write_page
from arena.cli.common import (
    format_option,
    required_game_option,
    sandbox_option,
    warn_if_unconfined,
    workers_option,
)
from arena.cli.terminal import note, progress_bar, table, warn
from arena.engine.game import Game
from arena.errors import CheckError, InputError
from arena.execution.runtime import Runtime, open_runtime
from arena.games import DEFAULT_GAMES, GAMES
from arena.rating.group_mean import Estimate
from arena.records.settings import Entry, Limits
from arena.reports.review import lines_on, total_loss, verdict_on
from arena.sandbox.program import Sandbox
from arena.store.database import read_database
from arena.store.home import Home
from arena.store.tournaments import Tournaments
from arena.submission.lookup import known_versions, ready_bot, typed_bot
from arena.text import about, counted, one_of, printable

_MAX_SECONDS = 24 * 3600
_AMPLE_DEALS = 200
_MATCHES_TO_SUGGEST = 10
_SECONDS_PER_LINE = 15
_PARTS_SHOWN = 4
_HEADINGS = ("phase", "by", "", "lost per deal", "95% interval", "decisions", "disagreed")


class _Subject(NamedTuple):
    bot: str
    version: str
    game: Game
    reference: str


@click.command(epilog=epilogs.REVIEW)
@click.argument("bot")
@required_game_option
@click.option(
    "--reference",
    "--against",
    metavar="BOT",
    help="The bot that gives a second opinion. Default: search.",
)
@click.option(
    "--seconds",
    type=click.IntRange(1, _MAX_SECONDS),
    default=60,
    help="How long the review may take. Four times as long halves the intervals, if there are "
    "enough boards. Default: 60.",
)
@click.option(
    "--tournament", metavar="TOURNAMENT", help="Default: every tournament and comparison."
)
@format_option("table", "json")
@page_options("Also write a web page that replays each of the costliest decisions.")
@workers_option
@sandbox_option
@click.pass_obj
def review(
    home: Home,
    bot: str,
    game: str,
    reference: str | None,
    seconds: int,
    tournament: str | None,
    style: str,
    html: Path | None,
    opens: bool,
    workers: int,
    sandbox: Sandbox,
) -> None:
    """Find where a bot gives points away, from the boards that it has played.

    BOT is a path, a name or NAME@VERSION. A reference bot is asked what it would do at each of
    BOT's decisions. Where they differ, both choices are played out on guesses of the hidden cards.
    """
    end, rules = time.monotonic() + seconds, GAMES[one_of(game, GAMES, "game")]
    with open_runtime(home, sandbox) as runtime:
        found, label = typed_bot(bot, runtime)
        boards = StoredBoards(runtime.database, found.entry.version, rules.name, tournament, warn)
        more = _how_to_get_more(bot, rules, tournament, home)
        if not len(boards):
            other = _other_version(found.entry, rules, tournament, runtime)
            raise InputError(
                f"version {found.entry.version[:8]} of {label} has played no board of "
                f"{rules.title}.{other} {more}"
            )
        name, second_opinion = reference_for(reference, rules, runtime)
        note(
            f"Reviewing {label} against {name}, on up to {counted(len(boards), 'board')} of "
            f"{rules.title}, for up to about {seconds} s."
        )
        with _progress(seconds) as show:
            result = reviewing.review(boards, second_opinion, end - time.monotonic(), workers, show)
    findings = result.findings
    _report_faults(findings, name)
    if findings.distinct_deals < reviewing.LEAST_DEALS:
        raise InputError(
            f"{label} has too few boards: {counted(findings.distinct_deals, 'different deal')} "
            f"could be reviewed, and a review needs {reviewing.LEAST_DEALS}. {more}"
        )
    subject = _Subject(label, found.entry.version, rules, name)
    if style == "json":
        click.echo(json.dumps(_as_data(subject, result), indent=2))
    else:
        click.echo("\n".join(_as_text(subject, result, home)))
    if html or opens:
        write_page(_as_page(subject, result, home), html, opens)
    if findings.was_hurried:
        note(
            "\nTo cover more deals, the review judged only a random sample of the cards that were "
            "played, and scaled up their loss. For narrower intervals, raise --seconds."
        )
    elif findings.is_out_of_time:
        note("\nThere are more boards. For narrower intervals, raise --seconds.")
    elif findings.deals < _AMPLE_DEALS:
        note(f"\nThose are few boards, so the intervals are wide. {more}")


def reference_for(given: str | None, game: Game, runtime: Runtime) -> tuple[str, Reference]:
    sandbox_config = runtime.sandbox_config
    warn_if_unconfined(sandbox_config)
    with about("--reference"):
        entry, program = ready_bot(given or "search", game.name, Limits(), runtime, warn)
    return entry.name, Reference(program, sandbox_config)


def _how_to_get_more(bot: str, game: Game, tournament: str | None, home: Home) -> str:
    opponent = "heuristic" if game.name in DEFAULT_GAMES else "random"
    boards = str(_MATCHES_TO_SUGGEST * game.default_boards)
    command = home.command_line("compare", bot, opponent, "--game", game.name, "--boards", boards)
    wider = ", and leave out --tournament" if tournament else ""
    return f"To get more, use `arena run`, or this{wider}:\n  {command}"


def _other_version(entry: Entry, game: Game, tournament: str | None, runtime: Runtime) -> str:
    """Return a sentence that names the latest version with boards, if there is one."""
    for known in known_versions(runtime.database, entry.name):
        if len(StoredBoards(runtime.database, known.entry.version, game.name, tournament, warn)):
            return f" {with_version(known.entry.name, known.entry.version)} has some."
    return ""


def _report_faults(findings: Findings, reference: str) -> None:
    if findings.faults:
        kind, detail, last_words = findings.faults[0]
        told = (
            f"the reference, {reference}, had {counted(len(findings.faults), 'fault')}, and those "
            f"deals are left out. The first time, it {printable(detail)}."
        )
        if kind == "illegal":
            told += (
                " A reference must cope when a different move is played from the one that it chose."
            )
        if last_words:
            told += "\n  End of stderr:" + "".join(f"\n  | {printable(x)}" for x in last_words)
        if findings.distinct_deals < reviewing.LEAST_DEALS:
            raise CheckError(told)
        warn(told)
    if findings.cut_short:
        warn(
            f"a fault came up on {counted(len(findings.cut_short), 'board')}. The review stops "
            "before that deal, and counts no forfeit. `arena boards --fault` lists them."
        )


@contextmanager
def _progress(seconds: int) -> Iterator[Callable[[Findings], None]]:
    """Show a bar on a terminal, and otherwise a line now and then."""
    started = told = time.monotonic()
    layout = "{percentage:3.0f}%|{bar}| {elapsed}{postfix}"
    with progress_bar(total=seconds, bar_format=layout, leave=False) as bar:

        def show(findings: Findings) -> None:
            nonlocal told
            now, deals = time.monotonic(), counted(findings.deals, "deal")
            bar.n = min(seconds, now - started)
            bar.set_postfix_str(deals)
            if bar.disable and now - told >= _SECONDS_PER_LINE:
                told = now
                note(f"{deals} reviewed after {now - started:.0f} s.")

        yield show


def _as_data(subject: _Subject, review: Review) -> dict[str, object]:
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
        "total": _loss_data(total_loss(subject.game, findings)),
        "phases": phases,
        "costliest": list(map(_costly_data, review.costliest)),
    }


def _as_text(subject: _Subject, review: Review, home: Home) -> Iterator[str]:
    findings = review.findings
    yield _heading(subject, findings)
    yield verdict_on(subject.game, findings)
    yield ""
    yield table(_HEADINGS, _rows(subject, findings), _HEADINGS[3:])
    if review.costliest:
        yield ("\nThe costliest decisions, judged only on what the seat could know:")
    for each in review.costliest:
        yield ""
        yield from _costly_text(each, subject, home)


def _as_page(subject: _Subject, review: Review, home: Home) -> str:
    from arena.web.pages.lone_page import lone_page
    from arena.web.pages.replay_view import view_of

    findings = []
    for costly in review.costliest:
        board, deal, made = costly.decision.board, costly.decision.deal, len(costly.decision.moves)
        address = f"#board={board}&deal={deal}{f'&move={made - 1}' * bool(made)}"
        findings.append((address, next(lines_on(costly, subject.game))))
    with read_database(home) as database:
        boards = (
            find_board(Tournaments(database), c.decision.board, None) for c in review.costliest
        )
        return lone_page(
            (view_of(board, advice=review.costliest) for board in boards),
            findings[0][0] if findings else "",
            "lone_review.html",
            bot=subject.bot,
            heading=_heading(subject, review.findings),
            verdict=verdict_on(subject.game, review.findings),
            findings=findings,
            headings=_HEADINGS,
            rows=list(_rows(subject, review.findings)),
        )


def _heading(subject: _Subject, findings: Findings) -> str:
    return (
        f"{subject.bot} in {subject.game.title}, with {subject.reference} as the reference, on "
        f"{counted(findings.deals, 'deal')} from {counted(len(findings.boards), 'board')}."
    )


def _rows(subject: _Subject, findings: Findings) -> Iterator[list[str]]:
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
        yield ["all", "", "", *_cells(total_loss(subject.game, findings))]


def _cells(loss: Loss) -> list[str]:
    interval = "{:z.2f} to {:z.2f}".format(*loss.lost.interval)
    return [f"{loss.lost.mean:z.2f}", interval, f"{loss.decisions:,}", f"{loss.differing:,}"]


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
        "chosen": decision.differing[0],
        "better": decision.differing[1],
        "all_chosen": decision.chosen,
        "all_better": decision.better,
        "cost": costly.cost.mean,
        "interval": _interval(costly.cost),
        "replay": ["replay", decision.board, *flags],
    }


def _costly_text(costly: Costly, subject: _Subject, home: Home) -> Iterator[str]:
    first, *others = lines_on(costly, subject.game)
    yield first
    yield from (
        f"  {line}" for line in (*others, home.command_line(*_costly_data(costly)["replay"]))
    )
