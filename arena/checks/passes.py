"""This module words the summary and the warnings for a bot that passed its check."""

import json
import math
from collections.abc import Iterator, Sequence

from arena.checks.trial import Passed
from arena.engine.scale import scale_of
from arena.records.settings import Conditions, Limits
from arena.text import counted

_CLOSE = 0.8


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
    if max(each.slowest_seconds for each in checks) > _CLOSE * limits.move_seconds:
        yield f"{name} came close to the limit of {limits.move_seconds:g} s per move."
    if limits.average_seconds:
        yield from _gaps_under_a_bank(checks, name, conditions, limits.average_seconds)
    elif max(each.slowest_start_seconds for each in checks) > _CLOSE * limits.start_seconds:
        yield (
            f"{name} came close to the limit of {limits.start_seconds:g} s to start, in which its "
            "imports count."
        )


def pace_of(checks: Sequence[Passed], limits: Limits) -> str:
    """Return how near a bot came to the limit on its start, and to the average of any bank."""
    seconds = max(each.slowest_start_seconds for each in checks)
    start = f"Slowest start: {seconds:.2f} s, of {limits.start_seconds:g} s."
    if not limits.average_seconds:
        return start
    means = ", ".join(f"{each.mean_seconds:.4f} s in {each.game}" for each in checks)
    return f"Mean time per move: {means}, of the {limits.average_seconds:g} s allowed. {start}"


def _gaps_under_a_bank(
    checks: Sequence[Passed], name: str, conditions: Conditions, average: float
) -> Iterator[str]:
    limits = conditions.limits
    for each in checks:
        mean = each.later_mean_seconds
        if each.outruns_the_bank:
            lasts = counted(math.ceil(limits.move_seconds / (mean - average)), "move")
            game = conditions.game(each.game)
            usual = game.default_boards * scale_of(game).decisions // len(game.seats)
            yield (
                f"{name} is too slow for {each.game}, and passed only because the check is short: "
                f"after its first move it takes {mean:.4f} s each, and `average_seconds` is "
                f"{average:g}. It would time out and forfeit after about {lasts} at a table, where "
                f"{counted(game.default_boards, 'board')} take about {usual:,}."
            )
        elif _CLOSE * average < mean <= average:
            yield f"{name} came close to the average of {average:g} s per move in {each.game}."
    start = max(each.slowest_start_seconds for each in checks)
    if start > limits.start_seconds / 2:
        yield (
            f"{name} took {start:.2f} s to start, of the {limits.start_seconds:g} s that all its "
            "starts at a table share. After one fault it would forfeit the rest of that table."
        )
