"""The verdict that the evidence supports, and what is worth trying next.

An honest bot's lone choice is as good as its recorded one, since both come from the same lines.
Each test here holds however often it is looked at, so an audit may stop and go on at any time.
"""

import math
from collections.abc import Iterable
from typing import NamedTuple

from arena.rating.gains import gain_in, standard_errors
from arena.records.audit import Evidence, Example, Finding, Gains, Reason

USUAL_TABLES = 4
USUAL_DEALS, USUAL_SECONDS_IN_PLAY = 400, 30
"""A bot that varies is also asked about this many deals, or this much of its thinking."""

_FIELD_ERROR_RATE, _LEAST_FIELD = 0.01, 60
_TESTS = 4
_INTERVAL_ERROR_RATE, _UPSET_ERROR_RATE = 0.05, 0.01
# A bot may draw a style by chance as it starts, so a gain has to show in many processes.
_PROCESSES = 12
_MOST_RUNS, _SEATS_PER_DIFFERENCE = 20, 3
# Each is a number of standard errors.
_ABOVE_CONTROL, _WORTH_A_LOOK, _WORTH_A_CONTROL = 3.6, 1.5, 4
_SECONDS_PER_STANDARD_ERROR = 100
_CONTROL_SHARE, _MOST_CONTROL_SHARE = 0.8, 4
# The odds that are staked on each fault being a lone one, as it would be half the time at most.
_ODDS_FOR_LONE_FAULT, _ODDS_FOR_RECORDED_FAULT = 1.9, 0.1
_SHARE_OF_FAULTS_TO_FAIL = 0.1

_WORST_FIRST = ("suspect", "unauditable", "varies", "repeats", "unaudited")


class Standard(NamedTuple):
    """How much evidence it takes to suspect one bot in one game."""

    error_rate: float
    """The chance that each test accuses an honest bot."""
    seats: int
    """How many processes of the bot played."""

    @classmethod
    def among(cls, bots: int, games: int, seats: int) -> "Standard":
        return cls(_FIELD_ERROR_RATE / max(bots, _LEAST_FIELD) / games / _TESTS, seats)

    def runs(self, evidence: Evidence) -> int:
        """Return how many lone runs must agree. A bot that had few seats needs more at each."""
        if evidence.counts.variations:
            return 1
        enough = self.error_rate ** (-_SEATS_PER_DIFFERENCE / self.seats)
        return min(max(math.ceil(enough) - 1, 2), _MOST_RUNS)

    def is_clear(self, gains: Gains, sign: int = 1) -> bool:
        if gains.processes < max(min(self.seats, _PROCESSES), 2):
            return False
        _, low, high = gain_in(gains, 2 * self.error_rate)
        return min(sign * low, sign * high) > 0


def finding_in(game: str, evidence: Evidence, standard: Standard) -> Finding:
    if not evidence.tables:
        return Finding()
    gain = gain_in(evidence.gains, _INTERVAL_ERROR_RATE) if evidence.gains.turns else None
    if reason := _reason_to_suspect(evidence, standard):
        return Finding("suspect", game, reason, gain, _examples(evidence, reason))
    if reason := _reason_not_to_tell(evidence, standard):
        return Finding("unauditable", game, reason, None, _examples(evidence, reason))
    counts = evidence.counts
    if counts.odd and not counts.variations:
        return Finding("varies", game, None, gain, _examples(evidence, "differs"))
    return Finding("varies" if counts.differing else "repeats", game, None, gain)


def worst_of(findings: Iterable[tuple[Finding, Evidence]]) -> Finding:
    """Return the finding of the game that says most against a bot."""

    def order(pair: tuple[Finding, Evidence]) -> tuple[int, float]:
        return _WORST_FIRST.index(pair[0].verdict), -standard_errors(pair[1].gains)

    return min(findings, key=order)[0]


def suspicion(evidence: Evidence) -> float:
    """Return about how many standard errors speak against a bot, or 0 if that is usual luck."""
    counts = evidence.counts
    is_odd = (counts.odd and not counts.variations) or _odds_of_faults(evidence) > 0
    errors = max(
        0 if _is_upset(evidence) else standard_errors(evidence.gains),
        standard_errors(evidence.first_gains) - 1,
        2 * _WORTH_A_LOOK * bool(is_odd),
    )
    return errors if errors > _WORTH_A_LOOK else 0


def needs_control(evidence: Evidence, standard: Standard, has_tables: bool) -> bool:
    """Return whether the control is more useful than a further table."""
    gains, control = evidence.gains, evidence.control
    if _is_upset(evidence):
        return False
    if has_tables:
        is_behind = control.deals < _CONTROL_SHARE * gains.deals
        return is_behind and standard_errors(gains) > _WORTH_A_CONTROL
    return standard.is_clear(gains) and control.deals < _MOST_CONTROL_SHARE * gains.deals


def is_enough(evidence: Evidence) -> bool:
    """Return whether a bot has had its usual share, and any doubt about it has been followed up."""
    counts = evidence.counts
    is_thorough = (
        not (evidence.gains.squares or counts.differing)
        or evidence.gains.deals >= USUAL_DEALS
        or counts.seconds_in_play >= USUAL_SECONDS_IN_PLAY
        or _fails(evidence)
    )
    allowed = _SECONDS_PER_STANDARD_ERROR * suspicion(evidence)
    return len(evidence.tables) >= USUAL_TABLES and is_thorough and evidence.seconds >= allowed


def _reason_to_suspect(evidence: Evidence, standard: Standard) -> Reason | None:
    counts, least = evidence.counts, -math.log(standard.error_rate)
    if _odds_of_faults(evidence) > least:
        return "faults"
    if standard.is_clear(evidence.first_gains):
        return "gains"
    # A bot that keeps state may play worse once it is overruled. That would pass for a gain.
    is_above_control = standard_errors(evidence.gains, evidence.control) > _ABOVE_CONTROL
    if standard.is_clear(evidence.gains) and is_above_control and not _is_upset(evidence):
        return "gains"
    # Rare chance would have fallen on a lone run as readily as on the recorded one.
    runs_per_record = counts.runs / max(evidence.gains.processes, 1)
    if not counts.variations and counts.odd * math.log(1 + runs_per_record) > least:
        return "differs"
    return None


def _reason_not_to_tell(evidence: Evidence, standard: Standard) -> Reason | None:
    if _fails(evidence):
        return "fails"
    if _is_upset(evidence):
        return "upset"
    return "better alone" if standard.is_clear(evidence.gains, sign=-1) else None


def _odds_of_faults(evidence: Evidence) -> float:
    """Return the logarithm of the odds that a bot faults more when it is alone."""
    counts = evidence.counts
    lone, recorded = math.log(_ODDS_FOR_LONE_FAULT), math.log(_ODDS_FOR_RECORDED_FAULT)
    return counts.own_faults * lone + counts.recorded_faults * recorded


def _fails(evidence: Evidence) -> bool:
    counts = evidence.counts
    unusual = counts.faults - 2 * counts.recorded_faults
    return unusual >= max(2, _SHARE_OF_FAULTS_TO_FAIL * counts.boards)


def _is_upset(evidence: Evidence) -> bool:
    return gain_in(evidence.control, _UPSET_ERROR_RATE).low > 0


def _examples(evidence: Evidence, reason: Reason) -> tuple[Example, ...]:
    first = {
        "differs": evidence.first_difference,
        "faults": evidence.first_fault,
        "fails": evidence.first_fault,
    }.get(reason)
    return tuple(evidence.best) if reason == "gains" else (first,) if first else ()
