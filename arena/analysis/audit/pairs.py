"""What the stored results say of pairs of bots: the findings, and one's lead over another."""

import time
from itertools import islice
from statistics import fmean

from arena.analysis.audit.alike import alike_in
from arena.analysis.audit.cases import Case
from arena.analysis.audit.thrown import thrown_in
from arena.analysis.boards import unavailable_games
from arena.records.audit import Alike, PairsAudit, Thrown
from arena.store.home import Home
from arena.store.results import Results

_MATCHES_FOR_A_LEAD = 20


def audit_of_pairs(results: Results, home: Home, deadline: float) -> PairsAudit:
    """Return the findings. If the deadline cuts the search short, earlier ones are kept."""
    tournament, totals = results.tournament, results.totals()
    entrants = {entry.name: entry for entry in tournament.unbundled_entries()}
    ids, unavailable = results.played_ids(), unavailable_games(tournament)
    played = [each for each in results.schedule() if each.id in ids]
    alike: list[Alike] = []
    thrown: list[Thrown] = []
    for game in filter(totals.in_game, tournament.settings.games):
        bots = totals.in_game(game)
        thrown += thrown_in(game, bots, entrants)
        if game not in unavailable:
            rules = tournament.game(game).load()
            alike += alike_in(results, rules, played, bots, entrants, home, deadline)
    versions = {name: entry.version for name, entry in entrants.items()}
    if time.monotonic() > deadline and (earlier := results.audits.of_pairs()):
        found = {(each.game, each.bots) for each in alike}
        for each in earlier.alike:
            is_current = all(earlier.versions[bot] == versions.get(bot) for bot in each.bots)
            alike += [each] * (is_current and (each.game, each.bots) not in found)
    findings: list[Alike | Thrown] = [*alike, *thrown]
    named = {bot: versions[bot] for each in findings for bot in each.bots}
    return PairsAudit(named, tuple(alike), tuple(thrown))


def lead_of(results: Results, case: Case, other: str) -> float | None:
    """Return the points per deal that a bot would have to lose to be level in their matches."""
    bot, sides = case.entry.name, len(results.tournament.game(case.game).sides)
    met = (fixture.id for fixture in case.matches if other in fixture.bots)
    leads: list[float] = []
    for identity in islice(met, _MATCHES_FOR_A_LEAD):
        with results.skipping_damage():
            match = results.match(identity)
            assert match is not None
            for number, table in enumerate(match.tables):
                one, two = (table.seating.index(match.fixture.bots.index(b)) for b in (bot, other))
                for board in results.boards(identity, number):
                    leads += (deal.points[one] - deal.points[two] for deal in board.deals)
    # What one side loses, the others share.
    return fmean(leads) * (sides - 1) / sides if leads else None
