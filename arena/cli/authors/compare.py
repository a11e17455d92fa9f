"""The command `compare`."""

import json
import math
import secrets
from collections.abc import Iterator
from pathlib import Path

import click

from arena.analysis.comparison import comparing
from arena.analysis.comparison.breakdown import Part
from arena.analysis.comparison.comparing import Answer, Question
from arena.analysis.comparison.duel import Measure
from arena.cli import epilogs
from arena.cli.common import (
    SEED,
    announced_conditions,
    contest_option,
    format_option,
    required_game_option,
    sandbox_option,
    warn_if_unconfined,
    workers_option,
)
from arena.cli.terminal import note, progress_bar, table, warn
from arena.engine.scale import scale_of
from arena.errors import InputError
from arena.execution.runtime import open_runtime
from arena.games import GAMES
from arena.rating.sequential import SequentialTest
from arena.reports.comparison import (
    breakdown_of,
    cause_of,
    conduct_of,
    difference_of,
    mean_ms,
    per_deal_of,
    verdict_of,
)
from arena.sandbox.program import Sandbox
from arena.store.home import Home
from arena.submission.lookup import MOST_DECISIONS_TO_SEARCH, house_bot_for
from arena.text import one_of, printable


@click.command(epilog=epilogs.COMPARE)
@click.argument("a")
@click.argument("b")
@required_game_option
@click.option(
    "--by",
    type=click.Choice(["score", "points"], case_sensitive=False),
    default="score",
    help="Compare the boards' scores (the default), or the deals' points. Points show a "
    "difference sooner.",
)
@click.option(
    "--max-boards",
    type=click.IntRange(1, comparing.MAX_BOARDS),
    help="Give up after this many boards. Default: 100 times the game's usual boards per match.",
)
@click.option(
    "--boards",
    type=click.IntRange(1, comparing.MAX_BOARDS),
    help="Play exactly this many boards, instead of stopping at a verdict.",
)
@click.option(
    "--margin",
    type=float,
    help="Call the bots even if they differ by less than this per board. Default: about a tenth "
    "of the difference on a typical board, such as 0.1 by score in a team game.",
)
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

    A and B are paths, the names of submitted or bundled bots, or NAME@VERSION. To pass arguments to
    a bot, put them in the same quotes: "mine.py --depth 3".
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
        conditions = announced_conditions(tournament, runtime, game)
        rules = conditions.game(game)
        question = Question(
            game=rules,
            by=by,
            seed=secrets.randbits(63) if seed is None else seed,
            max_boards=boards or max_boards or comparing.default_max_boards(rules),
            margin=comparing.default_margin(rules, by) if margin is None else margin,
            limits=conditions.limits,
            is_exact=boards is not None,
        )
        bots = comparing.named_bots((a, b), question, runtime, warn)
        if len(rules.sides) > 2:
            note(_about_the_house(question))
        layout = f"{{n_fmt}} of {'' if boards else 'at most '}{{total_fmt}} boards{{postfix}}"
        with progress_bar(total=question.max_boards, bar_format=layout, leave=False) as bar:

            def show(test: SequentialTest) -> None:
                if not boards:  # A fixed test's interval holds only at its end.
                    bar.set_postfix_str("{:+.3f} to {:+.3f}".format(*test.interval), refresh=False)
                bar.update()

            answer = comparing.compare(question, bots, runtime, workers, warn, show)
    assert answer is not None
    if style == "json":
        click.echo(json.dumps(_as_data(question, answer), indent=2))
    else:
        click.echo("\n".join(_as_text(question, answer, home)))


def _about_the_house(question: Question) -> str:
    game = question.game
    house = printable(Path(house_bot_for(game, question.house_boards)).stem)
    most = MOST_DECISIONS_TO_SEARCH // (2 * max(scale_of(game).decisions, 1))
    is_stand_in = house == "random" and not game.house_bot and most
    advice = f" For search, which is slower, give --max-boards {most}." if is_stand_in else ""
    return f"The house bot in the other seats is {house}.{advice}"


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
        "ms_per_move": dict(zip("ab", map(mean_ms, answer.summaries), strict=True)),
        "slowest_ms": {
            k: 1000 * s.slowest_seconds for k, s in zip("ab", answer.summaries, strict=True)
        },
        "per_deal": _part_data(answer.parts[0]) if answer.parts else None,
        **{
            f"by_{aspect}": {p.name: _part_data(p) for p in answer.parts if p.aspect == aspect}
            for aspect in ("role", "contract")
        },
        "costliest": [
            {
                "bot": "ab"[answer.trailing],
                "id": each.id,
                "seat": each.seat,
                "cost": each.cost,
                "deal": each.deal,
                "deal_cost": each.points,
                "fault": each.loser_faulted,
                "parting": each.divergence and each.divergence._asdict(),
            }
            for each in answer.costliest
        ],
    }


def _part_data(part: Part) -> dict[str, object]:
    mean, interval = part.difference
    return {
        "difference": mean,
        "interval": interval if math.isfinite(interval[0]) else None,
        "deals": dict(zip("ab", part.deals, strict=True)),
    }


def _as_text(question: Question, answer: Answer, home: Home) -> Iterator[str]:
    advice = ""
    if answer.verdict == "undecided":
        has_points = question.by == "score" and len(question.game.sides) == 2
        option = "--boards" if question.is_exact else "--max-boards"
        advice = f" Raise {option}{', or try --by points' * has_points}."
    yield verdict_of(question, answer) + advice
    yield f"{difference_of(question, answer)} To repeat it: --seed {question.seed}"
    yield from per_deal_of(question, answer)
    for name, faults, summary in zip(answer.names, answer.faults, answer.summaries, strict=True):
        yield from conduct_of(name, faults, summary)
        if faults or summary.has_log:
            words = ("logs", name, "--tournament", answer.stored_as)
            yield f"  Its {'faults and ' * bool(faults)}stderr: {home.command_line(*words)}"
    headings, rows = breakdown_of(answer)
    if rows:
        yield f"\n{table(headings, rows, headings[2:])}"
        yield (
            f"Each row is {answer.names[0]}'s points in such deals minus {answer.names[1]}'s, "
            "divided by the number of all deals."
        )
    if answer.costliest:
        trailing = answer.names[answer.trailing]
        yield f"\nThe boards that cost {trailing} most, each with its difference in {question.by}:"
    for each in answer.costliest:
        first, *others = cause_of(each, answer, question.game)
        replay = ("replay", each.id, "--seat", str(each.seat), "--deal", str(each.deal))
        yield f"{-each.cost:>6g}  {first}"
        yield from (f"        {line}" for line in (*others, home.command_line(*replay)))
