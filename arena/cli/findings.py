"""An audit's findings in words. They are for the organiser, and never for a page."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from arena.contest.entrants import has_rival_owners
from arena.records.audit import Alike, BotAudit, Example, Finding, Reason, Thrown
from arena.records.settings import Entry
from arena.store.home import Home
from arena.store.owners import holder_key
from arena.store.results import Results

_MOST_NAMES_FOR_ALL = 10

_REASONS: dict[Reason, str] = {
    "gains": "it chose clearly better moves in the tournament than it does alone",
    "differs": "it always makes the same choices alone, but made different ones in the tournament",
    "faults": "it keeps having faults alone that it did not have in the tournament",
    "fails": "it often has a fault when it is asked again",
    "upset": "it plays worse after the audit replaces its choice with the recorded move",
    "better alone": "it plays clearly better alone than in the tournament, which can hide a gain",
}


def entrants_to_audit(results: Results) -> list[Entry]:
    disqualified = {each.bot for each in results.disqualified()}
    return [
        each for each in results.tournament.unbundled_entries() if each.name not in disqualified
    ]


def pair_findings(results: Results, only: Collection[str] = ()) -> list[Alike | Thrown]:
    """Return the stored findings between bots that are still entered, with one of `only` if any."""
    if not (pairs := results.audits.of_pairs()):
        return []
    versions = {entry.name: entry.version for entry in entrants_to_audit(results)}
    found: list[Alike | Thrown] = [*pairs.alike, *pairs.thrown]
    return [
        each
        for each in found
        if all(versions.get(bot) == pairs.versions[bot] for bot in each.bots)
        and (not only or any(bot in only for bot in each.bots))
    ]


def audit_warnings(results: Results, home: Home) -> list[str]:
    """Return each finding, and if the bots have different owners, those that were not audited."""
    name, entries = results.tournament.name, entrants_to_audit(results)
    audits = [results.audits.of(entry) for entry in entries]
    warnings = [
        f"{sentence} For more: {home.command_line('audit', name, '--bot', audit.bot)}"
        for audit in audits
        if (sentence := verdict_in_words(audit.bot, audit.finding))
    ]
    warnings += map(pair_in_words, pair_findings(results))
    if has_rival_owners(results.tournament):
        warnings += gaps_in_words(audits, home.command_line("audit", name))
    return warnings


def audit_notes(results: Results) -> dict[str, list[str]]:
    """Return a few words for each finding, under the `holder_key` of each bot that it names."""
    entries = {entry.name: entry for entry in entrants_to_audit(results)}
    notes = defaultdict(list)
    for entry in entries.values():
        if (finding := results.audits.of(entry).finding).reason:
            notes[holder_key(entry)].append(f"audit: {entry.name} is {finding.verdict}")
    for found in pair_findings(results):
        words = (
            f"{_together(found.bots)} play alike"
            if isinstance(found, Alike)
            else "{} does far worse against {}".format(*found.bots)
        )
        for holder in {holder_key(entries[bot]) for bot in found.bots}:
            notes[holder].append(f"audit: {words} in {found.game}")
    return notes


def verdict_in_words(bot: str, finding: Finding) -> str:
    """Return why a bot is suspect or cannot be audited, or "" if it is neither."""
    if not finding.reason:
        return ""
    verdict = "is suspect" if finding.verdict == "suspect" else "cannot be audited"
    gain = finding.gain if finding.reason == "gains" else None
    size = f", by about {gain.mean:.2f} points per deal" if gain else ""
    return f"{bot} {verdict} in {finding.game}: {_REASONS[finding.reason]}{size}."


def example_in_words(example: Example) -> str:
    recorded = f"played {example.recorded}" if example.recorded else "started"
    alone = f"plays {example.chosen}" if example.chosen else f"has a fault ({example.fault})"
    return (
        f"on board {example.board}, deal {example.deal}, move {example.move}, it {recorded} in "
        f"seat {example.seat}, but alone it {alone}."
    )


def pair_in_words(found: Alike | Thrown) -> str:
    if isinstance(found, Alike):
        return (
            f"{_together(found.bots)} play alike in {found.game}: from the same position they "
            f"chose the same card {found.same:,} times in {found.compared:,}. Copies do that, and "
            "so do bots that keep a starter's play or follow one simple rule."
        )
    loser, winner = found.bots
    return (
        f"{loser} does far worse against {winner} in {found.game} than their ratings predict: its "
        f"share of wins is {found.share:.0%} over {found.boards:,} boards, where about "
        f"{found.predicted:.0%} was expected. It may be losing on purpose, or have a weakness "
        f"that {winner} exploits."
    )


def gaps_in_words(audits: Sequence[BotAudit], command: str) -> Iterator[str]:
    """Yield the bots that were not audited, or not in full, with the cause or the next step."""
    gaps: dict[tuple[bool, str], list[str]] = defaultdict(list)
    for audit in audits:
        if not audit.is_finished:
            gaps[audit.finding.verdict != "unaudited", audit.obstacle].append(audit.bot)
    for (has_begun, obstacle), bots in sorted(gaps.items()):
        is_all = len(bots) == len(audits) > _MOST_NAMES_FOR_ALL
        names = f"all {len(bots):,} bots" if is_all else ", ".join(bots)
        ending = f"The cause: {obstacle}" if obstacle else f"To finish the audit: {command}"
        yield f"{'audited only in part' if has_begun else 'not audited'}: {names}. {ending}"


def _together(bots: Sequence[str]) -> str:
    return f"{', '.join(bots[:-1])} and {bots[-1]}"
