"""This module checks a bot's program under a contest's conditions."""

from typing import NamedTuple

from arena.checks.trial import Passed, check_bot
from arena.execution.runtime import Runtime
from arena.records.settings import Conditions, Entry, Setup
from arena.sandbox.program import Program


class Checked(NamedTuple):
    setup: Setup
    checks: list[Passed]


def check(entry: Entry, program: Program, runtime: Runtime, conditions: Conditions) -> list[Passed]:
    """Check a bot in those of its games that the contest plays, or in all if there is none."""
    played = [game for game in entry.games if game in conditions.games] or entry.games
    games, limits = list(map(conditions.game, played)), conditions.limits
    transcript = runtime.home.checks / f"{entry.name}-{entry.version[:8]}.jsonl"
    return check_bot(program, games, limits, runtime.sandbox_config, transcript)
