"""The export: the records of the matches that count, as JSON lines."""

import json
from collections.abc import Iterable, Iterator

import msgspec
from msgspec.structs import asdict, replace

from arena.engine.keyed_random import DEALING_VERSION
from arena.errors import DamageError
from arena.records.export import FORMAT, BoardLine, Header, ListedMatch
from arena.records.match import MatchResult, board_id
from arena.store.damage import CURE_FOR_A_MATCH
from arena.store.results import Results
from arena.text import counted, printable
from arena.tournament.formats import format_of
from arena.tournament.formats.base import place_of
from arena.tournament.keeper import current_standings
from arena.tournament.plan_hash import as_published, stated_house_bots


def export_lines(results: Results, is_private: bool = False) -> Iterator[bytes]:
    """Yield the intact matches, and then raise `DamageError` if any was left out.

    Only a private export has the details of faults, which can quote what a bot wrote.
    """
    results = results.recorded  # The deals and the plan's hash depend on those names.
    damaged = results.damaged_ids()

    def intact() -> Iterator[MatchResult]:
        """Yield a gauntlet's matches last, since timing decides where they join the schedule."""
        unrated = []
        for result in results.counting():
            if result.fixture.id in damaged:
                continue
            if results.tournament.settings.is_rated(result.fixture):
                yield result
            else:
                unrated.append(result)
        yield from sorted(unrated, key=lambda result: place_of(result.fixture))

    # As ASCII, since owners are strangers' text and this may go to a terminal.
    header = json.dumps(msgspec.to_builtins(_header(results, intact())), separators=(",", ":"))
    yield header.encode() + b"\n"
    for result in intact():
        for board in _boards(results, result):
            if board.faults and not is_private:
                board = replace(board, faults=[replace(each, detail="") for each in board.faults])
            yield msgspec.json.encode(board) + b"\n"
    if damaged:
        raise DamageError(
            f"the export leaves out {counted(len(damaged), 'match')} whose record is damaged: "
            f"{printable(', '.join(damaged))}. Restore the home from a copy, or {CURE_FOR_A_MATCH}."
        )


def _header(results: Results, matches: Iterable[MatchResult]) -> Header:
    tournament = results.tournament
    settings, listed = tournament.settings, []
    for each in matches:
        match = ListedMatch(**asdict(each.fixture), tables=len(each.tables), sandbox=each.confined)
        boards = len(each.tables[0].scores)
        listed.append(replace(match, boards=boards * (boards != settings.boards[match.game])))
    has_stages = format_of(tournament.settings).has_stages
    ids = {match.id for match in listed}
    return Header(
        type="tournament",
        format=FORMAT,
        name=tournament.name,
        secret_hash=tournament.secret_hash,
        dealing=DEALING_VERSION,
        settings=as_published(tournament.settings),
        bots=tournament.entries,
        scheduled=results.scheduled_count(),
        matches=listed,
        redone=tuple(each for each in results.redone() if each.match in ids),
        games=tournament.stated_games(),
        house=stated_house_bots(tournament),
        settled=current_standings(results).settled_bots if has_stages else (),
        disqualified=results.disqualified(),
        unrated=sum(each.gauntlet for each in results.schedule()) if settings.gauntlet else 0,
    )


def _boards(results: Results, result: MatchResult) -> Iterator[BoardLine]:
    fixture = result.fixture
    for table_number, table in enumerate(result.tables):
        for number, board in enumerate(results.boards(fixture.id, table_number)):
            yield BoardLine(
                type="board",
                id=board_id(fixture.id, table_number, number),
                game=fixture.game,
                rules=result.rules,
                round=fixture.round,
                match=fixture.id,
                table=table_number,
                board=number,
                seats=[fixture.bots[bot] for bot in table.seating],
                versions=[fixture.versions[bot] for bot in table.seating],
                **asdict(board),
            )
