"""The words of the report on a bot that passed its check."""

from collections.abc import Iterator, Sequence

from arena.bots.explanation import lines_on
from arena.checks.bot_check import gaps_in, pace_of, summary_of
from arena.records.settings import Conditions, Entry
from arena.submission.attempts import Checked
from arena.submission.submitter import Accepted


def entry_report(accepted: Accepted, conditions: Conditions) -> str:
    state = "entered" if accepted.is_new_version else "unchanged"
    return passed_report(accepted.entry, state, accepted.checked, accepted.notes, conditions)


def passed_report(
    entry: Entry, state: str, checked: Checked, notes: Sequence[str], conditions: Conditions
) -> str:
    """Return all that an entrant should be told, as lines of text."""
    verdict = f"{entry.name}: {state}, version {entry.version[:8]}, {summary_of(checked.checks)}."
    details = details_of(entry, checked, conditions)
    warnings = (f"Warning: {warning}" for warning in warnings_of(entry, checked, conditions))
    return "\n".join([verdict, *details, *notes, *warnings])


def details_of(entry: Entry, checked: Checked, conditions: Conditions) -> Iterator[str]:
    """Yield the lines on how a bot is built and run, and how near it came to the limits."""
    yield from lines_on(checked.setup)
    played = {each.game for each in checked.checks}
    if unchecked := [game for game in entry.games if game not in played]:
        yield f"Not checked in {', '.join(unchecked)}, which the tournament does not play."
    yield pace_of(checked.checks, conditions.limits)


def warnings_of(entry: Entry, checked: Checked, conditions: Conditions) -> Iterator[str]:
    yield from (f"{entry.name}: {warning}" for warning in checked.setup.warnings)
    yield from gaps_in(checked.checks, entry.name, conditions)
