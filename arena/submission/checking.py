"""This module checks a bot by one recipe, under a contest's conditions."""

from typing import NamedTuple

from arena.checks.trial import Passed, check_bot
from arena.execution.runtime import Runtime
from arena.records.settings import Conditions, Entry, Recipe, Setup


class Checked(NamedTuple):
    setup: Setup
    checks: list[Passed]


def check(entry: Entry, recipe: Recipe, runtime: Runtime, conditions: Conditions) -> list[Passed]:
    """Check a bot in those of its games that the contest plays, or in all if there is none."""
    played = [game for game in entry.games if game in conditions.games] or entry.games
    games, limits = list(map(conditions.game, played)), conditions.limits
    program = runtime.program(entry.version, limits, recipe)
    transcript = runtime.home.checks / f"{entry.name}-{entry.version[:8]}.jsonl"
    return check_bot(program, games, limits, runtime.bot_store.sandbox_config, transcript)
