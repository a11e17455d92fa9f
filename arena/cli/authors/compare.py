"""The command `compare`."""

import json
import secrets
from collections.abc import Iterator

import click

from arena.analysis import comparison
from arena.analysis.comparison import Answer, Costly, Measure, Question
from arena.cli.authors.cards import TerminalCards
from arena.cli.common import (
    SEED,
    announce_house_rules,
    contest_option,
    format_option,
    required_game_option,
    sandbox_option,
    warn_if_unconfined,
    workers_option,
)
from arena.cli.terminal import progress_bar, warn
from arena.errors import InputError
from arena.execution.runtime import open_runtime
from arena.games import GAMES
from arena.rating.sequential import SequentialTest
from arena.records.match import Summary
from arena.sandbox.program import Sandbox
from arena.store.home import Home
from arena.text import counted, one_of
from arena.tournament.finding import contest_conditions

_BUDGET_IN_MATCHES = 100


@click.command()
@click.argument("a")
@click.argument("b")
@required_game_option
@click.option(
    "--by",
    type=click.Choice(["score", "points"], case_sensitive=False),
    default="score",
    help="The boards' scores, or the deals' points, which show a difference sooner.",
)
@click.option(
    "--max-boards",
    type=click.IntRange(1, comparison.MAX_BOARDS),
    help="Default: 100 times the game's usual boards per match.",
)
@click.option(
    "--boards",
    type=click.IntRange(1, comparison.MAX_BOARDS),
    help="Play exactly this many, in place of stopping at a verdict.",
)
@click.option("--margin", type=float, help="The difference per board within which they are even.")
@click.option("--seed", type=SEED, help="The same seed gives the same deals and verdict.")
@format_option("table", "json")
@workers_option
@contest_option
@sandbox_option
@click.pass_obj
def compare(
    home: Home,
    a: str,
    b: str,
    game: str,
    by: Measure,
    max_boards: int | None,
    boards: int | None,
    margin: float | None,
    seed: int | None,
    style: str,
    workers: int,
    tournament: str | None,
    sandbox: Sandbox,
) -> None:
    """Play two bots on the same cards until it is clear which is stronger.

    A and B are submitted names, bundled names, NAME@VERSION or paths. Arguments for a bot go in
    the same quotes: "mine.py --depth 3".
    """
    game = one_of(game, GAMES, "game")
    if margin is not None and not 0 <= margin <= 10**6:
        raise InputError("--margin is a number from 0 to 1,000,000.")
    if boards and max_boards:
        raise InputError(
            "give --boards for an exact number, or --max-boards for a limit, not both."
        )
    with open_runtime(home, sandbox) as runtime:
        warn_if_unconfined(runtime.sandbox_config)
        conditions, source = contest_conditions(tournament, runtime)
        announce_house_rules(rules := conditions.game(game), None if tournament else source)
        question = Question(
            bots=(a, b),
            game=rules,
            by=by,
            seed=secrets.randbits(63) if seed is None else seed,
            max_boards=boards or max_boards or _BUDGET_IN_MATCHES * rules.default_boards,
            margin=comparison.default_margin(rules, by) if margin is None else margin,
            limits=conditions.limits,
            is_exact=boards is not None,
        )
        layout = f"{{n_fmt}} of {'' if boards else 'at most '}{{total_fmt}} boards{{postfix}}"
        with progress_bar(total=question.max_boards, bar_format=layout, leave=False) as bar:

            def show(test: SequentialTest) -> None:
                if not boards:  # A fixed test's interval holds only at its end.
                    bar.set_postfix_str("{:+.3f} to {:+.3f}".format(*test.interval), refresh=False)
                bar.update()

            answer = comparison.compare(question, runtime, workers, show, warn)
    if style == "json":
        click.echo(json.dumps(_as_data(question, answer), indent=2))
    else:
        click.echo("\n".join(_as_text(question, answer, home)))


def _as_data(question: Question, answer: Answer) -> dict[str, object]:
    return {
        "a": answer.names[0],
        "b": answer.names[1],
        "game": question.game.name,
        **({"options": question.game.house_rules} if question.game.house_rules else {}),
        "by": question.by,
        "seed": question.seed,
        "margin": question.margin,
        "verdict": answer.verdict,
        "boards": answer.boards,
        "difference": answer.difference,
        "interval": answer.interval,
        "faults": dict(zip("ab", answer.faults, strict=True)),
        "ms_per_move": dict(zip("ab", map(_mean_ms, answer.summaries), strict=True)),
        "slowest_ms": {
            k: 1000 * s.slowest_seconds for k, s in zip("ab", answer.summaries, strict=True)
        },
        "costliest": [
            {
                "bot": "ab"[answer.trailing],
                "id": each.id,
                "seat": each.seat,
                "cost": each.cost,
                "fault": each.loser_faulted,
                "parting": each.divergence and each.divergence._asdict(),
            }
            for each in answer.costliest
        ],
    }


def _as_text(question: Question, answer: Answer, home: Home) -> Iterator[str]:
    a, b = answer.names
    low, high = answer.interval
    boards = f"{counted(answer.boards, 'board')} of {question.game.title}"
    yield {
        "a": f"{a} is stronger than {b}, after {boards}.",
        "b": f"{b} is stronger than {a}, after {boards}.",
        "even": f"{a} and {b} are even to within {question.margin:g} per board, after {boards}.",
        "undecided": f"Undecided after {boards}. Raise "
        + ("--boards" if question.is_exact else "--max-boards")
        + (
            ", or try --by points."
            if question.by == "score" and len(question.game.sides) == 2
            else "."
        ),
    }[answer.verdict]
    yield (
        f"{question.by.capitalize()} per board, {a} less {b}: {answer.difference:+z.3f} "
        f"(95% interval {low:+z.3f} to {high:+z.3f}). To repeat it: --seed {question.seed}"
    )
    for name, faults, summary in zip(answer.names, answer.faults, answer.summaries, strict=True):
        yield (
            f"{name} took {_mean_ms(summary):.2f} ms per move, and "
            f"{1000 * summary.slowest_seconds:.2f} ms at most."
            if summary.decisions
            else f"{name} made no move."
        )
        if faults:
            yield f"{name} had {counted(faults, 'fault')}, and forfeited those boards."
        if faults or summary.has_log:
            words = ("logs", name, "--tournament", answer.stored_as)
            yield f"  Its {'faults and ' * bool(faults)}stderr: {home.command_line(*words)}"
    if answer.costliest:
        yield f"\nThe boards that cost {answer.names[answer.trailing]} most:"
    for each in answer.costliest:
        yield from _costly(each, answer, TerminalCards(question.game))
        yield f"        {home.command_line('replay', each.id, '--seat', str(each.seat))}"


def _costly(costly: Costly, answer: Answer, cards: TerminalCards) -> Iterator[str]:
    cost, divergence = f"{-costly.cost:>6g}  ", costly.divergence
    if divergence is None:
        yield cost + ("A fault." if costly.loser_faulted else "Another seat's play made the gap.")
        return
    choices = zip(answer.names, divergence.choices, strict=True)
    chose = ", and ".join(f"{name} chose {cards.readable(action)}" for name, action in choices)
    trick = f", after {' '.join(map(cards.readable, divergence.trick))}" if divergence.trick else ""
    place = f"Deal {divergence.deal}, move {divergence.move} ({divergence.phase})"
    yield f"{cost}{place}{trick}: {chose}."
    yield f"        Hand: {cards.hand(divergence.hand)}"


def _mean_ms(summary: Summary) -> float:
    return 1000 * summary.seconds / max(summary.decisions, 1)
