"""This module holds what rating a ladder adds: bots come at any time, and meet only some others."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from arena.rating.estimates import FEWEST_BOARDS, Estimates
from arena.rating.evidence import Evidence
from arena.records.match import MatchResult
from arena.records.settings import HOUSE

FEWEST_MATCHES = 4
# A mean that is corrected for its opponents can be one that no skill would give.
BOARDS_FOR_THE_PRIOR = 10


def is_provisional(boards: int, matches: int) -> bool:
    """Return whether a version has played too little of a game for its place to mean much."""
    return boards < FEWEST_BOARDS or matches < FEWEST_MATCHES


def linked_part(results: Iterable[MatchResult]) -> tuple[list[str], list[MatchResult]]:
    """Return the largest set of bots that are linked by matches, and those matches.

    Only these can be compared, and one bot with no link would put every rank in doubt.
    """
    results = list(results)
    parts: dict[str, set[str]] = {}
    for result in results:
        bots = [bot for bot in result.fixture.bots if bot != HOUSE]
        own = [parts.get(bot) or {bot} for bot in bots]
        if any(part is not own[0] for part in own):
            joined = set().union(*own)
            parts.update(dict.fromkeys(joined, joined))
    largest = max(map(sorted, parts.values()), key=lambda part: (len(part), part), default=[])
    members = set(largest)
    return largest, [result for result in results if result.fixture.bots[0] in members]


def provisional_bots(game: Evidence) -> set[str]:
    matches = Counter(bot for outcome in game.observations.outcomes for bot in outcome.bots)
    return {bot for bot in game.bots if is_provisional(game.boards[bot], matches[bot])}


def tempered(evidence: Estimates) -> Estimates:
    """Draw a new version's mean towards the middle, so that a lucky first board is not the top."""
    weights = np.minimum(evidence.boards / FEWEST_BOARDS, 1)
    return evidence._replace(means=evidence.means * weights)


def half_widths(evidence: Estimates) -> dict[str, float]:
    """Return how closely each bot's share of wins is known. A mean has twice a share's range."""
    return {bot: (evidence.half_width(number) or 1) / 2 for number, bot in enumerate(evidence.bots)}
