"""This module words the summary and the warnings for a bot that passed its check."""

import json
from collections.abc import Iterator, Sequence

from arena.checks.trial import Passed
from arena.records.settings import Conditions
from arena.text import counted


def summary_of(checks: Sequence[Passed]) -> str:
    decisions = counted(sum(each.decisions for each in checks), "decision")
    slowest = max(each.slowest_seconds for each in checks)
    games = ", ".join(each.game for each in checks)
    verdict = "repeats" if all(each.repeats for each in checks) else "varies"
    checked = f"{decisions} checked, the slowest in {slowest:.3f} s"
    return f"plays {games} ({checked}), and {verdict} its choices"


def gaps_in(checks: Sequence[Passed], name: str, conditions: Conditions) -> Iterator[str]:
    limits = conditions.limits
    if conditions.games and not any(each.game in conditions.games for each in checks):
        yield (
            f"{name} plays none of the tournament's games, so it would be left out. Put it in a "
            f"folder or zip with a bot.toml that says: games = {json.dumps(conditions.games)}"
        )
    for each in checks:
        for phase in each.unreached:
            yield f"{name} never bid its way into the {phase} of {each.game}, so that is unchecked."
    if varied := [each.game for each in checks if not each.repeats]:
        yield (
            f"{name} does not repeat in {', '.join(varied)}: sent the same lines again, it chose "
            "otherwise. Draw all randomness from each board's `seed`, and stop a search by a count "
            "and not by a clock. A contest may require that, to audit its bots."
        )
    if max(each.slowest_seconds for each in checks) > 0.8 * limits.move_seconds:
        yield f"{name} came close to the limit of {limits.move_seconds:g} s per move."
