"""The records of the matches that count, as JSON lines. docs/records.md describes them."""

import json
from collections.abc import Iterator

import msgspec

from arena.games.luck import DEALING_VERSION
from arena.records.match import MatchResult
from arena.store.results import Results

FORMAT = 1


def export_lines(results: Results) -> Iterator[bytes]:
    # As ASCII, since owners are strangers' text and this may go to a terminal.
    header = json.dumps(msgspec.to_builtins(_header(results)), separators=(",", ":"))
    yield header.encode() + b"\n"
    for result in results.counting():
        yield from (msgspec.json.encode(board) + b"\n" for board in _boards(results, result))


def _header(results: Results) -> dict[str, object]:
    tournament = results.tournament
    settings = tournament.settings
    boards = {game: settings.boards[game] for game in settings.games}
    return {
        "type": "tournament",
        "format": FORMAT,
        "name": tournament.name,
        "secret_hash": tournament.secret_hash,
        "dealing": DEALING_VERSION,
        "settings": msgspec.structs.replace(settings, boards=boards),
        "bots": tournament.entries,
        "scheduled": results.scheduled_count(),
        "matches": [
            {
                **msgspec.structs.asdict(result.fixture),
                "tables": len(result.tables),
                "sandbox": result.confined,
            }
            for result in results.counting()
        ],
    }


def _boards(results: Results, result: MatchResult) -> Iterator[dict[str, object]]:
    fixture = result.fixture
    for table_number, table in enumerate(result.tables):
        for number, board in enumerate(results.boards(fixture.id, table_number)):
            yield {
                "type": "board",
                "id": f"{fixture.id}-{table_number}-{number}",
                "game": fixture.game,
                "rules": result.rules,
                "round": fixture.round,
                "match": fixture.id,
                "table": table_number,
                "board": number,
                "seats": [fixture.bots[bot] for bot in table.seating],
                "versions": [fixture.versions[bot] for bot in table.seating],
                **msgspec.structs.asdict(board),
            }
