"""The check of an export from its own lines, which trusts nothing in it."""

import codecs
import hashlib
from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import IO, NamedTuple, TypeVar

import msgspec
from msgspec.structs import astuple, replace

from arena.bots.names import valid_name
from arena.engine.board import Board
from arena.engine.game import Game
from arena.engine.keyed_random import DEALING_VERSION, KeyedRandom
from arena.engine.options import house_rules_of
from arena.errors import CheckError, InputError
from arena.games import DEFAULT_GAMES, GAMES
from arena.rating.totals import Tally
from arena.records.export import FORMAT, BoardLine, Header, ListedMatch
from arena.records.games import GameInfo
from arena.records.match import BoardRecord, MatchResult, Seating, TableResult, board_id
from arena.records.settings import HOUSE, Fixture, Pins, Tournament
from arena.records.standings import Standings
from arena.referee.replay import RecordError, replayed
from arena.referee.summary import TableTally
from arena.sandbox.program import MEGABYTE
from arena.text import counted, printable, quoted
from arena.tournament.file import MAX_BOARDS
from arena.tournament.formats import check_settings, format_of, standings_of
from arena.tournament.formats.base import Checked, Format, place_of
from arena.tournament.plan_hash import plan_hash
from arena.tournament.schedule import (
    MAX_MATCHES,
    fixture_of,
    match_random,
    new_secret,
)
from arena.tournament.seatings import is_fair, seatings_of, tables_per_match
from arena.tournament.variants import MAX_BOTS

MAX_HEADER_MB = 512
MAX_BOARD_MB = 4

Record = TypeVar("Record")


class Verified(NamedTuple):
    header: Header
    boards: int
    deals_checked: bool
    standings: Standings
    games: dict[str, GameInfo]
    schedule: Checked


class _Lines:
    """A reader that counts lines as an editor would, and passes over blank ones."""

    def __init__(self, file: IO[bytes]) -> None:
        self.number = 0
        self._file = file

    def next(self, megabytes: int) -> bytes:
        while True:
            self.number += 1
            line = self._file.readline(megabytes * MEGABYTE + 1)
            require(len(line) <= megabytes * MEGABYTE, f"it is longer than {megabytes} MB")
            if not line or (line := line.removeprefix(codecs.BOM_UTF8).strip()):
                return line


def verify(file: IO[bytes], secret: bytes | None, plan: str | None = None) -> Verified:
    """Referee an export again, and raise `CheckError` at the first line that is wrong."""
    lines = _Lines(file)
    try:
        header, header_line = _header(lines.next(MAX_HEADER_MB)), lines.number
        if secret is None and header.settings.seed is not None:
            secret = new_secret(header.settings.seed)
        if secret is not None:
            matches_hash = hashlib.sha256(secret).hexdigest() == header.secret_hash
            require(matches_hash, "its secret_hash is not the hash of this secret")
        if plan is not None:
            check_plan(header, plan)
        pins = Pins(games={name: _game(name, header) for name in header.settings.games})
        tournament = Tournament(header.name, secret or b"", header.settings, header.bots, pins)
        its_format = format_of(header.settings)(tournament, header.secret_hash, with_ids=False)
        check_matches(header, its_format)

        @cache
        def refereed() -> list[MatchResult]:
            results = [_match(listed, tournament, lines) for listed in header.matches]
            require(not lines.next(MAX_BOARD_MB), "it comes after the last match in the header")
            lines.number = header_line
            return results

        checked, results = its_format.check(header, refereed), refereed()
        short = (match.fixture for match in header.matches if match.boards)
        if cut := sum(map(header.settings.is_rated, short)):
            note = (
                f"{counted(cut, 'match')} had fewer boards than usual, which happens when a bot "
                "is slow."
            )
            checked = checked._replace(notes=[*checked.notes, note])
        tally = Tally(tournament, [each.bot for each in header.disqualified])
        for result in results:
            tally.add(result)
        standings = standings_of(tournament, tally.totals, header.scheduled, header.disqualified)
        can_redraw = its_format.under_current_rules(header.settings) == header.settings
        require(
            header.settled == standings.settled_bots or not can_redraw,
            "its matches do not settle the places that it names",
        )
    except RecordError as error:
        raise CheckError(f"line {lines.number}: {error}.") from None
    boards = sum(len(table.scores) for result in results for table in result.tables)
    standings = replace(standings, redone=header.redone)
    return Verified(header, boards, secret is not None, standings, pins.games, checked)


