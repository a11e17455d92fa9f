"""This module words the report on an entry that was accepted."""

from arena.checks.passes import gaps_in, pace_of, summary_of
from arena.records.settings import Conditions
from arena.submission.submitter import Accepted


def entry_report(accepted: Accepted, conditions: Conditions) -> str:
    """Return all that an entrant should be told, as lines of text."""
    entry, checks = accepted.entry, accepted.checks
    state = "entered" if accepted.is_new_version else "unchanged"
    verdict = f"{entry.name}: {state}, version {entry.version[:8]}, {summary_of(checks)}."
    pace = pace_of(checks, conditions.limits)
    return "\n".join([verdict, *filter(None, [pace]), *gaps_in(checks, entry.name, conditions)])
