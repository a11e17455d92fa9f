"""The command `audit`."""

import json
import math
import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import click
from msgspec import to_builtins

from arena.analysis.audit.auditor import Auditor, Scope
from arena.analysis.audit.pairs import lead_of
from arena.analysis.selection import entry_name, house_entries
from arena.cli import epilogs
from arena.cli.auditing import audit_with_progress, seconds_option
from arena.cli.common import (
    format_option,
    reading,
    sandbox_option,
    warn_if_unconfined,
    warn_of_unavailable_games,
    workers_option,
)
from arena.cli.findings import (
    example_in_words,
    gaps_in_words,
    pair_findings,
    pair_in_words,
    verdict_in_words,
)
from arena.cli.terminal import Screen, table, warn
from arena.errors import CheckError, InputError
from arena.execution.runtime import open_runtime
from arena.records.audit import Alike, BotAudit, Finding, Thrown
from arena.records.settings import HOUSE, Entry
from arena.records.standings import Standings
from arena.sandbox.program import Sandbox
from arena.store.home import Home
from arena.store.results import Results
from arena.store.tournaments import Tournaments
from arena.tournament.keeper import current_standings

_MEANINGS = {
    "repeats": "alone, it made the same choices as in the tournament, at every table checked.",
    "varies": (
        "alone, it made different choices, as any bot may that uses chance or a clock. It did not "
        "clearly gain in the tournament."
    ),
    "suspect": (
        "it seems to have used information that it was not sent. That is not proof, so read its "
        "code."
    ),
    "unauditable": (
        "the choices that it makes alone cannot be compared with the recorded ones. It may be "
        "honest."
    ),
    "unaudited": "it has not been audited yet.",
}
_GAINS_HEADING = (
    "In points per deal: `gain` is how much better the bot did in the tournament than alone, `at "
    "most` is the top of its 95% interval, and `lead` is the bot's lead over the next bot that it "
    "has met. The audit may see only half of a gain, so a lead is safe if it is over twice `at "
    "most`."
)


class _InGame(NamedTuple):
    game: str
    finding: Finding
    deals: int
    has_differed: bool
    has_tables: bool
    next_bot: str | None = None
    lead: float | None = None


class _Audited(NamedTuple):
    audit: BotAudit
    games: list[_InGame]

    @property
    def tables(self) -> int:
        return sum(len(each.tables) for each in self.audit.games.values())

    @property
    def decisions(self) -> int:
        return sum(each.counts.decisions for each in self.audit.games.values())


@click.command(epilog=epilogs.AUDIT)
@click.argument("tournament", required=False)
@click.option(
    "--bot",
    "bots",
    multiple=True,
    metavar="BOT",
    help="Audit only this bot. May be repeated. Default: every bot except the house bot.",
)
@seconds_option("Audit for this long. Default: until each bot has had a full audit.")
@click.option(
    "--tables",
    type=click.IntRange(1, 10**9),
    metavar="N",
    help="Check exactly this many whole tables for each bot and game.",
)
@click.option(
    "--restart",
    is_flag=True,
    help="Discard these bots' stored audits first. Otherwise a suspect bot stays suspect.",
)
@workers_option
@format_option("table", "json")
@sandbox_option
@click.pass_obj
def audit(
    home: Home,
    tournament: str | None,
    bots: tuple[str, ...],
    seconds: float | None,
    tables: int | None,
    restart: bool,
    workers: int,
    style: str,
    sandbox: Sandbox,
) -> None:
    """Check whether any bot used hidden cards, and look for copies and for boards lost on purpose.

    Each bot is asked for its moves again, with no other bot running. A bot that did better in the
    tournament than it does alone is suspect. Results are stored, and another audit adds to them.

    TOURNAMENT is a tournament's name. Default: the most recently run.
    """
    end = time.monotonic() + (math.inf if seconds is None else seconds)
    with reading(home, tournament) as results:  # So that a mistake makes no home.
        name = results.tournament.name
    with open_runtime(home, sandbox, alone=True) as runtime:
        results = Tournaments(runtime.database).named(name)
        wanted = {entry_name(results, bot, runtime.database) for bot in bots}
        entries = [each for each in results.tournament.entries if each.name in wanted or not bots]
        warn_of_unavailable_games(results, "The audit leaves it out.")
        if HOUSE in wanted:
            entries += house_entries(results)
        warn_if_unconfined(runtime.sandbox_config)
        scope = Scope(workers, end - time.monotonic(), seconds is not None, tables, restart)
        audit_with_progress(auditor := Auditor(results, runtime, entries, scope))
        standings = current_standings(results)
        audited = [_audited(entry, auditor, results, standings) for entry in entries]
        pairs = pair_findings(results, wanted)
    if auditor.errors.keys() == {*entries}:
        _raise_failures(auditor)  # There is nothing to show.
    if style == "json":
        whole = {"tournament": name, "bots": [*map(_as_data, audited)]}
        for key, kind in ("alike", Alike), ("thrown", Thrown):
            whole[key] = [to_builtins(each) for each in pairs if isinstance(each, kind)]
        click.echo(json.dumps(whole, indent=2))
    else:
        click.echo("\n\n".join(_as_text(audited, pairs, name, home)))
    for each in audited:
        if each.audit.is_finished and not each.tables:
            warn(f"{each.audit.bot} has no recorded choice, so its verdict says nothing.")
    unfinished = [each.audit for each in audited if not (each.audit.obstacle or tables)]
    for gap in gaps_in_words(unfinished, home.command_line("audit", name)):
        warn(gap)
    _raise_failures(auditor)


