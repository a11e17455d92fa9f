"""The records of the matches that count, as JSON lines."""

import json
from collections.abc import Iterator

import msgspec
from msgspec.structs import asdict, replace

from arena.games.luck import DEALING_VERSION
from arena.records.export import FORMAT, BoardLine, Header, ListedMatch
from arena.records.match import MatchResult
from arena.store.results import Results
from arena.tournament.boards import board_id


def export_lines(results: Results) -> Iterator[bytes]:
    # As ASCII, since owners are strangers' text and this may go to a terminal.
    header = json.dumps(msgspec.to_builtins(_header(results)), separators=(",", ":"))
    yield header.encode() + b"\n"
    for result in results.counting():
        yield from (msgspec.json.encode(board) + b"\n" for board in _boards(results, result))


def _header(results: Results) -> Header:
    tournament = results.tournament
    settings = tournament.settings
    return Header(
        type="tournament",
        format=FORMAT,
        name=tournament.name,
        secret_hash=tournament.secret_hash,
        dealing=DEALING_VERSION,
        settings=replace(settings, boards={game: settings.boards[game] for game in settings.games}),
        bots=tournament.entries,
        scheduled=results.scheduled_count(),
        matches=[
            ListedMatch(**asdict(each.fixture), tables=len(each.tables), sandbox=each.confined)
            for each in results.counting()
        ],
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