def _header(line: bytes) -> Header:
    try:
        header = _decoded(line, Header)
    except RecordError as error:
        raise InputError(
            f"this is not a file that `arena export` wrote, in UTF-8: in its first line, {error}."
        ) from None
    if header.format > FORMAT or header.dealing > DEALING_VERSION:
        raise InputError("this export was written by a newer Trick Arena. Upgrade to verify it.")
    check_settings(header.settings)
    settings, names = header.settings, [entry.name for entry in header.bots]
    require(len(set(names) - {HOUSE}) == len(names) <= MAX_BOTS, "its bots are not distinct")
    try:
        parts = [part for name in names for part in name.split("@", 1)]
        require(parts == list(map(valid_name, parts)), "a bot's name is not valid")
    except InputError as error:
        raise RecordError(str(error).removesuffix(".")) from None
    known = {*DEFAULT_GAMES, *(game.name for game in header.games)}
    require(0 < len(settings.games) == len(known & {*settings.games}), "its games are unknown")
    boards = (settings.boards.get(game, 0) for game in settings.games)
    require(all(0 < count <= MAX_BOARDS for count in boards), "its boards are out of range")
    require(header.scheduled <= 2 * MAX_MATCHES, "it schedules too many matches")
    require(set(settings.baselines) <= set(names), "its baselines are not among its bots")
    return header


def _game(name: str, header: Header) -> GameInfo:
    """Return a game as it is installed, if that is what the header says was played."""
    house_rules = header.settings.rules.get(name, {})
    stated = next((game for game in header.games if game.name == name), None)
    if stated is None:
        try:
            stated = GameInfo.unrecorded(name, house_rules_of(GAMES[name], house_rules))
        except InputError as error:
            raise RecordError(f"its rules for {name}: {str(error).removesuffix('.')}") from None
    game = stated.load()
    require(
        game.house_rules == house_rules,
        f"its house rules for {name} are not in the form that `export` writes",
    )
    return GameInfo.of(game)


def _match(listed: ListedMatch, tournament: Tournament, lines: _Lines) -> MatchResult:
    fixture, boards = listed.fixture, listed.boards or tournament.settings.boards[listed.game]
    game = tournament.game(fixture.game).load()
    keyed = match_random(tournament, fixture) if tournament.secret else None
    cards: dict[tuple[int, int], bytes] = {}
    tables: list[TableResult] = []
    for table in range(listed.tables):
        seating = tally = None
        for line in _table_lines(fixture, table, boards, lines):
            if seating is None or tally is None:
                seating = _seating(line, fixture, game, keyed)
                tally = TableTally(seating, tournament.settings.rate_by == "points")
                seatings = [*(each.seating for each in tables), seating]
                require(
                    is_fair(game.sides, fixture.bots, seatings),
                    "its seats do not fit the match's other tables",
                )
            seats = [(fixture.bots[bot], fixture.versions[bot]) for bot in seating]
            is_seated = list(zip(line.seats, line.versions, strict=False)) == seats
            require(is_seated and len(line.seats) == len(line.versions), "its seats have changed")
            _check_cards(line, game, keyed, cards)
            tally.add_board(*_check_play(line, game))
        assert tally is not None
        tables.append(tally.result())
    return MatchResult(fixture, game.rules, tuple(tables), listed.sandbox)


def _table_lines(fixture: Fixture, table: int, boards: int, lines: _Lines) -> Iterator[BoardLine]:
    for number in range(boards):
        due = board_id(fixture.id, table, number)
        gap = f"board {number} at table {table} of the match {quoted(fixture.id)} is missing"
        text = lines.next(MAX_BOARD_MB)
        require(bool(text), f"the file ends, and {gap}")
        line = _decoded(text, BoardLine)
        require(line.id == due, f"{gap}, or out of its place")
        place = (line.match, line.game, line.round, line.table, line.board)
        is_in_place = place == (fixture.id, fixture.game, fixture.round, table, number)
        require(is_in_place, "its match, game, round, table or board does not fit its id")
        yield line


def _seating(line: BoardLine, fixture: Fixture, game: Game, keyed: KeyedRandom | None) -> Seating:
    if keyed:
        return seatings_of(game.sides, keyed)[line.table]
    is_known = len(line.seats) == len(game.seats) and set(line.seats) <= set(fixture.bots)
    require(is_known, "its seats are not the match's bots")
    return tuple(map(fixture.bots.index, line.seats))