def _raise_failures(auditor: Auditor) -> None:
    """End with the status that `run` has for such a bot."""
    errors = [
        InputError(str(error), error.hint).about(entry.name)
        if isinstance(error, CheckError)
        else error.about(entry.name)
        for entry, error in auditor.errors.items()
    ]
    for error in errors[1:]:
        warn(error)
    if errors:
        raise errors[0]


def _audited(entry: Entry, auditor: Auditor, results: Results, standings: Standings) -> _Audited:
    games = []
    for case in auditor.cases[entry]:
        evidence, ranking = case.evidence, standings.games.get(case.game)
        has_differed = bool(evidence.first_difference)
        deals = round(evidence.gains.deals)
        found = _InGame(case.game, case.finding, deals, has_differed, case.has_tables)
        order = [row.bot for row in ranking.rows] if ranking else []
        if has_differed and entry.name in order:
            for below in order[order.index(entry.name) + 1 :]:
                if (lead := lead_of(results, case, below)) is not None:
                    found = found._replace(next_bot=below, lead=lead)
                    break
        games.append(found)
    return _Audited(auditor.audits[entry], games)


def _as_data(audited: _Audited) -> dict[str, object]:
    audit, finding = audited.audit, audited.audit.finding
    examples = to_builtins(finding.examples)
    first = (
        {key: value for key, value in examples[0].items() if key != "points"} if examples else {}
    )
    return {
        "bot": audit.bot,
        "verdict": finding.verdict,
        "version": audit.version,
        "tables": audited.tables,
        "decisions": audited.decisions,
        "finished": audit.is_finished,
        "game": finding.game,
        "reason": finding.reason,
        **_gain_as_data(finding),
        **first,
        "examples": examples,
        "games": {
            each.game: {
                "verdict": each.finding.verdict,
                "deals": each.deals,
                **_gain_as_data(each.finding),
                "lead": each.lead,
                "next_bot": each.next_bot,
            }
            for each in audited.games
        },
    }


def _gain_as_data(finding: Finding) -> dict[str, object]:
    gain = finding.gain
    return {"gain": gain and gain.mean, "gain_interval": gain and [gain.low, gain.high]}


def _as_text(
    audited: Sequence[_Audited], pairs: Sequence[Alike | Thrown], tournament: str, home: Home
) -> Iterator[str]:
    wrapped = Screen.of().wrapped
    rows = (
        [each.audit.bot, each.audit.finding.verdict, f"{each.tables:,}", f"{each.decisions:,}"]
        for each in audited
    )
    yield table(("bot", "verdict", "tables", "decisions"), rows, ("tables", "decisions"))
    verdicts = {each.audit.finding.verdict for each in audited}
    yield "\n".join(wrapped(f"{key}: {text}") for key, text in _MEANINGS.items() if key in verdicts)
    if gains := [*_rows_of_gains(audited)]:
        yield wrapped(_GAINS_HEADING)
        headers = ("bot", "game", "deals", "gain", "at most", "lead", "over")
        yield table(headers, gains, headers[2:-1])
    for each in audited:
        bot, finding = each.audit.bot, each.audit.finding
        lines = [wrapped(verdict_in_words(bot, finding) or _too_rare(bot))]
        for example in finding.examples:
            place = ("--deal", str(example.deal), "--move", str(example.move))
            words = ("replay", example.board, *place, "--tournament", tournament)
            lines.append(wrapped(f"{bot}: {example_in_words(example)}"))
            lines.append(f"  {home.command_line(*words)}")
        if finding.reason or finding.examples:
            yield "\n".join(lines)
        elif leaning := [*_leanings(each, home, tournament)]:
            yield "\n".join(map(wrapped, leaning))
    yield from (wrapped(pair_in_words(each)) for each in pairs)


def _leanings(audited: _Audited, home: Home, tournament: str) -> Iterator[str]:
    bot = audited.audit.bot
    for each in audited.games:
        if (gain := each.finding.gain) and gain.low > 0:
            longer = home.command_line("audit", tournament, "--bot", bot, "--seconds", "600")
            step = f"To settle it: {longer}"
            yield (
                f"{bot} seems to have gained {gain.low:.2f} or more in {each.game}. That is not "
                "enough to suspect it, and an honest bot that keeps state can look the same. "
                + (
                    step
                    if each.has_tables
                    else "Every table has been checked, so play more rounds."
                )
            )


def _too_rare(bot: str) -> str:
    return (
        f"{bot} always makes the same choices alone, but made different ones in the tournament. "
        "That happened at too few tables to rule out a rare use of chance."
    )


def _rows_of_gains(audited: Sequence[_Audited]) -> Iterator[Sequence[str]]:
    for each in audited:
        for game, finding, deals, has_differed, _, next_bot, lead in each.games:
            if has_differed and finding.gain:
                gains = (f"{finding.gain.mean:+z.2f}", f"{max(finding.gain.high, 0):.2f}")
                over = ("-", "") if lead is None else (f"{lead:+z.2f}", next_bot or "")
                yield (each.audit.bot, game, f"{deals:,}", *gains, *over)
