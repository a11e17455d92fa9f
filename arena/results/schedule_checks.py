"""Checks of an export's header that hold in every format."""

from collections import Counter

from arena.records.export import Header
from arena.records.settings import HOUSE
from arena.referee.replay import RecordError
from arena.text import quoted
from arena.tournament.formats import format_of
from arena.tournament.formats.base import Format
from arena.tournament.plan_hash import plan_hash
from arena.tournament.schedule import fixture_of
from arena.tournament.seatings import tables_per_match


def check_plan(header: Header, plan: str) -> None:
    require(plan != header.secret_hash, "the hash given is that of its secret, not of its plan")
    played, scheduled = len(header.matches), header.scheduled
    is_finished = played >= scheduled or format_of(header.settings).stops_by_clock(header.settings)
    require(is_finished, f"it is unfinished, with {played:,} of {scheduled:,} matches")
    terms = (header.settings, header.bots, header.matches, header.games, header.house)
    require(
        plan_hash(header.secret_hash, *terms) == plan,
        "it is not the plan with that hash: its settings, entries, matches or secret differ. If "
        "the plan grew during the contest, give its last hash",
    )


def check_matches(header: Header, its_format: Format) -> None:
    """Check that the matches are this tournament's, each once."""
    tournament = its_format.tournament
    settings = tournament.settings
    versions = {
        game: {entry.name: entry.version for entry in header.bots if game in entry.games}
        for game in settings.games
    }
    require(all(len(bots) > 1 for bots in versions.values()), "a game has fewer than two bots")
    for match in header.matches:
        where = f"the match {quoted(match.id)}"
        require(match.game in versions, f"{where} is in none of the tournament's games")
        require(0 <= match.round < its_format.most_rounds(), f"{where} is in none of its rounds")
        entered, sides = versions[match.game], tournament.game(match.game).sides
        size, tables = len(sides), tables_per_match(sides)
        rated = sorted(set(match.bots) & entered.keys())
        is_whole = len(rated) == min(size, len(entered)) and len(match.versions) == size
        expected = (*rated, *[HOUSE] * (size - len(rated)))
        require(is_whole and match.bots == expected, f"{where} is not among the entries")
        is_current = match.versions[: len(rated)] == tuple(entered[bot] for bot in rated)
        if its_format.is_open_ended:
            is_current &= set(match.versions[len(rated) :]) <= {header.house.get(match.game)}
        require(is_current, f"{where} has another version of a bot")
        require(match.tables == tables, f"{where} should have {tables} tables")
        if tournament.secret:
            drawn = fixture_of(tournament, match.game, match.round, match.bots, match.versions)
            require(drawn.id == match.id, f"{where} has an id that the secret does not give")
    for identities in (
        Counter(match.id for match in header.matches),
        Counter((match.game, match.round, match.bots) for match in header.matches),
    ):
        require(len(identities) == len(header.matches), "it lists a match twice")
    listed = {match.id: match.bots for match in header.matches}
    for redone in header.redone:
        is_known = redone.match in listed and set(redone.bots) <= set(listed[redone.match])
        require(is_known, f"it has no match {quoted(redone.match)} of those bots to redo")
    require(len(header.matches) <= header.scheduled, "it lists more matches than were scheduled")


def require(condition: bool, otherwise: str) -> None:
    if not condition:
        raise RecordError(otherwise)