def _check_cards(
    line: BoardLine, game: Game, keyed: KeyedRandom | None, seen: dict[tuple[int, int], bytes]
) -> None:
    require(bool(line.deals), "it has no deals")
    for number, deal in enumerate(line.deals):
        require(deal.dealer in game.seats, f"deal {number} has no such dealer")
        dealt = [card for cards in (*deal.hands, deal.blind, deal.stock) for card in cards]
        is_pack = Counter(dealt) == Counter(game.pack.cards)
        require(is_pack, f"the cards of deal {number} are not the pack")
        require(game.lay_out(dealt, number) == deal.layout, f"deal {number} is not dealt in order")
        digest = hashlib.sha256(repr((deal.dealer, dealt)).encode()).digest()
        is_same = seen.setdefault((line.board, number), digest) == digest
        require(is_same, f"deal {number} has other cards or another dealer than at table 0")
        if keyed:
            is_drawn = deal.layout == keyed.layout(game, line.board, number)
            require(is_drawn, f"deal {number} is not the one that the secret gives")
    if keyed:
        is_drawn = line.deals[0].dealer == keyed.dealer(game, line.board)
        require(is_drawn, "its dealer is not the one that the secret gives")


def _check_play(line: BoardLine, game: Game) -> tuple[Board, BoardRecord]:
    """Return the board and its record as the referee makes them, if the line agrees."""
    if line.rules > game.rules:
        raise InputError("this export was played under newer rules. Upgrade to verify it.")
    require(line.rules == game.rules, f"there are no rules {line.rules}")
    board, true = replayed(game, BoardRecord(line.deals, line.scores, line.faults))
    require(len(true.deals) == len(line.deals), f"it goes on after deal {len(true.deals) - 1}")
    for number, (deal, truth) in enumerate(zip(line.deals, true.deals, strict=True)):
        require(deal.dealer == truth.dealer, f"deal {number} has the wrong dealer")
        for move, (made, due) in enumerate(zip(deal.moves, truth.moves, strict=False)):
            require(made == due, f"deal {number}, move {move}: the referee has {list(due)} there")
        require(len(deal.moves) == len(truth.moves), f"deal {number} has too many or too few moves")
        require(deal.points == truth.points, f"deal {number} is worth {list(truth.points)}")
    # A record does not say whether a fault at the very first move came on starting or after it.
    stated, due_faults = (sorted(each.faults, key=astuple) for each in (line, true))
    require(stated == due_faults, "it has a fault where that seat was not asked to act")
    require(line.scores == true.scores, f"its scores should be {list(true.scores)}")
    return board, true


def _decoded(line: bytes, kind: type[Record]) -> Record:
    try:
        return msgspec.json.decode(line, type=kind)
    except (ValueError, RecursionError) as error:
        raise RecordError(printable(str(error)[:200])) from None


def check_plan(header: Header, plan: str) -> None:
    require(plan != header.secret_hash, "the hash given is that of its secret, not of its plan")
    played, scheduled = len(header.matches), header.scheduled
    is_finished = played >= scheduled or format_of(header.settings).stops_by_clock(header.settings)
    require(is_finished, f"it is unfinished, with {played:,} of {scheduled:,} matches")
    fixtures = [match.fixture for match in header.matches]
    terms = (header.settings, header.bots, fixtures, header.games, header.house)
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
        require(its_format.has_round(match.fixture), f"{where} is in none of its rounds")
        entered, sides = versions[match.game], tournament.game(match.game).sides
        size, tables = len(sides), tables_per_match(sides)
        rated = [bot for bot in dict.fromkeys(match.bots) if bot in entered]
        is_whole = its_format.is_seated(match.fixture, entered) and len(match.versions) == size
        expected = (*rated, *[HOUSE] * (size - len(rated)))
        require(is_whole and match.bots == expected, f"{where} is not among the entries")
        is_current = match.versions[: len(rated)] == tuple(entered[bot] for bot in rated)
        if its_format.is_open_ended:
            is_current &= set(match.versions[len(rated) :]) <= {header.house.get(match.game)}
        require(is_current, f"{where} has another version of a bot")
        require(match.tables == tables, f"{where} should have {tables} tables")
        boards = match.boards or settings.boards[match.game]
        require(
            its_format.may_have(match.fixture, boards), f"{where} has the wrong count of boards"
        )
        if tournament.secret:
            drawn = fixture_of(tournament, *astuple(match.fixture)[1:])
            require(drawn.id == match.id, f"{where} has an id that the secret does not give")
    for identities in (
        Counter(match.id for match in header.matches),
        Counter((*place_of(match), match.gauntlet) for match in header.matches),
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
