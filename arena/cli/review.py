"""This module holds the command `review`."""

import json
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click
from tqdm import tqdm

from arena.cli.common import (
    note,
    sandbox_option,
    warn,
    warn_if_unconfined,
    workers_option,
)
from arena.cli.remedies import command_line
from arena.cli.review_report import Subject, as_data, as_text
from arena.engine.game import Game
from arena.errors import CheckError, InputError
from arena.execution.runtime import Runtime, open_runtime
from arena.games import DEFAULT_GAMES, GAMES
from arena.records.settings import Entry, Limits
from arena.review import reviewing
from arena.review.judging import Reference
from arena.review.reviewing import Findings
from arena.review.stretches import StoredBoards
from arena.sandbox.program import Sandbox
from arena.store.home import Home
from arena.store.versions import known_versions, with_version
from arena.submission.typed_bots import ready_bot, typed_bot
from arena.text import about, counted, one_of, printable

MAX_SECONDS = 24 * 3600
_PLAYOUTS = "random playouts"
_AMPLE_DEALS = 200
_MATCHES_TO_SUGGEST = 10
_SECONDS_PER_LINE = 15


@click.command()
@click.argument("bot")
@click.option("--game", required=True, metavar="GAME", help="One of those in `arena games`.")
@click.option(
    "--reference",
    "--against",
    metavar="BOT",
    help="The bot that gives a second opinion. Default: search, or random playouts in a game "
    "that it does not play.",
)
@click.option(
    "--seconds",
    type=click.IntRange(1, MAX_SECONDS),
    default=60,
    help="About how long to take, if there are boards enough. Default: 60.",
)
@click.option(
    "--tournament", metavar="TOURNAMENT", help="Default: every tournament and comparison."
)
@click.option(
    "--format", "style", type=click.Choice(["table", "json"], case_sensitive=False), default="table"
)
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
    workers: int,
    sandbox: Sandbox,
) -> None:
    """Find where a bot gives points away, from its stored boards.

    BOT is a name, NAME@VERSION or a path. A reference bot is asked at each of its decisions, and
    where they differ, both choices are played out on guesses of the hidden cards.
    """
    rules = GAMES[one_of(game, GAMES, "game")]
    if rules.sampler is None:
        raise InputError(f"{rules.name} has no sampler, so a choice cannot be judged in it.")
    with open_runtime(home, sandbox) as runtime:
        found, label = typed_bot(bot, runtime)
        boards = StoredBoards(runtime.database, found.entry.version, rules.name, tournament, warn)
        more = _how_to_get_more(bot, rules, tournament, home)
        if not len(boards):
            other = _other_version(found.entry, rules, tournament, runtime)
            raise InputError(
                f"version {found.entry.version[:8]} of {label} has no stored board of "
                f"{rules.title}.{other} {more}"
            )
        name, second_opinion = _reference(reference, rules, runtime)
        note(
            f"Reviewing {label} against {name}, on up to {counted(len(boards), 'board')} of "
            f"{rules.title}, for up to about {seconds} s."
        )
        with _progress(seconds) as show:
            result = reviewing.review(boards, second_opinion, seconds, workers, show)
    findings = result.findings
    _report_faults(findings, name)
    if findings.distinct_deals < reviewing.LEAST_DEALS:
        raise InputError(
            f"{label} has too few boards: {counted(findings.distinct_deals, 'different deal')} "
            f"could be reviewed, and it takes {reviewing.LEAST_DEALS}. {more}"
        )
    subject = Subject(label, found.entry.version, rules, name, len(boards))
    if style == "json":
        click.echo(json.dumps(as_data(subject, result), indent=2))
    else:
        click.echo("\n".join(as_text(subject, result, home)))
    if not result.is_complete:
        note("\nThere are more boards. For narrower intervals, raise --seconds.")
    elif findings.deals < _AMPLE_DEALS:
        note(f"\nThose are few boards, so the intervals are wide. {more}")


def _reference(given: str | None, game: Game, runtime: Runtime) -> tuple[str, Reference]:
    sandbox_config = runtime.sandbox_config
    if given is None and game.name not in DEFAULT_GAMES:
        return _PLAYOUTS, Reference(None, sandbox_config)
    warn_if_unconfined(sandbox_config)
    with about("--reference"):
        entry, program = ready_bot(given or "search", game.name, Limits(), runtime, warn)
    return entry.name, Reference(program, sandbox_config)


def _how_to_get_more(bot: str, game: Game, tournament: str | None, home: Home) -> str:
    opponent = "heuristic" if game.name in DEFAULT_GAMES else "random"
    boards = str(_MATCHES_TO_SUGGEST * game.default_boards)
    command = command_line(home, "compare", bot, opponent, "--game", game.name, "--boards", boards)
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
            told += " A reference must expect moves in its seat that it did not choose."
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
    with tqdm(total=seconds, bar_format=layout, disable=None, leave=False) as bar:

        def show(findings: Findings) -> None:
            nonlocal told
            now, deals = time.monotonic(), counted(findings.deals, "deal")
            bar.n = min(seconds, now - started)
            bar.set_postfix_str(deals)
            if bar.disable and now - told >= _SECONDS_PER_LINE:
                told = now
                note(f"{deals} reviewed after {now - started:.0f} s.")

        yield show
