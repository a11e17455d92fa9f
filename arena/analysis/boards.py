"""Stored boards: finding them, and showing those whose game is not installed."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from arena.errors import InputError, UnavailableGameError
from arena.records.games import GameInfo
from arena.records.match import BoardRecord, Fault, MatchResult, Number, SeatReport, board_id
from arena.records.settings import Tournament
from arena.referee.replay import Sent, requests_sent
from arena.store.results import Results
from arena.store.tournaments import Tournaments
from arena.text import printable, quoted


class StoredBoard(NamedTuple):
    results: Results
    match: MatchResult
    table: int
    number: int

    @property
    def id(self) -> str:
        return board_id(self.match.fixture.id, self.table, self.number)

    @property
    def game(self) -> GameInfo:
        return self.results.tournament.game(self.match.fixture.game)

    @property
    def seats(self) -> list[str]:
        return [self.match.fixture.bots[bot] for bot in self.match.tables[self.table].seating]

    @property
    def seat_labels(self) -> list[str]:
        return [f"{name} ({seat})" for seat, name in enumerate(self.seats)]

    @property
    def scores(self) -> tuple[Number, ...]:
        return self.match.tables[self.table].scores[self.number]

    def record(self) -> BoardRecord:
        records = self.results.boards(self.match.fixture.id, self.table)
        return next(islice(records, self.number, None))

    def reports(self) -> list[SeatReport]:
        return self.results.seats(self.match.fixture.id, self.table)

    def sent_to(self, seat: int) -> Iterator[Sent]:
        """Yield all that the seat's process was sent, from its hello to the end of this board."""
        results, match = self.results, self.match.fixture.id
        return requests_sent(
            self.game.load(),
            results.match_random(match),
            results.tournament.settings.limits,
            seat,
            lambda: islice(results.boards(match, self.table), self.number + 1),
            is_last=self.number + 1 == len(self.match.tables[self.table].scores),
            report=self.reports()[seat],
        )

    def at_every_table(self) -> list["StoredBoard"]:
        return [self._replace(table=table) for table in range(len(self.match.tables))]

    def score_elsewhere(self, seat: int) -> float:
        """Return the seat's mean score with the same cards at the match's other tables."""
        scores = [table.scores[self.number][seat] for table in self.match.tables]
        return (sum(scores) - scores[self.table]) / (len(scores) - 1)


class Listed(NamedTuple):
    board: StoredBoard
    seat: int
    """The seat that faulted or else scored least, among the bot's if a bot was asked for."""
    faults: list[Fault]

    def badness(self) -> tuple[float, float]:
        """Return a key that sorts the lowest score first, then the one with the best cards."""
        return self.board.scores[self.seat], -self.board.score_elsewhere(self.seat)


def find_board(tournaments: Tournaments, given: str, tournament: str | None) -> StoredBoard:
    """Return the board with this id, even from a match that no longer counts.

    Where two tournaments share a seed, the later wins.
    """
    match = printable(given.strip().lower().partition("-")[0])
    for results in [tournaments.named(tournament)] if tournament else tournaments.holding(match):
        if found := board_in(results, given):
            return found
    raise InputError(
        f"there is no board {quoted(given)} here. `arena boards` lists their ids. For a board "
        "that a site played, its replay page offers a file for `arena debug`."
    )


def board_in(results: Results, given: str) -> StoredBoard | None:
    if parts := re.fullmatch(r"([0-9a-f]{16})-([0-9])-([0-9]{1,9})", given.strip().lower()):
        match, table, number = results.match(parts[1]), int(parts[2]), int(parts[3])
        if match and table < len(match.tables) and number < len(match.tables[table].scores):
            return StoredBoard(results, match, table, number)
    return None


def boards_of(
    results: Results, match: MatchResult, bot: str | None, fault: str | None
) -> Iterator[Listed]:
    """Yield the match's boards that have this bot and this fault, as far as they are intact.

    `fault` is a kind, or `any`. With a bot, the fault must be its own.
    """
    with results.skipping_damage():
        for index, table in enumerate(match.tables):
            names = [match.fixture.bots[each] for each in table.seating]
            seats = [seat for seat, name in enumerate(names) if bot in (name, None)]
            if not seats or (fault and not any(table.faults[seat] for seat in seats)):
                continue
            records = results.boards(match.fixture.id, index) if any(table.faults) else None
            for number, scores in enumerate(table.scores):
                faults = next(records).faults if records else []
                kinds = [each.kind for each in faults if each.seat in seats]
                if fault is None or fault in kinds or (fault == "any" and kinds):
                    faulted = [each.seat for each in faults if each.seat in seats]
                    seat = min(faulted or seats, key=scores.__getitem__)
                    yield Listed(StoredBoard(results, match, index, number), seat, faults)


def unavailable_games(tournament: Tournament) -> dict[str, str]:
    """Return, by game, why its installed code cannot referee this tournament's boards."""
    causes = {}
    for name in tournament.settings.games:
        try:
            tournament.game(name).load()
        except UnavailableGameError as error:
            causes[name] = str(error)
    return causes


def as_recorded(
    record: BoardRecord, names: Sequence[str], is_public: bool = False
) -> Iterator[str]:
    """Yield a board's cards, moves and results as they are stored, which takes no rules.

    A public account leaves out the detail of each fault, which may quote the bot.
    """
    for number, deal in enumerate(record.deals):
        yield f"\nDeal {number}, dealt by {names[deal.dealer]}"
        piles = [*zip(names, deal.hands, strict=True), ("undealt", deal.blind + deal.stock)]
        yield from (printable(f"  {name}: {' '.join(cards)}") for name, cards in piles if cards)
        yield printable(f"  moves: {', '.join(f'{seat}: {action}' for seat, action in deal.moves)}")
        yield f"  points: {' '.join(f'{each:g}' for each in deal.points)}"
    yield ""
    for fault in record.faults:
        place = f"deal {fault.deal}, move {fault.move}"
        detail = "" if is_public else f": it {fault.detail}"
        yield f"Fault ({fault.kind}) by {names[fault.seat]} at {place}{detail}."
    yield f"Scores: {' '.join(f'{score:g}' for score in record.scores)}"
